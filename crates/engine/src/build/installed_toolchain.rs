//! A language's toolchain as the sandbox needs it: commands, an environment, and paths to expose.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_language::{BuildSources, Language, Placeholders, Toolchain, ToolchainRecipe};
use judge_model::digest::Digest;

use crate::run::{Supervisors, exposed_paths};
use crate::{Cache, VERSION};

pub(super) const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// So that no result depends on the teacher's locale or time zone.
pub(super) const FIXED_VARIABLES: [(&str, &str); 3] =
    [("LANG", "C.UTF-8"), ("LC_ALL", "C.UTF-8"), ("TZ", "UTC")];
/// What a compiler's output is called. No source has such a name.
const EXECUTABLE_NAME: &str = ".program";

pub struct InstalledToolchain {
    pub language: Language,
    pub recipe: ToolchainRecipe,
    pub found: Toolchain,
    /// What it may read beside the system's own folders.
    pub exposed: Vec<PathBuf>,
    /// Covers everything about it that can change a build or a run.
    pub key: Digest,
    has_passed_self_test: Cell<bool>,
}

impl InstalledToolchain {
    pub fn new(language: &Language, found: Toolchain, supervisors: &Supervisors) -> Self {
        let recipe = language.toolchains[found.recipe_index].clone();
        Self {
            language: language.clone(),
            exposed: exposed_paths(&found, &supervisors.hidden),
            key: Digest::of(&(VERSION, supervisors.level(), &recipe, &found)),
            recipe,
            found,
            has_passed_self_test: Cell::new(false),
        }
    }

    /// The same toolchain, with these variables laid over its own.
    pub fn with_variables(&self, variables: &BTreeMap<String, String>) -> Self {
        let mut recipe = self.recipe.clone();
        recipe.env.extend(variables.clone());
        Self {
            language: self.language.clone(),
            recipe,
            found: self.found.clone(),
            exposed: self.exposed.clone(),
            key: Digest::of(&(self.key, variables)),
            has_passed_self_test: Cell::new(false),
        }
    }

    /// The toolchain's version line, or `None` for a language that needs no toolchain.
    pub fn version(&self) -> Option<String> {
        if self.found.version.is_empty() {
            return None;
        }
        Some(self.found.version.clone())
    }

    /// Whether it has passed its self-test, or needs none.
    pub fn is_known_to_work(&self, cache: &Cache) -> bool {
        if self.has_passed_self_test.get() {
            return true;
        }
        // The teacher's command may rest on files that we do not watch, so an earlier day's pass says nothing.
        if self.language.has_teachers_command {
            return false;
        }
        self.language.hello.is_none() || cache.fact::<bool>(self.self_test_key()).is_some()
    }

    pub fn remember_that_it_works(&self, cache: &Cache) {
        self.has_passed_self_test.set(true);
        cache.remember(self.self_test_key(), &true);
    }

    pub fn self_test_key(&self) -> Digest {
        Digest::of(&(self.key, "works", &self.language.hello))
    }

    /// The values that compiling and running share. `build_folder` is as programs see it.
    pub fn placeholders(&self, build_folder: &Path, sources: &BuildSources) -> Placeholders {
        let mut class_path = vec![build_folder.display().to_string()];
        for entry in sources.class_path() {
            class_path.push(build_folder.join(entry).display().to_string());
        }
        let mut placeholders = self.found.placeholders();
        placeholders.set("entry", &sources.main);
        placeholders.set_list("tests", sources.tests.clone());
        placeholders.set("classpath", class_path.join(":"));
        placeholders.set_list("class", sources.class.iter().cloned().collect());
        placeholders.set("dir", build_folder.display());
        placeholders.set("exe", build_folder.join(EXECUTABLE_NAME).display());
        placeholders.set_list("flags", self.recipe.flags.0.clone());
        placeholders
    }

    /// The command to run: `words` with the real program in place of its name, and the placeholders filled.
    pub fn command(&self, words: &[String], placeholders: &Placeholders) -> Vec<String> {
        if let Some((name, args)) = words.split_first()
            && let Some(program) = self.found.programs.get(name)
        {
            let mut command = vec![program.clone()];
            command.extend(placeholders.fill_all(args));
            return command;
        }
        placeholders.fill_all(words)
    }

    pub fn run_environment(&self, placeholders: &Placeholders) -> Vec<(String, String)> {
        self.environment(self.recipe.env.iter(), placeholders)
    }

    pub fn compile_environment(&self, placeholders: &Placeholders) -> Vec<(String, String)> {
        let variables = self.recipe.env.iter().chain(&self.recipe.compile_env);
        self.environment(variables, placeholders)
    }

    /// The fixed variables and then `variables`, of which later ones replace earlier ones. A variable whose
    /// placeholder has no value is left out. Nothing of the judge's own environment is passed on.
    fn environment<'a>(
        &self,
        variables: impl Iterator<Item = (&'a String, &'a String)>,
        placeholders: &Placeholders,
    ) -> Vec<(String, String)> {
        let mut environment = BTreeMap::from([("PATH".to_owned(), self.search_path())]);
        for (name, value) in FIXED_VARIABLES {
            environment.insert(name.to_owned(), value.to_owned());
        }
        for (name, template) in variables {
            if let Some(value) = placeholders.fill(template).pop() {
                environment.insert(name.clone(), value);
            }
        }
        environment.into_iter().collect()
    }

    /// The folders of the toolchain's own programs, and then the system's.
    fn search_path(&self) -> String {
        let mut folders = Vec::new();
        for program in self.found.programs.values() {
            if let Some(folder) = Path::new(program).parent().and_then(Path::to_str)
                && !SYSTEM_PATH.contains(&folder)
            {
                folders.push(folder);
            }
        }
        folders.extend(SYSTEM_PATH);
        folders.join(":")
    }
}
