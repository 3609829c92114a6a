//! The verdict on a test or on a whole submission.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "PARTIAL")]
    Partial,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "JE")]
    JudgeError,
    #[serde(rename = "SKIPPED")]
    Skipped,
}

impl Verdict {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::Partial => ("PARTIAL", "partly right"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "runtime error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
            Self::Skipped => ("SKIPPED", "not run"),
        }
    }

    pub fn in_words(self) -> &'static str {
        self.names().1
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }

    /// A submission's verdict: `JE` if any test's is, else its first failing test's.
    pub fn overall(mut tests: impl Iterator<Item = Self> + Clone) -> Self {
        if tests.clone().any(|verdict| verdict == Self::JudgeError) {
            return Self::JudgeError;
        }
        tests
            .find(|verdict| verdict.is_failure())
            .unwrap_or(Self::Accepted)
    }
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.names().0)
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn a_judge_error_anywhere_outranks_the_first_failure() {
        assert_eq!(
            Verdict::overall([Accepted, Skipped, TimeLimit, WrongAnswer].into_iter()),
            TimeLimit
        );
        assert_eq!(
            Verdict::overall([WrongAnswer, JudgeError].into_iter()),
            JudgeError
        );
    }
}
