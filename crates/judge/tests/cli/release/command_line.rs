//! Every command, flag and flag value of a release is still accepted.

use std::fs;

use super::{RELEASES, assert_nothing_broken, pinned};
use crate::support::{Course, Ran};

/// A last `--help` has the words before it checked, and nothing run.
fn parse(course: &Course, line: &str) -> Ran {
    Ran::of(course.command().args(line.split(' ')).arg("--help"))
}

#[test]
fn every_command_flag_and_value_is_still_accepted() {
    let course = Course::empty();
    for release in RELEASES {
        let mut broken = Vec::new();
        for line in fs::read_to_string(pinned(release, "command-lines.txt"))
            .unwrap()
            .lines()
        {
            let ran = parse(&course, line);
            if ran.code != 0 {
                broken.push(format!("judge {line}: {}", ran.stderr));
            }
        }
        assert_nothing_broken(release, &broken);
    }
}

/// Otherwise the test above would pass whatever was removed.
#[test]
fn asking_for_help_does_not_hide_a_wrong_word() {
    let course = Course::empty();
    for line in [
        "no-such-command",
        "run --no-such-flag",
        "export --as no-such-kind",
        "schema no-such-file",
    ] {
        parse(&course, line).exits(2);
    }
}
