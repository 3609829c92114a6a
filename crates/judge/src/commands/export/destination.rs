//! Where an export is written.

use std::path::{Component, Path, PathBuf};

use judge_course::Course;
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::submission::extension;
use judge_model::transfer::TransferredProblem;

use crate::cli::args::ExportFormat;
use crate::files::{check_can_write_in, folder_of, refuse_existing};
use crate::package_writing::FileTree;

pub struct ExportDestination {
    path: PathBuf,
    /// Otherwise it is a folder.
    is_zip: bool,
}

impl ExportDestination {
    /// An autograder is a zip, whatever it is called.
    pub fn new(path: &Path, format: ExportFormat) -> Self {
        let is_autograder = matches!(format, ExportFormat::Gradescope);
        Self {
            path: path.to_owned(),
            is_zip: is_autograder || extension(&path.to_string_lossy()) == "zip",
        }
    }

    /// Fails if the export may not be written here, before any work is spent on it.
    pub fn check(&self, course: &Course) -> Result<()> {
        if real_path(&self.path).starts_with(real_path(&course.problems_dir())) {
            return Err(Error::in_file(
                &self.path,
                "this is among the course's problems, and would be read as more of them",
            )
            .help("choose a place outside the problems folder"));
        }
        if !self.is_zip && is_empty_folder(&self.path) {
            return check_can_write_in(&self.path);
        }
        refuse_existing(&self.path)?;
        check_can_write_in(folder_of(&self.path))
    }

    /// What the report says of a problem that goes in `folder` of the export.
    pub fn describe(
        &self,
        package: &ProblemPackage,
        folder: &str,
        notes: Vec<String>,
    ) -> TransferredProblem {
        let mut problem = TransferredProblem::new(package, &self.path.join(folder), notes);
        if self.is_zip {
            problem.zip = Some(self.path.display().to_string());
        }
        problem
    }

    pub fn write(&self, files: &FileTree) -> Result<()> {
        if self.is_zip {
            files.write_zip(&self.path)
        } else {
            files.write_to_folder(&self.path)
        }
    }
}

fn is_empty_folder(path: &Path) -> bool {
    match path.read_dir() {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => false,
    }
}

/// Like `canonicalize`, for a path that need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let mut real = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}
