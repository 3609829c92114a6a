//! A problem's groups on one level, each scored either test by test or all or nothing.

mod flattener;
mod samples;

use std::collections::BTreeSet;

use judge_model::problem::{Problem, Test};

pub const SAMPLE_GROUP: &str = "sample";
/// The samples' group is always the first, even if there are no samples.
pub const SAMPLE_PLACE: usize = 0;

pub struct FlatGroups {
    /// A group's index here is its place. A group without tests only holds its place, and is not to be written.
    pub groups: Vec<FlatGroup>,
    /// Notes on how a score may differ from the original's.
    pub score_differences: Vec<String>,
}

#[derive(Clone, Default)]
pub struct FlatGroup {
    pub name: String,
    pub points: f64,
    pub all_or_nothing: bool,
    /// Each test failed takes its weight off the points.
    pub deducts: bool,
    /// The places of the groups that must be passed first.
    pub requires: BTreeSet<usize>,
    /// Indexes into the problem's tests.
    pub tests: Vec<usize>,
    /// The original groups that it stands for or lay in. Whatever required one of those requires this group.
    original_names: Vec<String>,
    /// The original groups that it requires, until their places are known.
    required_names: Vec<String>,
}

impl FlatGroups {
    pub fn of(problem: &Problem) -> Self {
        let mut flat = flattener::flatten(problem);
        samples::separate(&mut flat.groups);
        flat.stop_requiring_empty_groups();
        flat
    }

    fn stop_requiring_empty_groups(&mut self) {
        let with_tests = self.places_with_tests();
        for group in &mut self.groups {
            group.requires.retain(|place| with_tests.contains(place));
        }
    }

    pub fn places_with_tests(&self) -> Vec<usize> {
        let mut places = Vec::new();
        for (place, group) in self.groups.iter().enumerate() {
            if !group.tests.is_empty() {
                places.push(place);
            }
        }
        places
    }

    /// The names of the groups that have tests, except the samples' group.
    pub fn hidden_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for place in self.places_with_tests() {
            if place != SAMPLE_PLACE {
                names.push(self.groups[place].name.as_str());
            }
        }
        names
    }
}

impl FlatGroup {
    pub fn tests_in<'a>(&self, problem: &'a Problem) -> Vec<&'a Test> {
        let indexes = self.tests.iter();
        indexes.map(|&index| &problem.tests[index]).collect()
    }
}
