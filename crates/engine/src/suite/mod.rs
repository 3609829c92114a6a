//! Runs a problem's unit tests on a submission, as few processes as the failures allow.

mod command;
mod hidden_build;
mod listing;
mod process;
mod progress;
mod readers;
mod renamed_tests;
mod suite_run;
mod test_outcome;

use std::rc::Rc;
use std::sync::Arc;

use judge_language::{CandidateSearch, SuiteBuild, SuiteCode};
use judge_model::digest::Digest;
use judge_model::error::Error;
use judge_model::fault::{BuildError, Fault};
use judge_model::job::{FileContents, Job};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::mismatch::Hint;
use judge_model::suite::{SAMPLE_GROUP, Suite};

pub use self::listing::list_tests;
pub use self::suite_run::run_tests;
use crate::judging::judge_candidates;
use crate::problem_files::read_included_files;
use crate::{Engine, LanguageSet};

/// `job` selects the tests of the suite's build with this index.
pub async fn judge_build(
    engine: &Engine,
    job: &Job,
    contents: &FileContents,
    index: usize,
) -> Result<Judgement, BuildError> {
    let suite = suite_of(job)?;
    if let Some(line) = &suite.files.command {
        let code = command::read_suite(suite, line)?;
        return command::judge_group(engine, job, contents, &code, index).await;
    }
    let set = engine.builder.language_set(&job.languages)?;
    let code = code_of(&set, job).await?;
    let build = build_at(&code.builds, index)?;
    let search = CandidateSearch {
        languages: &set.languages,
        rules: &job.hand_in,
        included: &read_included_files(&job.problem),
    };
    let candidates = code.candidates(&search, build, &contents.load(&job.submission)?)?;
    let mut judgement = judge_candidates(engine, job, &set, &candidates).await;
    if build.group != SAMPLE_GROUP && code.framework.compiles_tests() {
        let alone = code.without_tests(&candidates[0], build);
        let hiding =
            hidden_build::hide_messages(engine, job, &set, &code.framework, alone, &mut judgement);
        Box::pin(hiding).await?;
    }
    Ok(judgement)
}

fn build_at(builds: &[SuiteBuild], index: usize) -> Result<&SuiteBuild, Error> {
    builds.get(index).ok_or_else(|| {
        Error::judge("`listed` under [suite] names a test whose file is gone")
            .help("restore the files in suite/, or export the problem again")
    })
}

fn suite_of(job: &Job) -> Result<&Suite, Fault> {
    let suite = job.problem.suite.as_ref();
    Ok(suite.ok_or(Error::judge("the suite did not come with the job"))?)
}

async fn code_of(set: &LanguageSet, job: &Job) -> Result<Rc<SuiteCode>, Fault> {
    let suite = suite_of(job)?;
    let code = set.suite_code(&job.problem, &suite.files).await?;
    check_is_as_listed(suite, code.hash)?;
    Ok(code)
}

/// Fails if the files are not those on which the tests were listed, since a test that is gone would fail everybody.
fn check_is_as_listed(suite: &Suite, files_hash: Digest) -> Result<(), Fault> {
    if suite.listed_on.is_some_and(|hash| hash != files_hash) {
        let path = suite.files.folder.display().to_string();
        return Err(Fault::TestFileChanged { path });
    }
    Ok(())
}

fn with_missing_names(job: &Job, mut result: TestResult, names: Vec<String>) -> TestResult {
    let names = names_in_interface(job, names);
    if let Some(evidence) = &mut result.evidence
        && !names.is_empty()
    {
        Arc::make_mut(evidence).hint = Some(Hint::MissingNames(names));
    }
    result
}

/// Those of `names` that a student may be told of.
fn names_in_interface(job: &Job, mut names: Vec<String>) -> Vec<String> {
    let interface = job.problem.suite.as_ref().map(|suite| &suite.interface);
    names.retain(|name| interface.is_some_and(|known| known.contains(name)));
    names.sort();
    names.dedup();
    names
}
