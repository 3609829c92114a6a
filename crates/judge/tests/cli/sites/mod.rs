//! What course sites put in their downloads and rosters, and what they do with the sheet that goes back.

mod canvas;
mod gradescope;
mod moodle;
mod owners;
mod times;

use serde_json::Value;

use crate::support::{Course, assert_contains, items_of, text_of};

/// A course with `sum`, and with these files in the folder `class`.
fn class_of(files: &[(&str, &[u8])]) -> Course {
    let course = Course::with_sum();
    for (name, content) in files {
        course.write(&format!("class/{name}"), content);
    }
    course
}

/// Each student's id with their total, which is null if they are ungraded.
fn totals_by_id(results: &Value) -> Value {
    let students = items_of(&results["students"]).iter();
    students
        .map(|student| (text_of(&student["id"]), student["total"].clone()))
        .collect()
}

#[track_caller]
fn assert_warns(results: &Value, text: &str) {
    let warnings: Vec<&str> = items_of(&results["warnings"]).iter().map(text_of).collect();
    assert_contains(&warnings.join("\n"), text);
}
