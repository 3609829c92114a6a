//! Which tests a suite has, and what they are worth.

use serde_json::Value;

use super::{ADDS, course_with, feedback_of, grade_of, python_course, python_tests, test_names};
use crate::support::{Course, assert_contains, assert_outcome, items_of, test_verdicts};

const ABSOLUTE: &str = "def add(a, b):\n    return abs(a + b)\n";
const POSITIVE: (&str, &str) = ("test_positive", "self.assertEqual(add(1, 2), 3)");
const NEGATIVE: (&str, &str) = ("test_negative", "self.assertEqual(add(-5, 2), -3)");

fn course_with_two_tests(settings: &str) -> Course {
    python_course(
        settings,
        &[(
            "suite/hidden/test_calc.py",
            &python_tests(&[NEGATIVE, POSITIVE]),
        )],
    )
}

#[test]
fn weights_share_a_groups_points_and_a_hint_reaches_the_student() {
    let course = course_with_two_tests(
        "[suite]\nframework = \"unittest\"\nweights = { \"*positive*\" = 3 }\nhints = { test_negative = \"Mind the sign\" }",
    );
    course.write("class/ada-example/calc.py", ABSOLUTE);

    assert_outcome(
        grade_of(&course.grade_as_json().json(), "ada-example"),
        "WA",
        75.0,
    );
    assert_contains(&feedback_of(&course, "ada-example"), "Mind the sign");
}

#[test]
fn groups_and_requirements_span_cases_and_suites() {
    let course = python_course(
        "[groups.io]\npoints = 10\n[groups.easy]\npoints = 30\n[groups.hard]\npoints = 60\nrequires = [\"io\", \"easy\"]",
        &[
            ("suite/easy/test_calc.py", &python_tests(&[POSITIVE])),
            ("suite/hard/test_calc.py", &python_tests(&[NEGATIVE])),
        ],
    );
    course.test("calc", "io/1", "1 2\n", "3\n");
    let program =
        format!("{ADDS}if __name__ == '__main__':\n    print(add(*map(int, input().split())))\n");
    course.write("problems/calc/solutions/accepted/right.py", &program);

    assert_outcome(&course.submit("calc", "calc.py", program), "AC", 100.0);
    let without_program = course.submit("calc", "calc.py", ADDS);
    assert_eq!(test_verdicts(&without_program), ["WA", "AC", "SKIPPED"]);
    assert_outcome(&without_program, "WA", 30.0);
    course.judge(&["verify"]).exits(0);
}

#[test]
fn files_at_the_top_are_a_hidden_group_and_serve_the_others() {
    let uses_helper = python_tests(&[(
        "test_shared",
        "import shared; self.assertEqual(add(shared.ONE, 1), 2)",
    )]);
    let course = python_course(
        "",
        &[
            ("suite/test_calc.py", &python_tests(&[POSITIVE])),
            ("suite/shared.py", "ONE = 1"),
            ("suite/more/test_more.py", &uses_helper),
        ],
    );

    let judgement = course.submit("calc", "calc.py", ADDS);

    assert_outcome(&judgement, "AC", 100.0);
    assert_eq!(
        test_names(&judgement),
        [
            "more/test_more.T.test_shared",
            "suite/test_calc.T.test_positive"
        ]
    );
}

#[test]
fn a_disabled_test_counts_only_if_the_problem_says_so() {
    let tests = python_tests(&[NEGATIVE, POSITIVE]).replace(
        "    def test_neg",
        "    @unittest.skip('later')\n    def test_neg",
    );
    let course = python_course("", &[("suite/hidden/test_calc.py", &tests)]);
    assert_outcome(&course.submit("calc", "calc.py", ABSOLUTE), "AC", 100.0);
    course.judge(&["verify"]).exits(0).says("skips 1 test");

    course.write(
        "problems/calc/problem.toml",
        "[suite]\nframework = \"unittest\"\nrun_disabled = true",
    );
    assert_outcome(&course.submit("calc", "calc.py", ABSOLUTE), "WA", 50.0);
}

#[test]
fn skipping_passes_nothing() {
    let skips = "import unittest\ndef add(a, b):\n    raise unittest.SkipTest()\n";
    let skips_on_import = "import unittest\nraise unittest.SkipTest()\n";
    let course = course_with_two_tests("");

    assert_outcome(&course.submit("calc", "calc.py", skips), "WA", 0.0);
    assert_outcome(
        &course.submit("calc", "calc.py", skips_on_import),
        "RE",
        0.0,
    );
    assert_outcome(
        &course.submit("calc", "calc.py", "import os\nos._exit(0)\n"),
        "RE",
        0.0,
    );
}

#[test]
fn without_a_reference_the_starter_shows_the_tests_even_if_it_crashes() {
    let course = course_with(
        "[suite]\nframework = \"unittest\"",
        &[
            (
                "suite/hidden/test_calc.py",
                &python_tests(&[NEGATIVE, POSITIVE]),
            ),
            (
                "starter/calc.py",
                "import os\ndef add(a, b):\n    os.abort()\n",
            ),
        ],
    );

    assert_outcome(&course.submit("calc", "calc.py", ABSOLUTE), "WA", 50.0);
}

#[test]
fn a_failed_teardown_costs_the_tests_that_it_follows() {
    let tests = python_tests(&[POSITIVE])
        + "    @classmethod\n    def tearDownClass(cls):\n        assert add(-5, 2) == -3\n";
    let course = python_course("", &[("suite/hidden/test_calc.py", &tests)]);

    assert_outcome(&course.submit("calc", "calc.py", ABSOLUTE), "RE", 0.0);
}

#[test]
fn one_test_can_be_run_alone() {
    let course = course_with_two_tests("");
    course.write("calc.py", ABSOLUTE);

    let ran = course.judge(&[
        "run",
        "calc",
        "calc.py",
        "--test",
        "*positive",
        "--format=json",
    ]);

    assert_eq!(test_verdicts(&ran.exits(0).json()), ["AC"]);
}

#[test]
fn a_regrade_comes_from_the_cache_until_the_suite_changes() {
    let course = course_with_two_tests("");
    course.write(
        "class/ada-example/calc.py",
        format!("{ABSOLUTE}# {}\n", course.path("").display()),
    );
    let cached = |results: &Value| -> Vec<bool> {
        let tests = items_of(&grade_of(results, "ada-example")["tests"]);
        tests.iter().map(|test| test["cached"] == true).collect()
    };

    assert_eq!(cached(&course.grade_as_json().json()), [false, false]);
    assert_eq!(cached(&course.grade_as_json().json()), [true, true]);
    let easier = python_tests(&[
        ("test_negative", "self.assertEqual(add(-5, 7), 2)"),
        POSITIVE,
    ]);
    course.write("problems/calc/suite/hidden/test_calc.py", easier);
    assert_outcome(
        grade_of(&course.grade_as_json().json(), "ada-example"),
        "AC",
        100.0,
    );
}

#[test]
fn students_who_fail_an_assertion_alike_are_found() {
    let course = course_with_two_tests("");
    for student in ["a", "b", "c"] {
        course.write(
            &format!("class/{student}/calc.py"),
            format!("{ABSOLUTE}# {student}\n"),
        );
    }

    let results = course.grade_as_json().json();

    assert_contains(&results["insights"].to_string(), "test_negative");
}

#[test]
fn a_problem_that_nobody_handed_in_keeps_its_points() {
    let course = course_with_two_tests("[groups.hidden]\npoints = 7");
    course.test("sum", "1", "2 3\n", "5\n");
    course.write("class/ada-example/sum.py", "print(5)");

    let results = course.grade_as_json().json();

    assert_eq!(grade_of(&results, "ada-example")["max_score"], 7);
}

#[test]
fn list_and_show_know_a_suites_points_without_running_it() {
    let course = course_with_two_tests("[groups.hidden]\npoints = 7\n[groups.io]\npoints = 3");
    course.test("calc", "io/1", "1 2\n", "3\n");

    let listed = course.judge(&["list", "--format=json"]).json();

    assert_eq!(listed["problems"][0]["max_score"], 10);
    assert_eq!(listed["problems"][0]["suite"], "unittest");
    course.judge(&["list"]).says("1+suite");
    course
        .judge(&["show", "calc"])
        .says("unittest 1.1 s, 92 MiB")
        .says("by unittest tests")
        .says("10 (io 3 and hidden 7)");
}

#[test]
fn points_that_add_up_across_cases_and_a_suite_get_no_warning() {
    let course =
        course_with_two_tests("points = 10\n[groups.hidden]\npoints = 7\n[groups.io]\npoints = 3");
    course.test("calc", "io/1", "", "");

    let verified = course.judge(&["verify", "--format=json"]).json();

    let warnings = verified["problems"][0]["warnings"].to_string();
    assert!(!warnings.contains("add up"), "{warnings}");
    assert_eq!(verified["problems"][0]["status"], "verified");
}
