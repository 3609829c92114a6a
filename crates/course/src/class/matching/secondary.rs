//! Finds work in the secondary languages that did not lead, such as `gcd.rb` beside `sum.py`. It counts only on problems
//! that have no other, so it changes no other problem's work.

use std::collections::BTreeMap;

use judge_language::{Languages, Precedence, USUAL_MAIN_NAMES};
use judge_model::packaging::UnmatchedFile;
use judge_model::problem::Problem;
use judge_model::submission::{SourceFile, Submission, stem};

use super::MatchedWork;
use crate::class::HandedInFiles;
use crate::class::file_kinds::{junk_in, why_unsupported};

#[derive(Default)]
pub struct SecondaryWork {
    /// By problem id.
    work: BTreeMap<String, Submission>,
    unmatched: Vec<UnmatchedFile>,
}

impl SecondaryWork {
    /// Has the files of each precedence sorted in turn, as if they were all the sources.
    pub fn find(
        languages: &Languages,
        handed_in: &HandedInFiles,
        sort: impl Fn(&HandedInFiles) -> MatchedWork,
    ) -> Self {
        let mut found = Self::default();
        let mut waiting: Vec<&SourceFile> = handed_in.beside.iter().collect();
        waiting.retain(|file| languages.is_secondary(&file.path) && junk_in(&file.path).is_none());
        loop {
            let leading = languages.leading_among(waiting.iter().copied());
            let is_source = |file: &mut &SourceFile| leading.makes_source_of(&file.path);
            let sources: Vec<SourceFile> = waiting.extract_if(.., is_source).cloned().collect();
            if sources.is_empty() || leading.precedence == Some(Precedence::Chore) {
                return found;
            }
            let mut beside = handed_in.beside.clone();
            beside.retain(|file| !sources.contains(file));
            let earlier = Vec::new();
            found.add(
                languages,
                sort(&HandedInFiles {
                    sources,
                    beside,
                    earlier,
                }),
            );
        }
    }

    fn add(&mut self, languages: &Languages, matched: MatchedWork) {
        let is_program = |path: &str| {
            let precedence = languages.precedence_of(path);
            precedence.is_some_and(|own| own < Precedence::Chore)
        };
        for (problem, work) in matched.work {
            if work.files.iter().any(|file| is_program(&file.path)) {
                self.work.entry(problem).or_insert(work);
            }
        }
        // A stray script is no sign of misnamed work, but a stray program in Ruby is.
        let strays = matched.unmatched.into_iter();
        self.unmatched
            .extend(strays.filter(|stray| why_unsupported(&stray.file).is_some()));
    }

    pub fn is_on(&self, problem: &str) -> bool {
        self.work.contains_key(problem)
    }

    pub fn fill_gaps(mut self, matched: &mut MatchedWork, problems: &[Problem]) {
        self.work
            .retain(|problem, _| !matched.work.contains_key(problem));
        for file in self.work.values().flat_map(|work| &work.files) {
            for other in matched.work.values_mut() {
                take_unless_mentioned(other, file);
            }
        }
        matched.work.append(&mut self.work);
        let lacks_work = |problem: &Problem| !matched.work.contains_key(&problem.id);
        if problems.iter().any(lacks_work) {
            matched.unmatched.append(&mut self.unmatched);
        }
    }
}

/// One problem's program is not another's data.
fn take_unless_mentioned(work: &mut Submission, file: &SourceFile) {
    let name = stem(&file.path);
    let is_usual = USUAL_MAIN_NAMES.contains(&name.to_lowercase().as_str());
    let name = if is_usual { file.name() } else { name };
    if !work.files.iter().any(|source| source.mentions(name)) {
        work.beside.retain(|own| own.path != file.path);
    }
}
