//! Verdicts and measurements do not depend on load or on the judge itself.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::confinement::TeacherAccount;
use crate::support::{Ran, items_of, number_of, require, test_verdicts};

const KIB: f64 = 1024.0;
const MIB: f64 = 1024.0 * KIB;

/// Keeps a core busy. The deadline ends the load if a panic keeps `finished` from being set.
fn spin_until(finished: &AtomicBool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !finished.load(Ordering::Relaxed) && Instant::now() < deadline {
        std::hint::spin_loop();
    }
}

fn with_four_busy_threads_per_core<T>(work: impl FnOnce() -> T) -> T {
    let cores = thread::available_parallelism().unwrap().get();
    let finished = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..4 * cores {
            scope.spawn(|| spin_until(&finished));
        }
        let result = work();
        finished.store(true, Ordering::Relaxed);
        result
    })
}

#[test]
fn a_busy_machine_changes_no_verdict_and_repeats_are_reported() {
    let account = TeacherAccount::own();
    account.write("opt/course/problems/try/problem.toml", "time-limit = 0.3");
    for level in account.levels() {
        // This builds the program before the load starts.
        account.assert_attempts_get(level, "AC", &["burn 0"]);
        account.set_tests(&["burn 180", "burn 420"]);
        let mut judge = account.command(account.binary());
        judge.args(["run", "try", "attempt.c", "--isolation", level]);

        let ran = with_four_busy_threads_per_core(|| Ran::of(&mut judge));

        ran.exits(1)
            .says("1 of 2 tests passed")
            .says("TLE")
            .says("1: repeated alone");
    }
}

#[test]
fn verdicts_are_the_same_with_one_job_and_with_eight() {
    let account = TeacherAccount::own();
    account.write(
        "opt/course/problems/try/problem.toml",
        "time-limit = 0.2\nmemory-limit = 48",
    );
    let actions = ["burn 120", "burn 280", "32-mib-children 2", "pipes 200"].repeat(2);
    let expected = ["AC", "TLE", "MLE", "WA"].repeat(2);
    account.set_tests(&actions);

    for level in account.levels() {
        for jobs in ["--jobs=1", "--jobs=8"] {
            let mut judge = account.command(account.binary());
            judge.args(["run", "try", "attempt.c", "--format=json"]);
            judge.args(["--isolation", level, jobs]);

            let judgement = Ran::of(&mut judge).json();

            assert_eq!(test_verdicts(&judgement), expected, "{level} {jobs}");
        }
    }
}

/// Reads a number of MiB, and touches each page of that much memory.
const TOUCH_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {
    long mib = 0;
    if (scanf("%ld", &mib) != 1) return 1;
    volatile char *bytes = malloc(mib << 20);
    for (long at = 0; at < mib << 20; at += 4096) bytes[at] = 1;
    puts("done");
}"#;

fn peak_mib_by_gnu_time(account: &TeacherAccount, program: &Path, input: &str) -> f64 {
    let mut shell = account.command("/bin/sh");
    shell.args(["-c", r#"echo "$0" | /usr/bin/time -f %M "$1""#, input]);
    let ran = Ran::of(shell.arg(program)).exits(0);
    let peak_kib: f64 = ran.stderr.trim().parse().unwrap();
    peak_kib * KIB / MIB
}

#[test]
fn memory_agrees_with_gnu_time() {
    if !require("GNU time", Path::new("/usr/bin/time").exists()) {
        return;
    }
    // Small runs follow the large one, since nothing of one run's figure may stick to the next.
    let sizes = ["0", "3", "60", "0", "0", "0"];
    for account in TeacherAccount::each() {
        let program = account.compile("touch", TOUCH_C);
        account.write("opt/course/touch.c", TOUCH_C);
        account.set_tests(&sizes);
        for level in account.levels() {
            let judgement = account.submit("touch.c", level);

            account.assert_tests_got(&judgement, "AC", &sizes);
            for (size, test) in sizes.iter().zip(items_of(&judgement["tests"])) {
                let reported = number_of(&test["memory_bytes"]) / MIB;
                let expected = peak_mib_by_gnu_time(&account, &program, size);
                let tolerance = f64::max(2.0, expected / 10.0);
                println!("{size} MiB at {level} as {account}: {reported:.2} against {expected:.2}");
                assert!((reported - expected).abs() <= tolerance);
            }
        }
    }
}
