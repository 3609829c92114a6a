//! One finding for one mistake, and no blame on a test that independent programs pass.

use serde_json::Value;

use crate::support::{ABSOLUTE, Course, SUM_PY, assert_contains, items_of, text_of};

/// Ten students make one mistake, which fails eight tests.
fn class_with_one_mistake() -> Course {
    let course = Course::with_sum();
    for number in 3..=9 {
        course.test(
            "sum",
            &format!("hidden/{number}"),
            format!("-{number} 0\n"),
            format!("-{number}\n"),
        );
    }
    for number in 0..10 {
        course.write(
            &format!("class/s{number}/sum.py"),
            format!("{ABSOLUTE}# {number}\n"),
        );
    }
    course
}

#[track_caller]
fn only_finding(course: &Course) -> Value {
    let results = course.grade_as_json().exits(0).json();
    let [finding] = items_of(&results["insights"]) else {
        panic!("{}", results["insights"]);
    };
    finding.clone()
}

#[test]
fn tests_that_only_the_reference_passes_get_one_line() {
    let course = class_with_one_mistake();
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);

    let finding = only_finding(&course);

    assert_eq!(finding["kind"], "suspect-test");
    assert_contains(
        text_of(&finding["message"]),
        "on hidden/2; the test may be wrong, and so may hidden/3, hidden/4",
    );
}

#[test]
fn a_test_that_two_different_programs_pass_is_not_blamed() {
    let other = "print(sum(map(int, input().split())))\n";
    for (one_place, other_place) in [
        (
            "problems/sum/solutions/accepted/a.py",
            "problems/sum/solutions/accepted/b.py",
        ),
        ("problems/sum/solutions/accepted/a.py", "class/ada/sum.py"),
        ("class/ada/sum.py", "class/bo/sum.py"),
    ] {
        let course = class_with_one_mistake();
        course.write(one_place, SUM_PY).write(other_place, other);

        let finding = only_finding(&course);

        assert_eq!(
            finding["message"],
            "10 students print 6 for -6 on hidden/2, and agree on 7 more failed tests"
        );
    }
}

#[test]
fn a_label_alone_clears_no_test() {
    let course = class_with_one_mistake();
    course.write("problems/sum/solutions/accepted/a.py", SUM_PY);
    course.write("problems/sum/solutions/accepted/b.py", ABSOLUTE);

    assert_eq!(only_finding(&course)["kind"], "suspect-test");
}

#[test]
fn students_with_the_same_crash_are_grouped() {
    let course = Course::with_sum();
    course.write("class/ada/sum.py", "print(int(input()) + int(input()))\n");
    course.write(
        "class/bo/sum.py",
        "\n\na = int(input())\nb = int(input())\nprint(a + b)\n",
    );
    course.write("class/cy/sum.py", "print(total)\n");
    course.write("class/di/sum.py", SUM_PY);

    let finding = only_finding(&course);

    assert_eq!(finding["kind"], "same-crash");
    assert_eq!(finding["students"], serde_json::json!(["ada", "bo"]));
    assert_contains(text_of(&finding["message"]), "ValueError");
}
