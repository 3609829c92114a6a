//! Finds and reads a TOML file of settings, however it was saved.

mod errors;
mod hyphens;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::de::{DeTable, Deserializer};

use crate::files::{read_text, shorten};
use judge_model::error::{Error, Result};

/// What may follow a file's proper name unseen, since Notepad adds an extension and Windows hides it.
const HIDDEN_ENDINGS: [&str; 4] = ["", ".txt", ".toml", ".toml.txt"];

/// The file of that name in `dir`, if there is one. A file with nearly that name is an error, since settings that
/// silently do not apply would change grades.
pub fn find(dir: &Path, name: &str) -> Result<Option<PathBuf>> {
    let file = dir.join(name);
    if file.exists() {
        return Ok(Some(shorten(&file)));
    }
    let Ok(entries) = dir.read_dir() else {
        return Ok(None);
    };
    for entry in entries.flatten() {
        if is_meant_as(name, &entry.file_name().to_string_lossy()) && entry.path().is_file() {
            let message = format!("only a file called {name} is read");
            let error = Error::in_file(&shorten(&entry.path()), message);
            return Err(error.help("rename it, or move it away"));
        }
    }
    Ok(None)
}

/// Whether a file's name is `proper_name` but for its case or a hidden second extension.
pub(crate) fn is_meant_as(proper_name: &str, name: &str) -> bool {
    match name.to_lowercase().strip_prefix(proper_name) {
        Some(ending) => HIDDEN_ENDINGS.contains(&ending.trim_end()),
        None => false,
    }
}

pub(crate) fn read<T: DeserializeOwned>(file: &Path) -> Result<T> {
    parse(file, &read_text(file)?)
}

/// `file` is where the text came from. An error names its line and the remedy.
pub(crate) fn parse<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T> {
    let mut table = DeTable::parse(text).map_err(|error| errors::bad_syntax(file, text, &error))?;
    if let Some(offset) = hyphens::respell_keys(table.get_mut()) {
        return Err(errors::key_given_twice(file, text, offset));
    }
    T::deserialize(Deserializer::from(table))
        .map_err(|error| errors::bad_setting(file, text, &error))
}
