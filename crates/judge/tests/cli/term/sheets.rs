//! `judge marks` writes sheets, and never loses a mark.

use std::fs;

use serde_json::json;

use super::marks::marked_course;
use super::{grade_week_1, totals};
use crate::support::{Course, Ran, SUM_PY, assert_contains, student};

fn write_sheets(course: &Course, flags: &[&str]) -> Ran {
    course.judge(&[&["marks", "--assignment=week-1"], flags].concat())
}

fn sheet_names(course: &Course) -> Vec<String> {
    let entries = fs::read_dir(course.path("marks/week-1")).unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// Gives points and a comment in the row that starts so.
fn fill_in(course: &Course, sheet: &str, row_start: &str, points: &str, comment: &str) {
    let path = format!("marks/week-1/{sheet}");
    let (text, blank) = (
        course.read(&path),
        format!("\n{row_start},sum,design,,10,,"),
    );
    assert_contains(&text, &blank);
    course.write(
        &path,
        text.replace(
            &blank,
            &format!("\n{row_start},sum,design,{points},10,{comment},"),
        ),
    );
}

#[test]
fn the_students_are_dealt_out_evenly_and_each_once() {
    let course = marked_course();
    for id in ["cy", "di", "eli"] {
        course.write(&format!("class/{id}/sum.py"), SUM_PY);
    }
    write_sheets(&course, &[])
        .exits(2)
        .says("run `judge grade CLASS --assignment week-1` first");
    grade_week_1(&course).exits(3);

    write_sheets(&course, &["--split=2"])
        .exits(0)
        .says("0 of 5 marks given");

    let students_in = |name: &str| -> Vec<String> {
        let sheet = course.read(&format!("marks/week-1/{name}"));
        sheet
            .lines()
            .skip(1)
            .map(|row| row.split(',').next().unwrap().to_owned())
            .collect()
    };
    assert_eq!(sheet_names(&course), ["marker-1.csv", "marker-2.csv"]);
    assert_eq!(students_in("marker-1.csv"), ["ada", "bo", "cy"]);
    assert_eq!(students_in("marker-2.csv"), ["di", "eli"]);
}

#[test]
fn writing_again_changes_no_sheet_and_adds_one_for_new_work() {
    let course = marked_course();
    grade_week_1(&course);
    write_sheets(&course, &["--split=2"]).exits(0);
    fill_in(&course, "marker-1.csv", "ada,ada", "8", "Neat");
    fs::rename(
        course.path("marks/week-1/marker-2.csv"),
        course.path("marks/week-1/hers.csv"),
    )
    .unwrap();
    let filled = course.read("marks/week-1/marker-1.csv");
    course.write("class/cy/sum.py", SUM_PY);
    grade_week_1(&course);

    for _ in 0..2 {
        write_sheets(&course, &[])
            .exits(0)
            .says("1 of 3 marks given");
    }

    assert_eq!(
        sheet_names(&course),
        ["added-1.csv", "hers.csv", "marker-1.csv"]
    );
    assert_eq!(course.read("marks/week-1/marker-1.csv"), filled);
    assert_eq!(course.read("marks/week-1/added-1.csv").lines().count(), 2);
}

#[test]
fn dealing_to_another_number_of_markers_keeps_every_mark_and_comment() {
    let course = marked_course();
    grade_week_1(&course);
    write_sheets(&course, &[]).exits(0);
    fill_in(
        &course,
        "marker-1.csv",
        "ada,ada",
        "\"7,5\"",
        "\"- split, then\nname\"",
    );
    fill_in(&course, "marker-1.csv", "bo,bo", "0", "");
    let filled = course.read("marks/week-1/marker-1.csv") + "bo,,,,,,See me\r\n";
    course.write("marks/week-1/marker-1.csv", &filled);
    let before = grade_week_1(&course).exits(0).json();

    for markers in ["--split=2", "--split=5", "--split=1"] {
        write_sheets(&course, &[markers])
            .exits(0)
            .says("2 of 2 marks given");

        let after = grade_week_1(&course).exits(0).json();
        assert_eq!(totals(&after), json!({ "ada": 107.5, "bo": 50 }));
        let marks = |results| student(results, "ada")["problems"]["sum"]["marks"].clone();
        assert_eq!(marks(&after), marks(&before));
        assert_eq!(student(&after, "bo")["comments"], json!(["See me"]));
    }
    assert_eq!(course.read("marks/week-1/marker-1.csv.1.bak"), filled);
    assert!(!course.path("marks/week-1/marker-2.csv").exists());
}

#[test]
fn a_mark_is_flagged_if_the_work_changed_while_its_sheet_was_out() {
    let course = marked_course();
    grade_week_1(&course);
    write_sheets(&course, &[]);
    course.write("class/bo/sum.py", SUM_PY);
    grade_week_1(&course);
    fill_in(&course, "marker-1.csv", "ada,ada", "8", "");
    fill_in(&course, "marker-1.csv", "bo,bo", "3", "");

    grade_week_1(&course)
        .exits(0)
        .says("the sources of bo")
        .does_not_say("the sources of ada");
}

#[test]
fn a_name_that_is_a_formula_stays_text_and_reads_back() {
    let course = marked_course();
    course.write("class/=1+1/sum.py", SUM_PY);
    grade_week_1(&course);
    write_sheets(&course, &[]);

    fill_in(&course, "marker-1.csv", "'=1+1,'=1+1", "2", "");

    assert_eq!(student(&grade_week_1(&course).json(), "=1+1")["total"], 102);
}

#[test]
fn a_decimal_comma_typed_into_our_sheet_is_named_rightly() {
    let course = marked_course();
    grade_week_1(&course);
    write_sheets(&course, &[]);

    fill_in(&course, "marker-1.csv", "ada,ada", "7,5", "");

    grade_week_1(&course).exits(2).says("write 7.5");
}
