//! Notices files that were probably meant as a problem's checker or another helper, under a name that is not read.

use strsim::damerau_levenshtein;

use super::helpers::find_program;
use super::misnamed_settings::name_as_meant;
use crate::files::{FolderEntry, has_extension};
use judge_model::submission::extension;

/// Each helper's proper name, and what else people call it.
const HELPER_NAMES: [(&str, &[&str]); 4] = [
    ("checker", &["check", "chk", "grader"]),
    ("interactor", &["interact", "interactive"]),
    ("validator", &["validate", "validation", "valid", "val"]),
    ("generator", &["generate", "gen"]),
];
const NON_SOURCE_EXTENSIONS: [&str; 16] = [
    "h", "hpp", "md", "o", "class", "exe", "pyc", "log", "toml", "json", "pdf", "png", "jpg",
    "svg", "in", "out",
];

/// Warns of each source file that is named much like a helper that the problem lacks.
pub(super) fn warn(entries: &[FolderEntry], warnings: &mut Vec<String>) {
    for FolderEntry { name, .. } in entries {
        let meant_name = name_as_meant(name);
        let Some(helper) = resembled_helper(&meant_name) else {
            continue;
        };
        let is_lacking = matches!(find_program(helper, entries), Ok(None));
        if !is_lacking || has_extension(&meant_name, &NON_SOURCE_EXTENSIONS) {
            continue;
        }
        let proper_name = match extension(&meant_name).as_str() {
            "" => helper.to_owned(),
            extension => format!("{helper}.{extension}"),
        };
        warnings.push(format!(
            "{name} is not used as the {helper}; if it is one, rename it to {proper_name}"
        ));
    }
}

/// The proper name of the first helper that a file of this name may be.
fn resembled_helper(file_name: &str) -> Option<&'static str> {
    let stem = file_name.split('.').next()?;
    for (helper, other_names) in HELPER_NAMES {
        if stem.contains(helper) {
            return Some(helper);
        }
        for word in stem.split(|letter: char| !letter.is_alphabetic()) {
            if other_names.contains(&word) || damerau_levenshtein(word, helper) <= 1 {
                return Some(helper);
            }
        }
    }
    None
}
