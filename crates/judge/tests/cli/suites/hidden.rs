//! What students may learn of a suite.

use super::frameworks::unity_library;
use super::{ADDS, course_with, feedback_of, grade_of, python_course, python_tests};
use crate::support::{Course, assert_contains, assert_outcome, test_verdicts};

#[test]
fn hidden_files_are_absent_while_the_samples_run() {
    let course = python_course(
        "",
        &[
            (
                "suite/sample/test_calc.py",
                &python_tests(&[("test_open", "self.assertEqual(add(1, 2), 3)")]),
            ),
            (
                "suite/hidden/test_secret.py",
                &python_tests(&[("test_secret", "self.assertEqual(add(2, 2), 4)")]),
            ),
            ("suite/secret.txt", "4"),
        ],
    );
    let lists_files = "import os, sys\ndef add(a, b):\n    top = os.path.dirname(os.path.dirname(sys.argv[0]))
    return ' '.join(name for place in ('.', top) for _, _, names in os.walk(place) for name in names if 'test_' in name or 'txt' in name)\n";
    course.write("class/ada-example/calc.py", lists_files);

    let results = course.grade_as_json().json();

    assert_contains(
        &grade_of(&results, "ada-example")["tests"][1].to_string(),
        "secret.txt",
    );
    let feedback = feedback_of(&course, "ada-example");
    assert_contains(&feedback, "test_calc.py test_calc.py");
    assert!(!feedback.contains("secret"), "{feedback}");
}

#[test]
fn the_teacher_can_reveal_hidden_tests() {
    let course = python_course(
        "",
        &[(
            "suite/hidden/test_calc.py",
            &python_tests(&[("test_secret", "self.assertEqual(add(2, 2), 4)")]),
        )],
    );
    course.write("judge.toml", "[grading]\nreveal-hidden = true");
    course.write("class/ada-example/calc.py", ADDS.replace('+', "-"));

    course.grade_as_json().exits(0);

    assert_contains(&feedback_of(&course, "ada-example"), "test_secret");
}

fn course_with_hidden_c_tests() -> Option<Course> {
    let tests = "#include \"unity.h\"\n#include \"calc.h\"\nvoid test_secret(void) { TEST_ASSERT_EQUAL(7003, add(7001, 2)); }\n";
    let settings = format!("[suite]\nframework = \"unity\"\n{}", unity_library()?);
    Some(course_with(
        &settings,
        &[
            ("suite/hidden/test_secret.c", tests),
            (
                "solutions/accepted/calc.h",
                "static int add(int a, int b) { return a + b; }",
            ),
        ],
    ))
}

#[test]
fn a_compilers_words_on_hidden_tests_reach_only_the_teacher() {
    let Some(course) = course_with_hidden_c_tests() else {
        return;
    };
    for (student, header) in [
        ("parameters", "static int add(int a) { return a; }"),
        ("macro", "#define add(a, b) missing_##a##_##b"),
        (
            "warning",
            "__attribute__((deprecated)) static int add(int a, int b) { return a + b; }",
        ),
        ("includes", "#include \"test_secret.c\"\n#error"),
    ] {
        course.write(&format!("class/{student}/calc.h"), header);
    }

    let results = course.grade_as_json().json();

    assert_outcome(grade_of(&results, "warning"), "AC", 100.0);
    assert_outcome(grade_of(&results, "macro"), "CE", 0.0);
    assert_contains(
        &grade_of(&results, "parameters")["compiler_messages"].to_string(),
        "7001",
    );
    for student in ["parameters", "macro", "warning", "includes"] {
        let feedback = feedback_of(&course, student);
        assert!(
            !feedback.contains("700") && !feedback.contains("secret"),
            "{feedback}"
        );
    }
}

#[test]
fn a_student_still_sees_the_errors_in_their_own_code() {
    let Some(course) = course_with_hidden_c_tests() else {
        return;
    };
    course.write("class/ada-example/calc.h", "int add(int a, int b);");
    course.write(
        "class/ada-example/calc.c",
        "int add(int a, int b) { return a + misspelt; }",
    );
    course.write(
        "class/bo-sample/calc.h",
        "static int add(int a, int b) { return a + misspelt; }",
    );

    let results = course.grade_as_json().json();

    for student in ["ada-example", "bo-sample"] {
        assert_eq!(test_verdicts(grade_of(&results, student)), ["SKIPPED"]);
        assert_contains(&feedback_of(&course, student), "return a + misspelt");
    }
}
