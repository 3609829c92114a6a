//! One change to one of the reference's files.

use fastrand::Rng;
use judge_language::{Languages, Mutation, is_unit_test, mutations};
use judge_model::mutants::{Survivor, SurvivorSearch};
use judge_model::submission::{SourceFile, Submission};

pub struct Mutant {
    /// An index into the reference's files.
    file: usize,
    mutation: Mutation,
}

impl Mutant {
    pub fn all_of(languages: &Languages, reference: &Submission) -> Vec<Self> {
        let mut mutants = Vec::new();
        for (file, source) in reference.files.iter().enumerate() {
            let is_code = languages.is_source(&source.path) || languages.is_secondary(&source.path);
            if !is_code || is_unit_test(source) {
                continue;
            }
            for mutation in mutations(languages.family_of(&source.path), &source.text()) {
                mutants.push(Self { file, mutation });
            }
        }
        mutants
    }

    /// No more than `most`, drawn at random and left in the order of the source.
    pub fn sample(mut mutants: Vec<Self>, most: usize, seed: u64) -> Vec<Self> {
        Rng::with_seed(seed).shuffle(&mut mutants);
        mutants.truncate(most);
        mutants.sort_by(|one, other| one.place().cmp(&other.place()));
        mutants
    }

    pub fn applied_to(&self, reference: &Submission) -> Submission {
        let mut changed = reference.clone();
        let file = &mut changed.files[self.file];
        *file = SourceFile::new(&file.path, self.mutation.apply_to(&file.text()).as_bytes());
        changed
    }

    pub fn as_survivor(&self, reference: &Submission) -> Survivor {
        let file = &reference.files[self.file];
        let (text, range) = (file.text(), self.mutation.range.clone());
        let before = text[..range.start].rsplit('\n').next().unwrap_or_default();
        let after = text[range.end..].lines().next().unwrap_or_default();
        Survivor {
            file: file.path.clone(),
            line: self.mutation.line,
            before: before.to_owned(),
            after: after.to_owned(),
            from: text[range].to_owned(),
            to: self.mutation.replacement.clone(),
            search: SurvivorSearch::NotMade,
        }
    }

    fn place(&self) -> (usize, usize, &str) {
        (
            self.file,
            self.mutation.range.start,
            &self.mutation.replacement,
        )
    }
}
