//! A sheet of marks reads alike however a spreadsheet saves it.

use std::fs;

use encoding_rs::WINDOWS_1252;
use serde_json::{Value, json};

use super::{RUBRIC, course_with, grade_week_1};
use crate::support::{Course, SUM_PY, items_of, utf16};

const CLEAN: &str = "student,problem,item,points,comment
007,sum,design,7.5,\"Très clair, déjà\"
zoë,sum,design,10,
";

fn class_of_two() -> Course {
    let course = course_with("");
    course.write("problems/sum/problem.toml", RUBRIC);
    course.write("class/007/sum.py", SUM_PY);
    course.write("class/zoë/sum.py", SUM_PY);
    course
}

/// Each student's total and comments, with this file as the only sheet.
fn read_from(course: &Course, name: &str, bytes: &[u8]) -> Value {
    let path = format!("marks/week-1/{name}");
    let ran = grade_week_1(course.write(&path, bytes));
    fs::remove_file(course.path(&path)).unwrap();
    assert_eq!(ran.code, 0, "{name}: {}", ran.stderr);
    let summary = |student: &Value| {
        json!([
            student["total"],
            student["problems"]["sum"]["marks"][0]["comments"]
        ])
    };
    items_of(&ran.json()["students"])
        .iter()
        .map(summary)
        .collect()
}

#[test]
fn every_way_of_saving_reads_the_same() {
    let course = class_of_two();
    course.write("marks/week-1/.~lock.marks.csv#", "LibreOffice has it open");
    course.write("marks/week-1/~$marks.xlsx", "Excel has it open");
    course.write("marks/week-1/notes.txt", "Be kind about names");
    let semicolons = "student;problem;item;points;comment\r\n7;sum;design;7,5;Très clair, déjà\r\nzoë;sum;design;10;\r\n";
    let tabs = semicolons.replace(';', "\t");
    let titled = "Week 1 marks,,,\n\n Comment , Points ,Item,Problem,Student,\n,,,,\n\
        \"Très clair, déjà\",\"7,50\",Design,SUM,7.0,\n\n,10/10,design ,sum,Zoë,\n,,,,\n";
    let forms: [(&str, Vec<u8>); 12] = [
        ("clean.csv", CLEAN.into()),
        ("excel-utf8.CSV", format!("\u{feff}{semicolons}").into()),
        (
            "excel-windows.csv",
            WINDOWS_1252.encode(semicolons).0.into(),
        ),
        ("excel-mac.csv", CLEAN.replace('\n', "\r").into()),
        ("excel-unicode.txt", utf16(&tabs)),
        (
            "excel-separator.csv",
            format!("sep=;\r\n{semicolons}").into(),
        ),
        ("tabs.tsv", tabs.into()),
        ("titled.csv", titled.into()),
        (
            "typed.csv",
            CLEAN.replace('"', "").replace("10,", "10").into(),
        ),
        ("pasted-twice.csv", CLEAN.repeat(2).into()),
        (
            "libreoffice.xlsx",
            include_bytes!("saved/marks.xlsx").into(),
        ),
        ("libreoffice.ods", include_bytes!("saved/marks.ods").into()),
    ];

    for (name, bytes) in forms {
        let expected = json!([[107.5, ["Très clair, déjà"]], [110, []]]);
        assert_eq!(read_from(&course, name, &bytes), expected, "{name}");
    }
}

#[test]
fn a_file_that_may_hold_marks_is_never_passed_over() {
    for (name, contents, cause) in [
        ("marks.csv", "007,sum,design,7.5,\n", "has no header"),
        (
            "marks.csv",
            "student,problem,item,pionts,comment\n",
            "has no header",
        ),
        (
            "marks.xlsx",
            "PK\x03\x04 cut short",
            "not a readable spreadsheet",
        ),
        ("marks.xls", "old", "save it as CSV UTF-8"),
        ("marks.numbers", "PK", "save it as CSV UTF-8"),
    ] {
        let course = class_of_two();
        course.write(&format!("marks/week-1/{name}"), contents);
        grade_week_1(&course).exits(2).says(name).says(cause);
    }
}

#[test]
fn a_percentage_is_never_taken_for_a_fraction_of_a_point() {
    for (name, bytes) in [
        ("percent.xlsx", &include_bytes!("saved/percent.xlsx")[..]),
        ("percent.ods", include_bytes!("saved/percent.ods")),
    ] {
        let course = class_of_two();
        course.write(&format!("marks/week-1/{name}"), bytes);
        grade_week_1(&course)
            .exits(2)
            .says(&format!("{name}:3:"))
            .says("a percentage");
    }
}
