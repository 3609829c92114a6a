//! Chooses the label that a solution gets in an imported problem, from what it earns there.

use judge_model::judgement::Judgement;
use judge_model::package::{Expectation, ExpectedScore};
use judge_model::verdict::Verdict;
use judge_report::wording::judgement_message;

#[derive(Clone, Copy, PartialEq)]
pub enum EarnedLabel {
    Accepted,
    Partial,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    /// It fails in more than one way.
    Rejected,
}

impl EarnedLabel {
    /// Under `solutions`.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Partial => "partial",
            Self::WrongAnswer => "wrong-answer",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::RuntimeError => "runtime-error",
            Self::Rejected => "rejected",
        }
    }

    fn of_failure(verdict: Verdict) -> Self {
        match verdict {
            Verdict::WrongAnswer | Verdict::Partial => Self::WrongAnswer,
            Verdict::TimeLimit => Self::TimeLimit,
            Verdict::MemoryLimit => Self::MemoryLimit,
            Verdict::OutputLimit => Self::OutputLimit,
            Verdict::RuntimeError => Self::RuntimeError,
            _ => Self::Rejected,
        }
    }
}

/// Why a solution gets no label, and so is not imported.
pub enum NoEarnedLabel<'a> {
    UnknownLanguage,
    DoesNotCompile,
    JudgeError(&'a Judgement),
    PassesUnexpectedly,
    FailsUnexpectedly(Verdict),
}

impl NoEarnedLabel<'_> {
    pub fn in_words(&self) -> String {
        match self {
            Self::UnknownLanguage => "it is in no language that we run".to_owned(),
            Self::DoesNotCompile => "it does not compile here".to_owned(),
            Self::JudgeError(judgement) => {
                format!("it cannot be tried here ({})", judgement_message(judgement))
            }
            Self::PassesUnexpectedly => {
                "it passes every test here, but its author does not vouch for it".to_owned()
            }
            Self::FailsUnexpectedly(verdict) => {
                format!("it is labelled accepted, but gets {verdict} here")
            }
        }
    }
}

pub fn earned_label<'a>(
    judgement: &'a Judgement,
    expected: &Expectation,
) -> Result<EarnedLabel, NoEarnedLabel<'a>> {
    match judgement.verdict {
        Verdict::CompileError => Err(NoEarnedLabel::DoesNotCompile),
        Verdict::JudgeError => Err(NoEarnedLabel::JudgeError(judgement)),
        _ if has_part_score(judgement) && expects_only_a_score(expected) => {
            Ok(EarnedLabel::Partial)
        }
        Verdict::Accepted if expected.is_accepted() => Ok(EarnedLabel::Accepted),
        Verdict::Accepted => Err(NoEarnedLabel::PassesUnexpectedly),
        verdict if expected.is_accepted() => Err(NoEarnedLabel::FailsUnexpectedly(verdict)),
        _ => Ok(failure_label(judgement)),
    }
}

/// The exact score that the package states for a solution, if the solution still earns it.
pub fn confirmed_score(judgement: &Judgement, expected: &Expectation) -> Option<f64> {
    let score = judgement.score?.0;
    if expected.score != ExpectedScore::Between(score, score) {
        return None;
    }
    Some(score)
}

fn has_part_score(judgement: &Judgement) -> bool {
    let Some(score) = judgement.score else {
        return false;
    };
    score.0 > 0.0 && score.0 < judgement.max_score.0
}

/// Whether the package says what the solution scores, but not how it fails.
fn expects_only_a_score(expected: &Expectation) -> bool {
    expected.required.is_empty() && expected.score != ExpectedScore::Any
}

fn failure_label(judgement: &Judgement) -> EarnedLabel {
    let label = EarnedLabel::of_failure(judgement.verdict);
    for test in &judgement.tests {
        if test.verdict.is_failure() && EarnedLabel::of_failure(test.verdict) != label {
            return EarnedLabel::Rejected;
        }
    }
    label
}
