//! The one function that decides what a student may see of a judgement. Whatever reaches students goes through it.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::evidence::Evidence;
use crate::fault::{Fault, UnclearProgram};
use crate::judgement::{CompileFailure, Judgement, TestReason, TestResult};
use crate::limits::Limits;
use crate::mismatch::Hint;
use crate::problem::TestKind;
use crate::repair::Repair;
use crate::score::{Credit, GroupScore, Number};
use crate::units::Size;
use crate::verdict::Verdict;

/// How much students learn about the tests that are not samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FeedbackPolicy {
    /// Nothing. The verdict and the score cover the samples alone.
    Samples,
    /// Only verdicts. A program can echo its input through its output, its standard error and even its exit code.
    #[default]
    Verdicts,
    /// As much as about the samples.
    Full,
}

impl FeedbackPolicy {
    /// Whether students learn that this test exists.
    pub fn lists(self, test: &TestResult) -> bool {
        test.sample || self != Self::Samples
    }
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
    pub max_score: Number,
    /// The verdict is that of the samples, and the score is how many of them passed.
    pub covers_samples_only: bool,
    pub language: Option<String>,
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
    /// Only for a test that the policy lets the student look into, and that failed or was run to be looked at.
    pub details: Option<TestDetails>,
    /// Only for a test that ran, and that the policy lets the student look into.
    pub usage: Option<RunUsage>,
}

#[derive(Debug, PartialEq)]
pub struct RunUsage {
    pub cpu_ms: f64,
    pub memory: Size,
}

#[derive(Debug, PartialEq)]
pub struct TestDetails {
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
    if may_quote_hidden_tests && policy != FeedbackPolicy::Full {
        compiler_messages.clear();
    }
    let mut view = StudentJudgement {
        verdict: judgement.verdict,
        score,
        max_score: judgement.max_score,
        covers_samples_only: false,
        language: judgement.language.clone(),
        limits: judgement.limits,
        repairs: judgement.repairs.clone(),
        groups: judgement.groups.clone(),
        compile_failure,
        compiler_messages,
        tests: student_tests(&judgement.tests, policy),
    };
    if policy == FeedbackPolicy::Samples {
        view.score_samples_alone();
    }
    StudentView::Graded(view)
}

impl StudentJudgement {
    /// Samples are mostly worth no points, so each counts as one.
    fn score_samples_alone(&mut self) {
        let verdicts = self.tests.iter().map(|test| test.verdict);
        let passed = verdicts
            .clone()
            .filter(|verdict| *verdict == Verdict::Accepted);
        self.score = Number(passed.count() as f64);
        self.max_score = Number(self.tests.len() as f64);
        if self.compile_failure.is_none() {
            self.verdict = Verdict::overall(verdicts);
        }
        self.groups.clear();
        self.covers_samples_only = true;
    }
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

/// The part of `student_view` that can be shown while a job runs. The tests keep their order.
///
/// A hidden test of a suite goes by its number in its group, since an id such as `test_add[-73-1]` holds the input.
pub fn student_tests(tests: &[TestResult], policy: FeedbackPolicy) -> Vec<StudentTest> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut shown = Vec::new();
    for test in tests {
        if !policy.lists(test) {
            continue;
        }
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
    let was_run_to_be_looked_at = test.kind == TestKind::Case && test.evidence.is_some();
    let mut details = None;
    if may_look && (test.verdict.is_failure() || was_run_to_be_looked_at) {
        details = Some(TestDetails {
            reason: test.reason.clone(),
            evidence: test.evidence.clone(),
        });
    } else if let Some(check) = test.failed_check() {
        // Its evidence comes from the student's files alone.
        details = Some(TestDetails {
            reason: Some(TestReason::CheckFailed(Box::new(
                check.without_hidden_name(),
            ))),
            evidence: test.evidence.clone(),
        });
    }
    let mut usage = None;
    if may_look && test.memory_bytes > 0 {
        usage = Some(RunUsage {
            cpu_ms: test.cpu_ms,
            memory: Size(test.memory_bytes),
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
        details,
        usage,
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
    fn under_samples_a_hidden_failure_looks_like_a_pass() {
        let sample = TestResult {
            verdict: Verdict::Accepted,
            sample: true,
            ..TestResult::skipped(&Test::default())
        };
        let hidden = TestResult {
            sample: false,
            ..sample.clone()
        };
        let right = Judgement {
            score: Some(Number(100.0)),
            ..judgement_of(vec![sample.clone(), hidden])
        };
        let wrong = judgement_of(vec![sample, sample_and_hidden_failure().tests.remove(1)]);
        assert_eq!(
            student_view(&wrong, FeedbackPolicy::Samples),
            student_view(&right, FeedbackPolicy::Samples)
        );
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
