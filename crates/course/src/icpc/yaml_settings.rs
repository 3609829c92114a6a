//! A package's YAML file, read leniently: real ones write numbers as text and lists as strings.

use std::ops::Range;
use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use crate::files::error_at_word;
use crate::package::read_optional;
use crate::yaml_file;
use judge_model::error::{Error, Result};

const USABLE_NUMBERS: Range<f64> = 0.0..1e9;

/// Wherever a method takes a `key`, that may be a path such as `limits.memory`.
pub(super) struct YamlSettings {
    /// The file that errors name.
    pub file: PathBuf,
    /// Whether these settings were read from a file of their own. Inheriting does not change this.
    pub exists: bool,
    value: Yaml,
}

impl YamlSettings {
    /// Reads a file of the package at `root`. A file that is not there has no keys.
    pub(super) fn read(root: &Path, file: PathBuf) -> Result<Self> {
        let text = read_optional(root, &file)?;
        let exists = text.is_some();
        let value = match text {
            Some(text) => parse(&file, &text)?,
            None => Yaml::Null,
        };
        Ok(Self {
            file,
            exists,
            value,
        })
    }

    /// Adds the keys of `parent` that these settings lack.
    pub(super) fn inheriting(mut self, parent: &Self) -> Self {
        let mut keys = parent.value.as_hash().cloned().unwrap_or_default();
        keys.extend(self.value.into_hash().unwrap_or_default());
        self.value = Yaml::Hash(keys);
        if !self.exists {
            self.file.clone_from(&parent.file);
        }
        self
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        scalar_text(self.get(key)?)
    }

    /// The items of a list, or the words of a text. A map, such as arguments for each validator, has none.
    pub(super) fn words(&self, key: &str) -> Option<Vec<String>> {
        let value = self.get(key)?;
        if let Yaml::Array(items) = value {
            return Some(items.iter().filter_map(scalar_text).collect());
        }
        let text = scalar_text(value)?;
        Some(text.split_whitespace().map(str::to_owned).collect())
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(value) = self.get(key) else {
            return Ok(None);
        };
        match scalar_text(value).unwrap_or_default().trim().parse() {
            Ok(number) if USABLE_NUMBERS.contains(&number) => Ok(Some(number)),
            _ => Err(self.bad_value(key, "a number that is not negative")),
        }
    }

    pub(super) fn is_map(&self, key: &str) -> bool {
        matches!(self.get(key), Some(Yaml::Hash(_)))
    }

    /// The keys of the map under `key` that are text.
    pub(super) fn keys_of(&self, key: &str) -> Vec<&str> {
        match self.get(key) {
            Some(Yaml::Hash(map)) => map.keys().filter_map(Yaml::as_str).collect(),
            _ => Vec::new(),
        }
    }

    /// The first value of the map under `key`, if that value is text.
    pub(super) fn first_text_in(&self, key: &str) -> Option<String> {
        let map = self.get(key)?.as_hash()?;
        let first = map.values().next()?;
        Some(first.as_str()?.to_owned())
    }

    /// Each key at the top with the settings under it, in the file's order.
    pub(super) fn sections(&self) -> Vec<(String, Self)> {
        let Some(map) = self.value.as_hash() else {
            return Vec::new();
        };
        let mut sections = Vec::new();
        for (key, value) in map {
            if let Some(name) = scalar_text(key) {
                let settings = Self {
                    file: self.file.clone(),
                    exists: self.exists,
                    value: value.clone(),
                };
                sections.push((name, settings));
            }
        }
        sections
    }

    /// The error for a key whose value is not `expected`, such as "a number of seconds".
    pub(super) fn bad_value(&self, key: &str, expected: &str) -> Error {
        let last_part = key.rsplit('.').next().unwrap_or(key);
        let message = format!("`{key}` should be {expected}");
        error_at_word(&self.file, last_part, message).help("correct it")
    }

    /// The value of `key`. A key without a value counts as missing.
    fn get(&self, key: &str) -> Option<&Yaml> {
        let mut value = &self.value;
        for part in key.split('.') {
            value = &value[part];
        }
        match value {
            Yaml::BadValue | Yaml::Null => None,
            _ => Some(value),
        }
    }
}

/// The first document in `text`, which must be a map or empty.
fn parse(file: &Path, text: &str) -> Result<Yaml> {
    let first = yaml_file::parse(file, text)?;
    match first {
        Yaml::Hash(_) | Yaml::Null | Yaml::BadValue => Ok(first),
        _ => Err(Error::in_file(file, "expected keys and values").help("correct the YAML")),
    }
}

/// Any single value as text. A list or a map has none.
fn scalar_text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
