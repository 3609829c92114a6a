//! Tests that are written out in a `cases.toml`.

mod authoring;
mod bad_input;
mod classroom;
mod expectations;
mod files;
mod reports;
mod shell_lines;
mod vpl;
mod waiting;

use serde_json::Value;

use crate::support::*;

const LEVELS: [&str; 2] = ["namespaces", "landlock"];

/// Runs its first argument as Python, so that each case can bring the behaviour that it is about.
const EVALUATOR: &str = "import os, sys\nexec(sys.argv[1])\n";

/// One problem, `tool`, with these hidden cases.
fn course_with(cases: &str) -> Course {
    let course = Course::empty();
    course.write("problems/tool/tests/hidden/cases.toml", cases);
    course
}

fn run_at(course: &Course, level: &str, submission: &str) -> Value {
    course
        .judge(&[
            "run",
            "tool",
            submission,
            "--format=json",
            "--isolation",
            level,
        ])
        .json()
}

#[track_caller]
fn case<'a>(judgement: &'a Value, name: &str) -> &'a Value {
    let ending = format!("/{name}");
    let mut tests = items_of(&judgement["tests"]).iter();
    let found = tests.find(|test| text_of(&test["name"]).ends_with(&ending));
    found.unwrap_or_else(|| panic!("no case {name} in {judgement:#}"))
}

/// Each case's name starts with the verdict that it must get.
#[track_caller]
fn assert_verdicts_as_named(judgement: &Value) {
    let tests = items_of(&judgement["tests"]);
    assert!(!tests.is_empty());
    for test in tests {
        let name = text_of(&test["name"]).rsplit('/').next().unwrap();
        let verdict = name.split(' ').next().unwrap();
        assert_eq!(
            test["verdict"], verdict,
            "{test:#}\n{}",
            judgement["message"]
        );
    }
}

#[track_caller]
fn assert_message(judgement: &Value, name: &str, message: &str) {
    assert_contains(text_of(&case(judgement, name)["message"]), message);
}

#[test]
fn the_example_verifies_without_a_warning() {
    let example = repository().join("examples/command-line-tool");
    let course = Course::empty();
    let ran = course.judge(&["verify", example.to_str().unwrap(), "--format=json"]);
    let verification = &ran.exits(0).json()["problems"][0];
    assert_eq!(items_of(&verification["solutions"]).len(), 2);
    assert!(
        items_of(&verification["warnings"]).is_empty(),
        "{verification:#}"
    );
}
