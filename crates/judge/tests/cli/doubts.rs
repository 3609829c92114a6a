//! Where a grade would rest on a guess, the teacher is asked; where it would not, nobody is.

use serde_json::{Value, json};

use crate::downloads::{HALF, RIGHT, grade, notes, totals};
use crate::grading::student;
use crate::support::Course;

fn two_problems() -> Course {
    let course = Course::with_sum();
    course.test("total", "1", "1 2\n", "3\n");
    course
}

fn scores(results: &Value, id: &str) -> Value {
    json!(["sum", "total"].map(|problem| &student(results, id)["problems"][problem]["score"]))
}

#[test]
fn a_program_that_was_passed_over_matters_only_if_it_does_better() {
    let course = Course::with_sum();
    course
        .write("class/fixed/main.py", HALF)
        .write("class/fixed/main_fixed.py", RIGHT);
    course
        .write("class/scratch/main.py", HALF)
        .write("class/scratch/try.py", "print(0)");
    course
        .write("class/beside/sum.py", HALF)
        .write("class/beside/homework.py", RIGHT);
    course
        .write("class/tied/sum.py", HALF)
        .write("class/tied/sum_v2.py", RIGHT);
    course
        .write("class/done/main.py", RIGHT)
        .write("class/done/old.py", HALF);
    let results = grade(&course, "class");
    let total = |id| student(&results, id)["total"].clone();
    assert_eq!(
        json!(["fixed", "scratch", "beside", "tied", "done"].map(total)),
        json!([null, 50, null, null, 100])
    );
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

    course.write(
        "overrides.toml",
        "[[assign]]\nstudent = 'fixed'\nfile = 'main_fixed.py'\nproblem = 'sum'",
    );
    assert_eq!(student(&grade(&course, "class"), "fixed")["total"], 100);
}

#[test]
fn work_in_an_earlier_attempt_is_never_a_zero() {
    let course = two_problems();
    course.write("class/Lab_ada_attempt_2026-03-14-20-00-00_sum.py", RIGHT);
    course.write("class/Lab_ada_attempt_2026-03-14-20-01-00_total.py", RIGHT);
    course.write("class/Lab_bo_attempt_2026-03-14-20-00-00_sum.py", RIGHT);
    course.write(
        "class/Lab_bo_attempt_2026-03-16-09-00-00.txt",
        "Name: Bo Sample (bo)\nComments:\nDid it arrive?\n",
    );
    let results = course
        .judge(&["grade", "class", "--due=2026-03-14", "--format=json"])
        .exits(3)
        .json();
    assert_eq!(
        (scores(&results, "ada"), scores(&results, "bo")),
        (json!([null, 100]), json!([100, 0]))
    );
    assert_eq!(student(&results, "bo")["late"], false);

    course.write(
        "overrides.toml",
        "[[assign]]\nstudent = 'ada'\nfile = 'sum.py'\nproblem = 'sum'",
    );
    assert_eq!(scores(&grade(&course, "class"), "ada"), json!([100, 100]));
}

#[test]
fn a_numbered_task_may_be_the_missing_problem() {
    let course = two_problems();
    course
        .write("class/text/sum.py", RIGHT)
        .write("class/text/task2.txt", RIGHT);
    course
        .write("class/project/Sum/main.py", RIGHT)
        .write("class/project/Sum/ex2.py", HALF);
    course
        .write("class/report/sum.py", RIGHT)
        .write("class/report/report.pdf", "%PDF");
    let results = grade(&course, "class");
    assert_eq!(
        json!(["text", "project", "report"].map(|id| scores(&results, id))),
        json!([[100, null], [100, null], [100, 0]])
    );
}

#[test]
fn a_grade_given_by_hand_stays_where_nothing_was_handed_in() {
    let course = Course::with_sum();
    let sheet = |ada: &str, cy: &str| {
        format!(
            "Student,ID,Section,Lab (7)\nPoints Possible,,,100\nAda Example,1,A,{ada}\nBo Sample,2,A,85\nCy Test,3,A,{cy}\n"
        )
    };
    course
        .write("class/adaexample_1_901_sum.py", RIGHT)
        .write("grades.csv", sheet("40", ""));
    let ran = course
        .judge(&["grade", "class", "--roster=grades.csv"])
        .exits(0);
    ran.says("Ada Example (40 → 100)")
        .says("handed in nothing: Bo Sample (85)")
        .says("upload.csv (fills `Lab (7)`)");
    assert_eq!(course.read("results/upload.csv"), sheet("100.00", "0.00"));
}

#[test]
fn what_is_left_over_from_another_assignment_is_pointed_out() {
    let course = two_problems();
    course.write("class/exampleada_LATE_1_901_main.py", RIGHT);
    course.write(
        "overrides.toml",
        "[[override]]\nstudent = 1\nlate = false\nreason = 'Extension for lab 1'",
    );
    assert!(
        !course
            .judge(&["grade", "class", "--problem=sum"])
            .stderr
            .contains("other problems")
    );
    let ran = course
        .judge(&["grade", "class", "--problem=total", "--due=2026-03-14"])
        .exits(0);
    ran.says("counted as on time: Extension for lab 1")
        .says("was of other problems")
        .says("no effect on 1 student");
}

#[test]
fn a_team_is_not_flagged_for_sharing_its_source() {
    let course = Course::with_sum();
    course.write(
        "class/submission_metadata.yml",
        "submission_1:\n  :submitters:\n  - :name: Ada\n  - :name: Bo\n",
    );
    let results = grade(course.write("class/submission_1/sum.py", RIGHT), "class");
    assert_eq!(
        totals(&results),
        json!([["Ada", "Ada", false, 100], ["Bo", "Bo", false, 100]])
    );
    assert_eq!(results["insights"], json!([]));
}

#[test]
fn a_right_answer_before_a_crash_is_a_runtime_error_that_says_so() {
    let source = [RIGHT, b"input()\n"].concat();
    Course::with_sum()
        .write("sum.py", source)
        .judge(&["run", "sum", "sum.py"])
        .exits(1)
        .says("RE on")
        .says("output was right");
}
