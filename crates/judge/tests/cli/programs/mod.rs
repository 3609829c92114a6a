//! Work is run as it was handed in: which files are built, where the program starts, and what is tried after a failure.

mod class_memory;
mod data_files;
mod encodings;
mod fallbacks;
mod hand_in;
mod layouts;
mod nothing_vanishes;
mod starts;

use serde_json::Value;

use crate::support::{Course, assert_verdict, have_toolchain_for, items_of, student, text_of};

/// Each file's path and text.
type Files<'a> = &'a [(&'a str, &'a str)];

const C_MAIN: &str = r#"#include <stdio.h>
long add(long, long);
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", add(a, b)); }
"#;
const C_ADD: &str = "long add(long a, long b) { return a + b; }\n";

fn have_toolchains_for(files: Files<'_>) -> bool {
    files.iter().all(|(path, _)| have_toolchain_for(path))
}

/// Makes these files the work of the student `ada`.
fn hand_in(course: &Course, files: Files<'_>) {
    for (path, text) in files {
        course.write(&format!("class/ada/{path}"), text);
    }
}

/// What `judge run` says of Ada's work on `sum`.
fn run(course: &Course) -> Value {
    course
        .judge(&["run", "sum", "class/ada", "--format=json"])
        .json()
}

/// What `judge grade` says of Ada's work on `sum`.
fn grade(course: &Course) -> Value {
    student(&course.grade_as_json().json(), "ada")["problems"]["sum"].clone()
}

/// Judges the files alone and in a class, asserts that the scores agree, and returns the first judgement.
#[track_caller]
fn judge_both_ways(course: &Course, files: Files<'_>) -> Value {
    hand_in(course, files);
    let (judgement, grade) = (run(course), grade(course));
    assert_eq!(judgement["score"], grade["score"], "{judgement}\n{grade}");
    judgement
}

#[track_caller]
fn assert_accepted(files: Files<'_>) {
    if have_toolchains_for(files) {
        assert_verdict(&judge_both_ways(&Course::with_sum(), files), "AC");
    }
}

/// Asserts that the files are accepted, and that these are all the repairs.
#[track_caller]
fn assert_accepted_after(repairs: &[&str], files: Files<'_>) {
    if have_toolchains_for(files) {
        let judgement = judge_both_ways(&Course::with_sum(), files);
        assert_verdict(&judgement, "AC");
        assert_eq!(texts_of(&judgement["repairs"]), repairs);
    }
}

fn texts_of(list: &Value) -> Vec<&str> {
    items_of(list).iter().map(text_of).collect()
}
