//! Asks a problem's validators whether an input has the form that the statement promises.

use judge_engine::{HelperOutput, Rereadable};
use judge_model::error::Result;
use judge_model::package::ProblemPackage;
use judge_model::problem::{Program, Role, Test};
use judge_model::run::{ProgramExit, RunFailure};
use judge_report::wording::InWords;

use super::{AuthoringTools, helper_failed};
use crate::course_engine::as_error;

/// How a validator accepts an input in the ICPC convention. Others exit with 0.
const ICPC_VALID: ProgramExit = ProgramExit::Code(42);
/// How much of a validator's standard output is taken for its reason.
const QUOTED_BYTES: usize = 200;

/// The most telling thing that a validator left when it rejected an input.
pub enum InvalidInputReason {
    /// What its runtime said of a crash, such as a failed assertion.
    Crash(String),
    LastLineOfStderr(String),
    StartOfStdout(String),
    /// It printed nothing, so there is only the way in which it ended.
    SilentFailure(RunFailure),
    /// It printed nothing and exited with 0, in a package where only 42 accepts.
    ExitedWithZero,
}

impl InvalidInputReason {
    fn of(run: HelperOutput) -> Self {
        if let Some(crash) = run.crash
            && !crash.is_empty()
        {
            return Self::Crash(crash);
        }
        if let Some(line) = run.stderr.lines().last()
            && !line.is_empty()
        {
            return Self::LastLineOfStderr(line.to_owned());
        }
        let start = run.output.head(QUOTED_BYTES).unwrap_or_default();
        let printed = String::from_utf8_lossy(&start).trim().to_owned();
        if !printed.is_empty() {
            return Self::StartOfStdout(printed);
        }
        match run.failure {
            Some(failure) => Self::SilentFailure(failure),
            None => Self::ExitedWithZero,
        }
    }
}

impl InWords for InvalidInputReason {
    fn in_words(&self) -> String {
        match self {
            Self::Crash(text) | Self::LastLineOfStderr(text) | Self::StartOfStdout(text) => {
                text.clone()
            }
            Self::SilentFailure(failure) => failure.in_words(),
            Self::ExitedWithZero => "it exited with 0, not 42".to_owned(),
        }
    }
}

/// The reason of the first validator that rejects the test's input, or `None` if they all accept it.
pub async fn why_invalid(
    tools: AuthoringTools<'_>,
    test: &Test,
) -> Result<Option<InvalidInputReason>> {
    for validator in &tools.package.validators {
        let run = run_validator(tools, validator, test).await?;
        if !means_valid(run.exit, tools.package) {
            return Ok(Some(InvalidInputReason::of(run)));
        }
    }
    Ok(None)
}

/// Builds and runs the validator. Fails if it was stopped at a limit, since it has then said nothing about the input.
async fn run_validator(
    tools: AuthoringTools<'_>,
    validator: &Program,
    test: &Test,
) -> Result<HelperOutput> {
    let role = Role::Validator;
    let built = tools.engine.build_program(validator, role).await?;
    let runner = &tools.engine.inner.helper_runner;
    let run = runner
        .run_validator(&built, tools.problem, test)
        .await
        .map_err(as_error)?;
    if run.was_stopped {
        let cause = run.failure.as_ref().map(InWords::in_words);
        let cause = cause.unwrap_or_default();
        return Err(helper_failed(role, validator, &run, &cause));
    }
    Ok(run)
}

/// Whether a validator that ended this way accepts the input. Exit code 42 always accepts. So does 0, unless the
/// package insists on 42.
fn means_valid(exit: ProgramExit, package: &ProblemPackage) -> bool {
    if package.validators_exit_42 {
        return exit == ICPC_VALID;
    }
    exit == ICPC_VALID || exit == ProgramExit::Code(0)
}
