//! The problems, the examples and the class that come with the repository.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::suites::frameworks::{have_junit, have_pytest};
use crate::support::{Ran, items_of, judge_in, number_of, repository};

#[test]
fn there_are_twelve_problems_each_with_enough_tests() {
    let mut judge = judge_in(&repository());

    let listed = Ran::of(judge.args(["list", "--format=json"]))
        .exits(0)
        .json();

    assert_eq!(listed["schema"], 1);
    let problems = items_of(&listed["problems"]);
    assert_eq!(problems.len(), 12);
    for problem in problems {
        assert!(number_of(&problem["test_count"]) >= 12.0, "{problem}");
    }
}

#[test]
fn the_example_checkers_and_interactors_verify() {
    let mut judge = judge_in(&repository());
    judge.args([
        "verify",
        "examples/checker-icpc",
        "examples/checker-testlib",
        "examples/interactor-icpc",
        "examples/interactor-testlib",
    ]);

    Ran::of(&mut judge)
        .exits(0)
        .says("4 of 4 problems verified")
        .does_not_say("warning");
}

/// Work that is missing has no verdict.
fn verdicts_earned(students: &[Value]) -> BTreeSet<&str> {
    let mut verdicts = BTreeSet::new();
    for student in students {
        for grade in student["problems"].as_object().unwrap().values() {
            if let Some(verdict) = grade["verdict"].as_str() {
                verdicts.insert(verdict);
            }
        }
    }
    verdicts
}

#[test]
fn the_example_with_checks_verifies() {
    let mut judge = judge_in(&repository());
    judge.args(["verify", "examples/checks-reverse"]);
    Ran::of(&mut judge).exits(0).says("partial/leaks.c");
}

#[test]
fn the_examples_with_a_suite_or_a_driver_verify() {
    let examples = [
        ("suite-pytest", have_pytest()),
        ("suite-junit", have_junit()),
        ("include-driver", true),
    ];
    for (name, _) in examples
        .into_iter()
        .filter(|(_, has_framework)| *has_framework)
    {
        let mut judge = judge_in(&repository());
        judge.args(["verify", &format!("examples/{name}")]);
        Ran::of(&mut judge).exits(0).does_not_say("warning");
    }
}

#[test]
fn the_example_class_earns_every_verdict_but_a_judge_error() {
    let out = tempfile::tempdir().unwrap();
    let mut judge = judge_in(&repository());
    judge.args(["grade", "examples/class", "--format=json"]);
    judge.arg("--out").arg(out.path());

    let results = Ran::of(&mut judge).exits(0).json();

    let students = items_of(&results["students"]);
    assert_eq!(
        verdicts_earned(students),
        BTreeSet::from(["AC", "CE", "MLE", "OLE", "RE", "TLE", "WA"])
    );
    assert_eq!(students.len(), 8);
    assert_eq!(students[0]["id"], "ada-example");
    assert_eq!(students[0]["total"], 600);
    assert_eq!(students[1]["problems"]["knight-game"]["score"], 70);
    // Few wrote in each language, so the messages that the statements dictate must not make a pair.
    let similar = items_of(&results["similarity"]["pairs"]);
    assert_eq!(similar.len(), 1, "{similar:?}");
    assert_eq!(similar[0]["similarity"], 1.0);
    let gradebook = fs::read_to_string(out.path().join("gradebook.csv")).unwrap();
    assert_eq!(gradebook.lines().count(), 9, "a header and eight students");
}
