//! Where a grade would rest on a guess, the teacher is asked; where it would not, nobody is.

use serde_json::{Value, json};

use crate::downloads::{HALF, RIGHT, notes, totals};
use crate::support::{Course, assert_contains, scores_by_problem, student};

/// The problems `sum` and `total`, which the same program solves.
fn course_with_two_problems() -> Course {
    let course = Course::with_sum();
    course.test("total", "1", "1 2\n", "3\n");
    course
}

/// Tells the judge which of a student's files is their work on `sum`.
fn assign_to_sum(course: &Course, id: &str, file: &str) {
    let assignment = format!("[[assign]]\nstudent = '{id}'\nfile = '{file}'\nproblem = 'sum'");
    course.write("overrides.toml", assignment);
}

#[test]
fn a_program_that_was_passed_over_matters_only_if_it_does_better() {
    let course = Course::with_sum();
    course.write("class/fixed/main.py", HALF);
    course.write("class/fixed/main_fixed.py", RIGHT);
    course.write("class/beside/sum.py", HALF);
    course.write("class/beside/homework.py", RIGHT);
    course.write("class/tied/sum.py", HALF);
    course.write("class/tied/sum_v2.py", RIGHT);
    course.write("class/scratch/main.py", HALF);
    course.write("class/scratch/try.py", "print(0)");
    course.write("class/done/main.py", RIGHT);
    course.write("class/done/old.py", HALF);

    let results = course.grade_as_json().exits(3).json();

    for id in ["fixed", "beside", "tied"] {
        assert_eq!(
            student(&results, id).get("total"),
            Some(&Value::Null),
            "{id}"
        );
    }
    assert_eq!(student(&results, "scratch")["total"], 50);
    assert_eq!(student(&results, "done")["total"], 100);
    notes(
        &results,
        "fixed",
        "main.py (scores 50) and main_fixed.py (scores 100); [[assign]]",
    );
    notes(
        &results,
        "tied",
        "sum.py (scores 50) and sum_v2.py (scores 100); [[assign]]",
    );

    assign_to_sum(&course, "fixed", "main_fixed.py");
    let results = course.grade_as_json().json();
    assert_eq!(student(&results, "fixed")["total"], 100);
}

#[test]
fn work_in_an_attempt_too_old_to_be_read_is_no_zero_either() {
    let course = course_with_two_problems();
    course.write("class/Lab_ada_attempt_2026-03-14-19-00-00_sum.py", RIGHT);
    for minute in 10..23 {
        course.write(
            &format!("class/Lab_ada_attempt_2026-03-14-20-{minute}-00_total.py"),
            RIGHT,
        );
    }

    let results = course.grade_as_json().exits(3).json();

    assert_eq!(
        scores_by_problem(&results, "ada"),
        json!({"sum": null, "total": 100})
    );
}

#[test]
fn work_in_an_earlier_attempt_is_never_a_zero() {
    let course = course_with_two_problems();
    course.write("class/Lab_ada_attempt_2026-03-14-20-00-00_sum.py", RIGHT);
    course.write("class/Lab_ada_attempt_2026-03-14-20-01-00_total.py", RIGHT);
    // Bo's second attempt is late, but holds only a comment.
    course.write("class/Lab_bo_attempt_2026-03-14-20-00-00_sum.py", RIGHT);
    course.write(
        "class/Lab_bo_attempt_2026-03-16-09-00-00.txt",
        "Name: Bo Sample (bo)\nComments:\nDid it arrive?\n",
    );

    let ran = course.judge(&["grade", "class", "--due=2026-03-14", "--format=json"]);

    let results = ran.exits(3).json();
    assert_eq!(
        scores_by_problem(&results, "ada"),
        json!({"sum": null, "total": 100})
    );
    assert_eq!(
        scores_by_problem(&results, "bo"),
        json!({"sum": 100, "total": 0})
    );
    assert_eq!(student(&results, "bo")["late"], false);

    assign_to_sum(&course, "ada", "sum.py");
    let results = course.grade_as_json().exits(0).json();
    assert_eq!(
        scores_by_problem(&results, "ada"),
        json!({"sum": 100, "total": 100})
    );
}

#[test]
fn a_numbered_task_may_be_the_missing_problem() {
    let course = course_with_two_problems();
    course.write("class/text/sum.py", RIGHT);
    course.write("class/text/task2.txt", RIGHT);
    course.write("class/project/Sum/main.py", RIGHT);
    course.write("class/project/Sum/ex2.py", HALF);
    course.write("class/report/sum.py", RIGHT);
    course.write("class/report/report.pdf", "%PDF");

    let results = course.grade_as_json().exits(3).json();

    let ungraded = json!({"sum": 100, "total": null});
    let missing = json!({"sum": 100, "total": 0});
    assert_eq!(scores_by_problem(&results, "text"), ungraded);
    assert_eq!(scores_by_problem(&results, "project"), ungraded);
    assert_eq!(scores_by_problem(&results, "report"), missing);
}

#[test]
fn a_grade_given_by_hand_stays_where_nothing_was_handed_in() {
    let exported = "\
Student,ID,Section,Lab (7)
Points Possible,,,100
Ada Example,1,A,40
Bo Sample,2,A,85
Cy Test,3,A,
";
    let to_upload = "\
Student,ID,Section,Lab (7)
Points Possible,,,100
Ada Example,1,A,100.00
Cy Test,3,A,0.00
";
    let course = Course::with_sum();
    course.write("class/adaexample_1_901_sum.py", RIGHT);
    course.write("grades.csv", exported);

    let ran = course.judge(&["grade", "class", "--roster=grades.csv"]);

    ran.exits(0)
        .says("Ada Example (40 → 100)")
        .says("handed in nothing: Bo Sample (85)")
        .says("upload.csv (fills `Lab (7)`)");
    assert_eq!(course.read("results/upload.csv"), to_upload);
}

#[test]
fn what_is_left_over_from_another_assignment_is_pointed_out() {
    let course = course_with_two_problems();
    course.write("class/exampleada_LATE_1_901_main.py", RIGHT);
    course.write(
        "overrides.toml",
        "[[override]]\nstudent = 1\nlate = false\nreason = 'Extension for lab 1'",
    );

    let first = course.judge(&["grade", "class", "--problem=sum"]);
    let second = course.judge(&["grade", "class", "--problem=total", "--due=2026-03-14"]);

    first.exits(0).does_not_say("other problems");
    second
        .exits(0)
        .says("counted as on time: Extension for lab 1")
        .says("was of other problems")
        .says("no effect on 1 student");
}

#[test]
fn a_team_is_not_flagged_for_sharing_its_source() {
    let course = Course::with_sum();
    let metadata = "class/submission_metadata.yml";
    let ada = "submission_1:\n  :submitters:\n  - :name: Ada\n";
    course.write(metadata, format!("{ada}  - :name: Bo\n"));
    course.write("class/submission_1/sum.py", RIGHT);

    let as_a_team = course.grade_as_json().exits(0).json();

    assert_eq!(
        totals(&as_a_team),
        json!([["Ada", "Ada", false, 100], ["Bo", "Bo", false, 100]])
    );
    assert_eq!(as_a_team["insights"], json!([]));

    // The same two are flagged if they hand that source in separately.
    course.write(
        metadata,
        format!("{ada}submission_2:\n  :submitters:\n  - :name: Bo\n"),
    );
    course.write("class/submission_2/sum.py", RIGHT);
    let separately = course.grade_as_json().exits(0).json();
    assert_contains(&separately["insights"].to_string(), "identical");
}

#[test]
fn a_right_answer_before_a_crash_is_a_runtime_error_that_says_so() {
    let course = Course::with_sum();
    course.write("sum.py", [RIGHT, b"input()\n"].concat());

    let ran = course.judge(&["run", "sum", "sum.py"]);

    ran.exits(1).says("RE on").says("output was right");
}
