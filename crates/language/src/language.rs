//! One language: a `[[language]]` row of `languages.toml`.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::job::LanguageAddition;
use judge_model::limits::Allowance;
use judge_model::names::suggest;
use judge_model::settings::{LanguageSettings, Words};
use judge_model::submission::{SourceFile, extension};
use judge_model::text::escape_to_width;
use judge_model::units::{Size, Time};
use serde::Deserialize;

use crate::fallbacks::{Fallback, Standards};
use crate::instrument::Instrument;
use crate::notebook::NotebookCode;
use crate::pattern::Pattern;
use crate::{Framework, Precedence, ToolchainRecipe};

const CRASH_COLUMNS: usize = 160;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Language {
    pub name: String,
    pub title: String,
    aliases: Vec<String>,
    pub family: LanguageFamily,
    pub(crate) precedence: Precedence,
    /// The language whose runtime it shares. It gets that one's allowance, patterns, variables and files, and its whole
    /// toolchains if it has none.
    pub(crate) runs_like: Option<String>,
    pub extensions: Vec<String>,
    /// Extensions that may come along, such as those of headers.
    companions: Vec<String>,
    /// Marks a file in which a program starts. Without one, any file can be run.
    pub(crate) entry: Option<Pattern>,
    /// Picks the cause of a crash out of standard error.
    pub(crate) crash: Option<Pattern>,
    /// Matches the runtime's own report that memory ran out.
    pub(crate) out_of_memory: Option<Pattern>,
    /// A program that prints `hello`, for the toolchain's self-test.
    pub hello: Option<String>,
    /// `judge.toml` gives its `compile` or its `run` command.
    #[serde(skip)]
    pub has_teachers_command: bool,
    /// These turn on the compiler's usual warnings, for `[checks.warnings]`.
    pub warning_flags: Words,
    /// With these, code that has no `main` builds too.
    pub library_flags: Words,
    /// About how long a build takes, so that long ones can start first.
    pub usual_build: Time,
    time_factor: Option<f64>,
    extra_time: Time,
    extra_memory: Size,
    /// The first that is installed is used.
    #[serde(rename = "toolchain")]
    pub toolchains: Vec<ToolchainRecipe>,
    pub(crate) standards: Option<Standards>,
    /// Tried after a failed build.
    #[serde(rename = "fallback")]
    pub(crate) fallbacks: Vec<Fallback>,
    /// Tried after any result short of full marks.
    #[serde(rename = "second-try")]
    pub(crate) second_tries: Vec<Fallback>,
    /// Set for the form of a language that builds and runs one suite.
    #[serde(skip)]
    pub framework: Option<Arc<Framework>>,
}

/// Which rules for finding the main file and for naming and repairing sources apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LanguageFamily {
    /// A language that the teacher has added.
    #[default]
    Other,
    /// C and C++.
    C,
    Rust,
    Python,
    Java,
    CSharp,
    JavaScript,
    Go,
    TypeScript,
    Kotlin,
    Haskell,
    Ruby,
    Php,
    R,
    Bash,
    Pascal,
    Sql,
    /// A file that can be run as it is.
    Executable,
    /// A package's program that brings its own `build` and `run` scripts.
    Script,
}

impl LanguageFamily {
    /// Whether its programs are run from their sources, which find each other by their paths.
    pub fn is_interpreted(self) -> bool {
        use LanguageFamily::{Bash, JavaScript, Php, Python, R, Ruby, Sql};

        matches!(self, Python | JavaScript | Ruby | Php | R | Bash | Sql)
    }
}

impl Language {
    /// For the teacher's settings to fill in.
    pub(crate) fn blank(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: name.to_owned(),
            toolchains: vec![ToolchainRecipe::default()],
            ..Self::default()
        }
    }

    /// See `runs_like`.
    pub(crate) fn share_runtime_of(&mut self, other: &Self) {
        self.extra_time = other.extra_time;
        self.extra_memory = other.extra_memory;
        self.crash.clone_from(&other.crash);
        self.out_of_memory.clone_from(&other.out_of_memory);
        for (recipe, others) in self.toolchains.iter_mut().zip(&other.toolchains) {
            recipe.env.extend(others.env.clone());
            recipe.files.extend(others.files.clone());
        }
        if self.toolchains.is_empty() {
            self.toolchains.clone_from(&other.toolchains);
        }
    }

    /// Whether the teacher's settings define this language afresh, so that nothing of ours applies to it.
    pub(crate) fn is_replaced_by(&self, name: &str, settings: &LanguageSettings) -> bool {
        let Some(extensions) = &settings.extensions else {
            return false;
        };
        if self.is_called(name) && !settings.has_command() {
            return false;
        }
        let mut taken = extensions.iter().map(|written| plain_extension(written));
        self.name.eq_ignore_ascii_case(name)
            || taken.any(|extension| self.extensions.first() == Some(&extension))
    }

    /// Leaves a name to a language of the teacher's.
    pub(crate) fn give_up_alias(&mut self, name: &str) {
        self.aliases
            .retain(|alias| !alias.eq_ignore_ascii_case(name));
    }

    pub fn is_notebook(&self) -> bool {
        self.precedence == Precedence::Notebook
    }

    /// The text of one of its files. That of a notebook is its code, or nothing if it cannot be read.
    pub fn text_of<'f>(&self, file: &'f SourceFile) -> Cow<'f, str> {
        if !(self.is_notebook() && self.owns(&file.path)) {
            return file.text();
        }
        let code = NotebookCode::read(file).map(|code| code.python);
        code.unwrap_or_default().into()
    }

    /// Tells its toolchain from that of any other language or suite of one course.
    pub fn toolchain_id(&self) -> String {
        match &self.framework {
            Some(_) => Digest::of(&self.toolchains).to_string(),
            None => self.name.clone(),
        }
    }

    pub(crate) fn add_to_allowance(&mut self, time: Time, memory: Size) {
        self.extra_time = Time(self.extra_time.0 + time.0);
        self.extra_memory = Size(self.extra_memory.0 + memory.0);
    }

    pub fn is_called(&self, name: &str) -> bool {
        let mut known_names = [&self.name, &self.title].into_iter().chain(&self.aliases);
        known_names.any(|known| known.eq_ignore_ascii_case(name))
    }

    /// Whether the file has one of this language's own extensions.
    pub fn owns(&self, path: &str) -> bool {
        self.extensions.contains(&extension(path))
    }

    /// Whether the file can be part of a program in this language, as a source or as a companion.
    pub fn accepts(&self, path: &str) -> bool {
        let extension = extension(path);
        self.extensions.contains(&extension) || self.companions.contains(&extension)
    }

    /// Whether a program can start in any file, as in Python, rather than only in one with a `main`.
    pub fn runs_any_file(&self) -> bool {
        self.entry.is_none()
    }

    /// Whether nothing can show that the teacher's commands work.
    pub fn is_untested(&self) -> bool {
        self.has_teachers_command && self.hello.is_none()
    }

    pub fn allowance(&self) -> Allowance {
        Allowance {
            time_factor: self.time_factor.unwrap_or(1.0),
            extra_time: self.extra_time,
            extra_memory: self.extra_memory,
        }
    }

    /// About how long the runtime takes to start. Its extra time allows for three times that.
    pub fn usual_start_up(&self) -> Duration {
        self.extra_time.0 / 3
    }

    /// What the runtime said of its crash, if it said anything that we know.
    pub fn crash_in(&self, stderr: &str) -> Option<String> {
        let groups = self.crash.as_ref()?.regex().captures(stderr)?;
        let mut parts = Vec::new();
        // The first group is the whole match.
        for group in groups.iter().skip(1).flatten() {
            parts.push(group.as_str().trim());
        }
        Some(escape_to_width(parts.join(": "), CRASH_COLUMNS))
    }

    pub fn reports_out_of_memory(&self, stderr: &str) -> bool {
        match &self.out_of_memory {
            Some(report) => report.is_match(stderr),
            None => false,
        }
    }

    /// Applies the teacher's settings.
    pub(crate) fn apply(&mut self, settings: &LanguageSettings) -> Result<()> {
        if let Some(extensions) = &settings.extensions {
            self.extensions = extensions
                .iter()
                .map(|written| plain_extension(written))
                .collect();
        }
        self.hello = settings.self_test.clone().or(self.hello.take());
        self.has_teachers_command |= settings.has_command();
        self.time_factor = settings.time_factor.or(self.time_factor);
        self.extra_time = settings.extra_time.unwrap_or(self.extra_time);
        self.extra_memory = settings.extra_memory.unwrap_or(self.extra_memory);
        if let Some(name) = &settings.toolchain {
            self.keep_only_toolchain(name)?;
        }
        self.drop_fallbacks_against(settings);
        for recipe in &mut self.toolchains {
            recipe.apply(settings, self.family)?;
        }
        Ok(())
    }

    /// Adds flags and variables after the course's own. They count as the teacher's.
    pub(crate) fn add(&mut self, addition: &LanguageAddition) -> Result<()> {
        self.drop_fallbacks_against(&LanguageSettings {
            flags: Some(Words(addition.flags.clone())),
            env: addition.env.clone(),
            ..LanguageSettings::default()
        });
        for recipe in &mut self.toolchains {
            recipe.add(addition, self.family)?;
        }
        Ok(())
    }

    /// Makes room for each instrument that the teacher's flags or commands use.
    pub(crate) fn allow_for(&mut self, instruments: &[Instrument]) {
        let Some(recipe) = self.toolchains.first() else {
            return;
        };
        let mut words = recipe.flags.0.clone();
        if self.has_teachers_command {
            words.extend(recipe.command_words().cloned());
        }
        if words.is_empty() {
            return;
        }
        let text = words.join(" ");
        for instrument in instruments.iter().filter(|row| row.when.is_match(&text)) {
            let allowance = instrument.allowance();
            self.time_factor = self.time_factor.or(Some(allowance.time_factor));
            self.extra_time = Time(self.extra_time.0 + allowance.extra_time.0);
            self.extra_memory = Size(self.extra_memory.0 + allowance.extra_memory.0);
            for recipe in &mut self.toolchains {
                let own = std::mem::replace(&mut recipe.env, instrument.env.clone());
                recipe.env.extend(own);
            }
        }
    }

    /// The teacher's own command is run as written, and their flags and variables are never overridden.
    fn drop_fallbacks_against(&mut self, settings: &LanguageSettings) {
        let flags = settings.flags.as_ref().map_or(&[][..], |flags| &flags.0);
        let has_own_command = settings.compile.is_some();
        self.standards.take_if(|standards| {
            has_own_command
                || flags
                    .iter()
                    .any(|flag| standards.unless_flag.is_match(flag))
        });
        for rows in [&mut self.fallbacks, &mut self.second_tries] {
            rows.retain(|row| !row.is_against(settings));
        }
    }

    fn keep_only_toolchain(&mut self, name: &str) -> Result<()> {
        let names = self.toolchains.iter().map(|recipe| recipe.name.as_str());
        let choices = suggest(name, names);
        self.toolchains.retain(|recipe| recipe.name == name);
        if self.toolchains.is_empty() {
            return Err(Error::input(format!("there is no toolchain `{name}`")).help(choices));
        }
        Ok(())
    }
}

fn plain_extension(written: &str) -> String {
    written.trim_start_matches('.').to_lowercase()
}
