//! Unit tests as a problem's tests.

mod frameworks;
mod samples;

use serde_json::Value;

use crate::support::{Course, items_of, student, text_of};

/// A course whose one problem, `calc`, has this `problem.toml` and these files.
fn course_with(settings: &str, files: &[(&str, &str)]) -> Course {
    let course = Course::empty();
    course.write("problems/calc/problem.toml", settings);
    for (path, text) in files {
        course.write(&format!("problems/calc/{path}"), text);
    }
    course
}

fn grade_of<'a>(results: &'a Value, id: &str) -> &'a Value {
    &student(results, id)["problems"]["calc"]
}

fn test_names(judgement: &Value) -> Vec<&str> {
    let tests = items_of(&judgement["tests"]);
    tests.iter().map(|test| text_of(&test["name"])).collect()
}

fn feedback_of(course: &Course, id: &str) -> String {
    course.read(&format!("results/feedback/{id}.txt"))
}
