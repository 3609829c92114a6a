//! Where an export is written.

use std::path::{Component, Path, PathBuf};

use super::tree::{Tree, check_free};
use judge_course::Course;
use judge_model::error::{Error, Result};
use judge_model::submission::extension;

pub struct Destination {
    pub path: PathBuf,
    pub is_zip: bool,
}

impl Destination {
    pub fn new(out: &Path, must_be_zip: bool) -> Self {
        Self {
            path: out.to_owned(),
            is_zip: must_be_zip || extension(&out.to_string_lossy()) == "zip",
        }
    }

    pub(super) fn check(&self, course: &Course) -> Result<()> {
        if resolved(&self.path).starts_with(resolved(&course.problems_dir())) {
            return Err(Error::in_file(
                &self.path,
                "this is among the course's problems, and would be read as more of them",
            )
            .help("choose a place outside the problems folder"));
        }
        let is_empty_folder = self
            .path
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none());
        if is_empty_folder && !self.is_zip {
            Ok(())
        } else {
            check_free(&self.path)
        }
    }

    pub(super) fn write(&self, tree: &Tree) -> Result<()> {
        if self.is_zip {
            tree.write_zip(&self.path)
        } else {
            tree.add_to_folder(&self.path)
        }
    }
}

/// Like `canonicalize`, for a path that need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let mut real = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}
