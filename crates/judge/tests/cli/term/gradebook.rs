//! `judge gradebook`: who is who across a term, and what stays open.

use std::fs;

use serde_json::json;

use super::{course_with, totals};
use crate::support::{ABSOLUTE, Course, Ran, SUM_PY, assert_contains, student};

fn two_weeks() -> Course {
    course_with("[assignments.week-2]\nproblems = ['sum']\n")
}

/// Each student is the name of a folder, and the source in it.
fn grade(course: &Course, week: &str, students: &[(&str, &str)], flags: &[&str]) -> Ran {
    for (folder, source) in students {
        course.write(&format!("{week}/{folder}/sum.py"), source);
    }
    course.judge(&[&["grade", week, "--assignment", week], flags].concat())
}

/// Each student is a participant's id, name and address, and their source.
fn grade_from_moodle(course: &Course, week: &str, students: &[(u32, &str, &str, &str)]) {
    let mut sheet = "Identifier,Full name,Email address,Department,Status,Grade,Maximum grade,Last modified (grade)\n".to_owned();
    for (id, name, address, source) in students {
        course.write(
            &format!("{week}/{name}_{id}_assignsubmission_file/sum.py"),
            source,
        );
        sheet += &format!("Participant {id},{name},{address},Maths,Submitted for grading,,100,-\n");
    }
    course.write("sheet.csv", sheet);
    grade(course, week, &[], &["--roster=sheet.csv"]).exits(0);
}

fn gradebook(course: &Course) -> Ran {
    course.judge(&["gradebook", "--format=json"])
}

#[test]
fn the_term_adds_up_and_an_absent_student_gets_zero() {
    let course = two_weeks();
    grade(
        &course,
        "week-1",
        &[("ada", SUM_PY), ("=bo", ABSOLUTE), ("s1", SUM_PY)],
        &[],
    );
    grade(&course, "week-2", &[("Ada", ABSOLUTE), ("s2", SUM_PY)], &[]);

    let term = gradebook(&course).exits(0).json();

    assert_eq!(
        student(&term, "ada")["assignments"],
        json!({ "week-1": 100, "week-2": 50 })
    );
    assert_eq!(
        totals(&term),
        json!({ "=bo": 50, "ada": 150, "s1": 100, "s2": 100 })
    );
    let table = course.read("results/term.csv");
    assert_contains(
        &table,
        "id,name,week-1,week-2,total,notes\r\n'=bo,'=bo,50,0,50,week-2: not in its results\r\n",
    );
}

#[test]
fn ungraded_work_leaves_a_total_empty() {
    let course = two_weeks();
    grade(&course, "week-1", &[("ada", SUM_PY), ("bo", SUM_PY)], &[]);
    course.write("week-2/bo/work.rar", "Rar!");
    grade(&course, "week-2", &[("ada", SUM_PY)], &[]).exits(3);

    let term = gradebook(&course).exits(3).json();

    assert_eq!(totals(&term), json!({ "ada": 200, "bo": null }));
    assert_contains(
        &course.read("results/term.csv"),
        "bo,bo,100,,,week-2: ungraded",
    );
}

#[test]
fn moodles_students_are_joined_by_address_and_never_by_participant_id_or_name() {
    let course = two_weeks();
    let first = [
        (1, "Ada Example", "ada@x.edu", SUM_PY),
        (2, "Ada Example", "other@x.edu", ABSOLUTE),
    ];
    let second = [
        (1, "Ada Example", "other@x.edu", ABSOLUTE),
        (2, "Ada Married", "ADA@x.edu", SUM_PY),
    ];
    grade_from_moodle(&course, "week-1", &first);
    grade_from_moodle(&course, "week-2", &second);

    let term = gradebook(&course).exits(0).json();

    assert_eq!(
        totals(&term),
        json!({ "ada@x.edu": 200, "other@x.edu": 100 })
    );
    assert_eq!(student(&term, "ada@x.edu")["name"], "Ada Married");
}

#[test]
fn work_without_a_lasting_id_is_a_question_and_gives_nobody_a_zero() {
    for (folder, id) in [
        ("Ada Example_1_assignsubmission_file/", "1"),
        ("anon_x7Kq2_901_", "x7Kq2"),
    ] {
        let course = two_weeks();
        grade_from_moodle(
            &course,
            "week-1",
            &[(1, "Ada Example", "ada@x.edu", SUM_PY)],
        );
        course.write(&format!("week-2/{folder}sum.py"), ABSOLUTE);
        grade(&course, "week-2", &[], &[]).exits(0);

        let open = gradebook(&course)
            .exits(3)
            .says("week-2 has no login, address or number for 1 student");
        assert_eq!(totals(&open.json()), json!({ id: null, "ada@x.edu": null }));

        let identity =
            format!("identity = [{{ student = '{id}', assignment = 'week-2', id = 'ada@x.edu' }}]");
        let settled = gradebook(course.write("overrides.toml", identity)).exits(0);
        assert_eq!(totals(&settled.json()), json!({ "ada@x.edu": 150 }));
    }
}

#[test]
fn an_uncertain_match_is_a_question_until_the_teacher_answers_it() {
    for second_name in ["example_ada", "ada-exmaple", "ada-example-1"] {
        let course = two_weeks();
        grade(
            &course,
            "week-1",
            &[("ada-example", SUM_PY), ("bo", SUM_PY)],
            &[],
        );
        grade(
            &course,
            "week-2",
            &[(second_name, ABSOLUTE), ("bo", SUM_PY)],
            &[],
        );
        let identity = |student: &str, week: &str, id: &str| {
            format!(
                "[[identity]]\nstudent = \"{student}\"\nassignment = \"{week}\"\nid = \"{id}\"\n"
            )
        };

        let open = gradebook(&course).exits(3).json();
        assert_eq!(
            totals(&open),
            json!({ "ada-example": null, second_name: null, "bo": 200 })
        );

        let same = identity(second_name, "week-2", "ada-example");
        assert_contains(
            &course.judge(&["gradebook"]).stdout.replace("    ", ""),
            &same,
        );
        course.write("overrides.toml", same);
        assert_eq!(
            totals(&gradebook(&course).exits(0).json()),
            json!({ "ada-example": 150, "bo": 200 })
        );

        course.write(
            "overrides.toml",
            identity(second_name, "week-2", "b") + &identity("ada-example", "week-1", "a"),
        );
        assert_eq!(
            totals(&gradebook(&course).exits(0).json()),
            json!({ "a": 100, "b": 50, "bo": 200 })
        );
    }
}

#[test]
fn a_number_joins_nobody_whose_name_is_another() {
    let course = two_weeks();
    for (week, roster) in [
        ("week-1", "no,name\n1,Ada Example\n"),
        ("week-2", "no,name\n1,Ada Sample\n"),
    ] {
        course.write("list.csv", roster);
        grade(&course, week, &[("1", SUM_PY)], &["--roster=list.csv"]).exits(0);
    }

    gradebook(&course)
        .exits(3)
        .says("is Ada Example (1) in week-1 the same person as Ada Sample (1) in week-2?");
}

#[test]
fn results_that_are_absent_or_out_of_date_are_pointed_out() {
    let course = two_weeks();
    gradebook(&course)
        .exits(2)
        .says("no assignment has results");
    grade(&course, "week-1", &[("ada", SUM_PY)], &[]);
    gradebook(&course)
        .exits(0)
        .says("for want of results: week-2")
        .does_not_say("have changed");

    course.write(
        "overrides.toml",
        "extension = [{ student = 'ada', assignment = 'week-2', due = 2026-03-20 }]",
    );
    gradebook(&course).does_not_say("have changed");
    course.write(
        "marks/week-1/mine.csv",
        "student,item,points\nada,design,1\n",
    );
    gradebook(&course).says("marks of week-1 have changed since it was graded");

    course.write("results/week-1/results.json", "{");
    gradebook(&course)
        .exits(2)
        .says("results/week-1/results.json")
        .says("grade again");
}

#[test]
fn the_term_and_a_plain_grading_share_the_results_folder() {
    let course = two_weeks();
    grade(&course, "week-1", &[("ada", SUM_PY)], &[]);
    for command in [
        &["grade", "week-1"][..],
        &["gradebook"],
        &["grade", "week-1"],
        &["gradebook"],
    ] {
        course.judge(command).exits(0).does_not_say("edited");
    }

    for name in ["term.csv", "results.json", "week-1/results.json"] {
        assert!(course.path("results").join(name).is_file(), "{name}");
    }
}

#[test]
fn the_results_of_the_first_release_count_in_a_term() {
    let course = two_weeks();
    let pinned = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/releases/0.1.0/course/results/results.json"
    );
    course.write("results/week-1/results.json", fs::read(pinned).unwrap());
    let then = course.read_json("results/week-1/results.json");
    course.write("week-2/exampleada_1001_9901_sum.py", ABSOLUTE);
    grade(&course, "week-2", &[], &[]).exits(0);

    let term = gradebook(&course).json();

    let expected = json!({ "week-1": student(&then, "1001")["total"], "week-2": 50 });
    assert_eq!(student(&term, "1001")["assignments"], expected);
}

#[test]
fn changed_points_and_a_passing_deadline_make_results_out_of_date() {
    let course = two_weeks();
    grade(&course, "week-1", &[("ada", SUM_PY)], &["--due=2026-03-14"]);
    grade(&course, "week-2", &[("ada", SUM_PY)], &[]);
    gradebook(&course)
        .says("of week-1 have changed")
        .does_not_say("of week-2 have changed");

    course.write("problems/sum/problem.toml", "points = 50");

    gradebook(&course).says("of week-2 have changed");
}

#[test]
fn what_the_site_keeps_for_those_without_work_is_pointed_out() {
    let course = two_weeks();
    course.write("week-1/exampleada_1_901_sum.py", SUM_PY);
    course.write(
        "grades.csv",
        "Student,ID,Section,Lab (11)\nPoints Possible,,,100\n\"Example, Ada\",1,A,\nBo,2,A,EX\nCy,3,A,95\n",
    );
    grade(&course, "week-1", &[], &["--roster=grades.csv"]).exits(0);

    gradebook(&course).says("Bo (EX there, 0 here), Cy (95 there, 0 here)");
}
