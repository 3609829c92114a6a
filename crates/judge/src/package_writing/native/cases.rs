//! Writes a group's cases, and the files that they name.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_course::{CASES_FILE, cases_text, settings_of_case};
use judge_model::case::DataFile;
use judge_model::comparison::Comparison;
use judge_model::error::Result;
use judge_model::names::name_of;
use judge_model::settings::CaseSettings;
use judge_model::submission::folder;

use super::groups::NativeGroup;
use crate::package_writing::FileTree;

/// The cases of one folder.
#[derive(Default)]
struct CaseFolder {
    cases: Vec<CaseSettings>,
    /// A file that several cases name is written once. Its index here is in its new path.
    originals: Vec<PathBuf>,
}

/// `comparison` is the one that the new `problem.toml` states.
pub fn add_cases(
    tree: &mut FileTree,
    group: &NativeGroup<'_>,
    comparison: Comparison,
) -> Result<()> {
    let mut folders: BTreeMap<&str, CaseFolder> = BTreeMap::new();
    for test in &group.tests {
        let Some(case) = &test.case else { continue };
        let below_group = folder(&test.name)
            .split_once('/')
            .map_or("", |(_, below)| below);
        let own = folders.entry(below_group).or_default();
        let settings = settings_of_case(test, case, comparison, |file| own.place_of(file));
        own.cases.push(settings);
    }
    for (below_group, own) in folders {
        let top = format!("tests/{}/{below_group}", group.name);
        for (index, original) in own.originals.iter().enumerate() {
            tree.copy(&format!("{top}{}", own.path_at(index)), original, original)?;
        }
        tree.add(format!("{top}{CASES_FILE}"), cases_text(own.cases)?);
    }
    Ok(())
}

impl CaseFolder {
    fn place_of(&mut self, file: &DataFile) -> String {
        let known = self
            .originals
            .iter()
            .position(|original| *original == file.path);
        if known.is_none() {
            self.originals.push(file.path.clone());
        }
        self.path_at(known.unwrap_or(self.originals.len() - 1))
    }

    fn path_at(&self, index: usize) -> String {
        format!("data/{}-{}", index + 1, name_of(&self.originals[index]))
    }
}
