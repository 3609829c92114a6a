//! Takes one job from its files to its judgement.

mod candidate_judge;
mod checks;
mod failed_run;
mod guessed_encoding;
mod judging_attempt;
mod parts;
mod pending_results;
mod result_cache;
mod several_programs;
mod shell_cases;
mod test_runner;
mod timeouts;

use futures_util::future::join_all;
use judge_language::{Candidate, CandidateSearch};
use judge_model::fault::BuildError;
use judge_model::job::{FileContents, Job};
use judge_model::judgement::Judgement;
use judge_model::score::Number;

use self::candidate_judge::CandidateJudge;
use self::judging_attempt::JudgingAttempt;
pub(crate) use self::judging_attempt::{blank_judgement, check_source_size};
use self::parts::{Part, PartJob};
pub(crate) use self::pending_results::PendingResults;
pub(crate) use self::result_cache::ResultCache;
pub(crate) use self::shell_cases::{ShellFolder, ShellWork, missing_tool};
pub use self::test_runner::{TestOutcome, TestRun, TestRunner};
use crate::problem_files::read_included_files;
use crate::{Engine, LanguageSet, suite};

pub async fn judge(engine: &Engine, job: &Job, contents: &FileContents) -> Judgement {
    if checks::are_selected_in(job) {
        return Box::pin(checks::judge_with_checks(engine, job, contents)).await;
    }
    judge_tests(engine, job, contents).await
}

/// For a job that selects no checks.
async fn judge_tests(engine: &Engine, job: &Job, contents: &FileContents) -> Judgement {
    let parts = parts::split(job);
    let judging = parts.iter().map(|part| judge_part(engine, part, contents));
    let judgements = join_all(judging).await;
    let part_jobs = parts.iter().map(|part| &part.job);
    parts::join(job, part_jobs.zip(judgements).collect())
}

async fn judge_part(engine: &Engine, part: &PartJob, contents: &FileContents) -> Judgement {
    let PartJob { part, job } = part;
    let judged = match part {
        Part::ShellCases => Box::pin(shell_cases::judge(engine, job, contents)).await,
        Part::Suite(build) => Box::pin(suite::judge_build(engine, job, contents, *build)).await,
        Part::Program | Part::Checks => judge_programs(engine, job, contents).await,
    };
    judged.unwrap_or_else(|error| give_up(engine, job, error))
}

pub fn give_up(engine: &Engine, job: &Job, error: BuildError) -> Judgement {
    JudgingAttempt::new(engine, job).give_up(error)
}

async fn judge_programs(
    engine: &Engine,
    job: &Job,
    contents: &FileContents,
) -> Result<Judgement, BuildError> {
    let set = engine.builder.language_set(&job.languages)?;
    let search = CandidateSearch {
        languages: &set.languages,
        rules: &job.hand_in,
        included: &read_included_files(&job.problem),
    };
    let submission = contents.load(&job.submission)?;
    let candidates = search.all_in(&submission)?;
    let judge = CandidateJudge::new(engine, job, &set);
    let judgement = several_programs::settle(&judge, &candidates).await;
    if judgement.score == Some(Number(0.0))
        && let Some(reserve) = search.reserve_in(&submission, &candidates[0])
    {
        let reserves = Box::pin(judge.judge(&reserve)).await;
        if reserves.score > judgement.score {
            return Ok(reserves);
        }
    }
    Ok(judgement)
}

/// There is at least one candidate, and the likeliest comes first.
pub async fn judge_candidates(
    engine: &Engine,
    job: &Job,
    set: &LanguageSet,
    candidates: &[Candidate<'_>],
) -> Judgement {
    several_programs::settle(&CandidateJudge::new(engine, job, set), candidates).await
}
