//! One test framework: a `[[framework]]` row of `frameworks.toml`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use judge_model::error::{Error, Result};
use judge_model::names::suggest;
use judge_model::settings::Words;
use judge_model::units::{Size, Time};
use serde::Deserialize;

use crate::ToolchainRecipe;
use crate::pattern::Pattern;
use crate::toolchain::FrameworkLookup;

const BUILT_IN: &str = include_str!("../../assets/frameworks.toml");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frameworks {
    #[serde(rename = "framework")]
    pub all: Vec<Arc<Framework>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Framework {
    pub name: String,
    pub title: String,
    aliases: Vec<String>,
    /// The name of the language that its tests are in.
    pub language: String,
    pub reader: ResultReader,
    pub(crate) builds: BuildGrouping,
    /// Stands between the id of a test and the rest of its subtest's.
    pub nesting: Option<String>,
    /// From where this matches, an id can hold a test's parameters, and so may differ from run to run.
    varying_id: Option<Pattern>,
    /// Matches the paths of test files. If it matches none in a group, `test_code` decides.
    pub(crate) test_names: Option<Pattern>,
    /// Matches the text of a file that holds tests.
    pub(crate) test_code: Option<Pattern>,
    /// Matches the paths of the teacher's files that are not used.
    pub(crate) ignored: Option<Pattern>,
    /// Matches the paths of a student's files that would change how the tests are run. They are left out.
    pub(crate) reserved: Option<Pattern>,
    /// The same for their code.
    pub(crate) reserved_code: Option<Pattern>,
    /// Its groups pick the names that the work lacks out of a compiler's or a runtime's message.
    pub(crate) missing: Option<Pattern>,
    /// Its groups `expected` and `actual` pick the values out of a failure's message.
    values: Option<Pattern>,
    /// A test file without tests, by its name. Only a compiler that never sees the tests needs none.
    pub(crate) empty_test: BTreeMap<String, String>,
    /// The time that it may take outside the tests, on top of the limit: to start, to load a file, for a fixture.
    pub start_up: Time,
    /// On top of the language's allowance, for each test.
    pub(crate) extra_time: Time,
    pub(crate) extra_memory: Size,
    /// The arguments that make it run disabled tests.
    pub(crate) enable: Words,
    pub(crate) main: MainOwner,
    /// Patterns and their replacements, for every source. No line may move.
    pub(crate) edits: Vec<(Pattern, String)>,
    /// The same for the test files, if disabled tests are to run.
    pub(crate) enabling_edits: Vec<(Pattern, String)>,
    pub(crate) toolchain: ToolchainRecipe,
    #[serde(rename = "edition")]
    pub(crate) editions: Vec<Edition>,
}

/// The form in which results come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ResultReader {
    /// From a driver of ours.
    #[default]
    DriverLines,
    Libtest,
    GoTest,
}

/// Which of a group's test files are built and run together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BuildGrouping {
    #[default]
    Together,
    EachFile,
    EachFolder,
}

/// Whose `main` starts a suite in C or C++.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum MainOwner {
    #[default]
    Tests,
    Ours,
}

/// One form in which a framework may be at hand.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Edition {
    /// Matches the paths of the framework's own files. If the problem brings such, no other edition is looked for.
    pub bundled: Option<Pattern>,
    /// Matches the text of tests that need it. Other tests take the editions that have no such pattern.
    pub when: Option<Pattern>,
    /// What to tell a teacher who lacks it.
    pub install: Option<String>,
    /// Without one, it comes with the language.
    pub lookup: Option<FrameworkLookup>,
    pub link: Words,
}

impl Frameworks {
    pub fn built_in() -> &'static Self {
        static ALL: LazyLock<Frameworks> = LazyLock::new(|| {
            toml::from_str(BUILT_IN).expect("a test reads the built-in frameworks")
        });
        &ALL
    }

    /// By its name, its title or an alias.
    pub fn named(&self, name: &str) -> Result<&Arc<Framework>> {
        let plain = |text: &str| text.to_lowercase().replace([' ', '_'], "");
        let found = self.all.iter().find(|framework| {
            let mut names = [&framework.name, &framework.title]
                .into_iter()
                .chain(&framework.aliases);
            names.any(|known| plain(known) == plain(name))
        });
        found.ok_or_else(|| {
            let names = self.all.iter().map(|framework| framework.name.as_str());
            Error::input(format!("there is no framework `{name}`"))
                .help(suggest(name, names.chain(["command"])))
        })
    }
}

impl Framework {
    /// The names that a message says are not defined.
    pub fn missing_names_in(&self, message: &str) -> Vec<String> {
        let mut names = Vec::new();
        let found = self
            .missing
            .iter()
            .flat_map(|pattern| pattern.regex().captures_iter(message));
        for groups in found {
            let name = groups.iter().skip(1).flatten().next();
            names.extend(name.map(|name| name.as_str().to_owned()));
        }
        names.sort();
        names.dedup();
        names
    }

    /// The expected and the actual value, if a failure's message gives them.
    pub fn values_in(&self, message: &str) -> Option<(String, String)> {
        let groups = self.values.as_ref()?.regex().captures(message)?;
        Some((groups["expected"].to_owned(), groups["actual"].to_owned()))
    }

    /// The start of the id that is the same in every run. Nothing if all of it is.
    pub fn fixed_part_of<'a>(&self, id: &'a str) -> Option<&'a str> {
        let varying = self.varying_id.as_ref()?.regex().find(id)?;
        Some(&id[..varying.start()])
    }

    /// Whether its compiler sees the tests, and so may quote them.
    pub fn compiles_tests(&self) -> bool {
        !self.empty_test.is_empty()
    }

    /// Whether it is never installed, so that each problem must bring a copy.
    pub fn comes_with_problems(&self) -> bool {
        self.editions
            .iter()
            .all(|edition| edition.bundled.is_some())
    }

    pub fn is_own_file(&self, path: &str) -> bool {
        let mut patterns = self.editions.iter().flat_map(|edition| &edition.bundled);
        patterns.any(|pattern| pattern.is_match(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_of_a_plain_id_is_fixed_except_where_titles_are_free_text() {
        for row in &Frameworks::built_in().all {
            let expected = match row.name.as_str() {
                "node" | "jest" => Some(""),
                _ => None,
            };
            assert_eq!(row.fixed_part_of("adds"), expected, "{}", row.name);
        }
    }

    #[test]
    fn every_built_in_pattern_is_valid() {
        let frameworks = &Frameworks::built_in().all;
        assert_eq!(frameworks.len(), 11);
        for row in frameworks {
            let optional = [
                &row.test_names,
                &row.test_code,
                &row.ignored,
                &row.reserved,
                &row.reserved_code,
                &row.missing,
                &row.values,
            ];
            let mut patterns: Vec<&Pattern> = optional.into_iter().flatten().collect();
            patterns.extend(
                row.edits
                    .iter()
                    .chain(&row.enabling_edits)
                    .map(|(pattern, _)| pattern),
            );
            for edition in &row.editions {
                patterns.extend(edition.bundled.iter().chain(&edition.when));
                patterns.extend(edition.lookup.iter().flat_map(|lookup| &lookup.answer));
            }
            for pattern in patterns {
                assert!(!pattern.is_match("\u{1}"), "{}", row.name);
            }
        }
    }
}
