//! The files that a problem lays over each submission, such as a driver that calls the student's function.

use std::rc::Rc;

use judge_model::error::{Error, Result};
use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{SourceFile, Submission, folder, stem};

use crate::{Candidate, EntryPoints, FileUses, Language, Languages};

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

    /// The candidate with the files for its language added. They replace its own files of the same names.
    pub(crate) fn lay_over<'a>(
        &self,
        languages: &Languages,
        candidate: Candidate<'a>,
    ) -> Result<Candidate<'a>> {
        let language = candidate.language;
        let Some(included) = self.named(&language.name).or(self.named(DEFAULT)) else {
            return Ok(candidate);
        };
        let included = included.as_ref().map_err(Error::clone)?;
        // The student's files move up, so that the highest of their sources lie beside the included ones.
        let folders = candidate.work.files.iter().map(|file| folder(&file.path));
        let top = folders.min_by_key(|folder| folder.len()).unwrap_or("");
        let work = merge(&candidate.work, top, included);
        let own_main = moved_up(&candidate.main, top);
        let (main, class) = match find_driver(languages, language, included) {
            Some(driver) => (driver.clone(), None),
            None => match included.iter().find(|file| file.path == own_main.path) {
                Some(replacement) => (replacement.clone(), None),
                None => (own_main, candidate.class.clone()),
            },
        };
        Ok(Candidate {
            work: Rc::new(work),
            main,
            class,
            included: included.iter().map(|file| file.path.clone()).collect(),
            ..candidate
        })
    }

    fn named(&self, name: &str) -> Option<&Result<Vec<SourceFile>>> {
        let (_, files) = self.by_language.iter().find(|(known, _)| known == name)?;
        Some(files)
    }
}

fn has_path(files: &[SourceFile], path: &str) -> bool {
    files.iter().any(|file| file.path == path)
}

fn moved_up(file: &SourceFile, top: &str) -> SourceFile {
    let path = file.path.strip_prefix(top).unwrap_or(&file.path);
    SourceFile::new(path, file.bytes.clone())
}

fn merge(own: &Submission, top: &str, included: &[SourceFile]) -> Submission {
    let mut merged = own.clone();
    let mut paths = Vec::new();
    for files in [&mut merged.files, &mut merged.beside] {
        for file in files.iter_mut() {
            *file = moved_up(file, top);
        }
        let replaced = files.extract_if(.., |file| has_path(included, &file.path));
        paths.extend(replaced.map(|file| file.path));
    }
    if !paths.is_empty() {
        let reason = LeftOutReason::Replaced;
        merged.repairs.push(Repair::LeftOut { paths, reason });
    }
    merged.files.extend_from_slice(included);
    merged
}

/// The included file in which the program starts, if it starts in one.
fn find_driver<'a>(
    languages: &'a Languages,
    language: &Language,
    included: &'a [SourceFile],
) -> Option<&'a SourceFile> {
    let uses = FileUses::among(languages, included);
    let mut own: Vec<&SourceFile> = included.iter().collect();
    own.retain(|file| language.owns(&file.path));
    let mut starts = EntryPoints::among(&uses, &own).leads.into_iter();
    // In Python any file could start the program, so only its name marks a driver.
    starts.find(|file| !language.runs_any_file() || stem(&file.path).contains("main"))
}
