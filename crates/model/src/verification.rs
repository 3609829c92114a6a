//! What `verify` found out about one problem. Field names are the JSON interface.

use serde::Serialize;

use crate::judgement::Judgement;
use crate::problem::{Expectation, ExpectedScore};
use crate::score::Number;
use crate::text::list;
use crate::verdict::Verdict;

#[derive(Debug, Default, Serialize)]
pub struct Verification {
    pub id: String,
    pub status: VerificationStatus,
    /// Faults in the problem, beside those of its solutions.
    pub errors: Vec<String>,
    /// Checks that could not be made, through no fault of the problem.
    pub unchecked: Vec<String>,
    pub warnings: Vec<String>,
    pub time_limit_ms: Option<f64>,
    pub suggested_time_limit_ms: Option<f64>,
    pub tests: Vec<String>,
    pub solutions: Vec<SolutionCheck>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VerificationStatus {
    #[default]
    Verified,
    /// Nothing is known to be wrong, but something could not be checked.
    Incomplete,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct SolutionCheck {
    pub name: String,
    pub label: String,
    pub status: VerificationStatus,
    /// How it fell short of its label.
    pub complaint: Option<String>,
    #[serde(flatten)]
    pub judgement: Judgement,
}

impl Verification {
    pub fn conclude(&mut self) {
        let own = [
            (&self.errors, VerificationStatus::Failed),
            (&self.unchecked, VerificationStatus::Incomplete),
        ];
        let own = own
            .into_iter()
            .filter(|(found, _)| !found.is_empty())
            .map(|(_, status)| status);
        self.status = self
            .solutions
            .iter()
            .map(|solution| solution.status)
            .chain(own)
            .max()
            .unwrap_or_default();
    }
}

impl SolutionCheck {
    pub fn new(name: &str, expectation: &Expectation, judgement: Judgement) -> Self {
        let complaint = complaint(expectation, &judgement);
        let status = match (&complaint, judgement.verdict) {
            (_, Verdict::JudgeError) => VerificationStatus::Incomplete,
            (Some(_), _) => VerificationStatus::Failed,
            (None, _) => VerificationStatus::Verified,
        };
        Self {
            name: name.to_owned(),
            label: expectation.label.clone(),
            status,
            complaint,
            judgement,
        }
    }
}

fn complaint(expectation: &Expectation, judgement: &Judgement) -> Option<String> {
    let Expectation {
        label,
        permitted,
        required,
        score,
    } = expectation;
    if matches!(
        judgement.verdict,
        Verdict::CompileError | Verdict::JudgeError
    ) {
        return (!permitted.contains(&judgement.verdict)).then(|| judgement.message.clone());
    }
    let mut run = judgement
        .tests
        .iter()
        .filter(|test| test.verdict != Verdict::Skipped);
    if let Some(test) = run.clone().find(|test| !permitted.contains(&test.verdict)) {
        return Some(format!(
            "is labelled {label}, but gets {} on {}: {}",
            test.verdict, test.name, test.message
        ));
    }
    if !required.is_empty() && !run.any(|test| required.contains(&test.verdict)) {
        return Some(match judgement.verdict {
            Verdict::Accepted => {
                format!("is labelled {label}, but passes every test; add a test that catches it")
            }
            _ => format!(
                "is labelled {label}, but never gets {}",
                list(required.iter().map(Verdict::to_string), 8).replace(" and ", " or ")
            ),
        });
    }
    let (earned, max) = (judgement.score.unwrap_or_default(), judgement.max_score);
    match *score {
        ExpectedScore::Part if earned.0 <= 0.0 || earned >= max => {
            Some(format!("is labelled {label}, but scores {earned} of {max}"))
        }
        ExpectedScore::Between(low, high)
            if earned < Number::points(low) || earned > Number::points(high) =>
        {
            let wanted = if low == high {
                low.to_string()
            } else {
                format!("{low} to {high}")
            };
            Some(format!("should score {wanted}, but scores {earned}"))
        }
        _ => None,
    }
}
