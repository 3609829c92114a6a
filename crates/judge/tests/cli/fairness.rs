//! Verdicts and measurements do not depend on load or on the judge itself.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::confinement_site::Site;
use crate::support::{Ran, require};

const MIB: f64 = 1024.0 * 1024.0;

fn with_four_busy_threads_per_core<T>(work: impl FnOnce() -> T) -> T {
    let (finished, deadline) = (
        AtomicBool::new(false),
        Instant::now() + Duration::from_secs(60),
    );
    std::thread::scope(|scope| {
        for _ in 0..4 * std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !finished.load(Ordering::Relaxed) && Instant::now() < deadline {
                    std::hint::spin_loop()
                }
            });
        }
        let result = work();
        finished.store(true, Ordering::Relaxed);
        result
    })
}

fn verdicts(ran: &Ran) -> Vec<String> {
    ran.json()["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["verdict"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_busy_machine_changes_no_verdict_and_repeats_are_reported() {
    let site = Site::own();
    site.write("opt/course/problems/try/problem.toml", "time-limit = 0.3");
    for level in site.levels() {
        site.expect(level, "AC", &["burn 0"]);
        site.plan(&["burn 180", "burn 420"]);
        let mut judge = site.command(site.binary());
        judge.args(["run", "try", "attempt.c", "--isolation", level]);
        let report = with_four_busy_threads_per_core(|| Ran::of(&mut judge));
        report
            .exits(1)
            .says("1 of 2 tests passed")
            .says("TLE")
            .says("1: repeated alone");
    }
}

#[test]
fn verdicts_are_the_same_with_one_job_and_with_eight() {
    let site = Site::own();
    site.write(
        "opt/course/problems/try/problem.toml",
        "time-limit = 0.2\nmemory-limit = 48",
    );
    let cases = [
        ("burn 120", "AC"),
        ("burn 280", "TLE"),
        ("32-mib-children 2", "MLE"),
        ("pipes 200", "WA"),
    ]
    .repeat(2);
    let (actions, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    site.plan(&actions);
    for level in site.levels() {
        for jobs in ["--jobs=1", "--jobs=8"] {
            let arguments = [
                "run",
                "try",
                "attempt.c",
                "--format=json",
                "--isolation",
                level,
                jobs,
            ];
            assert_eq!(
                verdicts(&Ran::of(site.command(site.binary()).args(arguments))),
                expected,
                "{level} {jobs}"
            );
        }
    }
}

#[test]
fn memory_agrees_with_gnu_time() {
    if !require("GNU time", Path::new("/usr/bin/time").exists()) {
        return;
    }
    let source = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {
    long mib = 0;
    if (scanf("%ld", &mib) != 1) return 1;
    volatile char *bytes = malloc(mib << 20);
    for (long at = 0; at < mib << 20; at += 4096) bytes[at] = 1;
    puts("done");
}"#;
    // Small after large too: nothing of one run's figure may stick to the next.
    let sizes = ["0", "3", "60", "0", "0", "0"];
    for site in Site::each() {
        let program = site.compile("touch", source);
        site.write("opt/course/touch.c", source).plan(&sizes);
        for level in site.levels() {
            let result = site.submit("touch.c", level);
            site.check(&result, "AC", &sizes);
            for (size, test) in sizes.iter().zip(result["tests"].as_array().unwrap()) {
                let mut time = site.command("/bin/sh");
                time.args(["-c", r#"echo "$0" | /usr/bin/time -f %M "$1""#, size])
                    .arg(&program);
                let expected = Ran::of(&mut time)
                    .exits(0)
                    .stderr
                    .trim()
                    .parse::<f64>()
                    .unwrap()
                    / 1024.0;
                let reported = test["memory_bytes"].as_f64().unwrap() / MIB;
                println!("{size} MiB at {level} as {site}: {reported:.2} against {expected:.2}");
                assert!((reported - expected).abs() <= f64::max(2.0, expected / 10.0));
            }
        }
    }
}
