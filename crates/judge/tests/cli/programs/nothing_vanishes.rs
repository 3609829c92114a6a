//! Every file that is handed in is built, available, listed as left out, or makes the work ungraded.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

use super::{C_ADD, C_MAIN, texts_of};
use crate::support::{Course, SUM_C, SUM_PY, items_of};

const STUDENTS: usize = 60;
const FOLDERS: [&str; 12] = [
    "",
    "",
    "",
    "sum/",
    "echo/",
    "src/",
    "tests/",
    "bin/",
    "bin/Debug/",
    "vendor/",
    "node_modules/x/",
    ".hidden/",
];
const FILES: [(&str, &str); 22] = [
    ("main.py", SUM_PY),
    (
        "sum.py",
        "import tools\nprint(sum(map(int, input().split())))",
    ),
    ("echo.py", "print(input())"),
    ("draft.py", "print(open('words.txt').read())"),
    ("tools.py", "def add(a, b):\n    return a + b"),
    ("__init__.py", ""),
    ("test_sum.py", "import unittest, sum"),
    ("sum.c", SUM_C),
    ("main.c", C_MAIN),
    ("add.c", C_ADD),
    ("add.h", "long add(long, long);"),
    ("broken.c", "not yet"),
    ("test_add.c", "void check(void) { assert(1); }"),
    ("words.txt", "one two"),
    ("config.json", "{}"),
    ("README.md", "Hello"),
    ("shot.png", "PNG"),
    ("Makefile", "all:"),
    (".env", "A=1"),
    ("notes.scala", "object Notes"),
    ("run.sh", "python3 main.py"),
    ("echo.sh", "cat"),
];

type Work = BTreeMap<String, &'static str>;

fn seeded_class(seed: u64) -> Vec<Work> {
    let file = (select(&FOLDERS[..]), select(&FILES[..]));
    let file = file.prop_map(|(folder, (name, text))| (format!("{folder}{name}"), text));
    let work = prop::collection::vec(file, 1..8).prop_map(Work::from_iter);
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(seed),
        ..Config::default()
    });
    (0..STUDENTS)
        .map(|_| work.new_tree(&mut runner).unwrap().current())
        .collect()
}

/// Every path, or name of junk, that the results give a fate.
fn accounted_for(student: &Value) -> Vec<&str> {
    let mut paths = texts_of(&student["left_out"]);
    paths.extend(
        items_of(&student["unmatched"])
            .iter()
            .filter_map(|stray| stray["file"].as_str()),
    );
    for grade in student["problems"].as_object().unwrap().values() {
        for list in ["built", "available", "left_out"] {
            paths.extend(
                grade[list]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str),
            );
        }
    }
    paths
}

fn assert_nothing_vanishes(course: &Course, seed: u64) {
    let class = seeded_class(seed);
    for (number, work) in class.iter().enumerate() {
        for (path, text) in work {
            course.write(&format!("class/s{number}/{path}"), text);
        }
    }

    let results = course.grade_as_json().json();

    let mut graded = 0;
    for student in items_of(&results["students"]) {
        let number: usize = student["id"].as_str().unwrap()[1..].parse().unwrap();
        let mut grades = student["problems"].as_object().unwrap().values();
        if grades.any(|grade| grade["status"] == "ungraded") {
            continue;
        }
        graded += 1;
        let known = accounted_for(student);
        for path in class[number].keys() {
            let is_junk = path.split_inclusive('/').any(|part| {
                known.contains(&part) && (part.ends_with('/') || part.starts_with('.'))
            });
            assert!(
                known.contains(&path.as_str()) || is_junk,
                "{path} of {:?} vanished: {student}",
                class[number].keys()
            );
        }
    }
    assert!(graded > STUDENTS / 4, "only {graded} students were graded");
}

#[test]
fn when_one_problem_is_graded() {
    assert_nothing_vanishes(&Course::with_sum(), 1);
}

#[test]
fn when_several_problems_are_graded() {
    let course = Course::with_sum();
    course.test("echo", "1", "1\n", "1\n");

    assert_nothing_vanishes(&course, 2);
}
