//! The keys of `cases.toml`, for reading and for writing. The comments become the JSON Schema's descriptions.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Not;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::checked::amount;
use crate::comparison::CompareMode;
use crate::exit_codes::ExitCodes;

/// A `cases.toml`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "CasesFile")]
pub struct CasesFile<Entry = CaseSettings> {
    /// The tests, in the order that they run.
    #[serde(rename = "case", default = "Vec::<Entry>::new")]
    pub cases: Vec<Entry>,
}

/// One test. Every expectation that it gives must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct CaseSettings {
    /// The test is called `<group>/<name>`. The default is its number in the file.
    pub name: Option<Text>,
    /// A shell line that prepares the working folder, under a compiler's limits. If it fails, the verdict is CE.
    pub setup: Option<String>,
    /// A shell line that is run in place of the program.
    pub run: Option<String>,
    /// Run its lines in the folder that the case before it has left, and not in a fresh copy.
    #[serde(skip_serializing_if = "Not::not")]
    pub same_folder: bool,
    /// The program's arguments: a list, or a string that is split as a shell would split it.
    #[serde(deserialize_with = "arguments", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Texts")]
    pub args: Vec<String>,
    /// The input, exactly as written.
    pub stdin: Option<Text>,
    /// The answer, compared as `compare` says.
    pub stdout: Option<Text>,
    /// Replaces the problem's `compare`.
    pub compare: Option<CompareMode>,
    /// Upper and lower case count as the same, in every expectation.
    pub ignore_case: Option<bool>,
    /// Like `ignore-case`, for the letters A to Z alone.
    pub ignore_ascii_case: Option<bool>,
    /// A number passes if its absolute or its relative error is at most this.
    #[serde(deserialize_with = "amount")]
    pub tolerance: Option<f64>,
    /// Replaces the absolute half of `tolerance`.
    #[serde(deserialize_with = "amount")]
    pub absolute_tolerance: Option<f64>,
    /// Replaces the relative half of `tolerance`.
    #[serde(deserialize_with = "amount")]
    pub relative_tolerance: Option<f64>,
    /// Each appears in the output, in this order, and not as part of a longer word or number.
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub contains: Texts,
    /// None appears in the output or on standard error, except as part of a longer word or number.
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub absent: Texts,
    /// A regular expression that is searched for in the output, or a list of them.
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub matches: Texts,
    /// Like `contains`, for standard error.
    #[serde(skip_serializing_if = "Texts::is_empty")]
    pub stderr_contains: Texts,
    /// Standard error counts as output, as on a terminal.
    #[serde(skip_serializing_if = "Not::not")]
    pub merge_stderr: bool,
    /// A number, a list, "nonzero" or "any". The default is the problem's.
    pub exit_code: Option<ExitCodes>,
    /// The program must read the input, and then wait for more.
    #[serde(skip_serializing_if = "Not::not")]
    pub waits: bool,
    /// Its share of its group's points, beside the other tests'. The default is 1.
    #[serde(deserialize_with = "amount")]
    pub weight: Option<f64>,
    /// Shown to a student who fails it, even in a hidden group.
    pub hint: Option<String>,
    /// Files or folders for the working folder: each name there, and its path from this file.
    #[serde(skip_serializing_if = "NamedFiles::is_empty")]
    pub files: NamedFiles,
    /// Files that the program must write: each name, and the path from this file of what it must hold.
    #[serde(skip_serializing_if = "NamedFiles::is_empty")]
    pub output_files: NamedFiles,
    /// Alternatives, of which one must hold. Each has expectations on the output, or an exit code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any_of: Vec<CaseSettings>,
}

/// A string, or a whole number without its quotes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Text(pub String);

/// A list of texts, or one alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Texts(pub Vec<String>);

/// Paths by the names that they get. Written as a list, each is its own name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct NamedFiles(pub BTreeMap<String, String>);

impl Texts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl NamedFiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl JsonSchema for Texts {
    fn schema_name() -> Cow<'static, str> {
        "Texts".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "array"], "items": { "type": ["string", "integer"] } })
    }
}

/// What a key holds that takes one text or several.
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.deserialize_any(TextVisitor)? {
            OneOrMany::One(text) => Ok(Self(text)),
            OneOrMany::Many(_) => Err(de::Error::custom("expected one text in quotes, not a list")),
        }
    }
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.deserialize_any(TextVisitor)? {
            OneOrMany::One(text) => Ok(Self(vec![text])),
            OneOrMany::Many(texts) => Ok(Self(texts)),
        }
    }
}

fn arguments<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    match deserializer.deserialize_any(TextVisitor)? {
        OneOrMany::One(line) => {
            shlex::split(&line).ok_or_else(|| de::Error::custom("a quote is not closed"))
        }
        OneOrMany::Many(words) => Ok(words),
    }
}

/// It takes no fraction, since `0.50` would come out as `0.5`.
struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = OneOrMany;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<OneOrMany, E> {
        Ok(OneOrMany::One(text.to_owned()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<OneOrMany, E> {
        Ok(OneOrMany::One(number.to_string()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<OneOrMany, A::Error> {
        let texts = Vec::<Text>::deserialize(SeqAccessDeserializer::new(list))?;
        Ok(OneOrMany::Many(
            texts.into_iter().map(|text| text.0).collect(),
        ))
    }
}

impl<'de> Deserialize<'de> for NamedFiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FilesVisitor)
    }
}

struct FilesVisitor;

impl<'de> Visitor<'de> for FilesVisitor {
    type Value = NamedFiles;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("names and paths, such as { \"in.csv\" = \"data/1.csv\" }")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<NamedFiles, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(map)).map(NamedFiles)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<NamedFiles, A::Error> {
        let mut files = BTreeMap::new();
        while let Some(path) = list.next_element::<String>()? {
            files.insert(path.clone(), path);
        }
        Ok(NamedFiles(files))
    }
}
