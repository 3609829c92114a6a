//! Grading again into the results folder that a release wrote.

use std::fs;

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::comparison::losses;
use super::{RELEASES, assert_nothing_broken, course_of, pinned, read_json};
use crate::support::{Course, SUM_PY};

/// Release 0.1.0 wrote this row, whose blanks would erase any grade that had been entered in Canvas since the export.
const UNGRADED_ROW_OF_UPLOAD: &str = "\"Dummy, Ivy\",1009,S1009,user1009,Section 1,,\n";

/// The command that wrote the folder. It exits with 3, since one student's file matches no problem.
fn regrade(course: &Course) -> Value {
    let args = [
        "grade",
        "class",
        "--problem",
        "sum",
        "--problem",
        "mean",
        "--roster",
        "roster.csv",
    ];
    course
        .judge(&[&args[..], &["--format", "json"]].concat())
        .exits(3)
        .json()
}

fn files_set_aside(course: &Course) -> Vec<String> {
    let mut names = Vec::new();
    for entry in WalkDir::new(course.path("results")) {
        let name = entry.unwrap().file_name().to_string_lossy().into_owned();
        if name.contains(".edited-") {
            names.push(name);
        }
    }
    names
}

fn student<'a>(grades: &'a Value, id: &str) -> &'a Value {
    grades["students"]
        .as_array()
        .unwrap()
        .iter()
        .find(|student| student["id"] == id)
        .unwrap()
}

#[test]
fn a_regrade_takes_the_folder_as_ours_and_changes_nothing() {
    for release in RELEASES {
        let course = course_of(release);
        assert_eq!(regrade(&course)["changes"], json!([]));
        assert_eq!(files_set_aside(&course), Vec::<String>::new());

        let original = pinned(release, "course/results");
        for sheet in ["gradebook.csv", "upload.csv"] {
            let then = fs::read_to_string(original.join(sheet)).unwrap();
            let corrected = then.replace(UNGRADED_ROW_OF_UPLOAD, "");
            assert_eq!(
                course.read(&format!("results/{sheet}")),
                corrected,
                "{sheet}"
            );
        }
        for name in read_json(&original.join(".judge/written.json"))
            .as_object()
            .unwrap()
            .keys()
        {
            assert!(
                course.path("results").join(name).is_file(),
                "{name} is gone"
            );
        }
        let then = read_json(&original.join("results.json"));
        let now = read_json(&course.path("results/results.json"));
        assert_nothing_broken(release, &losses(&then, &now));
    }
}

#[test]
fn a_regrade_reports_a_change_from_the_stored_score() {
    for release in RELEASES {
        let course = course_of(release);
        course.write("class/samplebo_1002_9003_sum.py", SUM_PY);
        let expected = json!([{ "student": "1002", "problem": "sum", "from": 15, "to": 100 }]);
        assert_nothing_broken(release, &losses(&expected, &regrade(&course)["changes"]));
    }
}

#[test]
fn a_file_edited_since_the_release_is_kept() {
    for release in RELEASES {
        let course = course_of(release);
        course.write("results/gradebook.csv", "my own notes\n");
        regrade(&course);
        assert_eq!(files_set_aside(&course), ["gradebook.edited-1.csv"]);
        assert_eq!(
            course.read("results/gradebook.edited-1.csv"),
            "my own notes\n"
        );
    }
}

/// The teacher's reasons are checked here, since the general comparison takes every `reason` for prose.
#[test]
fn every_kind_of_override_is_applied() {
    for release in RELEASES {
        let grades = regrade(&course_of(release));

        let assigned = student(&grades, "1008");
        assert_eq!(assigned["problems"]["sum"]["score"], 100);
        assert_eq!(
            assigned["unmatched"],
            json!([]),
            "the other file is to be ignored"
        );

        let rescored = &student(&grades, "1003")["problems"]["sum"];
        assert_eq!(rescored["score"], 42.5);
        assert_eq!(
            rescored["adjustments"][0]["reason"],
            "Right but for a semicolon"
        );

        let excused = student(&grades, "1006");
        assert_eq!(excused["late_reason"], "Extension granted");
        assert_eq!(excused["problems"]["sum"]["score"], 100);

        let marked_late = student(&grades, "1010");
        assert_eq!(marked_late["late"], true);
        assert_eq!(marked_late["problems"]["sum"]["score"], 80);
    }
}
