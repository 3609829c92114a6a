//! A term: assignments and their deadlines, git clones, marks, feedback in bulk, and the gradebook.

mod assignments;
mod bulk_feedback;
mod clones;
mod findings;
mod gradebook;
mod lateness;
mod marks;
mod saved_sheets;
mod sheets;
mod whole_course;

use std::fs;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Course, Ran, items_of, repository, text_of};

/// Sofia is two hours ahead of UTC then.
const DUE: &str = "due = '2026-03-14 23:59'\n";
const RUBRIC: &str = "[rubric.design]\npoints = 10\ndescription = 'Functions do one thing each'\n";

/// A copy of `examples/term`, without any results that lie in it.
pub fn example_course() -> Course {
    let course = Course::empty();
    let example = repository().join("examples/term");
    for entry in WalkDir::new(&example) {
        let path = entry.unwrap().into_path();
        let relative = path.strip_prefix(&example).unwrap();
        if path.is_file() && !relative.starts_with("results") {
            course.write(relative.to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
    course
}

/// The problem `sum`, set as `week-1` with these further settings.
fn course_with(settings: &str) -> Course {
    let course = Course::with_sum();
    set_week_1(&course, settings);
    course
}

fn set_week_1(course: &Course, settings: &str) {
    let start = "[grading]\ntimezone = 'Europe/Sofia'\n[assignments.week-1]\nproblems = ['sum']\n";
    course.write("judge.toml", format!("{start}{settings}"));
}

/// Hands in `sum.py` as Blackboard names it. The time is like `2026-03-14-23-58-07`.
fn hand_in_at(course: &Course, student: &str, time: &str, source: &str) {
    course.write(
        &format!("class/Lab_{student}_attempt_{time}_sum.py"),
        source,
    );
}

/// Grades the folder `class`, and has the results printed as JSON.
fn grade_week_1(course: &Course) -> Ran {
    course.judge(&["grade", "class", "--assignment=week-1", "--format=json"])
}

/// Each student's id with their total, which is null if they are ungraded.
fn totals(results: &Value) -> Value {
    let students = items_of(&results["students"]).iter();
    students
        .map(|student| (text_of(&student["id"]), student["total"].clone()))
        .collect()
}

fn feedback_of(course: &Course, student: &str) -> String {
    course.read(&format!("results/week-1/feedback/{student}.txt"))
}
