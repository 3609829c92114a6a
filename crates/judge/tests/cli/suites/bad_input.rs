//! A suite that cannot be used is named, with its line and the remedy.

use super::{ADDS, course_with, grade_of, python_course, python_tests};
use crate::support::{Course, Ran, assert_contains, assert_verdict, items_of, scores_by_problem};

const PASSES: (&str, &str) = ("test_passes", "self.assertEqual(add(1, 2), 3)");

fn verify(settings: &str, tests: &str) -> Ran {
    python_course(settings, &[("suite/hidden/test_calc.py", tests)]).judge(&["verify"])
}

#[test]
fn a_wrong_setting_gets_its_line_and_a_remedy() {
    let tests = python_tests(&[PASSES]);
    for (setting, line, remedy) in [
        ("framework = \"pytets\"", 2, "pytest"),
        ("framework = \"unittest\"\nweight = {}", 3, "weights"),
        (
            "framework = \"unittest\"\nweights = { \"a[\" = 2 }",
            3,
            "*test_edge*",
        ),
        (
            "framework = \"unittest\"\nweights = { \"*edge*\" = 2 }",
            3,
            "test_passes",
        ),
        (
            "framework = \"unittest\"\nlibraries = [\"lib/gone.jar\"]",
            3,
            "nothing is downloaded",
        ),
        ("framework = \"command\"\nrun = \"true\"", 2, "JUnit XML"),
        ("run-disabled = true", 1, "framework = "),
    ] {
        let ran = verify(&format!("[suite]\n{setting}"), &tests);
        ran.says(&format!("problem.toml:{line}:"))
            .says(remedy)
            .does_not_say("1 of 1 problem verified");
    }
}

#[test]
fn a_test_that_the_reference_fails_stops_the_grading() {
    let tests = python_tests(&[PASSES, ("test_wrong", "self.assertEqual(add(1, 2), 4)")]);
    let course = python_course("", &[("suite/hidden/test_calc.py", &tests)]);
    course.write("class/ada-example/calc.py", ADDS);

    course
        .judge(&["verify"])
        .exits(1)
        .says("suite/hidden/test_calc.py:8:")
        .says("correct the reference");
    course
        .judge(&["grade", "class"])
        .exits(3)
        .says("test_calc.py:8:")
        .says("test_wrong");
}

#[test]
fn a_test_file_that_cannot_be_loaded_is_not_passed_over() {
    let course = python_course(
        "",
        &[
            ("suite/hidden/test_calc.py", &python_tests(&[PASSES])),
            (
                "suite/hidden/test_more.py",
                &format!("import gone\n{}", python_tests(&[PASSES])),
            ),
        ],
    );

    course
        .judge(&["verify"])
        .exits(1)
        .says("test_more.py:1:")
        .says("gone");
}

#[test]
fn a_suite_without_tests_is_an_error() {
    verify("", "print('no tests')")
        .exits(1)
        .says("no file here holds tests");
    verify("", "def test_for_pytest(): pass")
        .exits(1)
        .says("test_calc.py")
        .says("has no tests");
    course_with("[suite]\nframework = \"pytest\"", &[])
        .judge(&["verify"])
        .says("there is no folder suite/");
}

#[test]
fn a_folder_called_suite_changes_nothing_without_the_setting() {
    let course = Course::with_sum();
    course.write(
        "problems/sum/suite/test_sum.py",
        "def test_it(): assert False",
    );

    assert_verdict(
        &course.submit("sum", "sum.py", crate::support::SUM_PY),
        "AC",
    );
    course.judge(&["verify"]).says("suite/ is not used");
}

#[test]
fn a_missing_framework_leaves_its_problem_ungraded_and_says_what_to_install() {
    let course = course_with(
        "[suite]\nframework = \"pytest\"",
        &[
            (
                "suite/test_calc.py",
                "from calc import add\ndef test_it(): assert add(1, 2) == 3",
            ),
            ("solutions/accepted/calc.py", ADDS),
        ],
    );
    course.test("sum", "1", "2 3\n", "5\n");
    course
        .write("class/ada-example/calc.py", ADDS)
        .write("class/ada-example/sum.py", "print(5)");
    // A Python that sees no installed package, alone on the search path.
    let python = course.path("bare/bin/python3");
    let made = std::process::Command::new("python3")
        .args(["-m", "venv", "--without-pip"])
        .arg(course.path("bare"))
        .status();
    assert!(made.unwrap().success());
    let judge = |args: &[&str]| {
        Ran::of(
            course
                .command()
                .env("PATH", python.parent().unwrap())
                .args(args),
        )
    };

    let results = judge(&["grade", "class", "--format=json"]).exits(3).json();

    assert_eq!(
        scores_by_problem(&results, "ada-example"),
        serde_json::json!({"calc": null, "sum": 100})
    );
    assert_contains(
        &grade_of(&results, "ada-example").to_string(),
        "pip install pytest",
    );
    let diagnosis = judge(&["doctor", "--format=json"]).json();
    let frameworks = items_of(&diagnosis["frameworks"]);
    let problem_of =
        |name: &str| &frameworks.iter().find(|row| row["name"] == name).unwrap()["problem"];
    assert_contains(&problem_of("pytest").to_string(), "pip install pytest");
    assert!(problem_of("unittest").is_null());
}

#[test]
fn an_input_for_work_that_prints_nothing_is_not_added() {
    let tests = python_tests(&[PASSES]);
    let course = python_course("", &[("suite/hidden/test_calc.py", &tests)]);
    course.write("new.txt", "1 2\n");

    let ran = course.judge(&["add-test", "calc", "--input", "new.txt"]);

    ran.exits(1).says("a file in suite/");
    assert!(!course.path("problems/calc/tests").exists());
}
