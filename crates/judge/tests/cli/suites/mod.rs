//! Unit tests as a problem's tests.

mod bad_input;
mod checks;
mod command;
mod exports;
pub mod frameworks;
mod habits;
mod hidden;
mod hooks;
mod ids;
mod limits;
mod samples;
mod scoring;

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

const ADDS: &str = "def add(a, b):\n    return a + b\n";

/// A unittest file that imports `add`. Each test is a name and its one statement.
fn python_tests(tests: &[(&str, &str)]) -> String {
    let mut text =
        "import time, unittest\nfrom calc import add\n\nclass T(unittest.TestCase):\n".to_owned();
    for (name, statement) in tests {
        text += &format!("    def {name}(self):\n        {statement}\n");
    }
    text
}

/// A course with a unittest suite, whose reference is `ADDS`.
fn python_course(settings: &str, files: &[(&str, &str)]) -> Course {
    let course = course_with(&format!("{settings}\n"), files);
    if !settings.contains("[suite]") {
        course.write(
            "problems/calc/problem.toml",
            format!("{settings}\n[suite]\nframework = \"unittest\"\n"),
        );
    }
    course.write("problems/calc/solutions/accepted/right.py", ADDS);
    course
}

/// `judge run`'s JSON for a folder with these files.
fn run_on(course: &Course, folder: &str, files: &[(&str, &str)]) -> Value {
    for (path, text) in files {
        course.write(&format!("{folder}/{path}"), text);
    }
    course
        .judge(&["run", "calc", folder, "--format=json"])
        .json()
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
