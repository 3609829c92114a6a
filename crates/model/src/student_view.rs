//! The one function that decides what a student may see of a judgement. Whatever reaches students goes through it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::evidence::Evidence;
use crate::fault::{Fault, UnclearProgram};
use crate::judgement::{CompileFailure, Judgement, TestReason, TestResult};
use crate::limits::Limits;
use crate::mismatch::Hint;
use crate::problem::TestKind;
use crate::repair::Repair;
use crate::score::{Credit, GroupScore, Number};
use crate::verdict::Verdict;

/// How much students learn about the tests that are not samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeedbackPolicy {
    /// Only verdicts. A program can echo its input through its output, its standard error and even its exit code.
    Verdicts,
    /// As much as about the samples.
    Full,
}

#[derive(Debug, PartialEq)]
pub enum StudentView {
    /// The reason for a judge error is the teacher's business, and a checker's words may give an answer away.
    /// Students are told only what is unclear about their own files.
    Ungraded {
        unclear_program: Option<UnclearProgram>,
    },
    Graded(StudentJudgement),
}

#[derive(Debug, PartialEq)]
pub struct StudentJudgement {
    pub verdict: Verdict,
    pub score: Number,
    pub limits: Limits,
    pub repairs: Vec<Repair>,
    pub groups: Vec<GroupScore>,
    /// Why the verdict is `CE`, if it is.
    pub compile_failure: Option<CompileFailure>,
    pub compiler_messages: String,
    pub tests: Vec<StudentTest>,
}

#[derive(Debug, PartialEq)]
pub struct StudentTest {
    pub name: String,
    pub sample: bool,
    pub verdict: Verdict,
    pub credit: Credit,
    /// It is a check that found nothing, but no scored test passed. The verdicts show as much.
    pub is_unearned_check: bool,
    /// How many timeouts in a row had it skipped. The verdicts show as much.
    pub skipped_after_timeouts: Option<u32>,
    /// The teacher's own words, which are meant for students whatever the policy.
    pub hint: Option<String>,
    /// What a hidden test of a suite uses, and the work lacks.
    pub missing_names: Vec<String>,
    /// Only for a failed test that the policy lets the student look into.
    pub failure: Option<FailureDetails>,
}

#[derive(Debug, PartialEq)]
pub struct FailureDetails {
    pub reason: Option<TestReason>,
    pub evidence: Option<Arc<Evidence>>,
}

pub fn student_view(judgement: &Judgement, policy: FeedbackPolicy) -> StudentView {
    let Some(score) = judgement.score else {
        let unclear_program = match judgement.fault() {
            Some(Fault::UnclearProgram(unclear)) => Some(without_scores(unclear)),
            _ => None,
        };
        return StudentView::Ungraded { unclear_program };
    };
    let compile_failure = judgement.compile_error().map(|error| error.cause.clone());
    let may_quote_hidden_tests = matches!(
        compile_failure,
        Some(CompileFailure::RejectedWithHiddenTests { .. })
    );
    let mut compiler_messages = judgement.compiler_messages().to_owned();
    if may_quote_hidden_tests && policy == FeedbackPolicy::Verdicts {
        compiler_messages.clear();
    }
    StudentView::Graded(StudentJudgement {
        verdict: judgement.verdict,
        score,
        limits: judgement.limits,
        repairs: judgement.repairs.clone(),
        groups: judgement.groups.clone(),
        compile_failure,
        compiler_messages,
        tests: student_tests(&judgement.tests, policy),
    })
}

/// The programs' scores are no grades until the teacher has chosen between them.
fn without_scores(unclear: &UnclearProgram) -> UnclearProgram {
    let mut unclear = unclear.clone();
    if let UnclearProgram::SeveralPrograms { programs, .. } = &mut unclear {
        for program in programs {
            program.score = None;
        }
    }
    unclear
}

/// A hidden test of a suite goes by its number in its group, since an id such as `test_add[-73-1]` holds the input.
fn student_tests(tests: &[TestResult], policy: FeedbackPolicy) -> Vec<StudentTest> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut shown = Vec::new();
    for test in tests {
        let mut view = student_test(test, policy);
        if test.kind == TestKind::Suite && !test.sample && policy == FeedbackPolicy::Verdicts {
            let group = test.name.split('/').next().unwrap_or_default();
            let number = counts.entry(group).or_default();
            *number += 1;
            view.name = format!("{group}/test {number}");
            view.missing_names = missing_names(test).to_vec();
        }
        shown.push(view);
    }
    shown
}

fn missing_names(test: &TestResult) -> &[String] {
    if let Some(TestReason::NotBuilt(error)) = &test.reason
        && let CompileFailure::RejectedWithHiddenTests { missing } = &error.cause
    {
        return missing;
    }
    match test
        .evidence
        .as_ref()
        .and_then(|evidence| evidence.hint.as_ref())
    {
        Some(Hint::MissingNames(names)) => names,
        _ => &[],
    }
}

fn student_test(test: &TestResult, policy: FeedbackPolicy) -> StudentTest {
    let may_look = test.sample || policy == FeedbackPolicy::Full;
    let mut failure = None;
    if may_look && test.verdict.is_failure() {
        failure = Some(FailureDetails {
            reason: test.reason.clone(),
            evidence: test.evidence.clone(),
        });
    } else if let Some(check) = test.failed_check() {
        // Its evidence comes from the student's files alone.
        failure = Some(FailureDetails {
            reason: Some(TestReason::CheckFailed(Box::new(
                check.without_hidden_name(),
            ))),
            evidence: test.evidence.clone(),
        });
    }
    StudentTest {
        name: test.name.clone(),
        sample: test.sample,
        verdict: test.verdict,
        credit: test.credit,
        is_unearned_check: test.reason == Some(TestReason::CheckNotEarned),
        skipped_after_timeouts: test.skipped_after_timeouts(),
        hint: test.hint.clone(),
        missing_names: Vec::new(),
        failure,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use crate::fault::BuildError;
    use crate::judgement::tests::{failed, judgement_of};
    use crate::problem::Test;

    fn sample_and_hidden_failure() -> Judgement {
        let sample = Test {
            sample: true,
            ..Test::default()
        };
        judgement_of(vec![
            failed(
                &sample,
                TestReason::CheckerSaid("open reason".to_owned()),
                "open input",
            ),
            failed(
                &Test::default(),
                TestReason::CheckerSaid("secret reason".to_owned()),
                "secret input",
            ),
        ])
    }

    fn everything_in(judgement: &Judgement, policy: FeedbackPolicy) -> String {
        format!("{:?}", student_view(judgement, policy))
    }

    #[test]
    fn hidden_tests_show_only_their_verdicts() {
        let seen = everything_in(&sample_and_hidden_failure(), FeedbackPolicy::Verdicts);
        assert!(
            seen.contains("open reason") && seen.contains("open input"),
            "{seen}"
        );
        assert!(!seen.contains("secret"), "{seen}");
    }

    #[test]
    fn the_teacher_can_reveal_hidden_tests() {
        let seen = everything_in(&sample_and_hidden_failure(), FeedbackPolicy::Full);
        assert!(
            seen.contains("secret reason") && seen.contains("secret input"),
            "{seen}"
        );
    }

    #[test]
    fn of_a_judge_error_students_see_only_what_concerns_their_files() {
        let view_of = |fault: Fault| {
            let judgement = Judgement {
                score: None,
                build_error: Some(BuildError::Judge(fault)),
                ..sample_and_hidden_failure()
            };
            student_view(&judgement, FeedbackPolicy::Full)
        };
        assert_eq!(
            view_of(Error::judge("secret").into()),
            StudentView::Ungraded {
                unclear_program: None
            }
        );
        let unclear = UnclearProgram::Utf16WithoutMark {
            path: "a.c".to_owned(),
        };
        assert_eq!(
            view_of(unclear.clone().into()),
            StudentView::Ungraded {
                unclear_program: Some(unclear)
            }
        );
    }
}
