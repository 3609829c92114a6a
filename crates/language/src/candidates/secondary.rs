//! Settles whether the files of secondary languages are a submission's sources or its data.

use judge_model::hand_in::HandInRules;
use judge_model::submission::{Entry, SourceFile, Submission, extension, stem};

use super::asked_for::names_file;
use super::detection::LanguageChoice;
use super::ranking::is_good_name;
use super::{Candidate, CandidateSearch};
use crate::{LanguageFamily, Languages, Precedence};

/// Others' code, which is only ever imported.
const PACKAGE_FOLDERS: [&str; 2] = ["node_modules", "vendor"];

/// Moves the secondary files of the leading languages among the sources, and the rest beside them. What the teacher has
/// said comes before the languages' precedence.
pub fn settle_secondary_files(
    languages: &Languages,
    work: &mut Submission,
    rules: &HandInRules,
    choice: &LanguageChoice<'_>,
) {
    let has_own_scripts = choice
        .chosen
        .is_some_and(|language| language.family == LanguageFamily::Script);
    let has_secondary = work
        .all_files()
        .any(|file| languages.is_secondary(&file.path));
    if has_own_scripts || !has_secondary {
        return;
    }
    let waiting = waiting_files(languages, work);
    let mut files: Vec<&SourceFile> = work.files.iter().chain(waiting.clone()).collect();
    narrow(&mut files, |file| {
        choice.allows(file) && choice.fits_by_name(file)
    });
    narrow(&mut files, |file| is_stated(work, rules, file));
    narrow(&mut files, |file| {
        work.files.iter().any(|own| own.path == file.path)
    });
    let leading = languages.leading_among(files);
    if leading.precedence.is_none() {
        return;
    }
    let mut promoted: Vec<SourceFile> = waiting.into_iter().cloned().collect();
    promoted.retain(|file| leading.makes_source_of(&file.path));
    work.beside.retain(|file| !promoted.contains(file));
    let is_data = |file: &mut SourceFile| {
        languages.is_secondary(&file.path) && !leading.makes_source_of(&file.path)
    };
    work.beside.extend(work.files.extract_if(.., is_data));
    work.files.extend(promoted);
}

/// The secondary files beside the sources, in the languages that no source has.
fn waiting_files<'w>(languages: &Languages, work: &'w Submission) -> Vec<&'w SourceFile> {
    let in_use = languages.secondary_among(&work.files);
    let mut waiting: Vec<&SourceFile> = work.beside.iter().collect();
    waiting.retain(|file| {
        let mut parts = file.path.split('/');
        languages.is_secondary(&file.path)
            && !in_use.iter().any(|language| language.owns(&file.path))
            && !parts.any(|part| PACKAGE_FOLDERS.contains(&part))
    });
    waiting
}

/// Keeps the files that fit, if there are any.
fn narrow(files: &mut Vec<&SourceFile>, fits: impl Fn(&SourceFile) -> bool) {
    if files.iter().any(|file| fits(file)) {
        files.retain(|file| fits(file));
    }
}

/// An `entry` without an extension may be a class, so it says nothing of the language.
fn is_stated(work: &Submission, rules: &HandInRules, file: &SourceFile) -> bool {
    match (&work.entry, &rules.entry) {
        (Entry::Stated(path), _) => *path == file.path,
        (_, Some(entry)) => extension(entry) == extension(&file.path) && names_file(entry, file),
        (_, None) => false,
    }
}

impl<'a> CandidateSearch<'a, '_> {
    /// A secondary file that looks more like the work than `first` does, as `sum.rb` does beside `generate.py`. It is
    /// for when `first` has earned nothing.
    pub fn reserve_in(
        &self,
        submission: &Submission,
        first: &Candidate<'_>,
    ) -> Option<Candidate<'a>> {
        let is_settled = submission.language.is_some()
            || self.rules.entry.is_some()
            || matches!(submission.entry, Entry::Stated(_));
        if is_settled || is_well_named(submission, &first.main) {
            return None;
        }
        let mut waiting = waiting_files(self.languages, submission);
        waiting.retain(|file| match self.languages.precedence_of(&file.path) {
            Some(Precedence::Secondary | Precedence::Notebook) => {
                is_well_named(submission, file) || file.mentions(stem(&first.main.path))
            }
            Some(Precedence::Script) => is_well_named(submission, file),
            _ => false,
        });
        let main = waiting.into_iter().min_by_key(|file| {
            let precedence = self.languages.precedence_of(&file.path);
            (!is_well_named(submission, file), precedence)
        })?;
        let stated = Submission {
            entry: Entry::Stated(main.path.clone()),
            ..submission.clone()
        };
        let reserve = self.likeliest_in(&stated).ok()?;
        reserve.language.owns(&main.path).then_some(reserve)
    }
}

fn is_well_named(submission: &Submission, file: &SourceFile) -> bool {
    is_good_name(stem(&file.path), submission.entry.likely_names())
}
