//! The key `exit-code`, and what `grade` says of right output with a wrong exit code.

use serde_json::{Value, json};

use crate::support::{
    Course, SUM_PY, assert_contains, assert_outcome, assert_verdict, items_of, scores_by_problem,
    text_of,
};

fn sum_with_exit_code(value: &str) -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", format!("exit-code = {value}"));
    course
}

/// A right program that ends in this way.
fn sum_then(ending: &str) -> String {
    format!("import os, sys\n{SUM_PY}sys.stdout.flush()\n{ending}\n")
}

fn submit(course: &Course, source: &str) -> Value {
    course.submit("sum", "a.py", source)
}

#[test]
fn the_exit_code_may_be_a_number_a_list_nonzero_or_any() {
    for (setting, verdicts) in [
        ("0", ["AC", "RE", "RE"]),
        ("1", ["WA", "AC", "WA"]),
        ("'1'", ["WA", "AC", "WA"]),
        ("[200, 0]", ["AC", "WA", "AC"]),
        ("'nonzero'", ["WA", "AC", "AC"]),
        ("'any'", ["AC", "AC", "AC"]),
    ] {
        let course = sum_with_exit_code(setting);
        let judged = [0, 1, 200].map(|code| submit(&course, &sum_then(&format!("exit({code})"))));
        assert_eq!(
            judged.map(|one| one["verdict"].clone()),
            verdicts,
            "{setting}"
        );
    }
}

#[test]
fn a_wrong_exit_code_is_given_with_the_right_ones() {
    let course = sum_with_exit_code("[2, 1]");

    let message = &submit(&course, SUM_PY)["tests"][0]["message"];

    assert_eq!(message, "ended with exit code 0, but must end with 1 or 2");
    course.judge(&["show", "sum"]).says("with 1 or 2");
}

#[test]
fn any_exit_code_excuses_no_signal_no_limit_and_no_wrong_output() {
    let course = sum_with_exit_code("'any'");

    assert_outcome(&submit(&course, &sum_then("os.abort()")), "RE", 0.0);
    assert_outcome(&submit(&course, &sum_then("[0] * 10**13")), "MLE", 0.0);
    assert_outcome(&submit(&course, "print(0)\nexit(1)"), "WA", 0.0);
}

#[test]
fn an_exception_with_an_allowed_code_fails_only_if_the_output_is_wrong() {
    let course = sum_with_exit_code("'any'");

    assert_outcome(&submit(&course, &sum_then("input()")), "AC", 100.0);
    let crashed = submit(&course, "1 / 0");
    assert_verdict(&crashed, "RE");
    assert_contains(
        text_of(&crashed["tests"][0]["message"]),
        "ZeroDivisionError",
    );
}

#[test]
fn a_bad_exit_code_setting_names_its_line() {
    for value in ["256", "-1", "[]", "['any']", "'some'", "true", "1.5"] {
        sum_with_exit_code(value)
            .judge(&["list"])
            .exits(2)
            .says("problem.toml:1");
    }
}

fn wrong_exit_insights(results: &Value) -> Vec<&Value> {
    let insights = items_of(&results["insights"]).iter();
    insights
        .filter(|insight| insight["kind"] == "right-output-wrong-exit")
        .collect()
}

#[test]
fn the_summary_lists_right_output_with_a_wrong_exit_code_until_the_key_is_set() {
    let course = Course::with_sum();
    course.write("class/ada/sum.py", sum_then("exit(1)"));
    course.write("class/bo/sum.py", sum_then("input('')"));
    course.write("class/cy/sum.py", "print(0)\nexit(1)");
    course.write("class/di/sum.py", SUM_PY);

    course
        .judge(&["grade", "class"])
        .says("sum: ada and bo printed the right output")
        .says("`exit-code = \"any\"` in problem.toml");
    let before = course.read_json("results/results.json");
    course.write("judge.toml", "[defaults]\nexit-code = 'any'");
    let after = course.grade_as_json().json();

    let insight = wrong_exit_insights(&before)[0];
    assert_eq!(insight["students"], json!(["ada", "bo"]));
    assert_contains(text_of(&insight["message"]), "exit-code");
    assert_eq!(scores_by_problem(&before, "ada"), json!({"sum": 0}));
    assert_eq!(scores_by_problem(&after, "ada"), json!({"sum": 100}));
    assert_eq!(scores_by_problem(&after, "cy"), json!({"sum": 0}));
    assert!(wrong_exit_insights(&after).is_empty());
}

const CHECKER: &str = "import sys\nexit(42 if input() + '\\n' == open(sys.argv[2]).read() else 43)";
const INTERACTOR: &str = "import sys
print(open(sys.argv[1]).read(), end='', flush=True)
exit(42 if input() + '\\n' == open(sys.argv[2]).read() else 43)";

#[test]
fn the_key_and_the_summary_work_with_a_checker_and_with_an_interactor() {
    for (file, source) in [("checker.py", CHECKER), ("interactor.py", INTERACTOR)] {
        let course = Course::with_sum();
        course.write(&format!("problems/sum/{file}"), source);
        course.write("class/ada/sum.py", sum_then("exit(1)"));
        course.write("class/bo/sum.py", "print(0)\nexit(1)");

        let before = course.grade_as_json().json();
        course.write("problems/sum/problem.toml", "exit-code = 'any'");
        let after = course.grade_as_json().json();

        assert_eq!(wrong_exit_insights(&before)[0]["students"], json!(["ada"]));
        assert_eq!(scores_by_problem(&after, "ada"), json!({"sum": 100}));
    }
}

#[test]
fn a_reference_may_end_with_an_allowed_code_but_may_not_crash() {
    let course = sum_with_exit_code("'nonzero'");
    let reference = sum_then("assert a != 9\nexit(3)");
    course.write("problems/sum/solutions/accepted/sum.py", reference);
    course
        .write("fine.txt", "4 4\n")
        .write("crashes.txt", "9 9\n");

    course
        .judge(&["add-test", "sum", "--input", "fine.txt"])
        .exits(0);
    course
        .judge(&["add-test", "sum", "--input", "crashes.txt"])
        .exits(1)
        .says("AssertionError");
}

#[test]
fn both_keys_reach_the_students_export_and_an_import() {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "[defaults]\nexit-code = [0, 7]\nstop-after-timeouts = 2",
    );
    let other = Course::empty();

    course
        .judge(&["export", "--as", "student", "--out", "handout"])
        .exits(0);
    let original = course.path("problems/sum");
    other
        .judge(&["import", original.to_str().unwrap()])
        .exits(0);

    for settings in [
        course.read("handout/problems/sum/problem.toml"),
        other.read("problems/sum/problem.toml"),
    ] {
        assert_contains(&settings, "exit-code = [0, 7]\nstop-after-timeouts = 2\n");
    }
    assert_verdict(&submit(&other, &sum_then("exit(7)")), "AC");
}

#[test]
fn an_icpc_export_says_that_it_loses_the_key_or_refuses() {
    let export = |setting: &str, solution: &str| {
        let course = sum_with_exit_code(setting);
        course.write("problems/sum/solutions/accepted/sum.py", solution);
        course.judge(&["export", "--as", "icpc", "--out", "packages"])
    };

    export("'any'", SUM_PY).exits(0).says("`exit-code` is lost");
    export("'any'", &sum_then("exit(1)"))
        .exits(2)
        .says("does not exit with 0");
    export("1", &sum_then("exit(1)"))
        .exits(2)
        .says("rules out 0");
}

#[test]
fn the_summary_lists_right_output_before_a_signal_apart() {
    for checker in [None, Some(CHECKER)] {
        let course = sum_with_exit_code("'any'");
        if let Some(source) = checker {
            course.write("problems/sum/checker.py", source);
        }
        course.write("class/ada/sum.py", sum_then("os.abort()"));
        course.write(
            "class/bo/sum.py",
            "import os\nprint(0, flush=True)\nos.abort()",
        );

        course
            .judge(&["grade", "class"])
            .says("sum: ada printed the right output, but then crashed")
            .does_not_say("exit-code");

        let results = course.read_json("results/results.json");
        assert_eq!(wrong_exit_insights(&results)[0]["students"], json!(["ada"]));
        assert_eq!(scores_by_problem(&results, "ada"), json!({"sum": 0}));
    }
}
