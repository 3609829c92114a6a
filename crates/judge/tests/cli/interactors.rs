//! Interactors: a problem's own programs that talk to a submission while it runs.

use serde_json::{Value, json};

use crate::support::{Course, assert_verdict};

/// Asks for one sum. As ICPC has it, 42 accepts and 43 rejects.
const ASKS_FOR_A_SUM: &str = r"import sys
print('2 3', flush=True)
sys.exit(42 if sys.stdin.readline() == '5\n' else 43)";

/// Judges a Python program, which may use `os` and `time`, against a Python interactor.
fn interact(interactor: &str, program: &str) -> Value {
    let course = Course::empty();
    course.test("sum", "1", "2 3\r\n", "5\r\n");
    course.write(
        "problems/sum/problem.toml",
        "time-limit = 0.3\nhelper-time-limit = 1\n",
    );
    course.write("problems/sum/interactor.py", interactor);
    course.submit("sum", "main.py", format!("import os, time\n{program}"))
}

#[track_caller]
fn assert_program_gets(verdict: &str, program: &str) {
    assert_verdict(&interact(ASKS_FOR_A_SUM, program), verdict);
}

#[test]
fn the_interactor_decides_on_a_program_that_ends_normally() {
    assert_program_gets("AC", "input(); print(5)");
    assert_program_gets("AC", "print(5)");
    assert_program_gets("WA", "pass");
}

#[test]
fn a_wrong_reply_outranks_what_the_program_does_afterwards() {
    assert_program_gets("WA", "print(4, flush=True); time.sleep(10)");
}

#[test]
fn a_right_reply_does_not_excuse_what_the_program_does_afterwards() {
    let flood = "for _ in range(99): print('x' * 999999)";

    assert_program_gets("TLE", "print(5, flush=True); time.sleep(10)");
    assert_program_gets("RE", "print(5, flush=True); os.abort()");
    assert_program_gets("OLE", &format!("print(5, flush=True)\n{flood}"));
}

#[test]
fn a_program_that_crashes_or_waits_before_it_replies_is_not_called_wrong() {
    assert_program_gets("RE", "os.abort()");
    assert_program_gets("TLE", "input(); input()");
}

#[test]
fn an_interactor_that_fails_is_a_judge_error_even_if_the_program_crashes() {
    assert_verdict(&interact("raise SystemExit(1)", "os.abort()"), "JE");
}

#[test]
fn an_interactor_that_takes_too_long_is_a_judge_error() {
    // It would accept the program if it were left to finish.
    let interactor = "import sys, time; time.sleep(15); sys.exit(42)";

    assert_verdict(&interact(interactor, "pass"), "JE");
}

#[test]
fn both_sides_may_write_more_than_a_pipe_holds_before_they_read() {
    let program = "import sys\nprint('x' * 999999, flush=True)\nsys.stdin.readline()\n";
    let interactor = format!("{program}sys.exit(42)");

    assert_verdict(&interact(&interactor, program), "AC");
}

#[test]
fn a_failed_test_shows_what_each_side_said() {
    let judgement = interact(ASKS_FOR_A_SUM, "input(); print(6)");

    let transcript = &judgement["tests"][0]["evidence"]["transcript"];
    assert_eq!(transcript["lines"], json!(["< 2 3", "> 6"]));
}
