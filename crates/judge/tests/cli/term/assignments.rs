//! What an assignment sets, where its results go, and its settings when they are wrong.

use serde_json::json;

use super::{DUE, course_with, feedback_of, grade_week_1, totals};
use crate::support::{ABSOLUTE, Course, SUM_PY, assert_contains, assert_lacks, scores_by_problem};

fn two_weeks() -> Course {
    let course = course_with("[assignments.week_2]\nproblems = ['sum', 'twice']\n");
    course.test("twice", "hidden/1", "1\n", "2\n");
    course.write("class/ada/sum.py", ABSOLUTE);
    course
}

#[test]
fn each_assignment_has_its_own_problems_and_results() {
    let course = two_weeks();

    let first = grade_week_1(&course).exits(0).json();
    let second = course.judge(&[
        "-C",
        "problems",
        "grade",
        "../class",
        "--assignment",
        "week_2",
    ]);

    second.exits(0).says("1 graded, 1 missing");
    assert_eq!(scores_by_problem(&first, "ada"), json!({ "sum": 50 }));
    assert_eq!(
        course.read_json("results/week-1/results.json")["max_total"],
        100
    );
    assert_eq!(
        course.read_json("results/week_2/results.json")["max_total"],
        200
    );
}

#[test]
fn without_an_assignment_problems_that_nobody_handed_in_count_for_nothing() {
    let course = two_weeks();

    let ran = course.judge(&["grade", "class"]).exits(0);

    ran.says("Nobody handed in twice.")
        .says("give --problem for each, or --assignment")
        .says("0 missing");
    course.grade_as_json().says("Nobody handed in twice.");
    let feedback = course.read("results/feedback/ada.txt");
    assert_contains(&feedback, "Total: 50 / 100");
    assert_lacks(&feedback, "twice");
}

#[test]
fn an_override_for_one_assignment_outranks_one_for_all_and_touches_no_other() {
    let course = two_weeks();
    course.write(
        "overrides.toml",
        "override = [{ student = 'ada', problem = 'sum', score = 60, reason = 'Everywhere' },
            { student = 'ada', assignment = 'week-1', problem = 'sum', score = 70, reason = 'This week' },
            { student = 'gone', assignment = 'week_2', late = true, reason = 'By post' }]",
    );

    let first = grade_week_1(&course).exits(0).does_not_say("gone");
    let second = course.judge(&["grade", "class", "--assignment=week_2", "--format=json"]);

    assert_eq!(totals(&first.json()), json!({ "ada": 70 }));
    assert_contains(
        &feedback_of(&course, "ada"),
        "Changed from 50 to 70: This week",
    );
    assert_eq!(
        totals(
            &second
                .says("overrides.toml:3: `gone` is not in this class")
                .json()
        ),
        json!({ "ada": 60 })
    );
    assert_eq!(totals(&course.grade_as_json().json()), json!({ "ada": 60 }));
}

#[test]
fn the_grades_go_in_the_assignments_column_of_canvas() {
    for setting in ["column = 'Lab 1'", "title = 'Lab 1'"] {
        let course = course_with(setting);
        course.write("class/exampleada_7_901_sum.py", SUM_PY);
        let roster = "Student,ID,Section,Lab 1 (11),Lab 2 (12)\nPoints Possible,,,10,10\n\"Example, Ada\",7,A,1,\n";
        course.write("grades.csv", roster);

        course
            .judge(&[
                "grade",
                "class",
                "--assignment=week-1",
                "--roster=grades.csv",
            ])
            .exits(0);

        let upload = course.read("results/week-1/upload.csv");
        assert_contains(&upload, "Section,Lab 1 (11)\n");
        assert_contains(&upload, "7,A,10.00\n");
    }
}

#[test]
fn a_wrong_setting_names_its_line_and_the_remedy() {
    let table = [
        (
            "due = '03/04/2026 18:00'",
            "judge.toml:5:",
            "may be 2026-04-03 or 2026-03-04",
        ),
        (
            "late-penalty = '10% per week'",
            "judge.toml:5:",
            "\"10% per day\"",
        ),
        ("grace = 15", "judge.toml:5:", "\"15min\""),
        (
            "close = '2026-03-14'",
            "judge.toml:5:",
            "did you mean `closes`?",
        ),
        (
            &format!("{DUE}closes = '2026-03-01'"),
            "judge.toml:6:",
            "closes before it is due",
        ),
        (
            &format!("{DUE}opens = '2027-03-01'"),
            "judge.toml:6:",
            "opens after its deadline",
        ),
    ];
    for (setting, place, remedy) in table {
        let course = course_with(setting);
        course.write("class/ada/sum.py", SUM_PY);
        grade_week_1(&course).exits(2).says(place).says(remedy);
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let course = course_with(DUE);
    course.write("class/ada/sum.py", SUM_PY);
    course
        .judge(&["grade", "class", "--assignment=week1"])
        .exits(2)
        .says("did you mean `week-1`?");

    let extension = |student: &str, assignment: &str| {
        let entry = format!(
            "# Spring\n[[extension]]\nstudent = '{student}'\n{assignment}\ndue = 2026-03-20\n"
        );
        grade_week_1(course.write("overrides.toml", entry))
    };
    extension("ada", "assignment = 'wek-1'")
        .exits(2)
        .says("overrides.toml:4:")
        .says("did you mean `week-1`?");
    extension("ada", "")
        .exits(2)
        .says("overrides.toml:3:")
        .says("names no assignment");
    extension("adda", "assignment = 'week-1'")
        .exits(0)
        .says("overrides.toml:3:")
        .says("did you mean `ada`?");

    let settings = course.read("judge.toml");
    course.write("judge.toml", settings.replace("'sum'", "'summ'"));
    grade_week_1(&course)
        .exits(2)
        .says("judge.toml:4:")
        .says("did you mean `sum`?");
    course.write("judge.toml", settings.replace("Europe/Sofia", "Sofia"));
    grade_week_1(&course)
        .exits(2)
        .says("judge.toml:2:")
        .says("did you mean `Europe/Sofia`?");
}

#[test]
fn the_download_of_another_week_is_pointed_out() {
    let course = course_with("");
    course.test("twice", "hidden/1", "1\n", "2\n");
    course.write("class/ada/twice.py", "print(2)");

    grade_week_1(&course).says("most students' files are named after twice");
}
