//! The problems and the class that come with the repository.

use std::collections::BTreeSet;

use crate::support::{Ran, judge_in, repository};

#[test]
fn there_are_twelve_problems_each_with_enough_tests() {
    let listed = Ran::of(judge_in(&repository()).args(["list", "--format=json"]))
        .exits(0)
        .json();
    let problems = listed["problems"].as_array().unwrap();
    assert_eq!((problems.len(), &listed["schema"]), (12, &1.into()));
    assert!(
        problems
            .iter()
            .all(|problem| problem["test_count"].as_u64() >= Some(12))
    );
}

#[test]
fn the_example_class_earns_every_verdict_but_a_judge_error() {
    let out = tempfile::tempdir().unwrap();
    let mut command = judge_in(&repository());
    let grades = Ran::of(
        command
            .args(["grade", "examples/class", "--format=json", "--out"])
            .arg(out.path()),
    )
    .exits(0)
    .json();
    let students = grades["students"].as_array().unwrap();
    let cells = students
        .iter()
        .flat_map(|student| student["problems"].as_object().unwrap().values());
    let verdicts: BTreeSet<&str> = cells.filter_map(|cell| cell["verdict"].as_str()).collect();
    assert_eq!(
        verdicts,
        BTreeSet::from(["AC", "CE", "MLE", "OLE", "RE", "TLE", "WA"])
    );
    assert_eq!(
        (students.len(), &students[0]["id"], &students[0]["total"]),
        (8, &"ada-example".into(), &600.into())
    );
    assert_eq!(students[1]["problems"]["knight-game"]["score"], 70);
    let gradebook = std::fs::read_to_string(out.path().join("gradebook.csv")).unwrap();
    assert_eq!(gradebook.lines().count(), 9);
}
