//! A new test is validated and checked with the arguments of the group that it joins.

use super::{GENERATOR, PROBLEM_SETTINGS, add_input, starter};
use crate::support::Course;

/// Its argument is the most numbers that an input may have.
const VALIDATOR: &str = "import sys\n\
    count, *numbers = sys.stdin.read().split()\n\
    assert int(count) == len(numbers)\n\
    if len(numbers) > int(sys.argv[1]): sys.exit('too many numbers')";
const SIX_NUMBERS: &str = "6\n1 1 1 1 1 1\n";

fn starter_with_settings(settings: &str) -> Course {
    let course = starter();
    course.write("problems/sum/validator.py", VALIDATOR);
    course.write(PROBLEM_SETTINGS, settings);
    course.write(GENERATOR, format!("print({SIX_NUMBERS:?}, end='')"));
    course
}

#[test]
fn a_stricter_group_refuses_an_input_however_it_comes() {
    let course = starter_with_settings("validator-args = '9'\ngroups.hidden.validator-args = '5'");

    for ran in [
        add_input(&course, SIX_NUMBERS, &[]),
        add_input(&course, SIX_NUMBERS, &["--group=hidden/deeper"]),
        course.judge(&["add-test", "sum", "--generate=1"]),
    ] {
        ran.exits(1)
            .says("for the group `hidden")
            .says("too many numbers");
    }

    add_input(&course, SIX_NUMBERS, &["--sample"]).exits(0);
}

#[test]
fn a_laxer_group_takes_what_the_problem_would_refuse() {
    let course = starter_with_settings("validator-args = '5'\ngroups.hidden.validator-args = '9'");

    add_input(&course, SIX_NUMBERS, &["--sample"]).exits(1);
    add_input(&course, SIX_NUMBERS, &[]).exits(0);
}

#[test]
fn a_group_is_not_chosen_for_an_input_that_is_invalid_in_it() {
    let course = starter_with_settings("validator-args = '9'\ngroups.hidden.validator-args = '5'");
    course.test("sum", "large/1", "1\n99\n", "99\n");

    add_input(&course, SIX_NUMBERS, &[]).exits(0);

    assert_eq!(course.read("problems/sum/tests/large/2.in"), SIX_NUMBERS);
}

#[test]
fn arguments_may_be_given_for_the_groups_alone() {
    let course = starter_with_settings(
        "groups.hidden.validator-args = '5'\ngroups.large.validator-args = '9'",
    );
    course.test("sum", "large/1", "1\n99\n", "99\n");

    add_input(&course, SIX_NUMBERS, &[]).exits(0);

    assert_eq!(course.read("problems/sum/tests/large/2.in"), SIX_NUMBERS);
}

#[test]
fn the_first_test_of_a_group_gets_the_courses_arguments_for_it() {
    let course = starter_with_settings("validator-args = '9'");
    course.write("judge.toml", "defaults.groups.small.validator-args = '5'");

    let ran = add_input(&course, SIX_NUMBERS, &["--group=small"]);

    ran.exits(1).says("for the group `small`: too many numbers");
}

#[test]
fn stress_saves_nothing_that_is_invalid_in_the_group() {
    let course = starter_with_settings("validator-args = '9'\ngroups.hidden.validator-args = '0'");
    course.write("zero.py", "print(0)");

    let ran = course.judge(&["stress", "sum", "zero.py", "--runs=1", "--save"]);

    ran.exits(1)
        .says("for the group `hidden`: too many numbers");
    assert!(!course.path("problems/sum/tests/hidden/4.in").exists());
}

#[test]
fn the_checker_gets_the_groups_arguments() {
    let course = starter_with_settings("validator-args = '9'\ngroups.hidden.checker-args = 'any'");
    let checker = "import sys\n\
        is_equal = sys.stdin.read() == open(sys.argv[2]).read()\n\
        sys.exit(42 if is_equal or 'any' in sys.argv else 43)";
    course.write("problems/sum/checker.py", checker);
    course.write("other", "7\n");

    add_input(&course, SIX_NUMBERS, &["--expected=other", "--sample"])
        .exits(1)
        .says("differs from the reference's");
    add_input(&course, SIX_NUMBERS, &["--expected=other"]).exits(0);
}
