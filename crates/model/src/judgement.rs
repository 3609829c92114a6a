//! The result of one submission on one problem. Field names are the JSON interface.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::evidence::Evidence;
use crate::limits::Limits;
use crate::score::{Credit, GroupScore, Number};
use crate::verdict::Verdict;

#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    pub problem: String,
    pub language: Option<String>,
    pub isolation: &'static str,
    pub verdict: Verdict,
    /// Nothing after a judge error.
    pub score: Option<Number>,
    pub max_score: Number,
    /// Why the verdict is `CE` or `JE`; empty otherwise.
    pub message: String,
    pub compiler_messages: String,
    pub repairs: Vec<String>,
    /// The compiler's or runtime's own version line.
    pub toolchain: Option<String>,
    /// As applied, with the language's allowance.
    pub limits: Limits,
    pub source_hash: Digest,
    /// Covers every test's input, answer and way of checking. Only grading computes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests_hash: Option<Digest>,
    pub groups: Vec<GroupScore>,
    pub tests: Vec<TestResult>,
    /// How many tests were not asked for. They earn nothing, so with any the score says little.
    #[serde(skip)]
    pub left_out: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub sample: bool,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_bytes: u64,
    pub message: String,
    pub credit: Credit,
    /// Why the run was repeated alone; the figures are the repeat's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeated: Option<RepeatReason>,
    /// Tells whether two runs printed the same. Kept for wrong answers, and whenever it is asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_hash: Option<Digest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Arc<Evidence>>,
    /// Taken from the cache, not run this time.
    #[serde(default)]
    pub cached: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RepeatReason {
    Borderline,
    Starved,
    Disturbed,
}

impl RepeatReason {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Borderline => "it was just over the time limit",
            Self::Starved => "a busy machine had starved it",
            Self::Disturbed => "something outside the program had disturbed it",
        }
    }
}

impl TestResult {
    pub fn not_run(name: &str, sample: bool) -> Self {
        Self {
            name: name.to_owned(),
            sample,
            verdict: Verdict::Skipped,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_bytes: 0,
            message: String::new(),
            credit: Credit::Share(0.0),
            repeated: None,
            output_hash: None,
            evidence: None,
            cached: false,
        }
    }

    /// Failures with the same key are shown once: the same verdict for the same cause, whatever the numbers.
    pub fn failure_kind(&self) -> (Verdict, String) {
        let evidence = self.evidence.as_deref();
        let cause = match self.verdict {
            Verdict::WrongAnswer | Verdict::Partial => evidence
                .and_then(|found| found.hint.as_deref())
                .unwrap_or(""),
            Verdict::RuntimeError | Verdict::JudgeError => &self.message,
            _ => "",
        };
        // What follows a quote or a second colon is the test's own data.
        let general = cause
            .split(['"', '\''])
            .next()
            .unwrap_or(cause)
            .splitn(3, ": ")
            .take(2);
        (
            self.verdict,
            general
                .flat_map(str::chars)
                .filter(|letter| letter.is_alphabetic())
                .collect(),
        )
    }
}

impl Judgement {
    pub fn passed(&self) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict == Verdict::Accepted)
            .count()
    }

    pub fn first_failure(&self) -> Option<&TestResult> {
        self.tests
            .iter()
            .find(|test| test.verdict == self.verdict && test.verdict.is_failure())
    }

    pub fn slowest_ms(&self) -> f64 {
        self.tests
            .iter()
            .map(|test| test.cpu_ms)
            .fold(0.0, f64::max)
    }

    /// The failed tests, with those that failed alike together, in order of first appearance.
    pub fn failures_by_kind(&self) -> Vec<Vec<&TestResult>> {
        let mut kinds: Vec<((Verdict, String), Vec<&TestResult>)> = Vec::new();
        for test in self.tests.iter().filter(|test| test.verdict.is_failure()) {
            let kind = test.failure_kind();
            match kinds.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, alike)) => alike.push(test),
                None => kinds.push((kind, vec![test])),
            }
        }
        kinds.into_iter().map(|(_, alike)| alike).collect()
    }
}
