//! The commands that write problems. This file holds the starter course that their tests share.

mod add_test;
mod generating;
mod group_arguments;
mod killed;
mod kinds;
mod starting;
mod unmarked_utf16;
mod watching;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Course, Ran, judge_binary};

pub const REFERENCE: &str = "problems/sum/solutions/accepted/sum.py";
pub const GENERATOR: &str = "problems/sum/generator.py";
pub const PROBLEM_SETTINGS: &str = "problems/sum/problem.toml";

/// Passes every starter test without a negative number. The first test that it fails is hidden/2.
pub const WRONG_REFERENCE: &str = "input()\nprint(sum(abs(int(x)) for x in input().split()))";

/// The course that `judge init` makes. Its problem, `sum`, reads a count and a line of numbers.
pub fn starter() -> Course {
    let course = Course::empty();
    fs::remove_file(course.path("judge.toml")).unwrap();
    course.judge(&["init"]).exits(0);
    course
}

/// Checks that the starter has only its own three hidden tests, each an input and an answer.
#[track_caller]
pub fn assert_no_test_was_added(course: &Course) {
    let files = fs::read_dir(course.path("problems/sum/tests/hidden")).unwrap();
    assert_eq!(files.count(), 6);
}

/// A command for a program that starts the judge. It has the environment that the judge would have.
pub fn judge_launcher(course: &Course, program: &str) -> Command {
    let mut launcher = Command::new(program);
    for (name, value) in course.command().get_envs() {
        match value {
            Some(value) => launcher.env(name, value),
            None => launcher.env_remove(name),
        };
    }
    launcher
}

/// Runs shell commands in a folder, with `judge` meaning the one under test.
pub fn in_shell(course: &Course, folder: &Path, script: &str) -> Ran {
    // The shell takes the argument after the script as `$0`.
    let define_judge = r#"judge() { "$0" "$@"; }"#;
    let mut shell = judge_launcher(course, "sh");
    shell.current_dir(folder);
    shell.arg("-ec").arg(format!("{define_judge}\n{script}"));
    shell.arg(judge_binary());
    Ran::of(&mut shell)
}

/// Saves an input in the file `new`, and runs `add-test` on that file.
fn add_input(course: &Course, input: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    course.write("new", input);
    let mut command = course.command();
    command.args(["add-test", "sum", "--input", "new"]);
    Ran::of(command.args(flags))
}
