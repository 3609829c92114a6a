//! Killed judges, killed supervisors and full disks.

mod broken_commands;
mod lingering_run;
mod passing_failures;
mod unreadable_files;
mod unwritable_output;

use std::process::Command;
use std::time::Duration;

use rustix::process::Signal;

use self::lingering_run::LingeringRun;
use crate::confinement::{TeacherAccount, run_arguments};
use crate::support::{Ran, assert_contains, assert_verdict, have, require, text_of};

// The names of the judge's own processes.
const JUDGE: &str = "judge";
const SUPERVISOR: &str = "judge-supervise";
const KEEPER: &str = "judge-keeper";

fn in_each_account_at_each_level(test: impl Fn(&TeacherAccount, &str)) {
    for account in TeacherAccount::each() {
        for level in account.levels() {
            test(&account, level);
        }
    }
}

#[track_caller]
fn assert_no_temporary_files(account: &TeacherAccount, level: &str) {
    for folder in ["tmp", "opt/cache/staging"] {
        assert!(
            account.folder_is_empty(folder),
            "{folder} at {level} as {account}"
        );
    }
}

#[test]
fn a_daemon_ends_with_its_test() {
    in_each_account_at_each_level(|account, level| {
        // The second test keeps the judge running, so the first daemon cannot merely end with the judge.
        let mut run = LingeringRun::start_on_tests(account, level, 2);

        run.release_submission();
        run.wait_for_next_submission();
        run.release_submission();

        run.finish().exits(0);
    });
}

#[test]
fn nothing_outlives_a_killed_judge_and_the_next_one_clears_up() {
    in_each_account_at_each_level(|account, level| {
        let run = LingeringRun::start(account, level);

        run.signal(JUDGE, Signal::KILL);
        run.finish();
        assert!(!account.folder_is_empty("tmp"));

        account.assert_attempts_get(level, "AC", &["sleep 0"]);
        assert_no_temporary_files(account, level);
    });
}

#[test]
fn an_interrupt_ends_every_child_and_removes_every_temporary_file() {
    in_each_account_at_each_level(|account, level| {
        let run = LingeringRun::start(account, level);
        assert!(!account.folder_is_empty("tmp"));

        run.signal(JUDGE, Signal::INT);

        run.finish().exits(130);
        assert_no_temporary_files(account, level);
    });
}

#[test]
fn a_killed_supervisor_or_keeper_is_replaced_and_its_test_repeated() {
    in_each_account_at_each_level(|account, level| {
        for victim in [SUPERVISOR, KEEPER] {
            let mut run = LingeringRun::start(account, level);

            run.signal(victim, Signal::KILL);

            run.wait_for_next_submission();
            run.release_submission();
            run.finish().exits(0);
        }
    });
}

#[test]
fn a_run_that_the_machine_held_up_is_repeated() {
    // A time limit of 1 s makes the limit on wall time 4 s.
    const PAST_THE_WALL_LIMIT: Duration = Duration::from_millis(4200);

    let account = TeacherAccount::own();
    account.write("opt/course/problems/try/problem.toml", "time-limit = 1");
    for level in account.levels() {
        let mut run = LingeringRun::start(&account, level);

        run.signal(SUPERVISOR, Signal::STOP);
        std::thread::sleep(PAST_THE_WALL_LIMIT);
        run.signal(SUPERVISOR, Signal::CONT);

        run.wait_for_next_submission();
        run.release_submission();
        let judgement = run.finish().exits(0).json();
        assert_eq!(judgement["tests"][0]["repeated"], "starved", "{level}");
    }
}

fn can_mount_in_a_namespace() -> bool {
    if !have("unshare") {
        return false;
    }
    let trial = Ran::of(Command::new("unshare").args(["-rm", "true"]));
    require("user namespaces", trial.code == 0)
}

/// Runs the judge in a mount namespace where `folder` is a file system of `size`.
fn judge_with_small_disk(account: &TeacherAccount, level: &str, folder: &str, size: &str) -> Ran {
    let mount_then_run = r#"mount -t tmpfs -o "size=$0" small "$1" && shift && exec "$@""#;
    let mut command = account.command("unshare");
    command
        .args(["-rm", "sh", "-c", mount_then_run, size])
        .arg(account.path(folder))
        .arg(account.binary())
        .args(run_arguments("attempt.c", level));
    Ran::of(&mut command)
}

#[test]
fn a_full_disk_is_never_the_students_fault() {
    if !can_mount_in_a_namespace() {
        return;
    }
    let account = TeacherAccount::own();
    account.set_tests(&["8-mib-files 1"]);
    for level in account.levels() {
        // There is room for the source, but not for what the compiler makes of it.
        let full_cache = judge_with_small_disk(&account, level, "opt/cache", "24k");
        let judgement = full_cache.exits(3).json();
        assert_verdict(&judgement, "JE");
        assert_contains(text_of(&judgement["message"]), "is full");

        judge_with_small_disk(&account, level, "tmp", "100m").exits(0);

        let judgement = judge_with_small_disk(&account, level, "tmp", "2m").json();
        if level == "namespaces" {
            // At this level, scratch space is in memory.
            assert_verdict(&judgement, "AC");
        } else {
            assert_verdict(&judgement, "JE");
            assert_contains(text_of(&judgement["message"]), "is full");
        }
    }
}

#[test]
fn claiming_a_full_disk_does_not_make_it_one() {
    in_each_account_at_each_level(|account, level| {
        let actions = ["blame-quota"];

        let judgement = account.attempt(level, &actions);

        account.assert_tests_got(&judgement, "RE", &actions);
        let stderr = &judgement["tests"][0]["evidence"]["stderr"];
        assert_contains(text_of(&stderr["lines"][0]), "No space left on device");
    });
}
