//! A judge that is killed while it writes a test leaves that test whole or absent.

use std::fs;
use std::process::Stdio;

use super::{GENERATOR, PROBLEM_SETTINGS, judge_launcher, starter};
use crate::support::{Course, Ran, have, items_of, judge_binary};

const HIDDEN: &str = "problems/sum/tests/hidden";
/// The files that make up the new test, at one time or another.
const NAMES: [&str; 5] = [
    "4.in",
    "4.out",
    ".4.in.adding",
    ".4.out.adding",
    ".4.generated",
];

/// Runs the judge, and kills it as it makes this system call on one of the test's files for the `nth` time.
fn judge_killed_at(course: &Course, args: &[&str], call: &str, nth: usize) -> Ran {
    let mut strace = judge_launcher(course, "strace");
    strace.current_dir(course.path("")).stdin(Stdio::null());
    // A judge that is killed leaves its temporary files, so they go where the test removes them.
    strace.env("TMPDIR", course.path(""));
    for name in NAMES {
        let path = format!("{HIDDEN}/{name}");
        strace.arg("-P").arg(course.path(&path)).args(["-P", &path]);
    }
    strace.arg(format!("--inject={call}:signal=KILL:when={nth}"));
    strace.args(["-o", "/dev/null"]).arg(judge_binary());
    Ran::of(strace.args(args))
}

/// How many tests a right program passes. It must pass them all.
#[track_caller]
fn count_tests(course: &Course) -> usize {
    let ran = course.judge(&["run", "sum", "class/ada-example", "--format=json"]);
    items_of(&ran.exits(0).json()["tests"]).len()
}

/// Kills the command at each of its writes and renames in turn. The problem must stay usable, and must end up with
/// the new test, whose answer is 2, if need be by running the command again.
fn assert_survives_every_kill(new_course: impl Fn() -> Course, args: &[&str]) {
    let mut kills = 0;
    for call in ["write", "/^rename"] {
        for nth in 1.. {
            let course = new_course();
            let was_killed = judge_killed_at(&course, args, call, nth).code == -1;
            if !was_killed {
                assert_eq!(count_tests(&course), 5);
                break;
            }
            kills += 1;

            if count_tests(&course) == 4 {
                course.judge(args).does_not_say("error");
            }

            assert_eq!(count_tests(&course), 5, "{call} {nth}");
            assert_eq!(course.read(&format!("{HIDDEN}/4.out")), "2\n");
        }
    }
    assert!(kills >= 2, "only {kills} kills");
}

fn starter_with_one_input() -> Course {
    let course = starter();
    course.write("new", "2\n1 1\n");
    course.write(GENERATOR, r"print('2\n1 1')");
    course
}

#[test]
fn add_test_may_be_killed_at_any_step() {
    if !have("strace") {
        return;
    }
    assert_survives_every_kill(starter_with_one_input, &["add-test", "sum", "--input=new"]);
    assert_survives_every_kill(starter_with_one_input, &["add-test", "sum", "--generate=1"]);
}

#[test]
fn gen_may_be_killed_at_any_step() {
    if !have("strace") {
        return;
    }
    let new_course = || {
        let course = starter_with_one_input();
        course.write(PROBLEM_SETTINGS, "generated.'hidden/4' = '1'");
        course
    };
    assert_survives_every_kill(new_course, &["gen", "sum"]);
}

#[test]
fn stress_may_be_killed_at_any_step_of_saving() {
    if !have("strace") {
        return;
    }
    let new_course = || {
        let course = starter_with_one_input();
        course.write("zero.py", "print(0)");
        // Without a validator the input is not shrunk.
        fs::remove_file(course.path("problems/sum/validator.py")).unwrap();
        course
    };
    let args = ["stress", "sum", "zero.py", "--runs=1", "--save"];
    assert_survives_every_kill(new_course, &args);
}

#[test]
fn an_answer_of_the_teachers_is_not_taken_for_a_leftover() {
    if !have("strace") {
        return;
    }
    let course = starter_with_one_input();
    let args = ["add-test", "sum", "--input=new"];
    assert_eq!(judge_killed_at(&course, &args, "/^rename", 1).code, -1);
    course.write(&format!("{HIDDEN}/4.out"), "mine");

    let ran = course.judge(&args);

    ran.exits(2).says("this answer has no input");
    assert_eq!(course.read(&format!("{HIDDEN}/4.out")), "mine");
}
