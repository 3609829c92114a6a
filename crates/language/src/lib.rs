//! Languages as data: how to recognise, repair, compile and run each.
//!
//! This API is private to the judge workspace and may change in any release.

mod definition;
mod detect;
mod java;
mod locate;
mod mend;
mod probe;
mod repair;
mod syntax;
pub mod template;

use std::path::Path;

use serde::Deserialize;

pub use self::definition::{Language, Pattern, Prepare, Style, ToolchainRecipe};
pub use self::detect::{entry_points, is_unit_test};
use self::locate::Shim;
pub use self::locate::Toolchain;
pub use self::repair::BuildSources;
pub use self::syntax::Imports;
use judge_model::error::{Error, Result};
use judge_model::names::suggest;
use judge_model::settings::CourseSettings;
use judge_model::submission::{SourceFile, Submission, add_needed, extension, stem};
use judge_model::text::list;

const BUILT_IN: &str = include_str!("../assets/languages.toml");

#[derive(Deserialize)]
pub struct Languages {
    #[serde(rename = "language")]
    all: Vec<Language>,
    #[serde(rename = "shim")]
    shims: Vec<Shim>,
}

impl Languages {
    /// `file` is where the settings came from, for errors.
    pub fn new(settings: &CourseSettings, file: &Path) -> Result<Self> {
        let mut languages: Self =
            toml::from_str(BUILT_IN).expect("a test reads the built-in languages");
        for (name, changes) in &settings.languages {
            let in_section = |error: Error| Error {
                message: format!("{}: [languages.{name}]: {}", file.display(), error.message),
                ..error
            };
            let index = match languages
                .all
                .iter()
                .position(|language| language.answers_to(name))
            {
                Some(index) => index,
                None if changes.extensions.is_some()
                    && changes.run.iter().chain(&changes.compile).count() > 0 =>
                {
                    languages.all.push(Language::blank(name));
                    languages.all.len() - 1
                }
                None => {
                    let known = suggest(
                        name,
                        languages.all.iter().map(|language| language.name.as_str()),
                    );
                    let help = format!(
                        "a new language needs `extensions` and `run`; for a built-in one, {known}"
                    );
                    return Err(in_section(
                        Error::input("there is no such language").help(help),
                    ));
                }
            };
            let mut language = languages.all[index].clone();
            language.apply(changes).map_err(in_section)?;
            if changes.extensions.is_some() {
                languages.all.iter_mut().for_each(|other| {
                    other
                        .extensions
                        .retain(|one| !language.extensions.contains(one))
                });
            }
            languages.all[index] = language;
        }
        Ok(languages)
    }

    pub fn all(&self) -> &[Language] {
        &self.all
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        self.all
            .iter()
            .find(|language| language.answers_to(name))
            .ok_or_else(|| {
                Error::input(format!("there is no language `{name}`")).help(suggest(
                    name,
                    self.all.iter().map(|language| language.name.as_str()),
                ))
            })
    }

    pub fn of_file(&self, path: &str) -> Option<&Language> {
        let extension = extension(path);
        self.all
            .iter()
            .find(|language| language.extensions.contains(&extension))
    }

    /// Whether a file of this name can be part of a program.
    pub fn is_source(&self, path: &str) -> bool {
        self.all.iter().any(|language| language.accepts(path))
    }

    /// The main file and what it speaks of, directly or not; nothing if that is the whole submission.
    pub fn without_spare_files(&self, submission: &Submission) -> Option<Submission> {
        let (language, main) = detect::choose(self, submission).ok()?;
        let mut files: Vec<&SourceFile> = submission
            .files
            .iter()
            .filter(|file| *file == main || self.of_file(&file.path).is_none())
            .collect();
        add_needed(&mut files, &submission.files, |by, file| {
            by.mentions(stem(&file.path))
        });
        let spare: Vec<&String> = submission
            .files
            .iter()
            .filter(|file| !files.contains(file) && language.accepts(&file.path))
            .map(|file| &file.path)
            .collect();
        let repairs = [
            submission.repairs.clone(),
            vec![format!(
                "left out {}, which nothing uses and which caused a compile error",
                list(&spare, 4)
            )],
        ]
        .concat();
        (!spare.is_empty()).then(|| Submission {
            files: files.into_iter().cloned().collect(),
            repairs,
            entry_names: vec![main.path.clone()],
            ..submission.clone()
        })
    }

    /// Picks the language and the main file, and makes the copy that is compiled.
    pub fn prepare(&self, submission: &Submission) -> Result<(&Language, BuildSources)> {
        let (language, main) = detect::choose(self, submission)?;
        Ok((language, repair::repair(language, submission, main)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_and_placeholder_is_valid() {
        let languages = Languages::new(&CourseSettings::default(), Path::new("")).unwrap();
        assert_eq!(languages.all.len(), 10);
        for language in &languages.all {
            let recipes = language.toolchains.iter().flat_map(|recipe| {
                let too_old = recipe
                    .too_old
                    .iter()
                    .flat_map(|old| [&old.source, &old.messages]);
                too_old
                    .chain(recipe.retry.as_ref().map(|retry| &retry.when))
                    .chain(recipe.prepare.iter().flat_map(|step| &step.when))
            });
            for pattern in [&language.entry, &language.crash, &language.out_of_memory]
                .into_iter()
                .flatten()
                .chain(recipes)
            {
                assert!(!pattern.regex().is_match("\u{1}"), "{}", language.name);
            }
            language
                .toolchains
                .iter()
                .for_each(|recipe| recipe.check_placeholders().unwrap());
        }
    }
}
