//! The files that a problem lays over each submission, such as a driver that calls the student's function.

use std::borrow::Cow;

use judge_model::error::{Error, Result};
use judge_model::fault::Fault;
use judge_model::submission::{SourceFile, Submission, folder, stem};

use crate::{Language, Languages, entry_points, find_main_file};

/// The name of the files for every language that has none of its own.
const DEFAULT: &str = "default";

#[derive(Default)]
pub struct IncludedFiles {
    by_language: Vec<(String, Result<Vec<SourceFile>>)>,
}

impl IncludedFiles {
    /// `language` is our name for one, or `default`. Files that could not be read stop only work in that language.
    pub fn add(&mut self, language: &str, files: Result<Vec<SourceFile>>) {
        self.by_language.push((language.to_owned(), files));
    }

    /// The submission with the files for its language added. They replace its own files of the same names.
    pub(crate) fn lay_over<'a>(
        &self,
        languages: &Languages,
        submission: &'a Submission,
    ) -> Result<Cow<'a, Submission>, Fault> {
        if self.by_language.is_empty() {
            return Ok(Cow::Borrowed(submission));
        }
        let language = find_main_file(languages, submission)?.language;
        let Some(included) = self.named(&language.name).or(self.named(DEFAULT)) else {
            return Ok(Cow::Borrowed(submission));
        };
        let included = included.as_ref().map_err(Error::clone)?;
        let mut files = without_top_folder(&submission.files);
        files.retain(|own| !has_path(included, &own.path));
        files.extend_from_slice(included);
        let main = main_path(languages, language, &files, included);
        Ok(Cow::Owned(Submission {
            language: Some(language.name.clone()),
            entry_names: main.into_iter().collect(),
            ..submission.with_files(files)
        }))
    }

    fn named(&self, name: &str) -> Option<&Result<Vec<SourceFile>>> {
        let (_, files) = self.by_language.iter().find(|(known, _)| known == name)?;
        Some(files)
    }
}

fn has_path(files: &[SourceFile], path: &str) -> bool {
    files.iter().any(|file| file.path == path)
}

/// Moves the student's files up, so that the highest of them lie beside the included ones.
fn without_top_folder(files: &[SourceFile]) -> Vec<SourceFile> {
    let folders = files.iter().map(|file| folder(&file.path));
    let top = folders.min_by_key(|folder| folder.len()).unwrap_or("");
    let mut moved = Vec::new();
    for file in files {
        let path = file.path.strip_prefix(top).unwrap_or(&file.path);
        moved.push(SourceFile::new(path, file.bytes.clone()));
    }
    moved
}

/// The program starts in an included driver if there is one, and otherwise in the student's first entry point.
fn main_path(
    languages: &Languages,
    language: &Language,
    files: &[SourceFile],
    included: &[SourceFile],
) -> Option<String> {
    let mut first_own = None;
    for start in entry_points(languages, files) {
        if start.language.name != language.name {
            continue;
        }
        let path = &start.file.path;
        if !has_path(included, path) {
            first_own.get_or_insert(path);
            continue;
        }
        // In Python any file could start the program, so only its name marks a driver.
        if language.entry.is_some() || stem(path).contains("main") {
            return Some(path.clone());
        }
    }
    first_own.cloned()
}
