//! Makes a problem's checks, once its other tests have been judged.

mod banned;
mod memory;
mod student_files;
mod style;
mod warnings;

use std::rc::Rc;
use std::sync::Arc;

use futures_util::future::join_all;
use judge_model::checks::{Check, CheckFinding, CheckRule, FailedCheck};
use judge_model::digest::Digest;
use judge_model::evidence::{Evidence, Excerpt};
use judge_model::fault::{CheckObstacle, Fault};
use judge_model::job::{AfterFailure, FileContents, Job, LanguageAddition, TestSelection};
use judge_model::judgement::{Judgement, TestReason, TestResult};
use judge_model::problem::TestKind;
use judge_model::score::Credit;
use judge_model::submission::Submission;
use judge_model::verdict::Verdict;

use self::student_files::StudentFiles;
use super::{TestOutcome, judge_tests, parts};
use crate::{Engine, LanguageSet};

/// Work whose other tests have been judged.
struct TestedWork<'a> {
    engine: &'a Engine,
    /// It selects those tests.
    job: &'a Job,
    contents: &'a FileContents,
    judgement: &'a Judgement,
    submission: Submission,
    set: Rc<LanguageSet>,
    files: StudentFiles,
}

#[derive(Default)]
struct CheckOutcome {
    /// Nothing if the work passes.
    finding: Option<CheckFinding>,
    output: Excerpt,
    /// Something had to be built or run for it.
    is_fresh: bool,
}

pub fn are_selected_in(job: &Job) -> bool {
    !job.problem.checks.is_empty() && !selected_checks_and_others(job).0.is_empty()
}

pub async fn judge_with_checks(engine: &Engine, job: &Job, contents: &FileContents) -> Judgement {
    let mut job = job.clone();
    // Checks rest on the other tests, so they cannot be chosen alone.
    if selected_checks_and_others(&job).1.is_empty() {
        let chosen = job.selected_tests();
        let tests = job.problem.tests.iter().enumerate();
        let needed =
            tests.filter(|(index, test)| test.kind != TestKind::Check || chosen.contains(index));
        job.tests = TestSelection::Only(needed.map(|(index, _)| index).collect());
        engine
            .events
            .planned(job.selected_tests().len() - chosen.len());
    }
    let (checks, others) = selected_checks_and_others(&job);
    let (checks_job, tests_job) = (selecting(&job, checks), selecting(&job, others));
    let tested = judge_tests(engine, &tests_job, contents).await;

    let mut checked = tested.clone();
    checked.tests = results(engine, &checks_job, &tests_job, contents, &tested).await;
    checked.tests_hash = tested.tests_hash.and(Some(Digest::of(&job.problem.checks)));
    engine.events.finished(checked.tests.len());
    parts::join(&job, vec![(&tests_job, tested), (&checks_job, checked)])
}

fn selected_checks_and_others(job: &Job) -> (Vec<usize>, Vec<usize>) {
    let is_check = |index: &usize| job.problem.tests[*index].kind == TestKind::Check;
    job.selected_tests().into_iter().partition(is_check)
}

fn selecting(job: &Job, indexes: Vec<usize>) -> Job {
    Job {
        tests: TestSelection::Only(indexes),
        ..job.clone()
    }
}

async fn results(
    engine: &Engine,
    checks_job: &Job,
    tests_job: &Job,
    contents: &FileContents,
    tested: &Judgement,
) -> Vec<TestResult> {
    let problem = &checks_job.problem;
    let names: Vec<&String> = checks_job
        .selected_tests()
        .into_iter()
        .map(|index| &problem.tests[index].name)
        .collect();
    let checks = problem
        .checks
        .iter()
        .filter(|check| names.contains(&&check.test_name()));
    let has_stopped = tests_job.after_failure == AfterFailure::Stop && tested.verdict.is_failure();
    if has_stopped || tested.build_error.is_some() || tested.verdict == Verdict::JudgeError {
        return checks
            .map(|check| TestResult::skipped(&check.test()))
            .collect();
    }
    match TestedWork::new(engine, tests_job, contents, tested) {
        Ok(work) => join_all(checks.map(|check| work.result_of(check))).await,
        Err(fault) => checks
            .map(|check| TestOutcome::of_fault(&check.test(), fault.clone()).result)
            .collect(),
    }
}

impl<'a> TestedWork<'a> {
    fn new(
        engine: &'a Engine,
        job: &'a Job,
        contents: &'a FileContents,
        judgement: &'a Judgement,
    ) -> Result<Self, Fault> {
        let set = engine.builder.language_set(&job.languages)?;
        let submission = contents.load(&job.submission)?;
        let files = StudentFiles::find(&submission, judgement, &job.problem, &set.languages)?;
        Ok(Self {
            engine,
            job,
            contents,
            judgement,
            submission,
            set,
            files,
        })
    }

    async fn result_of(&self, check: &Check) -> TestResult {
        let test = check.test();
        let outcome = match self.outcome_of(&check.rule).await {
            Ok(outcome) => outcome,
            Err(fault) => return TestOutcome::of_fault(&test, fault).result,
        };
        let mut result = TestResult::skipped(&test);
        result.cached = !outcome.is_fresh && self.judgement.tests.iter().any(|test| test.cached);
        if let Some(finding) = outcome.finding {
            let is_required = check.is_required;
            result.verdict = Verdict::WrongAnswer;
            result.reason = Some(TestReason::CheckFailed(Box::new(FailedCheck {
                finding,
                is_required,
            })));
            result.evidence = Some(Arc::new(Evidence {
                output: outcome.output,
                ..Evidence::default()
            }));
        } else if self.passes_a_scored_test() {
            result.verdict = Verdict::Accepted;
            result.credit = Credit::Share(1.0);
        } else {
            result.reason = Some(TestReason::CheckNotEarned);
        }
        result
    }

    async fn outcome_of(&self, rule: &CheckRule) -> Result<CheckOutcome, Fault> {
        // Its code cannot be seen, so passing it would be a guess.
        if self
            .submission
            .files
            .iter()
            .any(|file| file.is_native_executable())
            && self.files.own.is_empty()
        {
            return Err(not_made(rule.name(), CheckObstacle::NoSources));
        }
        match rule {
            CheckRule::Memory => Box::pin(memory::check(self)).await,
            CheckRule::Warnings => Box::pin(warnings::check(self)).await,
            CheckRule::Banned { names } => Ok(banned::check(self, names)),
            CheckRule::Style(command) => Box::pin(style::check(self, command)).await,
        }
    }

    /// Where the checks have all the points, any test will do.
    fn passes_a_scored_test(&self) -> bool {
        let problem = &self.job.problem;
        let mut scored = problem.scoring.tests();
        scored.retain(|&(index, points)| {
            points > 0.0 && problem.tests[index].kind != TestKind::Check
        });
        self.results().any(|(index, result)| {
            let is_scored = scored.is_empty() || scored.iter().any(|&(own, _)| own == index);
            is_scored && result.verdict == Verdict::Accepted
        })
    }

    /// Each with its index among the problem's tests.
    fn results(&self) -> impl Iterator<Item = (usize, &TestResult)> {
        self.job
            .selected_tests()
            .into_iter()
            .zip(&self.judgement.tests)
    }

    /// The same job, with these additions to its languages.
    fn job_with(&self, additions: impl IntoIterator<Item = LanguageAddition>) -> Job {
        let mut job = self.job.clone();
        job.progress_id = None;
        Arc::make_mut(&mut job.languages)
            .additions
            .extend(additions);
        job
    }
}

fn not_made(check: &str, obstacle: CheckObstacle) -> Fault {
    Fault::CheckNotMade {
        check: check.to_owned(),
        obstacle,
    }
}
