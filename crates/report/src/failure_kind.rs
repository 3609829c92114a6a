//! Sorts a submission's failed tests by how they failed, so that a report can show each kind once.

use std::mem::{Discriminant, discriminant};

use judge_model::case::Unmet;
use judge_model::judgement::{TestReason, TestResult};
use judge_model::mismatch::Hint;
use judge_model::problem::TestKind;
use judge_model::run::{ProgramExit, RunFailure, SIGABRT};
use judge_model::verdict::Verdict;

use crate::wording::{InWords, explain_signal};

/// The same verdict for the same cause, whatever the numbers.
#[derive(PartialEq)]
struct FailureKind {
    verdict: Verdict,
    cause: FailureCause,
    teachers_hint: Option<String>,
}

#[derive(Debug, PartialEq)]
enum FailureCause {
    /// The verdict says all that is known.
    VerdictAlone,
    /// Which hint it is, without the text that it quotes.
    Hint(Discriminant<Hint>),
    Unmet(Discriminant<Unmet>),
    /// Both hold the name of the exception, or the like, from the runtime's last words.
    Crash(String),
    Abort(String),
    ExitCode,
    Signal(i32),
    /// What a framework or a compiler said. Two assertions that say different things are both worth showing.
    Reported(String),
    /// Any of the signals that have no usual cause.
    RareSignal,
}

/// The failed tests but the checks, with those that failed alike together, in order of first appearance.
pub fn group_failures(tests: &[TestResult]) -> Vec<Vec<&TestResult>> {
    let mut kinds = Vec::new();
    let mut groups: Vec<Vec<&TestResult>> = Vec::new();
    for test in tests {
        if !test.verdict.is_failure() || test.kind == TestKind::Check {
            continue;
        }
        let kind = FailureKind {
            verdict: test.verdict,
            cause: cause_of(test),
            teachers_hint: test.hint.clone(),
        };
        if let Some(index) = kinds.iter().position(|known| *known == kind) {
            groups[index].push(test);
        } else {
            kinds.push(kind);
            groups.push(vec![test]);
        }
    }
    groups
}

fn cause_of(test: &TestResult) -> FailureCause {
    if let Some(TestReason::RunFailed(RunFailure::BadExit { exit, crash })) = &test.reason {
        return cause_of_bad_exit(*exit, crash.as_deref());
    }
    if let Some(TestReason::RunFailed(RunFailure::WrongExitCode { .. })) = &test.reason {
        return FailureCause::ExitCode;
    }
    if let Some(TestReason::Unmet(unmet)) = &test.reason {
        return FailureCause::Unmet(discriminant(unmet));
    }
    if let Some(reason @ (TestReason::Suite(_) | TestReason::NotBuilt(_))) = &test.reason {
        return FailureCause::Reported(reason.in_words());
    }
    if matches!(test.verdict, Verdict::WrongAnswer | Verdict::Partial)
        && let Some(evidence) = &test.evidence
        && let Some(hint) = &evidence.hint
    {
        return FailureCause::Hint(discriminant(hint));
    }
    FailureCause::VerdictAlone
}

fn cause_of_bad_exit(exit: ProgramExit, crash: Option<&str>) -> FailureCause {
    match (crash.map(name_of_crash), exit) {
        (name, ProgramExit::Signal(SIGABRT)) => FailureCause::Abort(name.unwrap_or_default()),
        (Some(name), _) => FailureCause::Crash(name),
        (None, ProgramExit::Code(_)) => FailureCause::ExitCode,
        (None, ProgramExit::Signal(signal)) if explain_signal(signal).is_some() => {
            FailureCause::Signal(signal)
        }
        (None, ProgramExit::Signal(_)) => FailureCause::RareSignal,
    }
}

/// The crash's letters up to its first quote or colon: `KeyError: 'x'` is a `KeyError`. The rest is the test's own
/// data.
fn name_of_crash(crash: &str) -> String {
    let before_quote = crash.split(['"', '\'']).next().unwrap_or(crash);
    let before_colon = before_quote.split(": ").next().unwrap_or(before_quote);
    before_colon.matches(char::is_alphabetic).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause_of_crash(last_words: &str) -> FailureCause {
        cause_of_bad_exit(ProgramExit::Code(1), Some(last_words))
    }

    #[test]
    fn crashes_are_alike_whatever_data_they_quote() {
        assert_eq!(
            cause_of_crash("KeyError: 'a'"),
            cause_of_crash("KeyError: 7")
        );
        assert_eq!(cause_of_crash("no index 3"), cause_of_crash("no index 41"));
        assert_ne!(
            cause_of_crash("KeyError: 7"),
            cause_of_crash("IndexError: 7")
        );
    }

    #[test]
    fn exit_codes_are_alike_and_signals_are_not() {
        assert_eq!(
            cause_of_bad_exit(ProgramExit::Code(1), None),
            cause_of_bad_exit(ProgramExit::Code(2), None)
        );
        assert_ne!(
            cause_of_bad_exit(ProgramExit::Signal(8), None),
            cause_of_bad_exit(ProgramExit::Signal(11), None)
        );
    }
}
