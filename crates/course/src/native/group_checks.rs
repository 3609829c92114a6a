//! Checks the `[groups]` table of a problem's own `problem.toml`. The course's defaults are not checked, since they may
//! name groups that this problem lacks.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::groups::group_of;
use crate::files::error_at_word;
use judge_model::error::Result;
use judge_model::names::suggest;
use judge_model::problem::Test;
use judge_model::settings::GroupSettings;

/// Every group that `file` names must have tests, and none may require itself.
pub(super) fn check(
    file: &Path,
    tests: &[Test],

    groups: &BTreeMap<String, GroupSettings>,
) -> Result<()> {
    let known_groups = groups_with_tests(tests);
    for (name, group) in groups {
        check_has_tests(file, name, &known_groups)?;
        for required in &group.requires {
            check_has_tests(file, required, &known_groups)?;
        }
        if requires_itself(name, groups) {
            let message = format!("the group `{name}` ends up requiring itself");
            let error = error_at_word(file, "requires", message);
            return Err(error.help("remove one of the requirements"));
        }
    }
    Ok(())
}

fn groups_with_tests(tests: &[Test]) -> Vec<&str> {
    let mut names: Vec<&str> = tests.iter().map(group_of).collect();
    names.retain(|name| !name.is_empty());
    names.dedup();
    names
}

fn check_has_tests(file: &Path, name: &str, known_groups: &[&str]) -> Result<()> {
    if known_groups.contains(&name) {
        return Ok(());
    }
    let suggestion = suggest(name, known_groups.iter().copied());
    let help = format!("add some in tests/{name}/, or correct the name: {suggestion}");
    Err(error_at_word(file, name, format!("the group `{name}` has no tests")).help(help))
}

/// Whether the group requires itself, directly or through other groups.
fn requires_itself(name: &str, groups: &BTreeMap<String, GroupSettings>) -> bool {
    let mut reached = HashSet::new();
    let mut to_visit = vec![name];
    while let Some(next) = to_visit.pop() {
        let Some(group) = groups.get(next) else {
            continue;
        };
        for required in &group.requires {
            let is_new = reached.insert(required.as_str());
            if is_new {
                to_visit.push(required);
            }
        }
    }
    reached.contains(name)
}
