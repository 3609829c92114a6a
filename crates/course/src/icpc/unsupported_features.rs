//! Refuses a package that uses a feature which we lack, and which could change verdicts.

use std::path::Path;

use walkdir::WalkDir;

use super::icpc_package::{DOMJUDGE_FILE, IcpcPackage};
use super::list_folder;
use crate::files::{has_extension, read_text};
use crate::package::unsupported;
use judge_model::error::Result;

/// The folders in whose files the format replaces `{{name}}` by a constant's value.
const FOLDERS_WITH_CONSTANTS: [&str; 6] = [
    "output_validator",
    "output_validators",
    "input_validators",
    "include",
    "submissions",
    "data",
];

pub(super) fn check(package: &IcpcPackage<'_>) -> Result<()> {
    check_settings(package)?;
    if !list_folder(&package.dir.join("static_validator"))?.is_empty() {
        return Err(unsupported(package.dir, "a static_validator"));
    }
    check_domjudge_settings(package)?;
    check_constants_are_unused(package)
}

fn check_settings(package: &IcpcPackage<'_>) -> Result<()> {
    let settings = &package.settings;
    if let Some(word) = package.unsupported_type() {
        return Err(unsupported(&settings.file, format!("a {word} problem")));
    }
    let objective = settings
        .text("grading.objective")
        .or(settings.text("scoring.objective"));
    if let Some(objective) = objective
        && objective != "max"
    {
        let feature = "a score that is minimised (objective: min)";
        return Err(unsupported(&settings.file, feature));
    }
    if let Some(languages) = settings.words("languages")
        && languages != ["all"]
    {
        return Err(unsupported(&settings.file, "a limit on `languages`"));
    }
    Ok(())
}

fn check_domjudge_settings(package: &IcpcPackage<'_>) -> Result<()> {
    for key in ["special_run", "special_compare"] {
        let program = package.domjudge_setting(key).unwrap_or_default();
        if !program.is_empty() {
            let feature = format!("{key}, which names a program on a DOMjudge server,");
            return Err(unsupported(&package.dir.join(DOMJUDGE_FILE), feature));
        }
    }
    Ok(())
}

/// Fails if a program or its settings use a constant, since we do not expand them. In the statement they do no harm.
fn check_constants_are_unused(package: &IcpcPackage<'_>) -> Result<()> {
    let mut placeholders = Vec::new();
    for name in package.settings.keys_of("constants") {
        placeholders.push("{{".to_owned() + name);
    }
    if placeholders.is_empty() {
        return Ok(());
    }
    for folder in FOLDERS_WITH_CONSTANTS {
        let walk = WalkDir::new(package.dir.join(folder)).follow_root_links(false);
        for entry in walk.into_iter().flatten() {
            let path = entry.path();
            let is_test = has_extension(path, &["in", "ans"]);
            if entry.file_type().is_file() && !is_test && mentions_any(path, &placeholders) {
                return Err(unsupported(path, "the expansion of `constants`"));
            }
        }
    }
    Ok(())
}

fn mentions_any(file: &Path, words: &[String]) -> bool {
    let text = read_text(file).unwrap_or_default();
    words.iter().any(|word| text.contains(word))
}
