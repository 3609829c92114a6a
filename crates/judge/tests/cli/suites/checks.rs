//! Checks on a problem whose tests are a suite.

use super::frameworks::{course_for, have_file, unity_library};
use super::samples::{self, Exercise};
use super::{feedback_of, grade_of};
use crate::support::*;

const CHECKS: &str = "[checks.memory]\npoints = 12\n[checks.warnings]\npoints = 3\n\
                      [checks.banned]\nnames = ['TEST', 'TEST_ASSERT_EQUAL_INT', 'goto']\npoints = 15\n";

fn checks_see_only_the_students_code(exercise: &Exercise, further_settings: &str) {
    let course = course_for(exercise, &format!("{further_settings}{CHECKS}"));
    for (student, fault) in [
        ("right", ""),
        ("leak", "*(int *)malloc(4) = a;"),
        (
            "overflow",
            "volatile int two[2]; int at = 2; return two[at] * 0 + a + b;",
        ),
        ("careless", "int spare; goto end; end:;"),
    ] {
        let source = exercise
            .solution_with(fault)
            .replace("int main() { return 0; }", "");
        course.write(
            &format!("class/{student}/calc/{}", exercise.source_name),
            source,
        );
    }
    let results = course.grade_as_json().exits(0).json();
    assert_outcome(grade_of(&results, "right"), "AC", 90.0);
    assert_outcome(grade_of(&results, "leak"), "WA", 78.0);
    assert_outcome(grade_of(&results, "careless"), "WA", 72.0);
    for (student, words) in [
        ("leak", "never freed"),
        ("overflow", "outside an array"),
        ("careless", "spare"),
    ] {
        let feedback = feedback_of(&course, student);
        assert_contains(&feedback, words);
        assert_contains(&feedback, &format!("{}:3", exercise.source_name));
        assert_lacks(&feedback, "secret");
        assert_lacks(&feedback, "7001");
    }
}

#[test]
fn with_googletest() {
    if have_file("/usr/include/gtest/gtest.h") {
        checks_see_only_the_students_code(&samples::GOOGLETEST, "");
    }
}

#[test]
fn with_unity() {
    if let Some(library) = unity_library() {
        checks_see_only_the_students_code(&samples::UNITY, &library);
    }
}

#[test]
fn a_library_or_a_lone_header_gets_its_warnings() {
    let course = course_for(&samples::RUST, "[checks.warnings]\n");
    let rust_with = |fault| course.submit("calc", "lib.rs", samples::RUST.solution_with(fault));
    assert_verdict(&rust_with("return a + b;"), "AC");
    assert_contains(
        &rust_with("let spare = 1;")["tests"][4].to_string(),
        "unused variable",
    );

    if have_file("/usr/include/doctest/doctest.h") {
        let exercise = Exercise {
            source_name: "calc.h",
            solution: "inline int add(int a, int b) { FAULT return a + b; }\ninline int SUB(int a, int b) { return a - b; }\n",
            test_file: "#include \"doctest.h\"\n#include \"calc.h\"\nTESTS",
            ..samples::DOCTEST
        };
        let course = course_for(&exercise, "[checks.warnings]\n[checks.memory]\n");
        let header_with = |fault| course.submit("calc", "calc.h", exercise.solution_with(fault));
        assert_verdict(&header_with(""), "AC");
        assert_eq!(
            test_verdicts(&header_with("int *lost = new int;"))[4..],
            ["WA", "WA"]
        );
    }
}

#[test]
fn with_a_command() {
    let course = Course::empty();
    course
        .judge(&["new", "adder", "--kind=suite", "--language=c"])
        .exits(0);
    let settings = course.read("problems/adder/problem.toml");
    course.write("problems/adder/problem.toml", settings + CHECKS);
    // With no buffer, the report is written before the leak is found, as a real framework's is.
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint add(int a, int b) { setbuf(stdout, 0); FAULT return a + b; }\n";
    assert_outcome(
        &course.submit("adder", "adder.c", source.replace("FAULT", "")),
        "AC",
        100.0,
    );
    let judgement = course.submit(
        "adder",
        "adder.c",
        source.replace("FAULT", "*(int *)malloc(4) = a;"),
    );
    assert_outcome(&judgement, "WA", 88.0);
    assert_contains(&judgement.to_string(), "allocated at adder.c:3");

    course
        .judge(&["export", "--as=student", "--out=out"])
        .exits(0);
    assert_contains(&course.read("out/README.md"), "gcc -o tests *.c");
    let ran = course.judge(&["-C", "out", "run", "adder", "../adder.c", "--format=json"]);
    assert_outcome(&ran.json(), "WA", 88.0);
}
