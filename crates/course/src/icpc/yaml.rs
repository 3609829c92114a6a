//! A package's YAML file, read leniently: real ones write numbers as text and lists as strings.

use std::path::{Path, PathBuf};

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::package::read_optional;
use judge_model::error::{Error, Result};

const MOST_ALIASES: usize = 20;
const DEEPEST: usize = 32;

#[derive(Clone)]
pub struct Settings {
    pub file: PathBuf,
    pub value: Yaml,
    pub exists: bool,
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// Aliases of collections that hold aliases multiply, so a few lines could fill the memory.
fn excess_in(text: &str) -> Option<String> {
    let (mut parser, mut anchored, mut nested_aliases) =
        (Parser::new_from_str(text), Vec::new(), 0);
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::StreamEnd => break,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                anchored.push(anchor > 0)
            }
            Event::SequenceEnd | Event::MappingEnd => drop(anchored.pop()),
            Event::Alias(_) => nested_aliases += usize::from(anchored.contains(&true)),
            _ => {}
        }
        if nested_aliases > MOST_ALIASES {
            return Some(format!(
                "this has too many aliases inside anchors: more than {MOST_ALIASES}"
            ));
        } else if anchored.len() > DEEPEST {
            return Some(format!("this nests too deeply: more than {DEEPEST} levels"));
        }
    }
    None
}

impl Settings {
    /// A file that is not there has no keys.
    pub fn read(root: &Path, file: PathBuf) -> Result<Self> {
        let text = read_optional(root, &file)?;
        let (exists, text) = (text.is_some(), text.unwrap_or_default());
        if let Some(excess) = excess_in(&text) {
            return Err(Error::in_file(&file, excess).help("write the values out"));
        }
        let documents = YamlLoader::load_from_str(&text).map_err(|error| {
            Error::at_line(&file, error.marker().line(), error.info()).help("correct the YAML")
        })?;
        match documents.into_iter().next().unwrap_or(Yaml::Null) {
            value @ (Yaml::Hash(_) | Yaml::Null | Yaml::BadValue) => Ok(Self {
                file,
                value,
                exists,
            }),
            _ => Err(Error::in_file(&file, "expected keys and values").help("correct the YAML")),
        }
    }

    /// `key` may be a path such as `limits.memory`.
    pub fn get(&self, key: &str) -> Option<&Yaml> {
        Some(key.split('.').fold(&self.value, |value, part| &value[part]))
            .filter(|value| !value.is_badvalue() && !value.is_null())
    }

    pub fn text(&self, key: &str) -> Option<String> {
        scalar(self.get(key)?)
    }

    /// Of a map, such as arguments for each validator, nothing.
    pub fn words(&self, key: &str) -> Option<Vec<String>> {
        match self.get(key)? {
            Yaml::Array(items) => Some(items.iter().filter_map(scalar).collect()),
            other => Some(
                scalar(other)?
                    .split_whitespace()
                    .map(str::to_owned)
                    .collect(),
            ),
        }
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |value| {
            scalar(value)?
                .trim()
                .parse()
                .ok()
                .filter(|number| (0.0..1e9).contains(number))
        };
        self.get(key)
            .map(|value| {
                parse(value).ok_or_else(|| self.wrong(key, "a number that is not negative"))
            })
            .transpose()
    }

    pub fn wrong(&self, key: &str, expected: &str) -> Error {
        let last = key.rsplit('.').next().unwrap_or(key);
        crate::toml_file::error_at(&self.file, last, format!("`{key}` should be {expected}"))
            .help("correct it")
    }

    /// The entries of a map, in the file's order.
    pub fn entries(&self) -> impl Iterator<Item = (String, Self)> {
        let pairs = self.value.as_hash().into_iter().flatten();
        pairs.filter_map(|(key, value)| {
            Some((
                scalar(key)?,
                Self {
                    value: value.clone(),
                    ..self.clone()
                },
            ))
        })
    }

    /// Our own keys over those of `parent`.
    pub fn inheriting(mut self, parent: &Self) -> Self {
        let mut keys = parent.value.as_hash().cloned().unwrap_or_default();
        keys.extend(self.value.as_hash().cloned().unwrap_or_default());
        self.file = if self.exists {
            self.file
        } else {
            parent.file.clone()
        };
        Self {
            value: Yaml::Hash(keys),
            ..self
        }
    }
}
