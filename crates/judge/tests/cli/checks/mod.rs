//! `[checks]`: memory, warnings, banned names and style.

mod banned;
mod exports;
mod memory;
mod scoring;
mod style;
mod warnings;

use serde_json::Value;

use crate::support::*;

fn sum_with(settings: &str) -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", settings);
    course
}

/// A right program that does this on its line 5, once it has read `a` and `b`.
fn sum_in_c_with(statement: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n\
         long a, b; if (scanf(\"%ld %ld\", &a, &b) != 2) return 1;\n{statement}\n\
         printf(\"%ld\\n\", a + b);\nreturn 0;\n}}\n"
    )
}

#[track_caller]
fn check<'a>(judgement: &'a Value, name: &str) -> &'a Value {
    let name = format!("checks/{name}");
    let mut tests = items_of(&judgement["tests"]).iter();
    match tests.find(|test| test["name"] == name.as_str()) {
        Some(test) => test,
        None => panic!("no {name} in {judgement}"),
    }
}

#[track_caller]
fn assert_check_says(judgement: &Value, name: &str, verdict: &str, words: &str) {
    let result = check(judgement, name);
    assert_verdict(result, verdict);
    assert_contains(&result.to_string(), words);
}

/// Grades the class, and returns what Ada is sent.
fn feedback_for_ada(course: &Course) -> String {
    course.judge(&["grade", "class"]);
    course.read("results/feedback/ada.txt")
}
