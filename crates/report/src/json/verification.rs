//! The JSON of what `verify` found.

use judge_model::verification::{SolutionCheck, Verification, VerificationStatus};
use serde::Serialize;

use super::judgement::JudgementJson;
use crate::wording::shortfall_message;

/// What `judge verify` prints.
pub fn verifications(verifications: &[Verification]) -> impl Serialize {
    VerificationsJson {
        verified: VerificationStatus::worst_of(verifications) == VerificationStatus::Verified,
        problems: verifications.iter().map(VerificationJson::new).collect(),
    }
}

#[derive(Serialize)]
struct VerificationsJson<'a> {
    verified: bool,
    problems: Vec<VerificationJson<'a>>,
}

#[derive(Serialize)]
struct VerificationJson<'a> {
    id: &'a str,
    status: VerificationStatus,
    errors: &'a [String],
    unchecked: &'a [String],
    warnings: &'a [String],
    time_limit_ms: Option<f64>,
    suggested_time_limit_ms: Option<f64>,
    tests: &'a [String],
    solutions: Vec<SolutionJson<'a>>,
}

impl<'a> VerificationJson<'a> {
    fn new(problem: &'a Verification) -> Self {
        Self {
            id: &problem.id,
            status: problem.status(),
            errors: &problem.errors,
            unchecked: &problem.unchecked,
            warnings: &problem.warnings,
            time_limit_ms: problem.time_limit_ms,
            suggested_time_limit_ms: problem.suggested_time_limit_ms,
            tests: &problem.tests,
            solutions: problem.solutions.iter().map(SolutionJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    name: &'a str,
    label: &'a str,
    status: VerificationStatus,
    complaint: Option<String>,
    #[serde(flatten)]
    judgement: JudgementJson<'a>,
}

impl<'a> SolutionJson<'a> {
    fn new(check: &'a SolutionCheck) -> Self {
        Self {
            name: &check.name,
            label: &check.label,
            status: check.status,
            complaint: shortfall_message(check),
            judgement: JudgementJson::new(&check.judgement),
        }
    }
}
