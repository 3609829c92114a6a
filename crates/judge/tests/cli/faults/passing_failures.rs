//! A failure that has passed is not held against the work that comes after it.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::{Course, SUM_PY, assert_contains, items_of, on_path, text_of};

const STUDENTS: usize = 6;

/// Stands for a version manager's shim that fails once, as it would on a full disk.
fn add_python_that_fails_once(course: &Course) {
    let script = format!(
        "#!/bin/sh\n\
         if mkdir '{}' 2>/dev/null; then echo 'No space left on device'; exit 1; fi\n\
         exec '{}' \"$@\"\n",
        course.path("has-failed").display(),
        on_path("python3").unwrap().display(),
    );
    course.write("tools/python3", script);
    fs::set_permissions(course.path("tools/python3"), Permissions::from_mode(0o755)).unwrap();
    course.write(
        "judge.toml",
        "[languages.python]\nrun = \"tools/python3 {main}\"\n",
    );
}

#[test]
fn a_toolchain_that_failed_once_is_tried_again_in_the_same_grading() {
    let course = Course::with_sum();
    add_python_that_fails_once(&course);
    for number in 0..STUDENTS {
        let source = format!("{SUM_PY}# {number}\n");
        course.write(&format!("class/student-{number}/sum.py"), source);
    }

    let arguments = ["grade", "class", "--jobs", "1", "--format", "json"];
    let results = course.judge(&arguments).exits(3).json();

    let mut ungraded = 0;
    for student in items_of(&results["students"]) {
        let grade = &student["problems"]["sum"];
        if grade["status"] == "ungraded" {
            assert_contains(text_of(&grade["reason"]), "No space left on device");
            ungraded += 1;
        } else {
            assert_eq!(grade["score"], 100, "{grade}");
        }
    }
    // With one job, two submissions are under way when the toolchain is first asked.
    assert!((1..=2).contains(&ungraded), "{ungraded} are ungraded");
}
