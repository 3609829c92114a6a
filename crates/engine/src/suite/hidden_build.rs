//! Keeps what a compiler says about hidden tests from students, and still tells them what is wrong with their work.

use judge_language::{Candidate, Framework, Purpose};
use judge_model::fault::{BuildError, Fault};
use judge_model::job::Job;
use judge_model::judgement::{CompileFailure, Judgement};

use super::names_in_interface;
use crate::{Engine, LanguageSet};

/// `alone` is the work without the tests. If that does not build either, its messages take the place of the others.
pub async fn hide_messages(
    engine: &Engine,
    job: &Job,
    set: &LanguageSet,
    framework: &Framework,
    alone: Option<Candidate<'_>>,
    judgement: &mut Judgement,
) -> Result<(), Fault> {
    judgement.compiler_warnings.clear();
    let Some(BuildError::Source(error)) = &mut judgement.build_error else {
        return Ok(());
    };
    if error.cause != CompileFailure::Rejected {
        error.messages.clear();
        return Ok(());
    }
    let missing = names_in_interface(job, framework.missing_names_in(&error.messages));
    error.cause = CompileFailure::RejectedWithHiddenTests { missing };
    let Some(alone) = alone else {
        return Ok(());
    };
    match engine
        .builder
        .first_that_builds(set, &alone, Purpose::ProblemProgram)
        .await
    {
        Ok(program) => engine.builder.builds.discard(program),
        Err(BuildError::Source(own_error)) => *error = own_error,
        Err(BuildError::Judge(fault)) => return Err(fault),
    }
    Ok(())
}
