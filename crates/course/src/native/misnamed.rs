//! Notices files that were probably meant as a problem's settings or helpers, under a name that is not read.

use std::path::{Path, PathBuf};

use strsim::damerau_levenshtein;

use super::SETTINGS_FILE;
use crate::{read_text, toml_file};
use judge_model::error::{Error, Result};
use judge_model::settings::ProblemSettings;
use judge_model::submission::extension;

/// Each helper, and what else people call it.
const HELPERS: [(&str, &[&str]); 4] = [
    ("checker", &["check", "chk", "grader"]),
    ("interactor", &["interact", "interactive"]),
    ("validator", &["validate", "validation", "valid", "val"]),
    ("generator", &["generate", "gen"]),
];
const NOT_SOURCES: [&str; 16] = [
    "h", "hpp", "md", "o", "class", "exe", "pyc", "log", "toml", "json", "pdf", "png", "jpg",
    "svg", "in", "out",
];

/// In lower case, and without the `.txt` that Notepad adds and Windows hides.
fn as_meant(name: &str) -> String {
    name.to_lowercase()
        .trim_end_matches(".txt")
        .trim()
        .to_owned()
}

pub fn is_settings_name(name: &str) -> bool {
    toml_file::is_meant_as(SETTINGS_FILE, name)
}

fn resembles_settings(name: &str, path: &Path) -> bool {
    let meant = as_meant(name);
    let holds_settings = || {
        toml_file::read::<toml::Table>(path).is_ok_and(|keys| !keys.is_empty())
            && toml_file::read::<ProblemSettings>(path).is_ok()
    };
    let may_hold_settings =
        meant == "problem" || ["toml", "ini", "cfg", "conf"].contains(&extension(&meant).as_str());
    damerau_levenshtein(&meant, SETTINGS_FILE) <= 1 || (may_hold_settings && holds_settings())
}

/// Settings that silently do not apply change grades, so the problem is not used until it is clear which are meant.
pub fn check_settings(
    dir: &Path,
    files: &[(String, PathBuf)],
    warnings: &mut Vec<String>,
) -> Result<()> {
    let proper = dir.join(SETTINGS_FILE);
    for (name, path) in files
        .iter()
        .filter(|(name, path)| name != SETTINGS_FILE && path.is_file())
    {
        if !is_settings_name(name) && !resembles_settings(name, path) {
            continue;
        } else if !proper.exists() {
            return Err(Error::in_file(
                path,
                format!("settings are read only from {SETTINGS_FILE}"),
            )
            .help(format!(
                "rename it to {SETTINGS_FILE}, or move it out of the problem's folder"
            )));
        } else if read_text(path)? == read_text(&proper)? {
            // A copy, or the same file on a disk that ignores case.
            continue;
        } else if is_settings_name(name) {
            return Err(Error::in_file(
                path,
                format!("this differs from the {SETTINGS_FILE} beside it"),
            )
            .help(format!(
                "keep the one that you mean as {SETTINGS_FILE}, and remove the other"
            )));
        }
        warnings.push(format!(
            "{name} is not read; only {SETTINGS_FILE} holds the problem's settings"
        ));
    }
    Ok(())
}

/// `lacks` tells which helpers the problem is without.
pub fn helper_warnings(files: &[(String, PathBuf)], lacks: impl Fn(&str) -> bool) -> Vec<String> {
    let warning = |(name, _): &(String, PathBuf)| {
        let meant = as_meant(name);
        let (stem, kind) = (meant.split('.').next()?, extension(&meant));
        let is_called = |role: &str, others: &[&str]| {
            let mut words = stem.split(|letter: char| !letter.is_alphabetic());
            stem.contains(role)
                || words.any(|word| others.contains(&word) || damerau_levenshtein(word, role) <= 1)
        };
        let (role, _) = HELPERS
            .iter()
            .find(|(role, others)| is_called(role, others))?;
        let proper = if kind.is_empty() {
            (*role).to_owned()
        } else {
            format!("{role}.{kind}")
        };
        (lacks(role) && !NOT_SOURCES.contains(&kind.as_str())).then(|| {
            format!("{name} is not used as the {role}; if it is one, rename it to {proper}")
        })
    };
    files.iter().filter_map(warning).collect()
}
