//! `feedback.zip`, and the comments in Moodle's worksheet.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read};

use serde_json::Value;
use zip::ZipArchive;

use crate::support::{ABSOLUTE, Course, Ran, SUM_PY, assert_contains, assert_lacks, zip};

const ENGLISH: &str = "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,\
    Last modified (submission),Last modified (grade),Feedback comments";
const GERMAN: &str = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden,\
    Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar";

fn unzip(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).unwrap();
        let mut contents = Vec::new();
        entry.read_to_end(&mut contents).unwrap();
        files.insert(entry.name().unwrap().into_owned(), contents);
    }
    files
}

fn feedback_zip(course: &Course) -> BTreeMap<String, Vec<u8>> {
    unzip(&fs::read(course.path("results/feedback.zip")).unwrap())
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// Each row is a participant's id, name, team and comment.
fn grade_with_worksheet(course: &Course, header: &str, rows: &[(u32, &str, &str, &str)]) -> Ran {
    let mut sheet = format!("{header}\n");
    for (id, name, team, comment) in rows {
        sheet += &format!("Participant {id},{name},-,{team},,100,Yes,-,-,{comment}\n");
    }
    course
        .write("sheet.csv", sheet)
        .judge(&["grade", "class", "--roster=sheet.csv"])
}

#[test]
fn moodle_gets_each_participants_own_feedback() {
    let course = Course::with_sum();
    course.write("class/Ada Example_51_assignsubmission_file/sum.py", SUM_PY);
    course.write(
        "class/Бо de_Sample_52_assignsubmission_file_sum.py",
        ABSOLUTE,
    );
    let rows = [
        (51, "Ada Example", "", ""),
        (52, "Бо de_Sample", "", ""),
        (53, "Cy Mockup", "", ""),
    ];

    grade_with_worksheet(&course, ENGLISH, &rows)
        .exits(0)
        .does_not_say("cannot reach");

    let files = feedback_zip(&course);
    let entry = |owner: &str| text(&files[&format!("{owner}_assignsubmission_file_/feedback.txt")]);
    assert_eq!(files.len(), 3);
    assert_eq!(
        entry("Ada Example_51"),
        course.read("results/feedback/51-Ada-Example.txt")
    );
    assert_contains(entry("Бо de Sample_52"), "Total: 50 / 100");
    assert_contains(entry("Cy Mockup_53"), "Total: 0 / 100");
}

#[test]
fn a_moodle_team_gets_one_file_unless_that_would_tell_of_one_member() {
    let course = Course::with_sum();
    for team in ["Red_1", "Blue_2", "Default group"] {
        course.write(
            &format!("class/{team}_assignsubmission_file/sum.py"),
            ABSOLUTE,
        );
    }
    course.write(
        "overrides.toml",
        "override = [{ student = 13, problem = 'sum', score = 90, reason = 'Was ill' }]",
    );
    let rows = [
        (11, "Ada Example", "Red", ""),
        (12, "Bo Sample", "Red", ""),
        (13, "Cy Mockup", "Blue", ""),
        (14, "Di Specimen", "Blue", ""),
        (15, "Eli Stand-In", "Default group", ""),
        (2, "Fay Fictional", "Green", ""),
    ];

    let ran = grade_with_worksheet(&course, ENGLISH, &rows);

    ran.says("cannot reach Cy Mockup (13) and Di Specimen (14), since their team gets one file")
        .says("cannot reach Eli Stand-In (15) and Fay Fictional (2)");
    let files = feedback_zip(&course);
    assert_eq!(
        Vec::from_iter(files.keys()),
        ["Red_1_assignsubmission_file_/feedback.txt"]
    );
    assert!(text(files.values().next().unwrap()).starts_with("Red\nTotal: 50 / 100"));
}

#[test]
fn the_worksheet_gets_feedback_as_html_after_the_comments_that_are_there() {
    for header in [ENGLISH, GERMAN] {
        let course = Course::with_sum();
        course.write(
            "class/Ada Example_51_assignsubmission_file/sum.py",
            "print('<script>&')",
        );
        course.write("class/Bo Sample_52_assignsubmission_file/work.rar", "Rar!");
        let mut rows = [
            (51, "Ada Example", "", "\"<p>See me, \"\"soon\"\"</p>\""),
            (52, "Bo Sample", "", "Keep this"),
        ];

        grade_with_worksheet(&course, header, &rows).exits(3);

        let upload = course.read("results/upload.csv");
        let [_, ada, bo] = upload.lines().collect::<Vec<_>>()[..] else {
            panic!("{upload}");
        };
        assert_contains(
            ada,
            ",-,-,\"<p>See me, \"\"soon\"\"</p><br><br>[Feedback from the judge]<pre>Total: 0 / 100<br>",
        );
        assert_contains(ada, "&lt;script&gt;&amp;");
        assert_lacks(ada, "<script>");
        assert_eq!(bo, "Participant 52,Bo Sample,-,,,100,Yes,-,-,Keep this");

        // Moodle's next worksheet has our comment in it.
        course.write("class/Ada Example_51_assignsubmission_file/sum.py", SUM_PY);
        rows[0].3 = ada.split_once(",-,-,").unwrap().1;
        grade_with_worksheet(&course, header, &rows);
        let again = course.read("results/upload.csv");
        assert_eq!(
            (
                again.matches("See me").count(),
                again.matches("Total: ").count()
            ),
            (1, 1)
        );
        assert_contains(&again, "Total: 100 / 100");
    }
}

#[test]
fn canvas_gets_a_reply_that_opens_under_the_name_of_the_students_file() {
    let course = Course::with_sum();
    let notebook =
        serde_json::json!({ "cells": [{ "cell_type": "code", "source": SUM_PY }], "nbformat": 4 });
    course.write("class/exampleada_LATE_11_900_shot.png", "PNG");
    course.write("class/exampleada_LATE_11_901_sum-1.py", ABSOLUTE);
    course.write(
        "class/samplebo_12_902_work.zip",
        zip(&[("sum.py", SUM_PY.as_bytes())]),
    );
    course.write("class/mockupcy_13_903_sum.ipynb", notebook.to_string());
    course.write("class/anon_x7Kq2_904_sum.py", SUM_PY);
    course.write("class/specimendi_15_905_essay.pdf", "%PDF");
    course.write("class/fictionaleli_16_link.html", "<a href='x'>");

    let ran = course.judge(&["grade", "class"]);

    ran.says("cannot reach fictionaleli (16), since the download has no file")
        .says("cannot reach specimendi (15), since Canvas would name");
    let files = feedback_zip(&course);
    let names = [
        "anon_x7Kq2_904_feedback.txt",
        "exampleada_11_901_feedback.txt",
        "mockupcy_13_903_feedback.ipynb",
        "samplebo_12_902_feedback.zip",
    ];
    assert_eq!(Vec::from_iter(files.keys()), names);
    let source = text(&files[names[1]]);
    assert!(source.starts_with(
        "# This is the feedback on your work. Canvas gives it the name of your file, sum-1.py."
    ));
    assert!(source.lines().all(|line| line.starts_with('#')), "{source}");
    assert_lacks(source, "-7 1");
    let reply: Value = serde_json::from_slice(&files[names[2]]).unwrap();
    assert_contains(
        reply["cells"][0]["source"].as_str().unwrap(),
        "Total: 100 / 100",
    );
    assert_contains(
        text(&unzip(&files[names[3]])["feedback.txt"]),
        "Total: 100 / 100",
    );
}

#[test]
fn only_a_sites_download_gets_a_zip_and_the_teachers_own_is_kept() {
    let course = Course::with_sum();
    course.write("folders/ada/sum.py", SUM_PY);
    course.write("class/exampleada_11_901_sum.py", SUM_PY);
    course
        .judge(&["grade", "folders"])
        .exits(0)
        .does_not_say("feedback.zip");

    course.write("results/feedback.zip", "zipped by hand");
    course
        .judge(&["grade", "class"])
        .exits(0)
        .says("feedback.zip is not the judge's");

    assert_eq!(course.read("results/feedback.zip"), "zipped by hand");
}

#[test]
fn a_canvas_group_is_told_nothing_of_one_member() {
    let course = Course::with_sum();
    course.write("class/red_1_901_sum.py", SUM_PY);
    course.write("class/blue_2_902_sum.py", SUM_PY);
    course.write(
        "overrides.toml",
        "extension = [{ student = 2, due = 2026-03-20, reason = 'In hospital' }]",
    );
    let people = "Ada Example,1,A,\nBo Sample,2,A,\nCy Mockup,3,A,\n";
    course.write(
        "grades.csv",
        format!("Student,ID,Section,Lab (11)\nPoints Possible,,,100\n{people}"),
    );

    let ran = course.judge(&["grade", "class", "--roster=grades.csv"]);

    ran.says("cannot reach Bo Sample (2), since their team gets one file")
        .says("only if they are in a group");
    let files = feedback_zip(&course);
    assert_eq!(Vec::from_iter(files.keys()), ["red_1_901_feedback.txt"]);
    assert_lacks(text(&files["red_1_901_feedback.txt"]), "Ada");
    assert_lacks(
        &course.read("results/feedback/3-Cy-Mockup.txt"),
        "grades.csv",
    );
}
