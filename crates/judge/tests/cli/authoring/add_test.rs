//! `add-test` with an input that comes from a file or from an editor.

use std::fs;
use std::path::PathBuf;

use super::{
    PROBLEM_SETTINGS, REFERENCE, WRONG_REFERENCE, add_input, assert_no_test_was_added, in_shell,
    starter,
};
use crate::support::{Course, Ran, assert_lacks};

/// The starter's validator accepts this, and none of its tests has it. The answer is 2.
const NEW_INPUT: &str = "2\n1 1\n";

#[test]
fn inputs_are_cleaned_numbered_and_tried_on_the_wrong_solutions() {
    let course = starter();
    course.write("a.txt", "\u{feff}2\r\n-4 1");
    course.write("b.txt", "1\n8\n");
    let mut command = course.command();
    command.args(["add-test", "sum", "--input", "a.txt", "b.txt"]);

    let added = Ran::of(command.arg("--format=json")).exits(0).json();

    assert_eq!(course.read("problems/sum/tests/hidden/4.in"), "2\n-4 1\n");
    assert_eq!(course.read("problems/sum/tests/hidden/4.out"), "-3\n");
    let wrong_solution = "wrong-answer/skips-negatives.py";
    assert_eq!(added["tests"][0]["catches"][0], wrong_solution);
    assert_eq!(added["tests"][1]["misses"][0], wrong_solution);
}

#[test]
fn the_problem_may_come_after_the_files() {
    let course = starter();
    course.write("a", "1\n21\n");
    course.write("b", "1\n22\n");
    course.write("answer", "22\n");

    course
        .judge(&["add-test", "--input", "a", "b"])
        .exits(2)
        .says("put PROBLEM first");
    course.judge(&["add-test", "--input", "a", "sum"]).exits(0);
    course
        .judge(&["add-test", "--input", "b", "--expected", "answer", "sum"])
        .exits(0);

    assert_eq!(course.read("problems/sum/tests/hidden/4.out"), "21\n");
    assert_eq!(course.read("problems/sum/tests/hidden/5.out"), "22\n");
}

#[test]
fn one_duplicate_or_invalid_input_keeps_all_from_being_added() {
    let course = starter();
    course.write("twin", "1\r\n7\r\n");
    course.write("invalid", "3\n1 1\n");
    let refusals = [
        ("twin", "duplicate of the test hidden/1"),
        ("new", "duplicate"),
        ("invalid", "line 2: expected 3 integers, found 2"),
    ];

    for (second_file, reason) in refusals {
        add_input(&course, NEW_INPUT, &[second_file])
            .exits(1)
            .says(reason);
    }

    assert_no_test_was_added(&course);
}

#[test]
fn a_taken_name_or_a_group_outside_the_tests_is_refused() {
    let course = starter();

    add_input(&course, NEW_INPUT, &["--name", "1"])
        .exits(2)
        .says("already a test hidden/1");
    add_input(&course, NEW_INPUT, &["--group", "../x"])
        .exits(2)
        .says("cannot name a test or a group");

    assert_no_test_was_added(&course);
}

#[test]
fn an_expected_answer_must_agree_with_the_reference() {
    let course = starter();
    course.write("three", "3\n");

    add_input(&course, NEW_INPUT, &["--expected", "three"])
        .exits(1)
        .says("expected \"2\", got \"3\"");

    assert_no_test_was_added(&course);
}

#[test]
fn every_accepted_solution_must_agree_with_the_reference() {
    let course = starter();
    course.write(
        "problems/sum/solutions/accepted/unique.py",
        "input()\nprint(sum(set(map(int, input().split()))))",
    );

    add_input(&course, NEW_INPUT, &[])
        .exits(1)
        .says("accepted/unique.py gets WA");

    assert_no_test_was_added(&course);
}

#[test]
fn a_reference_that_fails_a_test_gives_no_answer() {
    let course = starter();
    course.write(REFERENCE, WRONG_REFERENCE);

    add_input(&course, "2\n-4 1\n", &[])
        .exits(1)
        .says("sum.py gets WA on the test hidden/2");

    assert_no_test_was_added(&course);
}

#[test]
fn a_slow_reference_gives_answers_and_hides_no_wrong_one() {
    // This is too slow on the sample, so an ordinary run would skip the hidden tests.
    let slow_start = "import time
a, b = map(int, input().split())
while a == 2 and time.process_time() < 1.5: pass";
    let course = Course::with_sum();
    course.write(
        PROBLEM_SETTINGS,
        "time-limit = '300ms'\ngroups.hidden.requires = ['sample']",
    );

    course.write(REFERENCE, format!("{slow_start}\nprint(abs(a) + b)"));
    add_input(&course, "4 5\n", &[])
        .exits(1)
        .says("gets WA on the test hidden/2");

    course.write(REFERENCE, format!("{slow_start}\nprint(a + b)"));
    add_input(&course, "4 5\n", &[]).exits(0);
    assert_eq!(course.read("problems/sum/tests/hidden/3.out"), "9\n");
}

#[test]
fn an_empty_answer_and_a_legacy_encoding_are_warned_of() {
    let sum_of_a_pair_or_nothing = "import sys
x = sys.stdin.buffer.read().split()
if len(x) == 2: print(sum(map(int, x)))";
    let course = Course::with_sum();
    course.write(REFERENCE, sum_of_a_pair_or_nothing);

    let zero = add_input(&course, "0 0\n", &[]).exits(0);
    assert_lacks(&zero.stderr, "is empty");

    let unicode = add_input(&course, "é\n", &[]).exits(0);
    assert_lacks(&unicode.stderr, "UTF-8");
    unicode.says("the answer to new is empty");

    add_input(&course, b"caf\xe9\n", &[])
        .exits(0)
        .says("new is not UTF-8")
        .says("save as UTF-8");
    let saved = fs::read(course.path("problems/sum/tests/hidden/5.in")).unwrap();
    assert_eq!(saved, b"caf\xe9\n");
}

#[test]
fn a_new_group_and_a_worthless_test_are_mentioned() {
    let course = starter();

    let hidden = add_input(&course, "1\n11\n", &["--group", "hidden"]).exits(0);
    assert_eq!(hidden.stderr, "");
    let sample = add_input(&course, "1\n12\n", &["--group", "sample"]).exits(0);
    assert_eq!(sample.stderr, "");

    let misspelt = add_input(&course, "1\n13\n", &["--group", "hiden"]).exits(0);
    assert_lacks(&misspelt.stderr, "worth nothing");
    misspelt.says("`hiden` is a new group; did you mean `hidden`?");

    course.write(PROBLEM_SETTINGS, "points = 100\ngroups.hidden.points = 100");
    add_input(&course, "1\n14\n", &["--group", "big"])
        .exits(0)
        .says("`big` is a new group, beside sample, hidden and hiden")
        .says("big/1 is worth nothing");
}

/// Adds a sample that is typed by `editor`, a shell command. Temporary files go to the course's `tmp`.
fn type_sample(course: &Course, editor: &str, flags: &[&str]) -> Ran {
    fs::create_dir_all(course.path("tmp")).unwrap();
    let mut command = course.command();
    command.args(["add-test", "sum", "--sample"]).args(flags);
    command.env("EDITOR", editor);
    command.env("TMPDIR", course.path("tmp"));
    Ran::of(&mut command)
}

fn temporary_files(course: &Course) -> Vec<PathBuf> {
    let entries = fs::read_dir(course.path("tmp")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_test_can_be_typed_in_an_editor() {
    let course = starter();

    type_sample(&course, r"printf '1\n9\n' >", &[]).exits(0);

    assert_eq!(course.read("problems/sum/tests/sample/2.out"), "9\n");
}

#[test]
fn nothing_is_kept_when_nothing_was_typed() {
    let course = starter();

    type_sample(&course, "true", &[])
        .exits(2)
        .says("the input is empty");

    assert!(temporary_files(&course).is_empty());
}

#[test]
fn a_typed_test_that_is_refused_is_kept_with_a_command_to_try_again() {
    let course = starter();

    let refused = type_sample(&course, r"printf '3\n1 2\n' >", &["--name", "my own"])
        .exits(1)
        .says("the validator rejects");
    let kept = temporary_files(&course);
    assert_eq!(kept.len(), 1, "{kept:?}");
    assert_eq!(fs::read_to_string(&kept[0]).unwrap(), "3\n1 2\n");

    fs::write(&kept[0], "2\n1 2\n").unwrap();
    let suggested_command = refused.stderr.lines().last().unwrap();
    in_shell(&course, &course.path(""), suggested_command).exits(0);
    assert_eq!(course.read("problems/sum/tests/sample/my own.out"), "3\n");
    assert_eq!(temporary_files(&course), kept);
}

#[test]
fn a_typed_test_is_kept_when_the_editor_fails() {
    let course = starter();
    let saves_and_fails = r#"f() { echo 1 > "$1"; false; }; f"#;

    type_sample(&course, saves_and_fails, &[])
        .exits(2)
        .says("what you typed is kept in");

    let kept = temporary_files(&course);
    assert_eq!(kept.len(), 1, "{kept:?}");
    assert_eq!(fs::read_to_string(&kept[0]).unwrap(), "1\n");
}
