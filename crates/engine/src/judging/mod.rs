//! Takes one job from its files to its judgement.

mod judging_attempt;
mod pending_results;
mod result_cache;
mod test_runner;
mod timeouts;

use judge_language::BuildPlans;
use judge_model::fault::Fault;
use judge_model::job::{FileContents, Job};
use judge_model::judgement::Judgement;

use self::judging_attempt::JudgingAttempt;
pub use self::test_runner::{TestOutcome, TestRun, TestRunner};
use crate::Engine;
use crate::problem_files::read_included_files;

pub async fn judge(engine: &Engine, job: &Job, contents: &FileContents) -> Judgement {
    match try_each_plan(engine, job, contents).await {
        Ok(judgement) => judgement,
        Err(fault) => give_up(engine, job, fault),
    }
}

pub fn give_up(engine: &Engine, job: &Job, fault: Fault) -> Judgement {
    JudgingAttempt::new(engine, job).give_up(fault)
}

/// The judgement under the first plan that gives no compile error. If all do, that of the work as it was handed in.
async fn try_each_plan(
    engine: &Engine,
    job: &Job,
    contents: &FileContents,
) -> Result<Judgement, Fault> {
    let set = engine.builder.language_set(&job.languages)?;
    let submission = contents.load(&job.submission)?;
    let included = read_included_files(&job.problem);
    let mut plans = BuildPlans::new(&set.languages, &submission, &included);

    let as_handed_in = JudgingAttempt::new(engine, job)
        .judge_with_plan(&set, plans.first()?)
        .await;
    let Some(mut last_error) = as_handed_in.compile_error().cloned() else {
        return Ok(as_handed_in);
    };
    while let Some(plan) = plans.next_after(&last_error) {
        engine.events.planned(as_handed_in.tests.len());
        let judgement =
            Box::pin(JudgingAttempt::new(engine, job).judge_with_plan(&set, plan?)).await;
        match judgement.compile_error() {
            Some(error) => last_error = error.clone(),
            None => return Ok(judgement),
        }
    }
    Ok(as_handed_in)
}
