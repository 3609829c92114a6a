//! What became of one run on one test.

use judge_model::case::Unmet;
use judge_model::digest::Digest;
use judge_model::evidence::Evidence;
use judge_model::fault::Fault;
use judge_model::judgement::TestReason;
use judge_model::mismatch::Hint;
use judge_model::run::{RunFacts, RunFailure};
use judge_model::score::Credit;
use judge_model::verdict::Verdict;

pub struct CheckResult {
    pub verdict: Verdict,
    pub credit: Credit,
    pub reason: Option<TestReason>,
    pub evidence: Evidence,
    /// Tells whether two wrong answers are the same.
    pub output_hash: Option<Digest>,
}

impl CheckResult {
    pub(crate) fn new(verdict: Verdict, credit: Credit, reason: Option<TestReason>) -> Self {
        Self {
            verdict,
            credit,
            reason,
            evidence: Evidence::default(),
            output_hash: None,
        }
    }

    pub(crate) fn accepted() -> Self {
        Self::new(Verdict::Accepted, Credit::Share(1.0), None)
    }

    pub(crate) fn failed(verdict: Verdict, reason: TestReason) -> Self {
        Self::new(verdict, Credit::Share(0.0), Some(reason))
    }

    /// For a run that failed, though its output was accepted. Only a bad ending gets a hint, and a passed limit none.
    pub(crate) fn failed_after_right_output(failure: RunFailure) -> Self {
        let hint = match failure {
            RunFailure::WrongExitCode { .. } => Some(Hint::RightOutputWrongExitCode),
            _ if failure.verdict() == Verdict::RuntimeError => Some(Hint::RightOutputThenFailed),
            _ => None,
        };
        let mut result = Self::from(failure);
        result.evidence.hint = hint;
        result
    }

    /// Where the exit code of an uncaught exception is allowed, the exception still explains a wrong answer best.
    pub(crate) fn blaming_crash(self, facts: &RunFacts) -> Self {
        if self.verdict != Verdict::WrongAnswer || facts.crash.is_none() {
            return self;
        }
        Self::from(RunFailure::BadExit {
            exit: facts.exit,
            crash: facts.crash.clone(),
        })
    }
}

impl From<RunFailure> for CheckResult {
    fn from(failure: RunFailure) -> Self {
        Self::failed(failure.verdict(), TestReason::RunFailed(failure))
    }
}

impl From<Unmet> for CheckResult {
    fn from(unmet: Unmet) -> Self {
        Self::failed(Verdict::WrongAnswer, TestReason::Unmet(Box::new(unmet)))
    }
}

impl From<Fault> for CheckResult {
    fn from(fault: Fault) -> Self {
        Self::failed(Verdict::JudgeError, TestReason::Fault(Box::new(fault)))
    }
}
