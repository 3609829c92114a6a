//! The languages of one course: the built-in ones, with the changes that its `judge.toml` makes.

use judge_model::error::{Error, Result};
use judge_model::job::CourseLanguages;
use judge_model::limits::Allowance;
use judge_model::names::suggest;
use judge_model::settings::LanguageSettings;
use judge_model::submission::{SourceFile, Submission, extension};
use serde::Deserialize;

use crate::fallbacks::{Fallback, FileSet};
use crate::instrument::Instrument;
use crate::toolchain::Shim;
use crate::{Language, LanguageFamily};

const BUILT_IN: &str = concat!(
    include_str!("../assets/languages.toml"),
    include_str!("../assets/secondary-languages.toml"),
);

/// The whole of `languages.toml` and `secondary-languages.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Languages {
    #[serde(rename = "language")]
    all: Vec<Language>,
    #[serde(rename = "file-sets")]
    pub(crate) file_sets: Vec<FileSet>,
    /// Those for every language.
    #[serde(rename = "second-try")]
    pub(crate) second_tries: Vec<Fallback>,
    #[serde(rename = "shim")]
    pub(crate) shims: Vec<Shim>,
    #[serde(rename = "instrument")]
    instruments: Vec<Instrument>,
}

impl Languages {
    pub fn built_in() -> Self {
        let mut languages: Self =
            toml::from_str(BUILT_IN).expect("a test reads the built-in languages");
        for index in 0..languages.all.len() {
            let (earlier, rest) = languages.all.split_at_mut(index);
            let language = &mut rest[0];
            let is_shared = |other: &&Language| language.runs_like.as_ref() == Some(&other.name);
            if let Some(other) = earlier.iter().find(is_shared) {
                language.share_runtime_of(other);
            }
        }
        languages
    }

    pub fn new(course: &CourseLanguages) -> Result<Self> {
        let mut languages = Self::built_in();
        for (name, settings) in &course.settings {
            languages.make_way_for(name, settings);
        }
        for (name, settings) in &course.settings {
            if let Err(mut error) = languages.apply(name, settings) {
                let file = course.settings_file.display();
                error.message = format!("{file}: [languages.{name}]: {}", error.message);
                return Err(error);
            }
        }
        for addition in &course.additions {
            let index = languages.index_of(&addition.language)?;
            languages.all[index].add(addition)?;
        }
        for language in &mut languages.all {
            language.allow_for(&languages.instruments);
        }
        Ok(languages)
    }

    pub fn all(&self) -> &[Language] {
        &self.all
    }

    /// The allowance of each instrument that this command or script uses.
    pub fn allowances_for(&self, script: &str) -> impl Iterator<Item = Allowance> {
        let used = self
            .instruments
            .iter()
            .filter(|row| row.when.is_match(script));
        used.map(Instrument::allowance)
    }

    /// By its name, its title or an alias.
    pub fn named(&self, name: &str) -> Result<&Language> {
        Ok(&self.all[self.index_of(name)?])
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            Error::input(format!("there is no language `{name}`")).help(self.suggest(name))
        })
    }

    /// By the file's extension.
    pub fn of_file(&self, path: &str) -> Option<&Language> {
        let extension = extension(path);
        self.all
            .iter()
            .find(|language| language.extensions.contains(&extension))
    }

    /// Whether a file of this name is part of a program, whatever lies beside it. See also `is_secondary`.
    pub fn is_source(&self, path: &str) -> bool {
        let mut primary = self.all.iter().filter(|language| !language.is_secondary());
        primary.any(|language| language.accepts(path))
    }

    /// The secondary languages that any of these files is in.
    pub(crate) fn secondary_among(&self, files: &[SourceFile]) -> Vec<&Language> {
        let mut found: Vec<&Language> = self.all.iter().collect();
        found.retain(|language| {
            language.is_secondary() && files.iter().any(|file| language.owns(&file.path))
        });
        found
    }

    /// That of a source's language, or of the language that a companion such as a header goes with.
    pub fn family_of(&self, path: &str) -> LanguageFamily {
        let mut all = self.of_file(path).into_iter().chain(&self.all);
        let language = all.find(|language| language.accepts(path));
        language.map_or(LanguageFamily::Other, |language| language.family)
    }

    /// The files that are read to see which uses which.
    pub(crate) fn sources_of<'a>(&self, work: &'a Submission) -> Vec<&'a SourceFile> {
        let in_use = self.secondary_among(&work.files);
        let is_in_use = |file: &&SourceFile| {
            in_use.iter().any(|language| language.owns(&file.path)) && !is_node_package(file)
        };
        let mut sources: Vec<&SourceFile> = work.files.iter().collect();
        sources.extend(self.sources_among(&work.beside));
        sources.extend(work.beside.iter().filter(is_in_use));
        sources
    }

    /// The sources among the files beside a program. Node's installed packages do not count, as they are only ever run.
    pub fn sources_among<'a>(&self, beside: &'a [SourceFile]) -> Vec<&'a SourceFile> {
        let is_read = |file: &&SourceFile| self.is_source(&file.path) && !is_node_package(file);
        beside.iter().filter(is_read).collect()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.all
            .iter()
            .position(|language| language.is_called(name))
    }

    fn suggest(&self, name: &str) -> String {
        suggest(name, self.all.iter().map(|language| language.name.as_str()))
    }

    /// A course that defines a secondary language itself, by its name or by its extension, gets none of ours.
    fn make_way_for(&mut self, name: &str, settings: &LanguageSettings) {
        self.all.retain(|language| {
            !(language.is_secondary() && language.is_replaced_by(name, settings))
        });
        if settings.extensions.is_some() && settings.has_command() {
            for language in self.all.iter_mut().filter(|own| own.is_secondary()) {
                language.give_up_alias(name);
            }
        }
    }

    /// Applies one `[languages.NAME]` section.
    fn apply(&mut self, name: &str, settings: &LanguageSettings) -> Result<()> {
        let index = match self.position(name) {
            Some(index) => index,
            None => self.add_language(name, settings)?,
        };
        self.all[index].apply(settings)?;
        if settings.extensions.is_some() {
            self.take_extensions_from_others(index);
        }
        Ok(())
    }

    /// Returns the new language's index.
    fn add_language(&mut self, name: &str, settings: &LanguageSettings) -> Result<usize> {
        if settings.extensions.is_none() || !settings.has_command() {
            return Err(Error::input("there is no such language").help(format!(
                "a new language needs `extensions` and `run`; for a built-in one, {}",
                self.suggest(name)
            )));
        }
        self.all.push(Language::blank(name));
        Ok(self.all.len() - 1)
    }

    /// An extension belongs to one language: the one that the teacher gave it to.
    fn take_extensions_from_others(&mut self, owner: usize) {
        let taken = std::mem::take(&mut self.all[owner].extensions);
        for language in &mut self.all {
            language
                .extensions
                .retain(|extension| !taken.contains(extension));
        }
        self.all[owner].extensions = taken;
    }
}

fn is_node_package(file: &SourceFile) -> bool {
    file.path.contains("node_modules/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;

    fn patterns_of(language: &Language) -> Vec<&Pattern> {
        let mut patterns = Vec::new();
        patterns.extend(&language.entry);
        patterns.extend(&language.crash);
        patterns.extend(&language.out_of_memory);
        for row in language.fallbacks.iter().chain(&language.second_tries) {
            patterns.extend(
                [&row.when, &row.source, &row.unless_flag]
                    .into_iter()
                    .flatten(),
            );
        }
        if let Some(standards) = &language.standards {
            patterns.push(&standards.unless_flag);
            patterns.extend(&standards.not_after);
        }
        for recipe in &language.toolchains {
            if let Some(too_old) = &recipe.too_old {
                patterns.extend(too_old.source.iter().chain([&too_old.messages]));
            }
            for preparation in recipe.preparations() {
                patterns.extend(&preparation.when);
            }
        }
        patterns
    }

    #[test]
    fn every_built_in_pattern_and_placeholder_is_valid() {
        let languages = Languages::built_in();
        assert_eq!(languages.all.len(), 20);
        for language in &languages.all {
            for pattern in patterns_of(language) {
                assert!(!pattern.is_match("\u{1}"), "{}", language.name);
            }
            for recipe in &language.toolchains {
                recipe.check_placeholders().unwrap();
            }
        }
        for instrument in &languages.instruments {
            assert!(!instrument.when.is_match("\u{1}"));
        }
        for shim in &languages.shims {
            assert!(!shim.names.is_match("\u{1}") && !shim.answer.is_match("\u{1}"));
        }
    }
}
