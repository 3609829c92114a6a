//! What `verify` finds, apart from solutions that do not earn their labels.

use std::fs;

use crate::authoring::{GENERATOR, PROBLEM_SETTINGS, REFERENCE, starter};
use crate::support::{Course, assert_contains, assert_lacks};

/// Verifies one problem, which must pass, and returns its warnings, one on each line.
#[track_caller]
fn warnings(course: &Course, problem: &str) -> String {
    let report = course
        .judge(&["verify", problem])
        .exits(0)
        .says("1 of 1 problem verified")
        .stdout;
    let lines: Vec<&str> = report
        .lines()
        .filter(|line| line.contains("warning:"))
        .collect();
    lines.join("\n")
}

#[test]
fn invalid_inputs_and_wrong_answers_fail() {
    let course = starter();
    course.test("sum", "hidden/bad", "2\n1  2\n", "3\n");
    course.test("sum", "hidden/off", "1\n4\n", "5\n");

    course
        .judge(&["verify"])
        .exits(1)
        .says("the validator rejects the test hidden/bad")
        .says("gets WA on hidden/off");

    let xml = course.judge(&["verify", "--format=junit"]).exits(1).stdout;
    assert_eq!(xml.matches("<testcase ").count(), 3, "{xml}");
    assert_eq!(xml.matches("<failure ").count(), 2, "{xml}");
}

#[test]
fn weak_spots_are_warned_of() {
    let course = starter();
    fs::remove_file(course.path("problems/sum/statement.md")).unwrap();
    fs::remove_dir_all(course.path("problems/sum/tests/sample")).unwrap();
    fs::remove_dir_all(course.path("problems/sum/solutions/wrong-answer")).unwrap();
    course.test("sum", "hidden/again", "1\r\n7", "7");
    course.write(PROBLEM_SETTINGS, "points = 100\ngroups.hidden.points = 60");
    // This checker accepts anything.
    course.write("problems/sum/checker.py", "raise SystemExit(42)");
    course.write(REFERENCE, "import os\nprint(os.urandom(9))");

    course
        .judge(&["verify"])
        .exits(0)
        .says("no statement")
        .says("no sample")
        .says("hidden/again = hidden/1")
        .says("add up to 60")
        .says("varies between runs")
        .says("accepts empty")
        .says("accepts garbage");
}

/// A C program that uses this much CPU time and prints nothing.
fn busy_for(milliseconds: u32) -> String {
    format!(
        "#include <time.h>
int main(void) {{ while (clock() < {milliseconds} * 1000L) for (volatile int i = 0; i < 9999; i++); }}"
    )
}

#[test]
fn a_time_limit_needs_room_on_both_sides() {
    let course = Course::empty();
    course.test("idle", "1", "\n", "\n");
    course.write("problems/idle/problem.toml", "time-limit = 0.5");
    course.write("problems/idle/solutions/accepted/a.c", busy_for(350));
    course.write("problems/idle/solutions/time-limit/b.c", busy_for(600));

    course
        .judge(&["verify"])
        .exits(0)
        .says("is tight: accepted/a.c")
        .says("is generous: time-limit/b.c")
        .says("the suggested limit is 2 s");
}

/// The starter, with an accepted solution in a language whose compiler is missing.
fn starter_with_unbuildable_solution() -> Course {
    let course = starter();
    course.write("judge.toml", "languages.go.compile = 'no-such-go'");
    course.write("problems/sum/solutions/accepted/z.go", "func main() {}");
    course
}

#[test]
fn what_cannot_be_checked_is_not_called_verified() {
    starter_with_unbuildable_solution()
        .judge(&["verify"])
        .exits(3)
        .says("not checked: accepted/z.go");
}

#[test]
fn a_broken_checker_fails_even_where_a_solution_cannot_be_checked() {
    let course = starter_with_unbuildable_solution();
    course.write("problems/sum/checker.c", "int main( {");

    course
        .judge(&["verify"])
        .exits(1)
        .says("checker.c does not compile");
}

#[test]
fn test_files_in_a_legacy_encoding_are_named_unless_the_bytes_are_meant() {
    let utf16_input = b"\xff\xfe\xe9\0";
    let course = Course::empty();
    course.test("echo", "1", "café\n", b"x\ncaf\xe9\n");
    course.test("echo", "2", utf16_input, "é\n");

    let found = warnings(&course, "echo");
    assert_contains(&found, "warning: problems/echo/tests/1.out is not UTF-8");
    assert_contains(&found, "save as");
    assert_lacks(&found, "2.in");

    course.write("problems/echo/problem.toml", "raw-tests = true");
    let found = warnings(&course, "echo");
    assert_lacks(&found, "UTF-8");
}

#[test]
fn a_plain_folder_of_tests_may_have_any_encoding() {
    let course = Course::empty();
    course.write("problems/foreign/1.in", b"\xe9\n");
    course.write("problems/foreign/1.out", b"\xe9\n");

    let found = warnings(&course, "foreign");

    assert_lacks(&found, "UTF-8");
}

#[test]
fn misnamed_helpers_are_told_their_proper_names() {
    let misnamed = [
        ("check.py", "checker.py"),
        ("checker.cpp.txt", "checker.cpp"),
        ("Gen.py", "generator.py"),
        ("valdiator.py", "validator.py"),
        ("my_interactor.c", "interactor.c"),
    ];
    let course = Course::with_sum();
    for (file, _) in misnamed {
        course.write(&format!("problems/sum/{file}"), "");
    }
    for no_helper in ["checker.md", "notes.txt", "general.py"] {
        course.write(&format!("problems/sum/{no_helper}"), "");
    }

    let found = warnings(&course, "sum");

    for (file, proper_name) in misnamed {
        let is_told = found
            .lines()
            .any(|line| line.contains(file) && line.ends_with(proper_name));
        assert!(is_told, "{file}: {found}");
    }
    let count = found.matches("is not used as").count();
    assert_eq!(count, misnamed.len(), "{found}");
}

#[test]
fn a_file_that_a_helper_imports_is_not_taken_for_misnamed() {
    let course = Course::with_sum();
    course.write("problems/sum/Gen.py", "");
    course.write("problems/sum/check.py", "");
    course.write(GENERATOR, "import Gen");

    let found = warnings(&course, "sum");

    assert_contains(&found, "check.py");
    assert_lacks(&found, "Gen.py");
}

#[test]
fn a_large_limit_without_a_unit_is_questioned() {
    let course = Course::with_sum();

    course.write("judge.toml", "defaults.time-limit = 2000");
    let found = warnings(&course, "sum");
    assert_contains(&found, "time-limit = 2000 means 2000 s");
    assert_contains(&found, "bare number");

    course.write(PROBLEM_SETTINGS, "time_limit = '500'\nmemory-limit = 65536");
    let found = warnings(&course, "sum");
    assert_contains(&found, "as in \"500ms\"");
    assert_contains(&found, "memory-limit = 65536 means 64 GiB");

    let with_units = "time-limit = '2000s'\nmemory-limit = '64GiB'";
    let modest = "time-limit = 10\nmemory-limit = 1024";
    for settings in [with_units, modest] {
        course.write(PROBLEM_SETTINGS, settings);
        let found = warnings(&course, "sum");
        assert_lacks(&found, "bare number");
    }
}

#[test]
fn problems_that_share_a_name_are_warned_of() {
    let course = Course::with_sum();
    course.test("sum-hard", "1", "1 1\n", "2\n");
    course.test("other", "1", "1 1\n", "2\n");
    course.write(PROBLEM_SETTINGS, "title = 'Sum'\naliases = ['add up']");
    course.write(
        "problems/sum-hard/problem.toml",
        "title = 'Sum'\naliases = ['AddUp']",
    );

    let of_sum = warnings(&course, "sum");
    let of_hard = warnings(&course, "sum-hard");
    let of_other = warnings(&course, "other");

    let shared_names = of_sum.matches("is also a name of sum-hard").count();
    assert_eq!(shared_names, 2, "{of_sum}");
    assert_contains(&of_hard, "`Sum` is also a name of sum,");
    assert_lacks(&of_other, "also a name");
}
