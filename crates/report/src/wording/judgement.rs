//! Words for why a test or a submission has its verdict.

use judge_model::judgement::{Judgement, RepeatReason, TestReason, TestResult};
use judge_model::limits::Limits;

use super::{InWords, compile_failure_message, words_or_empty};

/// Why a test has its verdict. It is empty for a test that has no reason, as most that passed have not.
pub fn test_message(test: &TestResult) -> String {
    words_or_empty(test.reason.as_ref())
}

/// Why the verdict is `CE` or `JE`. Empty for any other verdict.
pub fn judgement_message(judgement: &Judgement) -> String {
    match judgement.compile_error() {
        Some(error) => compile_failure_message(&error.cause),
        None => words_or_empty(judgement.fault()),
    }
}

pub fn skipped_after_timeouts(timeouts: u32) -> String {
    if timeouts == 1 {
        return "not run, after a timeout in its group".to_owned();
    }
    format!("not run, after {timeouts} timeouts in a row in its group")
}

impl InWords for TestReason {
    fn in_words(&self) -> String {
        match self {
            Self::RunFailed(failure) => failure.in_words(),
            Self::Mismatch(mismatch) => mismatch.in_words(),
            Self::Unmet(unmet) => unmet.in_words(),
            Self::CheckerSaid(words) => words.clone(),
            Self::Rejected { by } => format!("{} rejected the output", by.in_words()),
            Self::PartlyRight { by, share } => {
                format!("{} gave {:.0}% of the points", by.in_words(), share * 100.0)
            }
            Self::NotBuilt(error) => format!("the program {}", error.in_words()),
            Self::CheckFailed(check) => check.in_words(),
            Self::CheckNotEarned => super::CHECK_NOT_EARNED.to_owned(),
            Self::Suite(failure) => failure.in_words(),
            Self::AfterTimeouts(timeouts) => skipped_after_timeouts(*timeouts),
            Self::Fault(fault) => fault.in_words(),
        }
    }
}

/// The two limits that matter most: "1 s, 64 MiB".
impl InWords for Limits {
    fn in_words(&self) -> String {
        format!("{}, {}", self.time, self.memory)
    }
}

/// Follows "repeated alone, because".
impl InWords for RepeatReason {
    fn in_words(&self) -> String {
        let words = match self {
            Self::Borderline => "it was just over the time limit",
            Self::Starved => "a busy machine had starved it",
            Self::Disturbed => "something outside the program had disturbed it",
        };
        words.to_owned()
    }
}
