//! One way to compile and run a language: a `[[language.toolchain]]` row of `languages.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::job::LanguageAddition;
use judge_model::names::suggest;
use judge_model::settings::{LanguageSettings, Words};
use judge_model::submission::SourceFile;
use judge_model::units::Time;
use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::placeholders::{KNOWN_PLACEHOLDERS, placeholder_names};
use crate::syntax::{code_only, has_local_function, has_top_level_statements};
use crate::toolchain::FrameworkLookup;
use crate::{BuildSources, LanguageFamily};

pub const USUAL_COMPILE_TIME: Time = Time::millis(30_000);
const FLAGS_PLACEHOLDER: &str = "{flags}";

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ToolchainRecipe {
    pub name: String,
    /// What to tell a teacher who lacks it.
    pub install: String,
    /// Empty if there is nothing to compile.
    pub compile: Words,
    /// The CPU time that each command of a build may take.
    pub compile_time: Time,
    /// Comes before `compile` if some sources, its `{parts}`, must be built apart.
    pub compile_parts: Words,
    pub run: Words,
    /// The teacher's flags, for `{flags}`.
    pub flags: Words,
    /// Those that a compiler gets wherever a shell line starts it.
    pub shell_flags: Vec<String>,

    pub env: BTreeMap<String, String>,
    /// Laid over `env` while compiling.
    pub compile_env: BTreeMap<String, String>,
    /// Files of ours that are written beside the sources, by their names.
    pub files: BTreeMap<String, String>,
    /// The program whose path and version stand for the toolchain, if it is not the first word of a command.
    pub main_program: Option<String>,
    /// Programs that the compiler starts by name.
    pub needs: Vec<String>,
    /// Folders to look in after `PATH`. A relative one starts from each folder on `PATH`.
    pub also_in: Vec<String>,
    /// Further placeholders, for files beside the compiler. `*` in a folder's name takes the newest version,
    /// and `|` separates places to try.
    pub find: BTreeMap<String, String>,
    /// The program that `find` starts from, if it is not the compiler. It is not run.
    pub find_beside: Option<String>,
    /// How the names in `/etc` that hold the toolchain's settings begin.
    pub etc: Vec<String>,
    /// Further paths that the toolchain needs to read.
    pub expose: Vec<String>,
    /// The arguments that make it print its version.
    pub version: Words,
    /// Makes the folder that is `{prepared}` in `compile`.
    pub prepare_compile: Option<Preparation>,
    /// Makes the folder that is `{prepared}` in `run`.
    pub prepare_run: Option<Preparation>,
    pub(crate) too_old: Option<TooOld>,
    /// Finds the test framework that it needs.
    pub(crate) lookup: Option<FrameworkLookup>,
}

/// Work that is done once for a toolchain, from our sources alone, and then shown read-only to every build or run.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Preparation {
    /// Only sources that match this need it.
    pub(crate) when: Option<Pattern>,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    pub commands: Vec<Words>,
    /// These come last, and only make things quicker. The folder is kept even if one fails.
    #[serde(default)]
    pub optional_commands: Vec<Words>,
    /// Set for a suite's preparation, without which nothing can be built.
    #[serde(skip_deserializing)]
    pub libraries: Option<SuiteLibraries>,
}

/// The teacher's files that a suite's preparation starts with. In a key, their hash stands for them.
#[derive(Clone, Debug, Serialize)]
pub struct SuiteLibraries {
    #[serde(skip)]
    pub files: Arc<[SourceFile]>,
    pub(crate) hash: Digest,
}

/// Recognises failed builds that a newer toolchain might not have.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TooOld {
    /// Matches newer C#.
    pub source: Option<Pattern>,
    pub messages: Pattern,
    remedy: String,
}

impl Default for ToolchainRecipe {
    fn default() -> Self {
        Self {
            name: String::new(),
            install: String::new(),
            compile: Words::default(),
            compile_time: USUAL_COMPILE_TIME,
            compile_parts: Words::default(),
            run: Words(vec!["{exe}".to_owned()]),
            flags: Words::default(),
            shell_flags: Vec::new(),

            env: BTreeMap::new(),
            compile_env: BTreeMap::new(),
            files: BTreeMap::new(),
            main_program: None,
            needs: Vec::new(),
            also_in: Vec::new(),
            find: BTreeMap::new(),
            find_beside: None,
            etc: Vec::new(),
            expose: Vec::new(),
            version: Words(vec!["--version".to_owned()]),
            prepare_compile: None,
            prepare_run: None,
            too_old: None,
            lookup: None,
        }
    }
}

impl ToolchainRecipe {
    /// What its compiler and its runtime may be called.
    pub fn program_names(&self) -> impl Iterator<Item = &str> {
        let commands = [&self.compile, &self.run].into_iter();
        // The `java` that starts Kotlin's compiler is not a name for it.
        let words = match self.main_program.as_ref().or(self.find_beside.as_ref()) {
            Some(own) => vec![own],
            None => commands.filter_map(|words| words.0.first()).collect(),
        };
        words.into_iter().flat_map(|word| word.split('|'))
    }

    pub fn preparations(&self) -> impl Iterator<Item = &Preparation> {
        self.prepare_compile.iter().chain(&self.prepare_run)
    }

    /// What to install, if a failed build may be the fault of an old compiler.
    pub fn remedy_if_too_old(
        &self,
        version: &str,
        sources: &BuildSources,
        messages: &str,
    ) -> Option<String> {
        if let Some(needed) = sources.newer_go_than(version) {
            return Some(format!(
                "its go.mod asks for Go {needed}; install that or a later one"
            ));
        }
        let too_old = self.too_old.as_ref()?;
        if too_old.messages.is_match(messages) {
            return Some(too_old.remedy.clone());
        }
        let newer_code = too_old.source.as_ref()?;
        for file in sources.compiled_files() {
            let code = code_only(LanguageFamily::CSharp, &file.text());
            if newer_code.is_match(&code)
                || has_top_level_statements(&code)
                || has_local_function(&code)
            {
                return Some(too_old.remedy.clone());
            }
        }
        None
    }

    /// The words that name programs to look for, the compiler's first.
    pub(crate) fn program_words(&self) -> Vec<&String> {
        let mut words = Vec::new();
        words.extend(&self.main_program);
        words.extend(self.compile.0.first());
        words.extend(self.run.0.first());
        words.extend(&self.needs);
        words.extend(&self.find_beside);
        // A placeholder stands for the submission's own program.
        words.retain(|word| !word.starts_with('{'));
        words
    }

    /// Applies the teacher's settings.
    pub(crate) fn apply(
        &mut self,
        settings: &LanguageSettings,
        family: LanguageFamily,
    ) -> Result<()> {
        let run_took_flags = self.run.0.iter().any(|word| word == FLAGS_PLACEHOLDER);
        if settings.has_command() {
            self.install = "install it, or correct the command in judge.toml".to_owned();
        }
        if let Some(run) = &settings.run {
            self.set_run_command(run)?;
        }
        if let Some(compile) = &settings.compile {
            self.set_compile_command(compile);
        } else if run_took_flags && !self.has_place_for_flags() {
            // Our `compile` only checks the syntax, so flags are for the teacher's interpreter.
            self.run.0.insert(1, FLAGS_PLACEHOLDER.to_owned());
        }
        if let Some(flags) = &settings.flags {
            self.set_flags(flags);
            if settings.compile.is_none() {
                self.link_libraries_last(&flags.0, family);
            }
        }
        self.env.extend(settings.env.clone());
        self.expose.extend_from_slice(&settings.expose);
        self.check_placeholders()
    }

    pub(crate) fn add(
        &mut self,
        addition: &LanguageAddition,
        family: LanguageFamily,
    ) -> Result<()> {
        let mut flags = self.flags.clone();
        for flag in &addition.flags {
            if flag.starts_with("--edition") {
                remove_edition(&mut flags.0);
            }
            flags.0.push(flag.clone());
        }
        self.set_flags(&flags);
        self.link_libraries_last(&addition.flags, family);
        self.shell_flags.extend_from_slice(&addition.shell_flags);
        self.env.extend(addition.env.clone());
        self.check_placeholders()
    }

    /// Repeats each `-l` flag after the sources. A linker takes from a library only what the files before it need.
    pub(crate) fn link_libraries_last(&mut self, flags: &[String], family: LanguageFamily) {
        if family != LanguageFamily::C || self.compile.0.is_empty() {
            return;
        }
        for flag in flags {
            if flag.starts_with("-l") && flag != "-l" {
                self.compile.0.push(flag.clone());
            }
        }
    }

    fn set_run_command(&mut self, run: &Words) -> Result<()> {
        let Some(interpreter) = run.0.first() else {
            return Err(
                Error::input("`run` is empty").help("give the command that starts a program")
            );
        };
        // Syntax must be checked by the interpreter that will run the program.
        if let Some(compiler) = self.compile.0.first_mut()
            && self.run.0.first() == Some(compiler)
            && self.find_beside.is_none()
        {
            compiler.clone_from(interpreter);
        }
        self.main_program.take_if(|program| program != interpreter);
        self.run = run.clone();
        self.prepare_run = None;
        Ok(())
    }

    /// Replaces the compile command, and drops whatever served only the built-in one.
    fn set_compile_command(&mut self, compile: &Words) {
        self.compile = compile.clone();
        self.compile_parts = Words::default();
        self.too_old = None;
        self.prepare_compile
            .take_if(|preparation| !preparation.uses_program_of(compile));
        self.prepare_run
            .take_if(|preparation| !preparation.uses_program_of(compile));
        self.find.retain(|name, _| {
            let placeholder = format!("{{{name}}}");
            let mut words = compile.0.iter().chain(&self.run.0);
            words.any(|word| word.contains(&placeholder))
        });
        if self.find.is_empty() {
            self.find_beside = None;
        }
    }

    /// Stores the teacher's flags. If no command has `{flags}`, they go straight after the compiler's name, or else
    /// after the interpreter's.
    pub(crate) fn set_flags(&mut self, flags: &Words) {
        self.flags = flags.clone();
        // rustc refuses a second edition, where other compilers let the last flag win.
        if flags.0.iter().any(|flag| flag.starts_with("--edition")) {
            for command in [&mut self.compile, &mut self.compile_parts] {
                command.0.retain(|word| !word.starts_with("--edition="));
            }
        }
        if self.has_place_for_flags() {
            return;
        }
        let command = if self.compile.0.is_empty() {
            &mut self.run
        } else {
            &mut self.compile
        };
        command.0.insert(1, FLAGS_PLACEHOLDER.to_owned());
    }

    fn has_place_for_flags(&self) -> bool {
        self.command_words().any(|word| word == FLAGS_PLACEHOLDER)
    }

    pub(crate) fn command_words(&self) -> impl Iterator<Item = &String> {
        self.compile.0.iter().chain(&self.run.0)
    }

    pub(crate) fn check_placeholders(&self) -> Result<()> {
        let mut known = KNOWN_PLACEHOLDERS.to_vec();
        known.extend(self.find.keys().map(String::as_str));
        for word in self.command_words().chain(self.env.values()) {
            for name in placeholder_names(word) {
                if !known.contains(&name) {
                    return Err(Error::input(format!("unknown placeholder {{{name}}}"))
                        .help(suggest(name, known)));
                }
            }
        }
        Ok(())
    }
}

/// Takes rustc's edition out of its flags, in either spelling.
fn remove_edition(flags: &mut Vec<String>) {
    if let Some(index) = flags.iter().position(|flag| flag == "--edition") {
        flags.drain(index..flags.len().min(index + 2));
    }
    flags.retain(|flag| !flag.starts_with("--edition="));
}

impl Preparation {
    pub fn is_wanted_by(&self, file: &SourceFile) -> bool {
        match &self.when {
            Some(pattern) => pattern.is_match(&file.text()),
            None => true,
        }
    }

    fn uses_program_of(&self, command: &Words) -> bool {
        self.commands
            .iter()
            .any(|own| own.0.first() == command.0.first())
    }
}
