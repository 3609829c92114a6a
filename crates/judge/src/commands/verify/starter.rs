//! Checks that the starter leaves students something to do.

use judge_model::error::{Error, Result};
use judge_model::fault::{Fault, UnclearProgram};
use judge_model::judgement::Judgement;
use judge_model::score::Number;

use crate::course_engine::{CourseEngine, JobOptions, as_error};
use crate::prepared_problem::PreparedProblem;

pub async fn check(engine: &CourseEngine, prepared: &PreparedProblem) -> Result<()> {
    let Some(starter) = &prepared.package.starter else {
        return Ok(());
    };
    engine.events.planned(prepared.problem.tests.len());
    let judgement = engine
        .judge_program(prepared, starter, &JobOptions::default())
        .await?;
    let is_worth_points = judgement.max_score > Number(0.0);
    if is_worth_points && best_score(&judgement)? >= Some(judgement.max_score) {
        let message = format!("the starter, {}, earns full marks", starter.path.display());
        return Err(
            Error::check(message).help("take the solution out of it, or add a test that it fails")
        );
    }
    Ok(())
}

/// A starter may hold no program yet, or one for each language.
fn best_score(judgement: &Judgement) -> Result<Option<Number>> {
    match judgement.fault() {
        None => Ok(judgement.score),
        Some(Fault::UnclearProgram(UnclearProgram::SeveralPrograms { programs, .. })) => {
            let scores = programs.iter().filter_map(|program| program.score);
            Ok(scores.max_by(|one, other| one.0.total_cmp(&other.0)))
        }
        Some(Fault::UnclearProgram(_)) => Ok(None),
        Some(fault) => Err(as_error(fault.clone())),
    }
}
