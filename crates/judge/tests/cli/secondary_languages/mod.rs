//! The languages whose files also turn up beside other programs, from TypeScript to notebooks.

mod beside;
mod notebooks;
mod projects;
mod verdicts;

use serde_json::{Value, json};

use crate::support::Course;

/// Each file's path and text.
type Files<'a> = &'a [(&'a str, &'a str)];

const SUM_SH: &str = "read a b\necho $((a + b))\n";

fn hand_in(course: &Course, student: &str, files: Files<'_>) {
    for (path, text) in files {
        course.write(&format!("class/{student}/{path}"), text);
    }
}

/// What `judge run` says of these files as work on `sum`.
fn run(course: &Course, files: Files<'_>) -> Value {
    hand_in(course, "ada", files);
    course
        .judge(&["run", "sum", "class/ada", "--format=json"])
        .json()
}

/// A notebook of these code cells.
fn notebook(cells: &[&str]) -> String {
    let cell = |source| json!({"cell_type": "code", "source": source, "outputs": []});
    let cells: Vec<Value> = cells.iter().map(cell).collect();
    json!({"cells": cells, "metadata": {}, "nbformat": 4}).to_string()
}
