//! A problem's files that cannot be read.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Course, SUM_C, SUM_PY, assert_contains, assert_verdict, student, text_of};

#[test]
fn nobody_is_graded_on_a_problem_whose_test_cannot_be_read() {
    let course = Course::with_sum();
    // Reading this from its start fails even for root.
    symlink(
        "/proc/self/mem",
        course.path("problems/sum/tests/hidden/9.in"),
    )
    .unwrap();
    course.write("problems/sum/tests/hidden/9.out", "0\n");
    course.write("class/right/sum.py", SUM_PY);
    course.write("class/never-runs/sum.py", "def (");

    let results = course.grade_as_json().exits(3).json();

    for id in ["right", "never-runs"] {
        let grade = &student(&results, id)["problems"]["sum"];
        assert_eq!(grade["status"], "ungraded", "{id}: {grade}");
        assert_contains(text_of(&grade["reason"]), "9.in");
    }
}

#[test]
fn an_unreadable_included_file_stops_only_its_own_language() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "languages = ['c', 'python']");
    let folder = course.path("problems/sum/include/c");
    fs::create_dir_all(&folder).unwrap();
    symlink("nowhere", folder.join("helper.h")).unwrap();

    assert_verdict(&course.submit("sum", "sum.py", SUM_PY), "AC");
    assert_verdict(&course.submit("sum", "sum.c", SUM_C), "JE");
}
