//! The judge's memory does not grow with a class's sources.

use std::process::Command;

use crate::support::{Course, Ran, SUM_PY, have, judge_binary};

const SOURCE_MIB: usize = 2;

/// The most memory that the judge held, in MiB. Each student's source is their own, and is over the source limit.
fn peak_mib_for(students: usize) -> usize {
    let course = Course::with_sum();
    for number in 0..students {
        let padding = " ".repeat(SOURCE_MIB << 20);
        course.write(
            &format!("class/student{number}/sum.py"),
            format!("{SUM_PY}# {number}{padding}"),
        );
    }
    let judge = course.command();
    let mut timed = Command::new("/usr/bin/time");
    timed
        .current_dir(course.path(""))
        .args(["-f", "%M", "-o", "peak"]);
    timed.envs(
        judge
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    Ran::of(
        timed
            .arg(judge_binary())
            .args(["grade", "class", "--jobs", "1"]),
    )
    .exits(0);
    course.read("peak").trim().parse::<usize>().unwrap() >> 10
}

#[test]
fn twenty_more_students_cost_far_less_than_their_sources() {
    if !have("time") {
        return;
    }
    let (few, many) = (peak_mib_for(4), peak_mib_for(24));

    assert!(
        many < few + 20 * SOURCE_MIB / 4,
        "{few} MiB grew to {many} MiB"
    );
}
