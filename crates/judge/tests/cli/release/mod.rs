//! What a release promised: scripts written against it keep working, and what was stored with it still opens.
//! `tests/releases/README.md` describes the pinned files. When a test here fails, mend the judge, never those files.

mod command_line;
mod comparison;
mod documents;
mod results;
mod schemas;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::Course;

const RELEASES: [&str; 1] = ["0.1.0"];

fn pinned(release: &str, relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/releases")
        .join(release)
        .join(relative)
}

fn read_json(path: &Path) -> Value {
    let text =
        fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A copy of the release's course with its results folder, since many commands write.
fn course_of(release: &str) -> Course {
    let original = pinned(release, "course");
    let copy = Course::empty();
    for entry in WalkDir::new(&original) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let relative = path.strip_prefix(&original).unwrap();
            copy.write(relative.to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
    copy
}

#[track_caller]
fn assert_nothing_broken(release: &str, broken: &[String]) {
    assert!(
        broken.is_empty(),
        "this breaks what release {release} promised:\n{}",
        broken.join("\n")
    );
}
