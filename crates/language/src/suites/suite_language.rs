//! Makes the form of a language that builds and runs a suite: the course's settings, with the framework's commands.

use std::sync::Arc;

use judge_model::fault::Fault;
use judge_model::settings::Words;
use judge_model::submission::{SourceFile, extension, file_name};
use judge_model::suite::DisabledTests;

use super::assets;
use super::framework::Edition;
use super::libraries::Libraries;
use crate::{Framework, Language, LanguageFamily, Languages, ToolchainRecipe};

const PREPARED: &str = "{prepared}";

pub struct SuiteLanguage<'a> {
    pub framework: &'a Arc<Framework>,
    /// As the course has set it up.
    pub base: &'a Language,
    pub libraries: &'a Libraries<'a>,
    pub disabled_tests: DisabledTests,
}

impl Framework {
    /// The language with each edition that could be installed, for a look at the machine.
    pub fn as_installed(self: &Arc<Self>, languages: &Languages) -> Result<Language, Fault> {
        let base = languages.named(&self.language)?;
        let maker = SuiteLanguage {
            framework: self,
            base,
            libraries: &Libraries::new(base, &[]),
            disabled_tests: DisabledTests::Skipped,
        };
        let mut editions: Vec<&Edition> = self.editions.iter().collect();
        // Of a framework that every problem brings along, only the language can be missing.
        if !self.comes_with_problems() {
            editions.retain(|edition| edition.bundled.is_none());
        }
        maker.with_editions(editions)
    }
}

impl SuiteLanguage<'_> {
    /// With the editions that suit these test files.
    pub fn for_tests(&self, tests: &[&SourceFile]) -> Result<Language, Fault> {
        let editions = || self.framework.editions.iter();
        let is_bundled = |edition: &&Edition| {
            let mut patterns = edition.bundled.iter();
            patterns.any(|pattern| self.libraries.paths().any(|path| pattern.is_match(path)))
        };
        let is_needed = |edition: &&Edition| {
            let mut patterns = edition.when.iter();
            patterns.any(|pattern| tests.iter().any(|test| pattern.is_match(&test.text())))
        };
        if let Some(only) = editions().find(is_bundled).or(editions().find(is_needed)) {
            return self.with_editions(vec![only]);
        }
        self.with_editions(
            editions()
                .filter(|edition| edition.bundled.is_none() && edition.when.is_none())
                .collect(),
        )
    }

    fn with_editions(&self, editions: Vec<&Edition>) -> Result<Language, Fault> {
        let framework = self.framework;
        if editions.is_empty() {
            return Err(Fault::ToolchainMissing {
                language: framework.title.clone(),
                causes: vec!["the problem does not bring it".to_owned()],
                remedies: framework
                    .editions
                    .iter()
                    .filter_map(|edition| edition.install.clone())
                    .collect(),
            });
        }
        let mut language = self.base.clone();
        language.title.clone_from(&framework.title);
        language.framework = Some(framework.clone());
        // The reference's run shows that the toolchain works.
        language.hello = None;
        language.has_teachers_command = false;
        language.add_to_allowance(framework.extra_time, framework.extra_memory);
        language.toolchains = editions
            .into_iter()
            .map(|edition| self.recipe(edition))
            .collect();
        if language.family != LanguageFamily::C {
            language.fallbacks.clear();
        }
        if let (Some(standards), Some(missing)) = (&mut language.standards, &framework.missing) {
            // No other standard brings a function that was not written.
            standards.not_after = Some(
                standards
                    .not_after
                    .as_ref()
                    .map_or(missing.clone(), |own| own.or(missing)),
            );
        }
        Ok(language)
    }

    fn recipe(&self, edition: &Edition) -> ToolchainRecipe {
        let (base, own) = (&self.base.toolchains[0], &self.framework.toolchain);
        let mut recipe = ToolchainRecipe {
            install: match (&edition.lookup, &edition.install) {
                (Some(_), Some(install)) => install.clone(),
                _ => base.install.clone(),
            },
            compile: self.command(&own.compile, edition, PREPARED),
            run: self.command(&own.run, edition, PREPARED),
            files: own.files.clone(),
            lookup: edition.lookup.clone(),
            too_old: None,
            ..base.clone()
        };
        if !own.compile_parts.0.is_empty() {
            recipe.compile_parts = self.command(&own.compile_parts, edition, PREPARED);
        }
        for (name, value) in &own.env {
            let words = self.fill(value, edition, PREPARED);
            recipe
                .env
                .extend(words.into_iter().map(|value| (name.clone(), value)));
        }
        recipe.compile_env.extend(own.compile_env.clone());
        recipe.set_flags(&base.flags);
        recipe.link_libraries_last(&base.flags.0, self.base.family);
        recipe.files.values_mut().for_each(assets::fill);
        let questions = recipe
            .lookup
            .iter_mut()
            .flat_map(|lookup| &mut lookup.ask.0);
        questions.for_each(assets::fill);
        self.add_preparation(&mut recipe, edition);
        recipe
    }

    /// One folder serves the builds and the runs.
    fn add_preparation(&self, recipe: &mut ToolchainRecipe, edition: &Edition) {
        let own = &self.framework.toolchain.prepare_compile;
        (recipe.prepare_compile, recipe.prepare_run) = (None, None);
        if own.is_none() && self.libraries.is_empty() {
            return;
        }
        let mut preparation = own.clone().unwrap_or_default();
        for command in preparation
            .commands
            .iter_mut()
            .chain(&mut preparation.optional_commands)
        {
            *command = self.command(command, edition, ".");
        }
        preparation.files.values_mut().for_each(assets::fill);
        preparation.libraries = Some(self.libraries.for_preparation());
        if recipe
            .run
            .0
            .iter()
            .chain(recipe.env.values())
            .any(|word| word.contains(PREPARED))
        {
            recipe.prepare_run = Some(preparation.clone());
        }
        if own.is_some() {
            recipe.prepare_compile = Some(preparation);
        }
    }

    fn command(&self, words: &Words, edition: &Edition, prepared: &str) -> Words {
        let mut filled: Vec<String> = words
            .0
            .iter()
            .flat_map(|word| self.fill(word, edition, prepared))
            .collect();
        if let Some(program) = filled.first_mut()
            && let Some(teachers) = self.teachers_program_for(program)
        {
            program.clone_from(teachers);
        }
        Words(filled)
    }

    /// `python3.12` for `python3|python`, if the course's own command for the language starts with that.
    fn teachers_program_for(&self, names: &str) -> Option<&String> {
        let base = &self.base.toolchains[0];
        let mut programs = base.run.0.first().into_iter().chain(base.compile.0.first());
        programs.find(|program| {
            let tool = file_name(program)
                .trim_end_matches(|letter: char| letter.is_ascii_digit() || ".-".contains(letter));
            names.split('|').any(|name| name == tool)
        })
    }

    /// Fills the placeholders that are the same for every student. A word is repeated for each value of a list.
    fn fill(&self, word: &str, edition: &Edition, prepared: &str) -> Vec<String> {
        let in_prepared = |paths: Vec<String>| -> Vec<String> {
            paths
                .iter()
                .map(|path| format!("{prepared}/{path}"))
                .collect()
        };
        let search_path = in_prepared(self.libraries.search_path());
        let mut word = word.replace("{library-path}", &search_path.join(":"));
        let mut own_jars = self
            .libraries
            .paths()
            .filter(|path| extension(path) == "jar" && self.framework.is_own_file(path));
        if let Some(jar) = own_jars.next() {
            word = word.replace("{framework}", &format!("{prepared}/{jar}"));
        }
        let enable = match self.disabled_tests {
            DisabledTests::Run => self.framework.enable.0.clone(),
            DisabledTests::Skipped => Vec::new(),
        };
        let lists = [
            ("{libraries}", search_path),
            ("{library-sources}", self.libraries.sources()),
            ("{library-objects}", in_prepared(self.libraries.objects())),
            ("{link}", edition.link.0.clone()),
            ("{enable}", enable),
        ];
        match lists.iter().find(|(name, _)| word.contains(name)) {
            Some((name, values)) => values
                .iter()
                .map(|value| word.replace(name, value))
                .collect(),
            None => vec![word],
        }
    }
}
