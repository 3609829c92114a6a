//! What `verify --mutants` found out about one problem's tests.

use crate::authoring::AddedTest;

#[derive(Debug, Default)]
pub struct MutantReport {
    /// How many a test failed.
    pub caught: usize,
    /// Those that passed every test, in the order of the source.
    pub survivors: Vec<Survivor>,
    /// These count neither as caught nor as tried.
    pub not_built: usize,
    /// Nor do these, on which the judge itself failed.
    pub not_judged: usize,
    /// How many more there are than the cap allows.
    pub left_out: usize,
    pub was_asked_to_save: bool,
    pub saved: Vec<AddedTest>,
}

#[derive(Debug)]
pub struct Survivor {
    /// Its path within the reference.
    pub file: String,
    pub line: usize,
    /// What stands in that line before the change, and after it.
    pub before: String,
    pub after: String,
    pub from: String,
    pub to: String,
    pub search: SurvivorSearch,
}

/// What came of looking for an input that tells a survivor from the reference.
#[derive(Clone, Debug)]
pub enum SurvivorSearch {
    NotMade,
    NothingFound,
    Found { input: Vec<u8> },
}

impl MutantReport {
    pub fn tried(&self) -> usize {
        self.caught + self.survivors.len()
    }
}

impl Survivor {
    pub fn input(&self) -> Option<&[u8]> {
        match &self.search {
            SurvivorSearch::Found { input } => Some(input),
            SurvivorSearch::NotMade | SurvivorSearch::NothingFound => None,
        }
    }
}
