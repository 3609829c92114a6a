//! Says which files are the program, when a student has handed in files of several languages.
//!
//! A `run.sh`, a `data.sql` or a `notes.ipynb` usually lies beside the work. So the files of a secondary language are
//! data, unless nothing with a better claim came with them.

use judge_model::submission::{SourceFile, stem};
use serde::Deserialize;

use crate::entry_points::is_tool_settings;
use crate::{Language, Languages};

/// The first words of the names of scripts and notebooks that serve other work.
const CHORE_WORDS: [&str; 22] = [
    "build", "check", "clean", "compile", "data", "deploy", "dump", "grade", "init", "install",
    "make", "notes", "run", "schema", "scratch", "seed", "setup", "start", "submit", "test",
    "tests", "untitled",
];

/// From the best claim to be the program to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Precedence {
    /// Its files are always sources. The teacher's own languages are such.
    #[default]
    Primary,
    Secondary,
    Notebook,
    Script,
    /// No language has this, only a script or a notebook with a name such as `build.sh`.
    Chore,
}

impl Language {
    pub fn is_secondary(&self) -> bool {
        self.precedence != Precedence::Primary
    }

    /// That of one of its files. Nothing if no program could start in a file of this name.
    pub(crate) fn precedence_of(&self, path: &str) -> Option<Precedence> {
        if is_tool_settings(path) {
            return None;
        }
        let stem = stem(path).to_lowercase();
        let first_word = stem.split(|letter: char| !letter.is_alphabetic()).next();
        let has_chores_name = first_word.is_some_and(|word| CHORE_WORDS.contains(&word));
        if has_chores_name && self.precedence > Precedence::Secondary {
            return Some(Precedence::Chore);
        }
        Some(self.precedence)
    }
}

impl Languages {
    /// Whether the file is of a secondary language, and so may be a source or data.
    pub fn is_secondary(&self, path: &str) -> bool {
        self.of_file(path).is_some_and(Language::is_secondary)
    }

    /// Nothing if no program could start in a file of this name.
    pub fn precedence_of(&self, path: &str) -> Option<Precedence> {
        self.of_file(path)?.precedence_of(path)
    }

    /// The languages of the files with the best claim to be the program.
    pub fn leading_among<'f>(
        &self,
        files: impl IntoIterator<Item = &'f SourceFile>,
    ) -> LeadingLanguages<'_> {
        let mut leading = LeadingLanguages::default();
        for file in files {
            let language = self.of_file(&file.path);
            let precedence = if file.is_native_executable() {
                Some(Precedence::Primary)
            } else {
                language.and_then(|own| own.precedence_of(&file.path))
            };
            leading.add(language, precedence);
        }
        leading
    }
}

#[derive(Default)]
pub struct LeadingLanguages<'a> {
    /// Nothing if no program could start in any of the files.
    pub precedence: Option<Precedence>,
    languages: Vec<&'a Language>,
}

impl<'a> LeadingLanguages<'a> {
    fn add(&mut self, language: Option<&'a Language>, precedence: Option<Precedence>) {
        let Some(precedence) = precedence else {
            return;
        };
        if self.precedence.is_none_or(|best| precedence < best) {
            self.precedence = Some(precedence);
            self.languages.clear();
        }
        if let Some(language) = language
            && self.precedence == Some(precedence)
            && !self.has(language)
        {
            self.languages.push(language);
        }
    }

    pub fn has(&self, language: &Language) -> bool {
        self.languages.iter().any(|own| own.name == language.name)
    }

    /// Whether the file is in a secondary language that leads. It is then a source.
    pub fn makes_source_of(&self, path: &str) -> bool {
        let mut languages = self.languages.iter();
        languages.any(|language| language.is_secondary() && language.owns(path))
    }
}
