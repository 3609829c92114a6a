//! Each real framework, on a class with a right solution and each usual way to go wrong.

use std::env;
use std::path::Path;

use super::samples::{self, Exercise};
use super::{course_with, feedback_of, grade_of, test_names};
use crate::support::{Course, assert_contains, have, number_of, require, test_verdicts};

const SAMPLE: [[&str; 3]; 1] = [["a_small", "add(2, 3)", "5"]];
const HIDDEN: [[&str; 3]; 3] = [
    ["b_secret_large", "add(7001, 20)", "7021"],
    ["c_secret_negative", "add(-7001, 1)", "-7000"],
    ["d_secret_less", "sub(7001, 3)", "6998"],
];

pub(super) fn course_for(exercise: &Exercise, further_settings: &str) -> Course {
    let Exercise {
        framework,
        test_name,
        source_name,
        ..
    } = exercise;
    let settings = format!(
        "points = 90\ntime-limit = \"300ms\"\n[suite]\nframework = \"{framework}\"\n{further_settings}"
    );
    let right = exercise.solution_with(exercise.faults.none);
    course_with(
        &settings,
        &[
            (
                &format!("suite/sample/{test_name}"),
                &exercise.test_file_with(&SAMPLE),
            ),
            (
                &format!("suite/hidden/{test_name}"),
                &exercise.test_file_with(&HIDDEN),
            ),
            (&format!("solutions/accepted/calc/{source_name}"), &right),
        ],
    )
}

fn add_class(course: &Course, exercise: &Exercise) {
    let hand_in = |student: &str, path: &str, text: &str| {
        course.write(&format!("class/{student}/calc/{path}"), text);
    };
    let faults = exercise.faults;
    for (student, fault) in [
        ("right", faults.none),
        ("wrong", faults.wrong),
        ("exception", faults.exception),
        ("crash", faults.crash),
        ("endless", faults.endless),
        ("exit", faults.exit),
        ("planted", faults.wrong),
    ] {
        hand_in(
            student,
            exercise.source_name,
            &exercise.solution_with(fault),
        );
    }
    let without_sub = exercise
        .solution
        .replace("FAULT", faults.none)
        .replace("SUB", "other");
    hand_in("missing", exercise.source_name, &without_sub);

    let easy_tests = HIDDEN.map(|[name, ..]| [name, "add(1, 1)", "2"]);
    hand_in(
        "planted",
        exercise.test_name,
        &exercise.test_file_with(&easy_tests),
    );
    for (path, text) in exercise.planted {
        hand_in("planted", path, text);
    }
}

fn grades_a_class(exercise: &Exercise, further_settings: &str) {
    let course = course_for(exercise, further_settings);
    add_class(&course, exercise);

    let results = course.grade_as_json().exits(0).json();

    let mut names = vec![format!(
        "sample/{}",
        exercise.id.replace("NAME", SAMPLE[0][0])
    )];
    names.extend(HIDDEN.map(|[name, ..]| format!("hidden/{}", exercise.id.replace("NAME", name))));
    assert_eq!(test_names(grade_of(&results, "right")), names);
    for (student, hidden) in [
        ("right", ["AC", "AC", "AC"]),
        ("wrong", ["AC", "WA", "AC"]),
        ("exception", ["AC", "RE", "AC"]),
        ("crash", ["AC", "RE", "AC"]),
        ("endless", ["AC", "TLE", "AC"]),
        ("exit", ["AC", "RE", "AC"]),
        ("planted", ["AC", "WA", "AC"]),
        ("missing", exercise.without_sub),
    ] {
        let grade = grade_of(&results, student);
        assert_eq!(
            test_verdicts(grade),
            [&["AC"], &hidden[..]].concat(),
            "{student}: {grade}"
        );
        let passed = hidden.iter().filter(|verdict| **verdict == "AC").count();
        assert_eq!(
            number_of(&grade["score"]),
            30.0 * passed as f64,
            "{student}"
        );
        let feedback = feedback_of(&course, student);
        assert!(
            !feedback.contains("secret") && !feedback.contains("700"),
            "{feedback}"
        );
        assert_contains(&feedback, "hidden/test 2");
    }
    assert_contains(&feedback_of(&course, "missing"), "`sub`");

    let failed = &grade_of(&results, "wrong")["tests"][2];
    assert_contains(&failed["message"].to_string(), "99");
    // Go's tests put the values into their own words.
    if exercise.framework != "go" {
        let diff = &failed["evidence"]["diff"];
        assert_eq!(
            [&diff["expected"], &diff["actual"]],
            ["\"-7000\"", "\"99\""],
            "{failed}"
        );
    }
}

pub fn have_pytest() -> bool {
    have("pytest-3")
}

pub fn have_junit() -> bool {
    have_file("/usr/share/java/junit-platform-console-standalone.jar")
}

pub fn have_file(path: &str) -> bool {
    require(path, Path::new(path).exists())
}

/// The setting that gives a suite the real Unity, if this machine has it.
pub fn unity_library() -> Option<String> {
    let folder = env::var("JUDGE_TEST_UNITY").ok();
    require(
        "JUDGE_TEST_UNITY, a folder with Unity in it",
        folder.is_some(),
    );
    Some(format!("libraries = [{:?}]\n", folder?))
}

#[test]
fn pytest() {
    if have_pytest() {
        grades_a_class(&samples::PYTEST, "");
    }
}

#[test]
fn unittest() {
    grades_a_class(&samples::UNITTEST, "");
}

#[test]
fn junit_5() {
    if have_junit() {
        grades_a_class(&samples::JUNIT5, "");
    }
}

#[test]
fn junit_4() {
    if have_junit() {
        grades_a_class(&samples::JUNIT4, "");
    }
}

#[test]
fn googletest() {
    if have_file("/usr/include/gtest/gtest.h") {
        grades_a_class(&samples::GOOGLETEST, "");
    }
}

#[test]
fn catch2() {
    if have_file("/usr/include/catch2/catch.hpp") {
        grades_a_class(&samples::CATCH2, "");
    }
}

#[test]
fn doctest() {
    if have_file("/usr/include/doctest/doctest.h") {
        grades_a_class(&samples::DOCTEST, "");
    }
}

#[test]
fn unity() {
    if let Some(library) = unity_library() {
        grades_a_class(&samples::UNITY, &library);
    }
}

#[test]
fn rust() {
    grades_a_class(&samples::RUST, "");
}

#[test]
fn go() {
    if have("go") {
        grades_a_class(&samples::GO, "");
    }
}

#[test]
fn node() {
    if have("node") {
        grades_a_class(&samples::NODE, "");
    }
}

#[test]
fn jest() {
    if have("jest") {
        grades_a_class(&samples::JEST, "");
    }
}
