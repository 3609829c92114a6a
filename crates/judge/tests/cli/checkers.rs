//! Checkers: a problem's own programs that decide whether an output is right.

use serde_json::Value;

use crate::support::{Course, SUM_PY, assert_outcome, assert_verdict, utf16};

/// The problem `sum` with this checker. Its one test is saved with CRLF, which the checker must not see.
fn course_with_checker(file: &str, source: &str) -> Course {
    let course = Course::empty();
    course.test("sum", "1", "2 3\r\n", "5\r\n");
    course.write(
        "problems/sum/problem.toml",
        "time-limit = 0.3\nhelper-time-limit = 1\n",
    );
    course.write(&format!("problems/sum/{file}"), source);
    course
}

const READ_ARGUMENT_PY: &str = "\
import os, sys, time
def read_argument(number):
    return open(sys.argv[number], newline='').read()
";

/// An ICPC checker is given the input, the answer and a folder for feedback. It reads the output as its own input.
const ICPC_START_PY: &str = r"
assert read_argument(1) == '2 3\n'
assert read_argument(2) == '5\n'
assert sys.argv[3].endswith('/')
assert sys.stdin.read() == '5\n'
def write_score(text):
    open(sys.argv[3] + 'score.txt', 'w').write(text)
";

/// A testlib checker is given the input, the output and the answer. The judge knows it by the word in its comment.
const TESTLIB_START_PY: &str = r"
# testlib
assert read_argument(1) == '2 3\n'
assert read_argument(2) == '5\n'
assert read_argument(3) == '5\n'
";

/// Judges a right program. The checker first asserts that it was given the right files, and then runs `ending`.
fn check_with(start: &str, ending: &str) -> Value {
    let checker = format!("{READ_ARGUMENT_PY}{start}{ending}");
    course_with_checker("checker.py", &checker).submit("sum", "main.py", SUM_PY)
}

fn check_with_icpc(ending: &str) -> Value {
    check_with(ICPC_START_PY, ending)
}

fn check_with_testlib(ending: &str) -> Value {
    check_with(TESTLIB_START_PY, ending)
}

#[track_caller]
fn assert_ungraded(judgement: &Value) {
    assert_verdict(judgement, "JE");
    assert_eq!(judgement.get("score"), Some(&Value::Null), "{judgement}");
}

#[test]
fn an_icpc_checker_gets_its_files_and_is_understood() {
    assert_outcome(&check_with_icpc("sys.exit(42)"), "AC", 100.0);
    assert_outcome(&check_with_icpc("sys.exit(43)"), "WA", 0.0);

    let a_quarter = check_with_icpc("write_score('0.25'); sys.exit(42)");
    assert_outcome(&a_quarter, "PARTIAL", 25.0);
}

#[test]
fn an_icpc_checker_that_breaks_its_convention_leaves_the_work_ungraded() {
    assert_ungraded(&check_with_icpc("write_score('nan'); sys.exit(42)"));
    assert_ungraded(&check_with_icpc("write_score('7'); sys.exit(42)"));
    assert_ungraded(&check_with_icpc("sys.exit(0)"));
}

#[test]
fn a_checker_that_takes_too_long_leaves_the_work_ungraded() {
    // It would accept the output if it were left to finish.
    assert_ungraded(&check_with_icpc("time.sleep(10); sys.exit(42)"));
}

#[test]
fn a_testlib_checker_gets_its_files_and_is_understood() {
    assert_outcome(&check_with_testlib("sys.exit(0)"), "AC", 100.0);
    assert_outcome(&check_with_testlib("sys.exit(2)"), "WA", 0.0);

    let fraction = "print('points 0.4 close', file=sys.stderr); sys.exit(7)";
    assert_outcome(&check_with_testlib(fraction), "PARTIAL", 40.0);
    let percentage = "print('partially correct (30)', file=sys.stderr); sys.exit(30)";
    assert_outcome(&check_with_testlib(percentage), "PARTIAL", 30.0);
}

#[test]
fn a_testlib_checker_that_fails_or_crashes_leaves_the_work_ungraded() {
    assert_ungraded(&check_with_testlib("sys.exit(3)"));
    // Python exits with 1 after an exception, which to testlib would mean a wrong answer.
    assert_ungraded(&check_with_testlib("1 / 0"));
    assert_ungraded(&check_with_testlib("os.abort()"));
}

/// Only a checker can accept this program.
const WRONG_PY: &str = "print(1)";

#[test]
fn a_checker_may_be_compiled_and_use_headers_beside_it() {
    let checker = "#include \"codes.h\"\nint main(void) { return ACCEPT; }";
    let course = course_with_checker("checker.c", checker);
    course.write("problems/sum/codes.h", "#define ACCEPT 42");

    assert_verdict(&course.submit("sum", "main.py", WRONG_PY), "AC");
}

#[test]
fn a_checker_saved_as_utf_16_finds_the_modules_beside_it() {
    let course = Course::with_sum();
    let checker = utf16("from verdicts import ACCEPT\nexit(ACCEPT)\n");
    course.write("problems/sum/checker.py", checker);
    course.write("problems/sum/verdicts.py", "ACCEPT = 42\n");

    assert_verdict(&course.submit("sum", "sum.py", WRONG_PY), "AC");
}

#[test]
fn a_checkers_points_count_as_given_up_to_the_problems_own() {
    let check = |points: u32| {
        let ending = format!("print('points {points}', file=sys.stderr); sys.exit(7)");
        let checker = format!("{READ_ARGUMENT_PY}{TESTLIB_START_PY}{ending}");
        let course = course_with_checker("checker.py", &checker);
        course.write("problems/sum/problem.toml", "part-scores = 'points'");
        course.submit("sum", "main.py", SUM_PY)
    };

    assert_outcome(&check(0), "WA", 0.0);
    assert_outcome(&check(40), "AC", 40.0);
    assert_ungraded(&check(260));
}
