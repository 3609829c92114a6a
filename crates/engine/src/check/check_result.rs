//! What became of one run on one test.

use judge_model::digest::Digest;
use judge_model::evidence::Evidence;
use judge_model::fault::Fault;
use judge_model::judgement::TestReason;
use judge_model::run::RunFailure;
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
}

impl From<RunFailure> for CheckResult {
    fn from(failure: RunFailure) -> Self {
        Self::failed(failure.verdict(), TestReason::RunFailed(failure))
    }
}

impl From<Fault> for CheckResult {
    fn from(fault: Fault) -> Self {
        Self::failed(Verdict::JudgeError, TestReason::Fault(Box::new(fault)))
    }
}
