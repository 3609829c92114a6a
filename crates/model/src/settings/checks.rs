//! The keys under `[checks]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Words, amount};
use crate::checks::{Check, CheckRule, StyleCommand};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ChecksSettings {
    /// No leaks or invalid accesses in C and C++, on the problem's tests.
    pub memory: Option<PlainCheckSettings>,
    /// The work builds with no compiler warning.
    pub warnings: Option<PlainCheckSettings>,
    /// The code uses none of these names.
    pub banned: Option<BannedSettings>,
    /// A command of yours accepts the sources.
    pub style: Option<StyleSettings>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PlainCheckSettings {
    /// What passing it is worth, out of the problem's points. The default is 0.
    #[serde(deserialize_with = "amount")]
    pub points: Option<f64>,
    /// Failing it scores the problem 0.
    pub required: bool,
    /// Set to false to turn off a check that [defaults] asks for.
    pub enabled: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct BannedSettings {
    /// Such as ["sort", "numpy", "os.system"]. Comments, strings and longer names do not count.
    pub names: Words,
    /// What passing it is worth, out of the problem's points. The default is 0.
    #[serde(deserialize_with = "amount")]
    pub points: Option<f64>,
    /// Failing it scores the problem 0.
    pub required: bool,
    /// Set to false to turn off a check that [defaults] asks for.
    pub enabled: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct StyleSettings {
    /// A shell line that exits with 0 for good style. {sources} stands for the student's files.
    pub run: String,
    /// Your files that it reads, such as [".clang-format"]. Those that `run` names need not be listed.
    pub files: Words,
    /// What passing it is worth, out of the problem's points. The default is 0.
    #[serde(deserialize_with = "amount")]
    pub points: Option<f64>,
    /// Failing it scores the problem 0.
    pub required: bool,
    /// Set to false to turn off a check that [defaults] asks for.
    pub enabled: Option<bool>,
}

impl ChecksSettings {
    /// Each check that the problem states replaces the course's whole.
    pub fn or(self, defaults: &Self) -> Self {
        Self {
            memory: self.memory.or(defaults.memory.clone()),
            warnings: self.warnings.or(defaults.warnings.clone()),
            banned: self.banned.or(defaults.banned.clone()),
            style: self.style.or(defaults.style.clone()),
        }
    }

    /// Those that are turned on. The paths of a style command's files are still as they were written.
    pub fn checks(&self) -> Vec<Check> {
        let mut checks = Vec::new();
        for (rule, settings) in [
            (CheckRule::Memory, &self.memory),
            (CheckRule::Warnings, &self.warnings),
        ] {
            checks.extend(settings.as_ref().and_then(|settings| settings.check(rule)));
        }
        checks.extend(self.banned.as_ref().and_then(BannedSettings::check));
        checks.extend(self.style.as_ref().and_then(StyleSettings::check));
        checks
    }
}

impl PlainCheckSettings {
    fn check(&self, rule: CheckRule) -> Option<Check> {
        if self.enabled == Some(false) {
            return None;
        }
        Some(Check {
            rule,
            points: self.points.unwrap_or(0.0),
            is_required: self.required,
        })
    }
}

impl BannedSettings {
    fn check(&self) -> Option<Check> {
        let Self {
            points,
            required,
            enabled,
            ..
        } = *self;
        let names = self.names.0.clone();
        PlainCheckSettings {
            points,
            required,
            enabled,
        }
        .check(CheckRule::Banned { names })
    }
}

impl StyleSettings {
    fn check(&self) -> Option<Check> {
        let Self {
            points,
            required,
            enabled,
            ..
        } = *self;
        let command = StyleCommand {
            run: self.run.clone(),
            files: self
                .files
                .0
                .iter()
                .map(|name| (name.clone(), name.into()))
                .collect(),
        };
        PlainCheckSettings {
            points,
            required,
            enabled,
        }
        .check(CheckRule::Style(command))
    }
}
