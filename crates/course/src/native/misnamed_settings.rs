//! Notices files that were probably meant as a problem's settings, under a name that is not read.

use std::path::Path;

use strsim::damerau_levenshtein;

use super::SETTINGS_FILE;
use crate::files::{FolderEntry, has_extension, read_text, read_text_if_readable};
use crate::toml_file;
use judge_model::error::{Error, Result};
use judge_model::settings::ProblemSettings;

const SETTINGS_EXTENSIONS: [&str; 4] = ["toml", "ini", "cfg", "conf"];

/// Fails if a misnamed file may be the real settings, since settings that silently do not apply change grades.
/// Beside a proper `problem.toml`, a file that only resembles settings gets a warning, and a copy is ignored.
pub(super) fn check(dir: &Path, entries: &[FolderEntry], warnings: &mut Vec<String>) -> Result<()> {
    let proper_file = dir.join(SETTINGS_FILE);
    for FolderEntry { name, path } in entries {
        if name == SETTINGS_FILE || !path.is_file() {
            continue;
        }
        let has_nearly_proper_name = toml_file::is_meant_as(SETTINGS_FILE, name);
        if !has_nearly_proper_name && !resembles_settings(name, path)? {
            continue;
        }
        if !proper_file.exists() {
            return Err(needs_renaming(path));
        }
        if read_text(path)? == read_text(&proper_file)? {
            // A copy, or the same file on a disk that ignores case.
            continue;
        }
        if has_nearly_proper_name {
            return Err(differs_from_proper_file(path));
        }
        warnings.push(format!(
            "{name} is not read; only {SETTINGS_FILE} holds the problem's settings"
        ));
    }
    Ok(())
}

/// The file's name in lower case, and without the `.txt` that Notepad adds and Windows hides.
pub(super) fn name_as_meant(name: &str) -> String {
    let name = name.to_lowercase();
    name.trim_end_matches(".txt").trim().to_owned()
}

/// Whether the file's name is one typing mistake from the proper one, or it holds a problem's settings.
fn resembles_settings(name: &str, path: &Path) -> Result<bool> {
    let name = name_as_meant(name);
    if damerau_levenshtein(&name, SETTINGS_FILE) <= 1 {
        return Ok(true);
    }
    if name != "problem" && !has_extension(&name, &SETTINGS_EXTENSIONS) {
        return Ok(false);
    }
    let text = read_text_if_readable(path)?.unwrap_or_default();
    let Ok(keys) = toml_file::parse::<toml::Table>(path, &text) else {
        return Ok(false);
    };
    Ok(!keys.is_empty() && toml_file::parse::<ProblemSettings>(path, &text).is_ok())
}

fn needs_renaming(path: &Path) -> Error {
    let message = format!("settings are read only from {SETTINGS_FILE}");
    let help = format!("rename it to {SETTINGS_FILE}, or move it out of the problem's folder");
    Error::in_file(path, message).help(help)
}

fn differs_from_proper_file(path: &Path) -> Error {
    let message = format!("this differs from the {SETTINGS_FILE} beside it");
    let help = format!("keep the one that you mean as {SETTINGS_FILE}, and remove the other");
    Error::in_file(path, message).help(help)
}
