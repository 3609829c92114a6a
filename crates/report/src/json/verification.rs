//! The JSON of what `verify` found.

use std::borrow::Cow;

use judge_model::authoring::AddedTest;
use judge_model::mutants::{MutantReport, Survivor, SurvivorSearch};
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
    #[serde(skip_serializing_if = "Option::is_none")]
    mutants: Option<MutantsJson<'a>>,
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
            mutants: problem.mutants.as_ref().map(MutantsJson::new),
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

#[derive(Serialize)]
struct MutantsJson<'a> {
    tried: usize,
    caught: usize,
    survivors: Vec<SurvivorJson<'a>>,
    not_built: usize,
    not_judged: usize,
    left_out: usize,
    saved: &'a [AddedTest],
}

impl<'a> MutantsJson<'a> {
    fn new(report: &'a MutantReport) -> Self {
        Self {
            tried: report.tried(),
            caught: report.caught,
            survivors: report.survivors.iter().map(SurvivorJson::new).collect(),
            not_built: report.not_built,
            not_judged: report.not_judged,
            left_out: report.left_out,
            saved: &report.saved,
        }
    }
}

#[derive(Serialize)]
struct SurvivorJson<'a> {
    file: &'a str,
    line: usize,
    from: &'a str,
    to: &'a str,
    mutated_line: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Cow<'a, str>>,
    may_be_equivalent: bool,
}

impl<'a> SurvivorJson<'a> {
    fn new(survivor: &'a Survivor) -> Self {
        Self {
            file: &survivor.file,
            line: survivor.line,
            from: &survivor.from,
            to: &survivor.to,
            mutated_line: format!("{}{}{}", survivor.before, survivor.to, survivor.after),
            input: survivor.input().map(String::from_utf8_lossy),
            may_be_equivalent: matches!(survivor.search, SurvivorSearch::NothingFound),
        }
    }
}
