//! The keys of a native `problem.toml` that otherwise only imported packages use.

use serde_json::Value;

use crate::support::{Course, SUM_PY, assert_outcome, zip};

fn submit_python(course: &Course, source: &str) -> Value {
    course.submit("sum", "a.py", source)
}

/// The problem `sum` with these settings, and a test in each of the groups `easy` (1 2) and `hard` (500 1).
fn course_with_two_groups(settings: &str) -> Course {
    let course = Course::empty();
    course.test("sum", "easy/1", "1 2\n", "3\n");
    course.test("sum", "hard/1", "500 1\n", "501\n");
    course.write("problems/sum/problem.toml", settings);
    course
}

#[test]
fn ignore_ascii_case_leaves_other_letters_alone() {
    let course = Course::empty();
    course.test("word", "1", "\n", "Yes É\n");
    let ascii_differs = "print('yES É')";
    let accent_differs = "print('Yes é')";
    assert_outcome(&course.submit("word", "a.py", ascii_differs), "WA", 0.0);

    course.write("problems/word/problem.toml", "ignore-ascii-case = true");

    assert_outcome(&course.submit("word", "a.py", ascii_differs), "AC", 100.0);
    assert_outcome(&course.submit("word", "a.py", accent_differs), "WA", 0.0);
}

#[test]
fn skip_bom_passes_over_a_mark_at_the_start_alone() {
    let course = Course::with_sum();
    let mark_first = format!("print(end='\\ufeff')\n{SUM_PY}");
    let mark_last = format!("{SUM_PY}print('\\ufeff')");
    assert_outcome(&submit_python(&course, &mark_first), "WA", 0.0);

    course.write("problems/sum/problem.toml", "skip-bom = true");

    assert_outcome(&submit_python(&course, &mark_first), "AC", 100.0);
    assert_outcome(&submit_python(&course, SUM_PY), "AC", 100.0);
    assert_outcome(&submit_python(&course, &mark_last), "WA", 0.0);
}

#[test]
fn input_file_holds_the_test() {
    let course = Course::with_sum();
    let reads_the_file = "print(sum(map(int, open('sum.in').read().split())))";
    assert_outcome(&submit_python(&course, reads_the_file), "RE", 0.0);

    course.write("problems/sum/problem.toml", "input-file = 'sum.in'");

    assert_outcome(&submit_python(&course, reads_the_file), "AC", 100.0);
}

#[test]
fn output_file_is_judged_in_place_of_standard_output() {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "output-file = 'sum.out'");
    let writes_the_file = "\
print('noise')
with open('sum.out', 'w') as out:
    print(sum(map(int, input().split())), file=out)";

    assert_outcome(&submit_python(&course, writes_the_file), "AC", 100.0);
    assert_outcome(&submit_python(&course, SUM_PY), "WA", 0.0);
}

/// The problem `sum`, which includes a `main` for C that calls the student's `add`.
fn course_with_a_c_driver() -> Course {
    let driver = r#"#include <stdio.h>
int add(int, int);
int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    printf("%d\n", add(a, b));
}
"#;
    let course = Course::with_sum();
    course.write("problems/sum/include/c/driver.c", driver);
    course
}

#[test]
fn included_files_are_added_to_submissions_in_their_language_alone() {
    let course = course_with_a_c_driver();
    course.write(
        "problems/sum/problem.toml",
        "languages = [\"c\", \"python\"]",
    );
    let adds = "int add(int a, int b) { return a + b; }";
    let multiplies = "int add(int a, int b) { return a * b; }";

    assert_outcome(&course.submit("sum", "add.c", adds), "AC", 100.0);
    assert_outcome(&course.submit("sum", "add.c", multiplies), "WA", 0.0);
    assert_outcome(&submit_python(&course, SUM_PY), "AC", 100.0);
}

#[test]
fn an_included_file_replaces_the_students_file_of_that_name() {
    let course = course_with_a_c_driver();
    course.write(
        "problems/sum/include/python/pair.py",
        "def read():\n    return map(int, input().split())\n",
    );
    course.write("work/pair.py", "def read():\n    return [0]\n");
    course.write("work/a.py", "import pair\nprint(sum(pair.read()))\n");

    let judgement = course
        .judge(&["run", "sum", "work", "--format", "json"])
        .json();

    assert_outcome(&judgement, "AC", 100.0);
}

fn sum_that_is_off_by(error: u32) -> String {
    format!("print(sum(map(int, input().split())) + {error})")
}

#[test]
fn a_groups_checker_args_replace_the_problems() {
    let checker = "\
import sys
[allowed_error] = map(int, sys.argv[4:])
error = abs(int(input()) - int(open(sys.argv[2]).read()))
sys.exit(42 if error <= allowed_error else 43)
";
    let course = course_with_two_groups(
        "checker-args = ['0']\n[groups.hard]\npoints = 70\nchecker-args = ['5']\n",
    );
    course.write("problems/sum/checker.py", checker);

    assert_outcome(&submit_python(&course, &sum_that_is_off_by(0)), "AC", 100.0);
    assert_outcome(&submit_python(&course, &sum_that_is_off_by(5)), "WA", 70.0);
    assert_outcome(&submit_python(&course, &sum_that_is_off_by(6)), "WA", 0.0);
}

#[test]
fn a_groups_validator_args_replace_the_problems() {
    let validator = "\
import sys
[most] = map(int, sys.argv[1:])
assert max(map(int, input().split())) <= most
";
    let course = course_with_two_groups(
        "validator-args = ['10']\n[groups.hard]\nvalidator-args = ['1000']\n",
    );
    course.write("problems/sum/validator.py", validator);
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course.judge(&["verify"]).exits(0);

    course.test("sum", "easy/2", "11 1\n", "12\n");
    course.test("sum", "hard/2", "1001 1\n", "1002\n");
    course
        .judge(&["verify"])
        .exits(1)
        .says("rejects the test easy/2")
        .says("rejects the test hard/2")
        .does_not_say("rejects the test hard/1");
}

#[test]
fn full_score_is_the_checkers_score_that_passes_a_test() {
    let settings = "
        part-scores = 'points'
        [groups.easy]
        points = 40
        full-score = 10
        [groups.hard]
        points = 60
        full-score = 20";
    // This checker gives a program the score that the program prints.
    let checker = "\
import sys
with open(sys.argv[3] + 'score.txt', 'w') as score:
    score.write(input())
sys.exit(42)
";
    let course = course_with_two_groups(settings);
    course.write("problems/sum/checker.py", checker);
    let full_in_both_groups = "print(10 if input() == '1 2' else 20)";

    assert_outcome(&submit_python(&course, full_in_both_groups), "AC", 100.0);
    assert_outcome(&submit_python(&course, "print(10)"), "PARTIAL", 70.0);
    assert_outcome(&submit_python(&course, "print(0)"), "WA", 0.0);
}

#[test]
fn a_group_whose_tests_weigh_nothing_leaves_no_points_out_of_reach() {
    let case = "[[case]]\nstdin = '2 3'\nstdout = '5'\nweight = 0\n";
    let course = course_with_two_groups("");
    course.write("problems/sum/tests/extra/cases.toml", case);

    assert_outcome(&submit_python(&course, SUM_PY), "AC", 100.0);
    assert_outcome(&submit_python(&course, "print(3)"), "WA", 50.0);

    course.write("problems/sum/problem.toml", "groups.extra.points = 20");

    assert_outcome(&submit_python(&course, SUM_PY), "AC", 100.0);
    assert_outcome(&submit_python(&course, "print(5)"), "WA", 20.0);
}

#[test]
fn a_package_gets_the_courses_rubric_and_flags_and_a_warning_about_its_checks() {
    let course = Course::empty();
    let defaults = "[defaults.rubric.clarity]\npoints = 10\n[defaults.flags]\npython = '-O'\n\
                    [defaults.checks.banned]\nnames = 'eval'\npoints = 10\n";
    course.write("judge.toml", defaults);
    course.write("problems/sum/problem.yaml", "name: Sum");
    course.write("problems/sum/data/secret/1.in", "2 3\n");
    course.write("problems/sum/data/secret/1.ans", "5\n");

    let needs_flag = format!("assert False\n{SUM_PY}");
    assert_outcome(&submit_python(&course, &needs_flag), "AC", 100.0);
    course.judge(&["show", "sum"]).says("clarity");
    course.judge(&["verify", "sum"]).says("[defaults.checks]");
}

#[test]
fn plain_tests_get_the_courses_files_even_in_a_zip() {
    let course = Course::empty();
    course.write("judge.toml", "[defaults]\nfiles = ['five.txt']");
    course.write("five.txt", "5");
    course.write("problems/loose/1.in", "2 3");
    course.write("problems/loose/1.out", "5");
    let archive = zip(&[("test.001.in.txt", b"2 3"), ("test.001.out.txt", b"5")]);
    course.write("problems/zipped.zip", archive);

    for problem in ["loose", "zipped"] {
        let judgement = course.submit(problem, "work/a.py", "print(open('five.txt').read())");
        assert_outcome(&judgement, "AC", 100.0);
    }
}

#[test]
fn a_problem_called_input_does_not_hide_its_neighbours() {
    let course = Course::empty();
    course.test("week-1/input", "1", "2 3\n", "5\n");
    course.test("week-1/sum", "1", "2 3\n", "5\n");

    for problem in ["input", "sum"] {
        assert_outcome(&course.submit(problem, "a.py", SUM_PY), "AC", 100.0);
    }
}

#[test]
fn a_source_directly_in_include_gets_a_warning() {
    let course = Course::with_sum();
    course.write("problems/sum/include/helper.py", "");
    course.write("problems/sum/include/README.md", "");

    course
        .judge(&["verify", "sum"])
        .says("include/helper.py")
        .does_not_say("README");
}

#[test]
fn a_stray_among_plain_tests_gets_a_warning() {
    let course = Course::empty();
    for name in ["1.in", "1.out", "2.inn", "statement.txt", "model.py"] {
        course.write(&format!("problems/sum/{name}"), "1\n");
    }

    course
        .judge(&["verify", "sum"])
        .says("2.inn")
        .does_not_say("statement.txt")
        .does_not_say("model.py");
}
