//! Judges the cases that have a `setup` or a `run` line. The work needs no entry point for these.

mod case_runner;
mod folder;
mod makefiles;
mod missing_tools;
mod work;

use judge_model::digest::Digest;
use judge_model::fault::{BuildError, Fault};
use judge_model::job::{FileContents, Job};
use judge_model::judgement::{CompileError, Judgement, TestReason, TestResult};
use judge_model::submission::hashes;

use self::case_runner::ShellCaseRunner;
pub(crate) use self::folder::ShellFolder;
pub(crate) use self::missing_tools::missing_tool;
pub(crate) use self::work::ShellWork;
use super::judging_attempt::{blank_judgement, check_source_size};
use super::pending_results::PendingResults;
use super::result_cache::ResultCache;
use crate::build::Shell;
use crate::{Checkers, Engine, TestOutcome};

pub async fn judge(
    engine: &Engine,
    job: &Job,
    contents: &FileContents,
) -> Result<Judgement, BuildError> {
    let set = engine.builder.language_set(&job.languages)?;
    let work = ShellWork::gather(engine, &set, job, contents.load(&job.submission)?, &[]).await?;
    let mut judgement = blank_judgement(engine, job);
    work.describe_in(&mut judgement, job);
    check_source_size(work.source_bytes, judgement.limits)?;
    let shell = Shell::new(engine.test_runner.runner.clone(), work.toolchains.clone())?;
    let checkers = Checkers::build(&engine.builder, &set, &job.problem).await?;

    let results = PendingResults::new(job);
    let mut cache = None;
    if let Some(problem_hashes) = &job.problem_hashes {
        let files = hashes(&work.files);
        let key = Digest::of(&(
            shell.key(),
            files,
            judgement.limits,
            &job.problem.id,
            &job.hand_in,
        ));
        let opened = ResultCache::new(
            engine.cache.journal(key),
            &job.problem,
            problem_hashes,
            &checkers,
        )?;
        opened.enter_known_results(&job.problem, &results);
        judgement.tests_hash = Some(opened.tests_hash());
        cache = Some(opened);
    }

    let mut runner = ShellCaseRunner::new(engine, job, &work, &shell, &checkers)?;
    let mut not_run = results.selected().len();
    while let Some(index) = results.take_next_test() {
        let result = runner
            .judge(index)
            .await
            .unwrap_or_else(|fault| of_fault(job, index, fault));
        if let Some(cache) = &cache {
            cache.add_unless_ungraded(index, &result);
        }
        results.enter(index, result);
        results.announce(index, &engine.events);
        engine.events.finished(1);
        not_run -= 1;
    }
    engine.events.finished(not_run);

    results.conclude(&mut judgement, None);
    if let Some(error) = error_of_every_setup(job, &judgement) {
        PendingResults::new(job).conclude(&mut judgement, Some(BuildError::Source(error)));
    }
    Ok(judgement)
}

fn of_fault(job: &Job, index: usize, fault: Fault) -> TestResult {
    TestOutcome::of_fault(&job.problem.tests[index], fault).result
}

/// The first setup's error, if no case got past its setup. Students always see that, so it is taken only from a
/// setup that could not have read a hidden file.
fn error_of_every_setup(job: &Job, judgement: &Judgement) -> Option<CompileError> {
    let was_built = |result: &TestResult| !matches!(result.reason, Some(TestReason::NotBuilt(_)));
    if judgement.tests.iter().any(was_built) {
        return None;
    }
    let test = &job.problem.tests[*job.selected_tests().first()?];
    let is_fresh = test.case.as_ref().is_some_and(|case| !case.same_folder);
    match &judgement.tests.first()?.reason {
        Some(TestReason::NotBuilt(error))
            if test.sample || (is_fresh && test.data_files.is_empty()) =>
        {
            Some(CompileError::clone(error))
        }
        _ => None,
    }
}
