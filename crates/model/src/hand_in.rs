//! What the teacher says about the work on a problem, where the judge would otherwise have to guess.

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HandInRules {
    /// The names of the languages that are allowed. Without any, all are.
    pub languages: Vec<String>,
    /// Globs for the files that count. Without any, all do.
    pub submit: Vec<String>,
    /// The file, module or class that starts the program.
    pub entry: Option<String>,
    /// That of the sources which are not UTF-8.
    pub encoding: Option<SourceEncoding>,
    pub author: Author,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Author {
    #[default]
    Student,
    /// Their solution may be a whole program in a language that has no included files.
    Teacher,
}

/// It is written as its name, such as `windows-1251`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SourceEncoding(pub &'static Encoding);

impl HandInRules {
    /// What holds for the problem's own solutions too.
    pub fn for_own_solutions(&self) -> Self {
        Self {
            encoding: self.encoding,
            author: Author::Teacher,
            ..Self::default()
        }
    }

    /// The files that `submit` asks for by name, and not with a wildcard.
    pub fn required_files(&self) -> impl Iterator<Item = &String> {
        let is_plain = |glob: &&String| !glob.contains(['*', '?', '[', '{']);
        self.submit.iter().filter(is_plain)
    }
}

impl SourceEncoding {
    /// By a label of the web's, or by Python's or Windows' spelling of one.
    pub fn named(name: &str) -> Option<Self> {
        let label = name.trim().to_lowercase().replace('_', "-");
        let spellings = [
            label.clone(),
            label.replace('-', ""),
            label.replace(' ', "-"),
        ];
        let mut found = spellings.iter().map(String::as_bytes);
        found.find_map(Encoding::for_label_no_replacement).map(Self)
    }
}

impl TryFrom<String> for SourceEncoding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or(format!(
            "`{name}` is not a known encoding; write one such as \"windows-1251\", \"windows-1252\" or \"gbk\""
        ))
    }
}

impl From<SourceEncoding> for String {
    fn from(encoding: SourceEncoding) -> Self {
        encoding.0.name().to_lowercase()
    }
}
