//! The files that a problem lays over each submission, such as a driver that calls the student's function.

use std::rc::Rc;

use judge_model::error::{Error, Result};
use judge_model::fault::{Fault, UnclearProgram};
use judge_model::hand_in::{Author, HandInRules};
use judge_model::submission::{SourceFile, Submission, stem};

use super::placement::{highest_folder, moved};
use super::wanted_files::WantedFiles;
use super::{TeachersCode, add_teachers_files, give_way_to_driver, placements};
use crate::candidates::names_file;
use crate::syntax::python;
use crate::{Candidate, EntryPoints, FileUses, Language, LanguageFamily, Languages, Standing};

/// The name of the files for every language that has none of its own.
const DEFAULT: &str = "default";

/// A script with one of these words can fail a test without printing.
const CHECKING_WORDS: [&str; 4] = ["assert", "exit", "raise", "throw"];

#[derive(Default)]
pub struct IncludedFiles {
    by_folder: Vec<(String, Result<Vec<SourceFile>>)>,
}

impl IncludedFiles {
    /// `folder` is a language's name, or `default`. Files that could not be read stop only work in that language.
    pub fn add(&mut self, folder: &str, files: Result<Vec<SourceFile>>) {
        self.by_folder.push((folder.to_owned(), files));
    }

    /// Nothing if the problem has no folder for the language.
    pub fn of_language(&self, language: &Language) -> Result<Option<&[SourceFile]>> {
        let own = self
            .by_folder
            .iter()
            .find(|(folder, _)| language.is_called(folder));
        let default = self
            .by_folder
            .iter()
            .find(|(folder, _)| folder.eq_ignore_ascii_case(DEFAULT));
        match own.or(default) {
            Some((_, files)) => Ok(Some(files.as_deref().map_err(Error::clone)?)),
            None => Ok(None),
        }
    }

    /// The languages that have a folder of their own.
    pub(crate) fn languages<'a>(&self, languages: &'a Languages) -> Vec<&'a Language> {
        let named = self
            .by_folder
            .iter()
            .map(|(folder, _)| languages.named(folder));
        named.flatten().collect()
    }

    /// Fails for work that would be judged without meeting the teacher's code, unless the teacher has allowed that.
    pub(crate) fn check_covers(
        &self,
        languages: &Languages,
        language: &Language,
        rules: &HandInRules,
    ) -> Result<(), Fault> {
        let others = self.languages(languages);
        let is_allowed = !rules.languages.is_empty() || rules.author == Author::Teacher;
        if is_allowed || others.is_empty() || self.of_language(language)?.is_some() {
            return Ok(());
        }
        Err(Fault::UnclearProgram(UnclearProgram::NothingIncludedFor {
            language: language.title.as_str().into(),
            others: others.iter().map(|other| other.title.clone()).collect(),
        }))
    }

    /// The candidate with the files for its language added. Under a driver there is one for each file that the driver
    /// might mean.
    pub(crate) fn lay_over<'a>(
        &self,
        languages: &Languages,
        rules: &HandInRules,
        candidate: Candidate<'a>,
    ) -> Result<Vec<Candidate<'a>>> {
        let Some(included) = self.of_language(candidate.language)? else {
            return Ok(vec![candidate]);
        };
        match find_driver(languages, candidate.language, rules, included) {
            Some(driver) => Ok(under_driver(languages, &candidate, driver, included)),
            None => Ok(vec![beside_helpers(candidate, included)]),
        }
    }

    /// Whether the program starts in a file of the teacher's.
    pub(crate) fn has_driver(
        &self,
        languages: &Languages,
        language: &Language,
        rules: &HandInRules,
    ) -> bool {
        let Ok(Some(included)) = self.of_language(language) else {
            return false;
        };
        find_driver(languages, language, rules, included).is_some()
    }
}

fn under_driver<'a>(
    languages: &Languages,
    candidate: &Candidate<'a>,
    driver: &SourceFile,
    included: &[SourceFile],
) -> Vec<Candidate<'a>> {
    let language = candidate.language;
    let drivers: Vec<&SourceFile> = included.iter().collect();
    let mut candidates = Vec::new();
    for placement in placements(languages, language, &candidate.work, included) {
        let mut work = placement.work;
        for file in work.files.iter_mut().chain(&mut work.beside) {
            give_way_to_driver(language, file, &drivers);
        }
        add_teachers_files(&mut work, language, included);
        candidates.push(Candidate {
            language,
            standing: match candidate.standing {
                Standing::Rival => Standing::Rival,
                _ => placement.standing,
            },
            work: Rc::new(work),
            main: driver.clone(),
            class: None,
            teachers: TeachersCode {
                anchor: placement.anchor,
                ..teachers_code(included)
            },
            encoding: candidate.encoding,
        });
    }
    candidates
}

/// The student's files move up, so that the highest of their sources lie beside the included ones.
fn beside_helpers<'a>(candidate: Candidate<'a>, included: &[SourceFile]) -> Candidate<'a> {
    let top = highest_folder(candidate.language, &candidate.work);
    let own_path = candidate
        .main
        .path
        .strip_prefix(top)
        .unwrap_or(&candidate.main.path);
    let mut work = Submission {
        entry: candidate.work.entry.clone(),
        ..moved(&candidate.work, top, "")
    };
    let mut main = SourceFile::new(own_path, candidate.main.bytes.clone());
    let mut class = candidate.class.clone();
    add_teachers_files(&mut work, candidate.language, included);
    if let Some(replacement) = included.iter().find(|file| file.path == main.path) {
        (main, class) = (replacement.clone(), None);
    }
    Candidate {
        work: Rc::new(work),
        main,
        class,
        teachers: teachers_code(included),
        ..candidate
    }
}

fn teachers_code(included: &[SourceFile]) -> TeachersCode {
    TeachersCode {
        paths: included.iter().map(|file| file.path.clone()).collect(),
        ..TeachersCode::default()
    }
}

/// The included file in which the program starts, if it starts in one. The student's files have no say in this.
fn find_driver<'a>(
    languages: &'a Languages,
    language: &Language,
    rules: &HandInRules,
    included: &'a [SourceFile],
) -> Option<&'a SourceFile> {
    let mut own: Vec<&SourceFile> = included.iter().collect();
    own.retain(|file| language.owns(&file.path));
    if let Some(entry) = &rules.entry
        && let Some(stated) = own.iter().find(|file| names_file(entry, file))
        && language.runs_any_file()
    {
        return Some(stated);
    }
    let uses = FileUses::among(languages, included);
    let starts = EntryPoints::among(&uses, &own);
    if !language.runs_any_file() {
        return starts.leads.first().copied();
    }
    // Any script could start the program. A driver is called `main`, or does something with the student's code.
    let named = starts
        .leads
        .iter()
        .find(|file| stem(&file.path).contains("main"));
    let needs_student = !WantedFiles::of(language, included).paths.is_empty();
    let mut all = starts.leads.iter().chain(&starts.spares);
    named
        .or(all.find(|file| needs_student && does_something(&uses, file)))
        .copied()
}

fn does_something(uses: &FileUses<'_>, script: &SourceFile) -> bool {
    let Some(outline) = uses.outline(script) else {
        return false;
    };
    let only_defines =
        outline.family == LanguageFamily::Python && python::only_defines_things(&outline.code);
    let checks = CHECKING_WORDS.iter().any(|word| script.mentions(word));
    outline.is_unit_test
        || (!only_defines
            && (outline.reads_or_prints || checks || outline.family == LanguageFamily::Other))
}
