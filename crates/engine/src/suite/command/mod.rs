//! The framework `command`: a shell line that writes a JUnit XML report. It is run once for each group.

mod command_run;

use judge_language::{CommandSuite, Frameworks, SuiteBuild, read_files};
use judge_model::digest::Digest;
use judge_model::fault::{BuildError, Fault};
use judge_model::job::{FileContents, Job};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::problem::Test;
use judge_model::submission::hashes;
use judge_model::suite::{ListedBuild, Suite, SuiteCommand, SuiteListing};

use self::command_run::CommandRun;
use super::listing::{blank_listing, listed_test};
use super::test_outcome::SuiteTestOutcome;
use super::{build_at, check_is_as_listed, with_missing_names};
use crate::judging::{PendingResults, ResultCache, blank_judgement, check_source_size};
use crate::{Checkers, Engine};

pub fn read_suite(suite: &Suite, command: &SuiteCommand) -> Result<CommandSuite, Fault> {
    let folder = &suite.files.folder;
    let files = if folder.exists() {
        read_files(folder)?
    } else {
        Vec::new()
    };
    let code = CommandSuite::new(&command.run, files);
    check_is_as_listed(suite, code.hash)?;
    Ok(code)
}

/// `job` selects the tests of the group with this index.
pub async fn judge_group(
    engine: &Engine,
    job: &Job,
    contents: &FileContents,
    code: &CommandSuite,
    index: usize,
) -> Result<Judgement, BuildError> {
    let run = CommandRun::prepare(
        engine,
        job,
        code,
        build_at(&code.builds, index)?,
        contents.load(&job.submission)?,
    )
    .await?;
    let mut judgement = blank_judgement(engine, job);
    run.work.describe_in(&mut judgement, job);
    judgement.limits = run.limits;
    check_source_size(run.work.source_bytes, judgement.limits)?;

    let results = PendingResults::new(job);
    let cache = open_cache(engine, job, &run).await?;
    if let Some(cache) = &cache {
        cache.enter_known_results(&job.problem, &results);
        judgement.tests_hash = Some(cache.tests_hash());
    }
    if results.left_to_run() > 0 {
        let report = run.start().await?;
        for &index in results.selected() {
            let test = &job.problem.tests[index];
            let id = test.suite_test.as_ref().map_or("", |own| &own.id);
            let result = result_of(job, test, report.outcome_of(id));
            cache
                .iter()
                .for_each(|cache| cache.add_unless_ungraded(index, &result));
            results.enter(index, result);
        }
    }
    engine.events.finished(results.selected().len());
    results.conclude(&mut judgement, None);
    Ok(judgement)
}

async fn open_cache(
    engine: &Engine,
    job: &Job,
    run: &CommandRun<'_>,
) -> Result<Option<ResultCache>, Fault> {
    let Some(problem_hashes) = &job.problem_hashes else {
        return Ok(None);
    };
    let set = engine.builder.language_set(&job.languages)?;
    let checkers = Checkers::build(&engine.builder, &set, &job.problem).await?;
    let key = Digest::of(&(
        run.shell.key(),
        hashes(&run.work.files),
        run.limits,
        run.command,
    ));
    let journal = engine.cache.journal(key);
    Ok(Some(ResultCache::new(
        journal,
        &job.problem,
        problem_hashes,
        &checkers,
    )?))
}

/// The tool may be any, so each framework's way to say that a name is missing is tried.
fn result_of(job: &Job, test: &Test, outcome: &SuiteTestOutcome) -> TestResult {
    let words = outcome.words();
    let frameworks = Frameworks::built_in().all.iter();
    let missing = frameworks.flat_map(|framework| framework.missing_names_in(&words));
    with_missing_names(job, outcome.result(test, job.evidence), missing.collect())
}

pub async fn list_tests(
    engine: &Engine,
    job: &Job,
    contents: &FileContents,
    suite: &Suite,
    code: &CommandSuite,
) -> Result<SuiteListing, Fault> {
    let solution = contents.load(&job.submission)?;
    let mut builds = Vec::new();
    for build in &code.builds {
        let mut listed = blank_listing(suite, build);
        match CommandRun::prepare(engine, job, code, build, solution.clone()).await {
            Ok(run) => list_group(job, &run, build, &mut listed).await?,
            Err(BuildError::Source(error)) => listed.compile_error = Some(error),
            Err(BuildError::Judge(fault)) => return Err(fault),
        }
        builds.push(listed);
    }
    Ok(SuiteListing {
        files_hash: code.hash,
        interface: code.names_shared_with(&solution),
        builds,
    })
}

async fn list_group(
    job: &Job,
    run: &CommandRun<'_>,
    build: &SuiteBuild,
    listed: &mut ListedBuild,
) -> Result<(), Fault> {
    let report = run.start().await?;
    for (id, outcome) in &report.tests {
        listed
            .tests
            .push(result_of(job, &listed_test(build, id), outcome));
    }
    if !report.was_written {
        listed.trouble = Some(result_of(
            job,
            &listed_test(build, ""),
            &report.of_other_tests,
        ));
    }
    Ok(())
}
