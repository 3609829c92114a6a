//! The verdicts and scores that a package gives.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;

use super::{NEWER_VERSION, add_test, package};
use crate::support::{ABSOLUTE, Course, SUM_C, SUM_PY, assert_verdict};

/// The default validator's verdict on what a program printed.
fn default_verdict(flags: &str, answer: &str, printed: &str) -> Value {
    let course = package(&format!("validator_flags: '{flags}'"));
    add_test(&course, "sample/1", printed, answer);
    let echo = "import sys\nprint(sys.stdin.read(), end='')";
    course.submit("p", "echo.py", echo)["verdict"].clone()
}

#[test]
fn without_flags_the_default_validator_ignores_only_spacing_and_ascii_case() {
    assert_eq!(default_verdict("", "Yes 1\n2\n", "yES\n1 2"), "AC");
    assert_eq!(default_verdict("", "É\n", "é\n"), "WA");
    assert_eq!(default_verdict("", "1\n", "1.0\n"), "WA");
}

#[test]
fn the_default_validator_can_be_told_to_mind_case_or_spacing() {
    assert_eq!(default_verdict("case_sensitive", "Yes\n", "yes\n"), "WA");

    let spacing = "space_change_sensitive";
    assert_eq!(default_verdict(spacing, "a b\n", "A b\n"), "AC");
    assert_eq!(default_verdict(spacing, "a b\n", "a b"), "WA");
}

#[test]
fn the_default_validator_allows_only_the_kind_of_tolerance_that_is_named() {
    let either = "float_tolerance 1e-3";
    assert_eq!(default_verdict(either, "1000\n", "1.0009e3\n"), "AC");

    let absolute = "float_absolute_tolerance 1e-3";
    assert_eq!(default_verdict(absolute, "1000\n", "1000.9\n"), "WA");

    let relative = "float_relative_tolerance 1e-3";
    assert_eq!(default_verdict(relative, "0\n", "0.0001\n"), "WA");
}

/// A scoring package with the subtasks `a` and `b`. `b` links to the test of `a`, and adds a negative sum.
fn package_with_subtasks(version_line: &str) -> Course {
    let course = package(&format!("{version_line}type: scoring"));
    add_test(&course, "secret/a/1", "1 1\n", "2\n");
    add_test(&course, "secret/b/2", "-7 1\n", "-6\n");
    let subtask_b = course.path("problems/p/data/secret/b");
    symlink("../a/1.in", subtask_b.join("1.in")).unwrap();
    symlink("../a/1.ans", subtask_b.join("1.ans")).unwrap();
    course
}

#[track_caller]
fn assert_first_subtask_earns_30_of_100(course: &Course) {
    let first_subtask_only = course.submit("p", "a.py", ABSOLUTE);
    assert_eq!(first_subtask_only["score"], 30);

    let both_subtasks = course.submit("p", "a.py", SUM_PY);
    assert_eq!(both_subtasks["score"], 100);
    assert_eq!(both_subtasks["max_score"], 100);
}

#[test]
fn subtasks_score_by_the_legacy_rules() {
    let course = package_with_subtasks("");
    course.write(
        "problems/p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample",
    );
    course.write(
        "problems/p/data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted",
    );
    course.write(
        "problems/p/data/secret/a/testdata.yaml",
        "on_reject: break\ngrader_flags: min\naccept_score: 30",
    );
    course.write(
        "problems/p/data/secret/b/testdata.yaml",
        "on_reject: break\ngrader_flags: min\naccept_score: 70",
    );

    assert_first_subtask_earns_30_of_100(&course);
}

#[test]
fn subtasks_score_by_the_newer_rules() {
    let course = package_with_subtasks(NEWER_VERSION);
    course.write("problems/p/data/secret/a/test_group.yaml", "max_score: 30");
    course.write(
        "problems/p/data/secret/b/test_group.yaml",
        "max_score: 70\nrequire_pass: secret/a",
    );

    assert_first_subtask_earns_30_of_100(&course);
}

const SUM_IN_200_MS: &str = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    long a, b;
    while (clock() < 200000) for (volatile int i = 0; i < 9999; i++);
    if (scanf("%ld %ld", &a, &b) != 2) return 1;
    printf("%ld\n", a + b);
}
"#;

#[test]
fn a_time_limit_is_derived_and_labels_are_checked() {
    let course = package("limits:\n  time_multiplier: 6");
    fs::remove_file(course.path("problems/p/.timelimit")).unwrap();
    let python_2 = "print sum(map(int, raw_input().split()))";
    let labelled_in_a_comment = "# @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT\nprint(0)";
    let solutions = [
        ("accepted/slow.c", SUM_IN_200_MS),
        ("accepted/old.py", python_2),
        ("accepted/other.ml", "let () = ()"),
        ("accepted/a.out", "\x7fELF\0"),
        ("run_time_error/hog.py", "x = [0] * 10**13"),
        ("mine/odd.py", labelled_in_a_comment),
        ("ideas/unsure.py", "print(0)"),
    ];
    for (name, source) in solutions {
        course.write(&format!("problems/p/submissions/{name}"), source);
    }

    course.judge(&["list"]).says("derived");
    course
        .judge(&["verify"])
        .exits(0)
        .says("time limit is 2 s")
        .says("old.py, other.ml")
        .says("ideas/unsure.py is not checked")
        .says("mine/odd.py");
}

#[test]
fn no_time_limit_is_derived_from_a_solution_that_fails() {
    for (source, failure) in [
        ("import no_such_library", "gets RE on the test sample/1"),
        (
            "assert input() != '1 1'\nprint(5)",
            "gets RE on the test secret/1",
        ),
    ] {
        let course = package("");
        fs::remove_file(course.path("problems/p/.timelimit")).unwrap();
        add_test(&course, "secret/1", "1 1\n", "2\n");
        course.write("problems/p/submissions/accepted/unsound.py", source);
        course.write("sum.py", SUM_PY);

        course
            .judge(&["run", "p", "sum.py"])
            .exits(3)
            .says("p has no time limit")
            .says(failure);

        course.write("problems/p/submissions/accepted/sum.py", SUM_PY);
        course.judge(&["run", "p", "sum.py"]).exits(0);
    }
}

#[test]
fn a_solution_in_a_secondary_language_is_checked_but_sets_no_time_limit() {
    let course = package("limits:\n  time_multiplier: 20");
    fs::remove_file(course.path("problems/p/.timelimit")).unwrap();
    let slow = "for ((i = 0; i < 100000; i++)); do :; done\nread a b\necho $((a + b))";
    course.write("problems/p/submissions/accepted/quick.c", SUM_C);
    course.write("problems/p/submissions/accepted/slow.sh", slow);

    course
        .judge(&["verify"])
        .says("accepted/slow.sh")
        .says("time limit is 1 s");
}

#[test]
fn a_solution_can_be_kept_out_of_the_derived_time_limit() {
    let limits = "limits:\n  time_multipliers:\n    ac_to_time_limit: 6";
    let course = package(&format!("{NEWER_VERSION}{limits}"));
    fs::remove_file(course.path("problems/p/.timelimit")).unwrap();
    course.write("problems/p/submissions/accepted/quick.c", SUM_C);
    course.write("problems/p/submissions/accepted/slow.c", SUM_IN_200_MS);
    course.judge(&["verify"]).says("time limit is 2 s");

    course.write(
        "problems/p/submissions/submissions.yaml",
        "accepted/slow.c:\n  use_for_time_limit: false",
    );

    course.judge(&["verify"]).says("time limit is 1 s");
}

#[test]
fn a_rule_for_one_solution_adds_to_what_its_folder_requires() {
    let course = package(NEWER_VERSION);
    course.write("problems/p/submissions/accepted/sum.py", SUM_PY);
    course.write("problems/p/submissions/wrong_answer/right.py", SUM_PY);
    course.write(
        "problems/p/submissions/submissions.yaml",
        "wrong_answer/right.py:\n  required: [AC]",
    );

    course.judge(&["verify"]).exits(1).says("passes every test");
}

#[test]
fn an_input_validator_must_accept_with_42() {
    let course = package("");
    course.write("problems/p/submissions/accepted/sum.py", SUM_PY);
    course.write("problems/p/input_validators/lax.py", "pass");

    course
        .judge(&["verify"])
        .exits(1)
        .says("exited with 0, not 42");
}

#[test]
fn the_authors_scripts_run_and_a_students_never() {
    let course = package("validation: custom\nvalidator_flags: lenient");
    let accepts_if_given_the_flag = "int main(int n, char **a) { return n == 5 ? 42 : 1; }";
    let validator_files = [
        ("main.c", accepts_if_given_the_flag),
        ("build", "cc main.c -o built"),
        ("run", "#!/bin/sh\nexec \"$(dirname \"$0\")/built\" \"$@\""),
    ];
    for (name, text) in validator_files {
        course.write(&format!("problems/p/output_validators/v/{name}"), text);
    }
    course.write("work/build", "true");
    course.write("work/run", "#!/bin/sh\necho 5");

    assert_verdict(&course.submit("p", "a.py", "print(0)"), "AC");
    course.judge(&["run", "p", "work"]).exits(2);
}

#[test]
fn a_program_that_floods_its_interactor_is_too_slow_and_no_judge_error() {
    let course = package(&format!("{NEWER_VERSION}type: interactive"));
    let slow_reader = "import sys, time
for _, line in zip(range(15000), sys.stdin):
    time.sleep(0.001)
sys.exit(43)";
    course.write("problems/p/output_validator/host.py", slow_reader);

    let judgement = course.submit("p", "a.py", "for _ in range(10**6): print('x' * 99)");

    assert_verdict(&judgement, "TLE");
}

#[test]
fn included_files_arguments_and_extra_files_reach_the_program() {
    let course = package(NEWER_VERSION);
    course.write("problems/p/data/sample/1.yaml", "args: ['2']");
    course.write("problems/p/data/sample/1.files/b.txt", "3");
    course.write(
        "problems/p/include/python3/main.py",
        "import sys, mine\nprint(mine.add(int(sys.argv[1]), int(open('b.txt').read())))",
    );
    course.write(
        "problems/p/include/c/driver.c",
        "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\", add(2, 3)); }",
    );

    let in_python = course.submit("p", "mine.py", "def add(a, b):\n    return a + b");
    let in_c = course.submit("p", "any.c", "int add(int a, int b) { return a + b; }");

    assert_verdict(&in_python, "AC");
    assert_verdict(&in_c, "AC");
}
