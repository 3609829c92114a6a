//! Decides which folders an ICPC package's `data` has, and which tests go in each.

use std::collections::BTreeSet;

use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::{Problem, Test};

use super::FORMAT;
use super::plan::IcpcProblemType;
use crate::package_writing::file_names::icpc_group_names;
use crate::package_writing::{
    FlatGroups, SAMPLE_GROUP, SAMPLE_PLACE, cannot_express, common_value, full_score_in_use,
};

pub struct DataGroup<'a> {
    /// Under `data`.
    pub folder: String,
    pub points: f64,
    pub all_or_nothing: bool,
    /// Never empty. All are checked alike.
    pub tests: Vec<&'a Test>,
}

impl DataGroup<'_> {
    pub fn is_sample(&self) -> bool {
        self.folder == SAMPLE_GROUP
    }

    /// A group that is all or nothing scores as its worst test, so there each test is worth the whole.
    pub fn points_per_test(&self) -> f64 {
        if self.all_or_nothing {
            self.points
        } else {
            self.points / self.tests.len() as f64
        }
    }
}

pub fn data_groups<'a>(
    package: &'a ProblemPackage,
    flat: &FlatGroups,
    problem_type: IcpcProblemType,
    notes: &mut Vec<String>,
) -> Result<Vec<DataGroup<'a>>> {
    if flat.hidden_names().is_empty() {
        let message = "an ICPC package needs a test that is no sample";
        return Err(Error::in_file(&package.dir, message).help("add one with `judge add-test`"));
    }
    let folders = folder_names(flat, problem_type);
    let mut groups = Vec::new();
    for (place, folder) in flat.places_with_tests().into_iter().zip(folders) {
        let mut tests = Vec::new();
        for source in places_to_take_tests_from(flat, place, problem_type, notes) {
            tests.extend(flat.groups[source].tests_in(&package.problem));
        }
        if !are_checked_alike(&package.problem, &tests) {
            let feature = "tests of one group that are checked in different ways";
            return Err(cannot_express(package, FORMAT, feature));
        }
        groups.push(DataGroup {
            folder,
            points: flat.groups[place].points,
            all_or_nothing: flat.groups[place].all_or_nothing,
            tests,
        });
    }
    Ok(groups)
}

/// The folder under `data` for each group that has tests, in the groups' order.
fn folder_names(flat: &FlatGroups, problem_type: IcpcProblemType) -> Vec<String> {
    let mut folders = Vec::new();
    if !flat.groups[SAMPLE_PLACE].tests.is_empty() {
        folders.push(SAMPLE_GROUP.to_owned());
    }
    let hidden = flat.hidden_names();
    if hidden.len() == 1 && problem_type == IcpcProblemType::PassFail {
        folders.push("secret".to_owned());
        return folders;
    }
    for name in icpc_group_names(&hidden) {
        folders.push(format!("secret/{name}"));
    }
    folders
}

/// The places of the groups whose tests go in this group's folder. The format has no requirements, but a group that is
/// all or nothing can repeat the tests that it requires.
fn places_to_take_tests_from(
    flat: &FlatGroups,
    place: usize,
    problem_type: IcpcProblemType,
    notes: &mut Vec<String>,
) -> BTreeSet<usize> {
    let group = &flat.groups[place];
    if problem_type == IcpcProblemType::PassFail || group.requires.is_empty() {
        return BTreeSet::from([place]);
    }
    if group.all_or_nothing && place != SAMPLE_PLACE {
        return with_all_it_requires(flat, place);
    }
    notes.push(format!(
        "scores may differ: the group `{}` no longer requires others",
        group.name
    ));
    BTreeSet::from([place])
}

/// This place, and those of the groups that it requires, directly or not.
fn with_all_it_requires(flat: &FlatGroups, place: usize) -> BTreeSet<usize> {
    let mut places = BTreeSet::new();
    let mut to_visit = vec![place];
    while let Some(next) = to_visit.pop() {
        if places.insert(next) {
            to_visit.extend(&flat.groups[next].requires);
        }
    }
    places
}

fn are_checked_alike(problem: &Problem, tests: &[&Test]) -> bool {
    let comparisons = tests.iter().map(|test| test.comparison);
    let arguments = tests.iter().map(|test| &test.checker_args);
    let full_scores = tests.iter().map(|test| full_score_in_use(problem, test));
    common_value(comparisons).is_some()
        && common_value(arguments).is_some()
        && common_value(full_scores).is_some()
}
