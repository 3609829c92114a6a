//! A package's YAML file, read leniently: real ones write numbers as text and lists as strings.

use std::ops::Range;
use std::path::{Path, PathBuf};

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::files::error_at_word;
use crate::package::read_optional;
use judge_model::error::{Error, Result};

const MAX_NESTED_ALIASES: usize = 20;
const MAX_DEPTH: usize = 32;
const USABLE_NUMBERS: Range<f64> = 0.0..1e9;
/// The parser's id for the anchor of a list or map that has none.
const NO_ANCHOR: usize = 0;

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
    check_size(file, text)?;
    let documents = YamlLoader::load_from_str(text).map_err(|error| {
        Error::at_line(file, error.marker().line(), error.info()).help("correct the YAML")
    })?;
    let first = documents.into_iter().next().unwrap_or(Yaml::Null);
    match first {
        Yaml::Hash(_) | Yaml::Null | Yaml::BadValue => Ok(first),
        _ => Err(Error::in_file(file, "expected keys and values").help("correct the YAML")),
    }
}

/// Refuses YAML that would be too large to load. Aliases of lists and maps that themselves hold aliases multiply, so
/// a few lines could fill the memory.
fn check_size(file: &Path, text: &str) -> Result<()> {
    let mut parser = Parser::new_from_str(text);
    // For each list or map that has started and not ended: whether it has an anchor.
    let mut open_collections = Vec::new();
    let mut nested_aliases = 0;
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::StreamEnd => break,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open_collections.push(anchor != NO_ANCHOR);
            }
            Event::SequenceEnd | Event::MappingEnd => {
                open_collections.pop();
            }
            Event::Alias(_) if open_collections.contains(&true) => nested_aliases += 1,
            _ => {}
        }
        if nested_aliases > MAX_NESTED_ALIASES {
            let message =
                format!("this has too many aliases inside anchors: more than {MAX_NESTED_ALIASES}");
            return Err(Error::in_file(file, message).help("write the values out"));
        }
        if open_collections.len() > MAX_DEPTH {
            let message = format!("this nests too deeply: more than {MAX_DEPTH} levels");
            return Err(Error::in_file(file, message).help("write the values out"));
        }
    }
    Ok(())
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
