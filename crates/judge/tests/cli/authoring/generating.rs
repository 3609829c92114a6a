//! Generated tests: `add-test --generate`, `gen`, and the making of a missing test by other commands.

use std::fs;

use super::{
    GENERATOR, PROBLEM_SETTINGS, REFERENCE, WRONG_REFERENCE, add_input, assert_no_test_was_added,
    starter,
};
use crate::support::{Course, Ran, assert_contains};

const LARGE_INPUT: &str = "problems/sum/tests/hidden/large.in";
/// Settings that list a generated test which has not been made yet.
const ONE_TEST_TO_MAKE: &str = "generated.'hidden/g' = '1 5'";

/// The starter, with the generated test hidden/large.
fn starter_with_large_test() -> Course {
    let course = starter();
    course
        .judge(&["add-test", "sum", "--generate", "5 1000", "--name", "large"])
        .exits(0);
    course
}

#[test]
fn a_generated_test_is_listed_and_made_again_on_demand() {
    let course = starter_with_large_test();
    let settings = course.read(PROBLEM_SETTINGS);
    assert_contains(&settings, "# CPU time for each test");
    assert_contains(&settings, r#""hidden/large" = "5 1000""#);
    let first_input = course.read(LARGE_INPUT);
    fs::remove_file(course.path(LARGE_INPUT)).unwrap();

    course
        .judge(&["run", "sum", REFERENCE])
        .exits(0)
        .says("5 of 5");

    assert_eq!(course.read(LARGE_INPUT), first_input);
    course
        .judge(&["gen"])
        .exits(0)
        .says("0 tests made, 1 up to date");
}

#[test]
fn a_stale_test_is_noticed_and_made_again_unless_it_was_edited() {
    let course = starter_with_large_test();
    let first_input = course.read(LARGE_INPUT);

    course.write(REFERENCE, course.read(REFERENCE) + "# reviewed\n");
    course
        .judge(&["verify"])
        .exits(1)
        .says("the reference has changed");

    let another_seed = course.read(PROBLEM_SETTINGS).replace("5 1000", "6 1000");
    course.write(PROBLEM_SETTINGS, another_seed);
    course
        .judge(&["run", "sum", REFERENCE])
        .says("judge gen sum");
    course.judge(&["gen", "sum"]).exits(0).says("1 test made");
    assert_ne!(course.read(LARGE_INPUT), first_input);

    course.write(LARGE_INPUT, "1\n1\n");
    course.judge(&["gen"]).exits(2).says("by hand");
    assert_eq!(course.read(LARGE_INPUT), "1\n1\n");
}

#[test]
fn a_faulty_generator_makes_nothing() {
    let course = starter();
    course.write(PROBLEM_SETTINGS, ONE_TEST_TO_MAKE);
    let unrepeatable = "import os\nprint(1)\nprint(int.from_bytes(os.urandom(3), 'big'))";
    let faults = [
        (unrepeatable, "each time"),
        ("print(0)", "validator rejects"),
        ("1/0", "ZeroDivisionError"),
    ];

    for (generator, reason) in faults {
        course.write(GENERATOR, generator);
        course.judge(&["gen"]).exits(1).says(reason);
        assert_no_test_was_added(&course);
    }
}

#[test]
fn work_is_not_judged_without_a_test_that_cannot_be_made() {
    let course = starter();
    course.write(PROBLEM_SETTINGS, ONE_TEST_TO_MAKE);
    course.write(GENERATOR, "1/0");

    course
        .judge(&["run", "sum", "class/ada-example/sum.py"])
        .exits(3)
        .says("ZeroDivisionError");
}

#[test]
fn a_reference_that_fails_a_test_gives_no_answers() {
    let course = starter();
    course.write(REFERENCE, WRONG_REFERENCE);
    course.write(PROBLEM_SETTINGS, ONE_TEST_TO_MAKE);

    course
        .judge(&["gen"])
        .exits(1)
        .says("gets WA on the test hidden/2");
    course
        .judge(&["run", "sum", "class/ada-example"])
        .exits(3)
        .says("gets WA on the test hidden/2");

    assert_no_test_was_added(&course);
}

#[test]
fn a_corrected_reference_may_replace_generated_answers() {
    let course = starter();
    let correct = course.read(REFERENCE);
    let wrong_on_long_lists = "n = int(input())\nprint(sum(map(int, input().split())) + (n > 20))";
    course.write(REFERENCE, wrong_on_long_lists);
    course
        .judge(&["add-test", "sum", "--generate", "5 1000"])
        .exits(0);
    course.write(REFERENCE, correct);

    add_input(&course, "1\n8\n", &[])
        .exits(1)
        .says("hidden/4")
        .says("run `judge gen sum`");

    course.judge(&["gen"]).exits(0).says("1 test made");
    add_input(&course, "1\n8\n", &[]).exits(0);
}

/// Generates a test, then takes the `#` off two settings, and checks that each is in its own table.
#[track_caller]
fn assert_commented_settings_outlast_generating(course: &Course) {
    course
        .judge(&["add-test", "sum", "--generate", "1", "9", "--name", "11"])
        .exits(0);

    let uncommented = course
        .read(PROBLEM_SETTINGS)
        .replace("# tolerance", "tolerance")
        .replace("# [generated]", "[generated]");
    let settings: toml::Table = uncommented.parse().unwrap();
    let tolerance = settings["tolerance"].as_float();
    assert_eq!(tolerance, Some(1e-6), "{uncommented}");
    assert_eq!(settings["generated"]["hidden/11"].as_str(), Some("1 9"));
}

#[test]
fn the_starters_commented_settings_still_work_after_a_test_is_generated() {
    assert_commented_settings_outlast_generating(&starter());
}

#[test]
fn a_commented_setting_on_the_last_line_still_works_after_a_test_is_generated() {
    let course = starter();
    course.write(PROBLEM_SETTINGS, "points = 100\n# tolerance = 1e-6");

    assert_commented_settings_outlast_generating(&course);
}

#[test]
fn the_problem_may_come_before_or_after_the_generators_arguments() {
    let course = starter();
    course.write(GENERATOR, "import sys\nprint(2)\nprint(*sys.argv[1:3])");
    let command_lines: [&[&str]; 5] = [
        &["sum", "--generate", "1", "100"],
        &["--generate", "2", "100", "sum"],
        &["--generate", "3 100", "sum"],
        &["--generate", "4", "100", "--group", "hidden", "sum"],
        &["sum", "--generate", "5", "100", "-1", "a b"],
    ];

    for arguments in command_lines {
        Ran::of(course.command().arg("add-test").args(arguments)).exits(0);
    }

    let settings: toml::Table = course.read(PROBLEM_SETTINGS).parse().unwrap();
    let expected = toml::toml! {
        "hidden/4" = "1 100"
        "hidden/5" = "2 100"
        "hidden/6" = "3 100"
        "hidden/7" = "4 100"
        "hidden/8" = "5 100 -1 'a b'"
    };
    assert_eq!(settings["generated"].as_table(), Some(&expected));
}
