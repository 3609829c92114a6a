//! Each recorded command still gives the release's exit code and JSON.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::comparison::losses;
use super::{RELEASES, assert_nothing_broken, course_of, pinned, read_json};
use crate::support::Ran;

/// A file in a release's `json/` folder.
#[derive(Deserialize)]
struct Case {
    args: Vec<String>,
    exit_code: i32,
    /// Where the JSON is written, if not to standard output.
    file: Option<String>,
    /// Nothing if the command was refused.
    json: Option<Value>,
}

fn replay(release: &str, recording: &Path) -> Vec<String> {
    let case: Case = serde_json::from_value(read_json(recording)).unwrap();
    let course = course_of(release);
    let mut command = course.command();
    if case.args[0] == "cache" {
        // Other tests are using the shared cache, so it must not be cleared.
        command.env("JUDGE_CACHE_DIR", course.path("cache"));
    }
    let ran = Ran::of(command.args(&case.args));
    if ran.code != case.exit_code {
        return vec![format!(
            "the exit code was {}, and is now {}\n{}",
            case.exit_code, ran.code, ran.stderr
        )];
    }
    let Some(then) = case.json else {
        return Vec::new();
    };
    let now = match case.file {
        Some(file) => read_json(&course.path(&file)),
        None => ran.json(),
    };
    losses(&then, &now)
}

#[test]
fn every_command_keeps_its_exit_code_and_its_json() {
    for release in RELEASES {
        let mut broken = Vec::new();
        for line in fs::read_to_string(pinned(release, "cases.txt"))
            .unwrap()
            .lines()
        {
            let (name, _command) = line.split_once(": ").unwrap();
            let recording = format!("json/{name}.json");
            for loss in replay(release, &pinned(release, &recording)) {
                broken.push(format!("{recording}: {loss}"));
            }
        }
        assert_nothing_broken(release, &broken);
    }
}
