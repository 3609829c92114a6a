//! Runs the programs with which a problem's tests are made: generators, validators and the reference.

use std::fs::File;
use std::rc::Rc;

use judge_model::fault::Fault;
use judge_model::problem::{Problem, Test};
use judge_model::run::{ProgramExit, RunFailure};

use super::{Execution, FinishedRun, Runner, streams};
use crate::BuiltProgram;

pub struct HelperRunner {
    runner: Rc<Runner>,
}

pub struct HelperOutput {
    pub output: File,
    pub exit: ProgramExit,
    /// Set if it crashed, passed a limit or ended with a code that it may not.
    pub failure: Option<RunFailure>,
    /// The sandbox ended it, for passing a limit.
    pub was_stopped: bool,
    /// What its runtime said of a crash.
    pub crash: Option<String>,
    /// A few escaped lines.
    pub stderr: String,
}

impl HelperRunner {
    pub(crate) fn new(runner: Rc<Runner>) -> Self {
        Self { runner }
    }

    pub async fn run_generator(
        &self,
        generator: &BuiltProgram,
        problem: &Problem,
        args: &[String],
    ) -> Result<HelperOutput, Fault> {
        let mut execution = Execution::of_helper(generator, problem.helper_time);
        execution.args = args.to_vec();
        let _turn = self.runner.supervisors.turn().await;
        self.run(&execution, self.runner.empty_input()?).await
    }

    pub async fn run_validator(
        &self,
        validator: &BuiltProgram,
        problem: &Problem,
        test: &Test,
    ) -> Result<HelperOutput, Fault> {
        let mut execution = Execution::of_helper(validator, problem.helper_time);
        execution.args.clone_from(&test.validator_args);
        let _turn = self.runner.supervisors.turn().await;
        let stdin = streams::test_input(problem, test).await?;
        self.run(&execution, stdin).await
    }

    /// It is run as a solution is, but under the limits for helpers.
    pub async fn run_reference(
        &self,
        reference: &BuiltProgram,
        problem: &Problem,
        test: &Test,
    ) -> Result<HelperOutput, Fault> {
        let mut execution = Execution::of_helper(reference, problem.helper_time);
        execution.set_up_for_test(problem, test, &self.runner.supervisors)?;
        let _turn = self.runner.supervisors.turn().await;
        let stdin = streams::test_input(problem, test).await?;
        let (run, output) = self.runner.run(&execution, &stdin).await?;
        let facts = &run.facts;
        // What a reference printed before it crashed is no answer, whichever exit codes are allowed.
        let failure = match facts.crash {
            Some(_) => facts.failure(&execution.limits),
            None => facts.failure_allowing(problem.exit_codes_on(test), &execution.limits),
        };
        Ok(HelperOutput::new(run, output, failure))
    }

    async fn run(&self, execution: &Execution<'_>, stdin: File) -> Result<HelperOutput, Fault> {
        let (run, output) = self.runner.run(execution, &stdin).await?;
        let failure = run.facts.failure(&execution.limits);
        Ok(HelperOutput::new(run, output, failure))
    }
}

impl HelperOutput {
    fn new(run: FinishedRun, output: File, failure: Option<RunFailure>) -> Self {
        Self {
            output,
            exit: run.facts.exit,
            failure,
            was_stopped: run.outcome.stop.is_some(),
            stderr: run.short_stderr(),
            crash: run.facts.crash,
        }
    }
}
