//! The keys of `[suite]`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Words, amount};
use crate::suite::ListedTest;

/// How the unit tests in suite/ are run.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SuiteSettings {
    /// pytest, unittest, junit, googletest, catch2, doctest, unity, rust, go, node, jest or command.
    pub framework: Option<String>,
    /// For "command": the shell line that runs the tests.
    pub run: Option<String>,
    /// For "command": the JUnit XML file that it writes, or a glob for several.
    pub report: Option<String>,
    /// Weights within a group, by globs for the tests' names. The default is 1.
    pub weights: BTreeMap<String, Weight>,
    /// What a student is told when a test fails, even a hidden one, by globs for the tests' names.
    pub hints: BTreeMap<String, String>,
    /// Jars, headers or packages that the suite needs, as paths from the problem's folder.
    pub libraries: Option<Words>,
    /// Lifts @Disabled, #[ignore] and the like.
    pub run_disabled: Option<bool>,
    /// The tests, where no reference is at hand to show them. `judge export --as student` writes this.
    pub listed: Vec<ListedTest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Weight(#[serde(deserialize_with = "amount")] pub Option<f64>);

impl SuiteSettings {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
    /// Fills in what the problem leaves unsaid. Weights and hints belong to one problem.
    pub fn or(self, defaults: &Self) -> Self {
        let is_same_framework = self.framework.is_none() || self.framework == defaults.framework;
        if !is_same_framework {
            return self;
        }
        Self {
            framework: defaults.framework.clone(),
            run: self.run.or(defaults.run.clone()),
            report: self.report.or(defaults.report.clone()),
            libraries: self.libraries.or(defaults.libraries.clone()),
            run_disabled: self.run_disabled.or(defaults.run_disabled),
            ..self
        }
    }
}
