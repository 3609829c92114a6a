//! The shape of `languages.toml`, and how `judge.toml` changes it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::template;
use judge_model::error::{Error, Result};
use judge_model::limits::Allowance;
use judge_model::names::suggest;
use judge_model::settings::{LanguageSettings, Words};
use judge_model::submission::{SourceFile, extension};
use judge_model::text::escape_to_width;
use judge_model::units::{Size, Time};

/// A built-in regular expression, compiled when first used.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub fn regex(&self) -> &Regex {
        self.compiled
            .get_or_init(|| Regex::new(&self.text).expect("a test compiles every built-in pattern"))
    }
}

/// Which rules for finding the main file and repairing sources apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    #[default]
    Plain,
    C,
    Rust,
    Python,
    Java,
    CSharp,
    JavaScript,
    Go,
    Executable,
    Script,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Language {
    pub name: String,
    pub title: String,
    aliases: Vec<String>,
    pub style: Style,
    pub extensions: Vec<String>,
    /// Extensions that may come along, such as headers.
    companions: Vec<String>,
    /// Marks a file in which a program starts.
    pub entry: Option<Pattern>,
    /// Picks the cause of a crash out of standard error.
    pub crash: Option<Pattern>,
    pub out_of_memory: Option<Pattern>,
    /// A program that prints `hello`, to prove that a toolchain works.
    pub hello: Option<String>,
    /// About how long a build takes, so that long ones can start first.
    pub usual_build: Time,
    time_factor: Option<f64>,
    extra_time: Time,
    extra_memory: Size,
    /// The first that is installed is used.
    #[serde(rename = "toolchain")]
    pub toolchains: Vec<ToolchainRecipe>,
}

/// One way to compile and run a language.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ToolchainRecipe {
    pub name: String,
    pub install: String,
    pub compile: Words,
    pub run: Words,
    pub flags: Words,
    pub env: BTreeMap<String, String>,
    /// Laid over `env` while compiling.
    pub compile_env: BTreeMap<String, String>,
    /// Written beside the sources.
    pub files: BTreeMap<String, String>,
    /// Programs that the compiler starts by name.
    pub needs: Vec<String>,
    /// Folders to look in after `PATH`; relative ones start from each folder on `PATH`.
    pub also_in: Vec<String>,
    /// Placeholders for files beside the program; `*` in a folder's name takes the newest version.
    pub find: BTreeMap<String, String>,
    /// Beginnings of names in `/etc` that hold the toolchain's settings.
    pub etc: Vec<String>,
    pub expose: Vec<String>,
    pub version: Words,
    /// `{prepared}` in `compile`.
    pub prepare: Option<Prepare>,
    /// `{prepared}` in `run`.
    pub prepare_run: Option<Prepare>,
    pub retry: Option<Retry>,
    pub too_old: Option<TooOld>,
}

/// Work that is done once for a toolchain, from our sources alone, and then shown read-only to every build or run.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Prepare {
    /// Only sources that match this need it.
    pub when: Option<Pattern>,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    pub commands: Vec<Words>,
}

impl Prepare {
    pub fn is_wanted_by<'a>(&self, files: impl IntoIterator<Item = &'a SourceFile>) -> bool {
        let mut texts = files
            .into_iter()
            .map(|file| String::from_utf8_lossy(&file.bytes));
        self.when
            .as_ref()
            .is_none_or(|when| texts.any(|text| when.regex().is_match(&text)))
    }

    fn uses(&self, command: &Words) -> bool {
        self.commands
            .iter()
            .any(|own| own.0.first() == command.0.first())
    }
}

/// A second attempt with one word changed, after a failure whose messages match.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    pub when: Pattern,
    pub replace: String,
    pub with: String,
}

/// Recognises failures that a newer toolchain would not have.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct TooOld {
    pub source: Pattern,
    pub messages: Pattern,
    pub remedy: String,
}

impl Default for ToolchainRecipe {
    fn default() -> Self {
        Self {
            name: String::new(),
            install: String::new(),
            compile: Words::default(),
            run: Words(vec!["{exe}".to_owned()]),
            flags: Words::default(),
            env: BTreeMap::new(),
            compile_env: BTreeMap::new(),
            files: BTreeMap::new(),
            needs: Vec::new(),
            also_in: Vec::new(),
            find: BTreeMap::new(),
            etc: Vec::new(),
            expose: Vec::new(),
            version: Words(vec!["--version".to_owned()]),
            prepare: None,
            prepare_run: None,
            retry: None,
            too_old: None,
        }
    }
}

impl Language {
    pub(crate) fn blank(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: name.to_owned(),
            toolchains: vec![ToolchainRecipe::default()],
            ..Self::default()
        }
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        [&self.name, &self.title]
            .into_iter()
            .chain(&self.aliases)
            .any(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn owns(&self, path: &str) -> bool {
        self.extensions.contains(&extension(path))
    }

    pub fn accepts(&self, path: &str) -> bool {
        let extension = extension(path);
        self.extensions.contains(&extension) || self.companions.contains(&extension)
    }

    pub fn allowance(&self) -> Allowance {
        Allowance {
            time_factor: self.time_factor.unwrap_or(1.0),
            extra_time: self.extra_time,
            extra_memory: self.extra_memory,
        }
    }

    /// What the runtime said of its crash, if it said anything that we know.
    pub fn crash_in(&self, stderr: &str) -> Option<String> {
        let found = self.crash.as_ref()?.regex().captures(stderr)?;
        let parts: Vec<&str> = found
            .iter()
            .skip(1)
            .flatten()
            .map(|part| part.as_str().trim())
            .collect();
        Some(escape_to_width(parts.join(": "), 160))
    }

    pub(crate) fn apply(&mut self, changes: &LanguageSettings) -> Result<()> {
        if let Some(extensions) = &changes.extensions {
            self.extensions = extensions
                .iter()
                .map(|one| one.trim_start_matches('.').to_lowercase())
                .collect();
        }
        self.time_factor = changes.time_factor.or(self.time_factor);
        self.extra_time = changes.extra_time.unwrap_or(self.extra_time);
        self.extra_memory = changes.extra_memory.unwrap_or(self.extra_memory);
        if let Some(name) = &changes.toolchain {
            let choices = suggest(
                name,
                self.toolchains.iter().map(|recipe| recipe.name.as_str()),
            );
            self.toolchains.retain(|recipe| recipe.name == *name);
            if self.toolchains.is_empty() {
                return Err(Error::input(format!("there is no toolchain `{name}`")).help(choices));
            }
        }
        self.toolchains
            .iter_mut()
            .try_for_each(|recipe| recipe.apply(changes))
    }
}

impl ToolchainRecipe {
    fn apply(&mut self, changes: &LanguageSettings) -> Result<()> {
        if changes.compile.is_some() || changes.run.is_some() {
            self.install = "install it, or correct the command in judge.toml".to_owned();
        }
        if let Some(compile) = &changes.compile {
            (self.compile, self.retry, self.too_old) = (compile.clone(), None, None);
            self.prepare.take_if(|prepare| !prepare.uses(compile));
            self.prepare_run.take_if(|prepare| !prepare.uses(compile));
            self.find.retain(|name, _| {
                compile
                    .0
                    .iter()
                    .any(|word| word.contains(&format!("{{{name}}}")))
            });
        }
        if let Some(run) = &changes.run {
            let Some(interpreter) = run.0.first() else {
                return Err(
                    Error::input("`run` is empty").help("give the command that starts a program")
                );
            };
            // Syntax must be checked by the interpreter that will run the program.
            if changes.compile.is_none() && self.compile.0.first() == self.run.0.first() {
                self.compile.0[0].clone_from(interpreter);
            }
            (self.run, self.prepare_run) = (run.clone(), None);
        }
        if let Some(flags) = &changes.flags {
            self.flags = flags.clone();
            // rustc refuses a second edition, where other compilers let the last flag win.
            if flags.0.iter().any(|flag| flag.starts_with("--edition")) {
                self.compile
                    .0
                    .retain(|word| !word.starts_with("--edition="));
            }
            if !self
                .compile
                .0
                .iter()
                .chain(&self.run.0)
                .any(|word| word == "{flags}")
            {
                if self.compile.0.is_empty() {
                    &mut self.run
                } else {
                    &mut self.compile
                }
                .0
                .insert(1, "{flags}".to_owned());
            }
        }
        self.env.extend(changes.env.clone());
        self.expose.extend(changes.expose.iter().cloned());
        self.check_placeholders()
    }

    pub(crate) fn check_placeholders(&self) -> Result<()> {
        let known = template::PLACEHOLDERS
            .into_iter()
            .chain(self.find.keys().map(String::as_str));
        let words = self
            .compile
            .0
            .iter()
            .chain(&self.run.0)
            .chain(self.env.values());
        match words
            .flat_map(|word| template::names_in(word))
            .find(|name| !known.clone().any(|one| one == *name))
        {
            Some(unknown) => Err(Error::input(format!("unknown placeholder {{{unknown}}}"))
                .help(suggest(unknown, known))),
            None => Ok(()),
        }
    }
}
