//! Where `--out` may point, and how the place is reported.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Course, Ran};

fn export_to(course: &Course, kind: &str, out: &str) -> Ran {
    course.judge(&["export", "--as", kind, "--out", out])
}

#[test]
fn an_earlier_export_is_not_overwritten() {
    let course = Course::with_sum();

    for (kind, out) in [("student", "out"), ("gradescope", "grader.zip")] {
        export_to(&course, kind, out).exits(0);
        export_to(&course, kind, out)
            .exits(2)
            .says("already exists");
    }
}

#[test]
fn nothing_is_exported_among_the_courses_problems() {
    let course = Course::with_sum();
    symlink("problems", course.path("link")).unwrap();
    let among_the_problems = [
        ("student", "problems/handout"),
        ("student", "new/../link/h.zip"),
        ("gradescope", "problems/ag"),
    ];

    for (kind, out) in among_the_problems {
        export_to(&course, kind, out)
            .exits(2)
            .says("outside the problems folder");
    }

    assert_eq!(fs::read_dir(course.path("problems")).unwrap().count(), 1);
}

#[test]
fn a_path_that_only_passes_through_the_problems_folder_is_allowed() {
    let course = Course::with_sum();

    export_to(&course, "student", "problems/../problems-handout").exits(0);

    assert!(course.path("problems-handout/problems/sum").is_dir());
}

#[test]
fn an_autograder_is_a_zip_with_exactly_the_name_that_was_asked_for() {
    let course = Course::with_sum();

    export_to(&course, "gradescope", "week.1")
        .exits(0)
        .says("Exported sum to week.1\n")
        .says("upload week.1 ");

    let zip_signature = b"PK";
    let exported = fs::read(course.path("week.1")).unwrap();
    assert!(exported.starts_with(zip_signature));
}

#[test]
fn a_zipped_handout_is_reported_as_a_zip() {
    let course = Course::with_sum();

    let exported = course
        .judge(&["export", "--as=student", "--out=h.zip", "--format=json"])
        .exits(0)
        .json();

    assert_eq!(exported["problems"][0]["zip"], "h.zip");
}
