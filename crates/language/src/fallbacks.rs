//! The further tries that `languages.toml` lists for a program that has failed as it was handed in.

use std::collections::BTreeMap;

use judge_model::settings::{LanguageSettings, Words};
use serde::Deserialize;

use crate::pattern::Pattern;

/// Which of a submission's sources go into the build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FileSet {
    /// All but the other programs and the unit tests that this one does not use.
    #[default]
    Usual,
    /// Those that `Used` has, and any that include one of their headers.
    Related,
    /// Those that it imports or names, or that define something which it uses.
    Used,
    /// Like `Used`, with only the first of several files that define the same.
    FirstVersions,
    LastVersions,
    /// Those that it imports or names.
    Named,
    Imported,
    /// Even those that seem to have a `main`, or to be included by another.
    Every,
}

/// The standards or editions of a language.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Standards {
    /// A word of the compile command.
    pub usual: String,
    /// Each takes its place in turn.
    pub others: Vec<String>,
    /// Matches a flag with which the teacher has settled the standard.
    pub unless_flag: Pattern,
    /// Matches the messages of a failure that no other standard would mend.
    pub not_after: Option<Pattern>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Fallback {
    pub change: Change,
    /// It is tried only if this matches what the compiler said.
    pub when: Option<Pattern>,
    /// It is tried only if this matches the code of a source.
    pub source: Option<Pattern>,
    /// It is not tried if this matches one of the teacher's flags.
    pub unless_flag: Option<Pattern>,
}

/// One difference from the way in which the program was handed in. One that does not apply changes nothing.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Change {
    AddFlags(Words),
    SearchOwnHeadersFirst,
    CompileCAsC,
    DropImplicitUsings,
    CorrectWindowsIncludes,
    BuildLibraryAsModule,
    UseOtherModuleKind,
    NameEachGoFile,
    AdaptDelphiProject,
    /// `FileSet::LastVersions`, if there is a choice.
    UseLastVersions,
    ConvertToUtf8,
    StartInTopFolder,
    EmptyWorkingFolder,
    /// With these variables set.
    UseCultures(BTreeMap<String, String>),
}

impl Fallback {
    /// Whether it would change the teacher's own command, or override one of their flags or variables.
    pub fn is_against(&self, settings: &LanguageSettings) -> bool {
        let is_against_setting = match &self.change {
            Change::AddFlags(_)
            | Change::SearchOwnHeadersFirst
            | Change::CompileCAsC
            | Change::DropImplicitUsings => settings.compile.is_some(),
            Change::UseCultures(variables) => {
                variables.keys().any(|name| settings.env.contains_key(name))
            }
            _ => false,
        };
        let (Some(pattern), Some(flags)) = (&self.unless_flag, &settings.flags) else {
            return is_against_setting;
        };
        is_against_setting || flags.0.iter().any(|flag| pattern.is_match(flag))
    }
}
