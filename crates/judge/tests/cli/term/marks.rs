//! What marks do to a grade.

use serde_json::json;

use super::{DUE, RUBRIC, course_with, feedback_of, grade_week_1, hand_in_at, totals};
use crate::support::{ABSOLUTE, Course, Ran, SUM_PY, assert_contains, assert_lacks, student};

const HEADER: &str = "student,problem,item,points,comment\n";

/// Ada's tests earn 100, and Bo's 50.
pub fn marked_course() -> Course {
    let course = course_with("");
    course.write("problems/sum/problem.toml", RUBRIC);
    course.write("class/ada/sum.py", SUM_PY);
    course.write("class/bo/sum.py", ABSOLUTE);
    course
}

fn grade_with_marks(course: &Course, rows: &str) -> Ran {
    grade_week_1(course.write("marks/week-1/mine.csv", format!("{HEADER}{rows}")))
}

#[test]
fn marks_come_on_top_and_work_without_one_is_ungraded() {
    let course = marked_course();
    add_empty_folder(&course, "class/cy");

    let results = grade_with_marks(&course, "ada,sum,design,0,\nbo,sum,design,,Not yet\n")
        .exits(3)
        .json();

    assert_eq!(totals(&results), json!({ "ada": 100, "bo": null, "cy": 0 }));
    assert_eq!(
        student(&results, "ada")["problems"]["sum"]["max_score"],
        110
    );
    assert_eq!(results["max_total"], 110);
    assert_contains(
        &feedback_of(&course, "bo"),
        "Waiting for the teacher: no mark yet for design",
    );
}

fn add_empty_folder(course: &Course, path: &str) {
    std::fs::create_dir(course.path(path)).unwrap();
}

#[test]
fn comments_of_every_kind_reach_the_feedback_of_their_student() {
    let course = marked_course();
    let rows = "ada,sum,design,7.5,\"Two things:\n- split main\"\nada,sum,,,Good start\nada,,,,See me\nbo,sum,design,1,\n";

    grade_with_marks(&course, rows).exits(0);

    let feedback = feedback_of(&course, "ada");
    assert_contains(&feedback, "Total: 107.5 / 110\nComment: See me\n");
    assert_contains(
        &feedback,
        "Tests: 100 / 100\ndesign: 7.5 / 10 (Functions do one thing each)\n  Two things:\n  - split main\nComment: Good start\n",
    );
    assert_lacks(&feedback_of(&course, "bo"), "Comment");
}

#[test]
fn a_penalty_is_taken_from_tests_and_marks_together_and_closed_work_needs_no_mark() {
    let course = course_with(&format!(
        "{DUE}late-penalty = '10% per day'\ncloses = 2026-03-21"
    ));
    course.write("problems/sum/problem.toml", RUBRIC);
    hand_in_at(&course, "ada", "2026-03-16-10-00-00", SUM_PY);
    hand_in_at(&course, "bo", "2026-04-16-10-00-00", SUM_PY);

    let results = grade_with_marks(&course, "ada,sum,design,5,\n")
        .exits(0)
        .json();

    assert_eq!(totals(&results), json!({ "ada": 84, "bo": 0 }));
}

#[test]
fn an_override_settles_unmarked_work_and_a_mark_counts_for_work_that_came_another_way() {
    let course = marked_course();
    add_empty_folder(&course, "class/cy");
    course.write(
        "overrides.toml",
        "override = [{ student = 'bo', problem = 'sum', score = 105, reason = 'Oral' }]",
    );

    let results = grade_with_marks(&course, "ada,sum,design,1,\ncy,sum,design,4,On paper\n")
        .exits(0)
        .json();

    assert_eq!(totals(&results), json!({ "ada": 101, "bo": 105, "cy": 4 }));
}

#[test]
fn two_different_marks_stop_the_run_and_name_both_rows() {
    let course = marked_course();
    course.write(
        "marks/week-1/hers.csv",
        format!("{HEADER}bo,sum,design,3,\nada,sum,design,8,Neat\n"),
    );
    grade_with_marks(&course, "ada,sum,design,8.0,Neat\n").exits(0);
    let before = course.read("results/week-1/results.json");

    let ran = grade_with_marks(&course, "ada,sum,design,9,\n");

    ran.exits(2)
        .says("marks/week-1/mine.csv:2:")
        .says("marks/week-1/hers.csv:3");
    assert_eq!(course.read("results/week-1/results.json"), before);
    assert_eq!(feedback_of(&course, "ada").matches("Neat").count(), 1);
}

#[test]
fn a_row_that_cannot_be_taken_stops_the_run() {
    let course = marked_course();
    for (row, cause) in [
        ("ada,sum,design,10.5,", "is over the maximum of 10"),
        ("ada,sum,design,-1,", "is below zero"),
        ("ada,sum,design,07.May,", "is not a number of points"),
        ("ada,sum,design,7,5", "`7,5` may be one number"),
        ("ada,sum,design,7,5,Neat", "`7,5` may be one number"),
        ("adaa,sum,design,7,", "did you mean `ada`?"),
        ("ada,sum,desing,7,", "did you mean `design`?"),
        ("ada,summ,design,7,", "did you mean `sum`?"),
        ("ada,sum,,7,", "has points, but no item"),
        (",sum,design,7,", "names no student"),
        ("1.23457E+11,sum,design,7,", "has rounded this number"),
        ("ada,sum,design,7,\"Neat", "a quote is not closed"),
    ] {
        grade_with_marks(&course, &format!("bo,sum,design,1,\n{row}\n"))
            .exits(2)
            .says("mine.csv:3:")
            .says(cause);
    }
}

#[test]
fn a_mark_for_sources_that_have_changed_stays_flagged_until_it_is_looked_at() {
    let course = marked_course();
    let is_flagged = |ran: Ran, id: &str| {
        let results = ran.exits(0).json();
        student(&results, id)["problems"]["sum"]["marks"][0]["sources_changed"] == true
    };
    let rows = "ada,sum,design,8,\nbo,sum,design,3,\n";
    assert!(!is_flagged(grade_with_marks(&course, rows), "bo"));

    course.write("class/bo/sum.py", SUM_PY);
    let ran = grade_week_1(&course).says("mine.csv:3: the sources of bo for sum have changed");
    assert_eq!(totals(&ran.json()), json!({ "ada": 108, "bo": 103 }));
    assert!(is_flagged(grade_week_1(&course), "bo"));
    assert!(!is_flagged(grade_week_1(&course), "ada"));
    course
        .judge(&["grade", "class", "--assignment=week-1"])
        .says("Changed since it was marked\n  - bo, sum: design");

    let version = student(&ran.json(), "bo")["problems"]["sum"]["version"]
        .as_str()
        .unwrap()
        .to_owned();
    let confirmed = format!("student,item,points,version\nada,design,8,\nbo,design,3,{version}\n");
    assert!(!is_flagged(
        grade_week_1(course.write("marks/week-1/mine.csv", confirmed)),
        "bo"
    ));

    course.write("class/bo/sum.py", ABSOLUTE);
    assert!(is_flagged(grade_week_1(&course), "bo"));
    assert!(!is_flagged(
        grade_with_marks(&course, "ada,sum,design,8,\nbo,sum,design,2,\n"),
        "bo"
    ));
}

#[test]
fn without_an_assignment_the_rubric_is_left_out_and_that_is_said() {
    let course = marked_course();

    let ran = course
        .grade_as_json()
        .exits(0)
        .says("without the rubric of sum");

    assert_eq!(totals(&ran.json()), json!({ "ada": 100, "bo": 50 }));
    course.judge(&["list"]).says("100+10");
    course
        .judge(&["export", "--as=student", "--out=handout"])
        .exits(0);
    course
        .judge(&["-C", "handout", "show", "sum"])
        .says("design, worth 10 more: Functions do one thing each");
}
