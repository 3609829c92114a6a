//! A problem's groups, under the names that their folders get in the native format.

use std::collections::BTreeMap;

use judge_model::problem::{Problem, Test};

use crate::package_writing::file_names::native_group_names;
use crate::package_writing::{FlatGroups, SAMPLE_GROUP, SAMPLE_PLACE};

pub struct NativeGroup<'a> {
    pub name: String,
    pub points: f64,
    pub all_or_nothing: bool,
    pub deducts: bool,
    /// The names of the groups that must be passed first.
    pub requires: Vec<String>,
    /// Never empty.
    pub tests: Vec<&'a Test>,
}

pub fn native_groups<'a>(problem: &'a Problem, flat: &FlatGroups) -> Vec<NativeGroup<'a>> {
    let mut names = names_by_place(flat);
    // Their points are then stated by their names, which a suite's folders share.
    if problem.has_suite_or_checks() {
        for (&place, name) in &mut names {
            name.clone_from(&flat.groups[place].name);
        }
    }
    let mut groups = Vec::new();
    for (&place, name) in &names {
        let group = &flat.groups[place];
        let mut requires = Vec::new();
        for required in &group.requires {
            requires.extend(names.get(required).cloned());
        }
        groups.push(NativeGroup {
            name: name.clone(),
            points: group.points,
            all_or_nothing: group.all_or_nothing,
            deducts: group.deducts,
            requires,
            tests: group.tests_in(problem),
        });
    }
    groups
}

/// The folder name of each group that has tests, by its place.
fn names_by_place(flat: &FlatGroups) -> BTreeMap<usize, String> {
    let places = flat.places_with_tests();
    let mut names = native_group_names(&flat.hidden_names());
    if places.contains(&SAMPLE_PLACE) {
        names.insert(0, SAMPLE_GROUP.to_owned());
    }
    places.into_iter().zip(names).collect()
}
