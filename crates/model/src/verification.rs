//! What `verify` found out about one problem.

use serde::Serialize;

use crate::judgement::{Judgement, TestResult};
use crate::mutants::MutantReport;
use crate::package::{Expectation, ExpectedScore};
use crate::problem::TestKind;
use crate::score::Number;
use crate::verdict::Verdict;

#[derive(Debug, Default)]
pub struct Verification {
    pub id: String,
    /// Faults in the problem, beside those of its solutions.
    pub errors: Vec<String>,
    /// Checks that could not be made, through no fault of the problem.
    pub unchecked: Vec<String>,
    pub warnings: Vec<String>,
    pub time_limit_ms: Option<f64>,
    pub suggested_time_limit_ms: Option<f64>,
    /// The tests' names.
    pub tests: Vec<String>,
    pub solutions: Vec<SolutionCheck>,
    /// Only if they were asked for, and could be tried.
    pub mutants: Option<MutantReport>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VerificationStatus {
    #[default]
    Verified,
    /// Nothing is known to be wrong, but something could not be checked.
    Incomplete,
    Failed,
}

/// Whether one labelled solution earned its label.
#[derive(Debug)]
pub struct SolutionCheck {
    pub name: String,
    pub label: String,
    pub status: VerificationStatus,
    pub shortfall: Option<Shortfall>,
    pub judgement: Judgement,
}

/// How a solution fell short of its label.
#[derive(Debug)]
pub enum Shortfall {
    /// It got `CE` or `JE`, and the judgement says why.
    NotJudged,
    /// This test's verdict is not one that the label permits.
    ForbiddenVerdict(Box<TestResult>),
    PassesEveryTest,
    /// It fails, but gets none of the verdicts that the label requires.
    NeverGets(Vec<Verdict>),
    /// It should score part of the points, and scores none or all.
    NotPartial,
    ScoreOutside {
        low: f64,
        high: f64,
    },
}

impl Verification {
    /// The status of the problem itself, whatever its solutions did.
    pub fn own_status(&self) -> VerificationStatus {
        if !self.errors.is_empty() {
            VerificationStatus::Failed
        } else if !self.unchecked.is_empty() {
            VerificationStatus::Incomplete
        } else {
            VerificationStatus::Verified
        }
    }

    /// The worst of the problem's own status and its solutions'.
    pub fn status(&self) -> VerificationStatus {
        self.solutions
            .iter()
            .map(|solution| solution.status)
            .fold(self.own_status(), Ord::max)
    }
}

impl VerificationStatus {
    pub fn worst_of(verifications: &[Verification]) -> Self {
        verifications
            .iter()
            .map(Verification::status)
            .max()
            .unwrap_or_default()
    }
}

impl SolutionCheck {
    pub fn new(name: &str, expectation: &Expectation, judgement: Judgement) -> Self {
        let shortfall = find_shortfall(expectation, &judgement);
        let status = if judgement.verdict == Verdict::JudgeError {
            VerificationStatus::Incomplete
        } else if shortfall.is_some() {
            VerificationStatus::Failed
        } else {
            VerificationStatus::Verified
        };
        Self {
            name: name.to_owned(),
            label: expectation.label.clone(),
            status,
            shortfall,
            judgement,
        }
    }
}

fn find_shortfall(expectation: &Expectation, judgement: &Judgement) -> Option<Shortfall> {
    if matches!(
        judgement.verdict,
        Verdict::CompileError | Verdict::JudgeError
    ) {
        if expectation.permitted.contains(&judgement.verdict) {
            return None;
        }
        return Some(Shortfall::NotJudged);
    }
    verdict_shortfall(expectation, judgement)
        .or_else(|| score_shortfall(expectation.score, judgement))
}

fn verdict_shortfall(expectation: &Expectation, judgement: &Judgement) -> Option<Shortfall> {
    let mut verdicts = Vec::new();
    for test in &judgement.tests {
        if test.verdict == Verdict::Skipped {
            continue;
        }
        // A wrong solution may fail checks as well, whatever its label.
        let is_excused = test.kind == TestKind::Check && !expectation.is_accepted();
        if !is_excused && !expectation.permitted.contains(&test.verdict) {
            return Some(Shortfall::ForbiddenVerdict(Box::new(test.clone())));
        }
        verdicts.push(test.verdict);
    }
    for required in [&expectation.required]
        .into_iter()
        .chain(&expectation.also_required)
    {
        if required.is_empty() || required.iter().any(|verdict| verdicts.contains(verdict)) {
            continue;
        }
        if judgement.verdict == Verdict::Accepted {
            return Some(Shortfall::PassesEveryTest);
        }
        return Some(Shortfall::NeverGets(required.clone()));
    }
    None
}

fn score_shortfall(expected: ExpectedScore, judgement: &Judgement) -> Option<Shortfall> {
    let earned = judgement.score.unwrap_or_default();
    match expected {
        ExpectedScore::Part if earned.0 <= 0.0 || earned >= judgement.max_score => {
            Some(Shortfall::NotPartial)
        }
        ExpectedScore::Between(low, high)
            if earned < Number::points(low) || earned > Number::points(high) =>
        {
            Some(Shortfall::ScoreOutside { low, high })
        }
        _ => None,
    }
}
