//! Runs a program against the problem's interactor.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::os::fd::AsFd;

use judge_model::error::FileContext;
use judge_model::fault::Fault;
use judge_model::mismatch::Hint;
use judge_model::problem::{Problem, Test};
use judge_model::run::Overrun;
use judge_model::verdict::Verdict;
use judge_sandbox::Stdout;
use tokio::sync::Notify;

use super::CheckResult;
use super::checker_answer::CheckerCall;
use super::checker_folder::CheckerFolder;
use super::checkers::BuiltChecker;
use super::relay::{Connection, ProcessPipes, Relay, RelayEnd};
use super::transcript::{Speaker, Transcript};
use crate::run::{Execution, FinishedRun, Runner};

/// Who talks to whom, on which test.
pub struct Interaction<'a> {
    pub problem: &'a Problem,
    pub test: &'a Test,
    pub program: &'a Execution<'a>,
    pub interactor: &'a BuiltChecker,
}

pub struct FinishedInteraction {
    /// The program's run, not the interactor's.
    pub run: FinishedRun,
    /// A failure of the interactor's own is in here, as `JE`.
    pub result: CheckResult,
    /// What a testlib interactor wrote for the checker.
    pub output: File,
}

/// One try at an interaction. Its four tasks (the two runs and the two relays) signal each other through it.
struct Conversation<'a> {
    runner: &'a Runner,
    interaction: &'a Interaction<'a>,
    folder: CheckerFolder,
    transcript: RefCell<Transcript>,
    program_is_running: Cell<bool>,
    program_must_stop: Notify,
    program_has_ended: Notify,
    /// Signals that the program did not end by itself.
    program_was_stopped: Notify,
}

struct InteractorAnswer {
    result: CheckResult,
    /// It rejected the program, or failed, while the program was still running.
    cut_program_short: bool,
}

/// Runs the program against the interactor. Call this during a turn. After a fault, such as a supervisor's death,
/// the interaction is repeated once.
pub async fn interact(
    runner: &Runner,
    interaction: &Interaction<'_>,
) -> Result<FinishedInteraction, Fault> {
    if let Ok(finished) = Conversation::new(runner, interaction).await?.hold().await {
        return Ok(finished);
    }
    Conversation::new(runner, interaction).await?.hold().await
}

impl<'a> Conversation<'a> {
    async fn new(runner: &'a Runner, interaction: &'a Interaction<'a>) -> Result<Self, Fault> {
        let folder = CheckerFolder::new(&runner.workspace, interaction.problem, interaction.test);
        Ok(Self {
            runner,
            interaction,
            folder: folder.await?,
            transcript: RefCell::default(),
            program_is_running: Cell::new(true),
            program_must_stop: Notify::new(),
            program_has_ended: Notify::new(),
            program_was_stopped: Notify::new(),
        })
    }

    /// Connects the program and the interactor through the relays, and runs both to their end.
    async fn hold(&self) -> Result<FinishedInteraction, Fault> {
        let Interaction { problem, test, .. } = *self.interaction;
        let supervisors = &self.runner.supervisors;
        let execution =
            self.folder
                .execution(self.interaction.interactor, problem, test, supervisors);
        let program = Connection::new().writing(self.runner.workspace.path())?;
        let interactor = Connection::new().writing(self.runner.workspace.path())?;
        let to_program = Relay {
            speaker: Speaker::Interactor,
            from: interactor.from_process,
            to: program.to_process,
            limit: execution.limits.output.0,
        };
        let to_interactor = Relay {
            speaker: Speaker::Program,
            from: program.from_process,
            to: interactor.to_process,
            limit: self.program_output_limit(),
        };
        let (run, answer, _, program_output) = tokio::join!(
            self.run_program(program.process),
            self.run_interactor(execution, interactor.process),
            to_program.run(&self.transcript),
            self.relay_from_program(to_interactor),
        );
        self.conclude(run?, answer?, program_output)
    }

    fn program_output_limit(&self) -> u64 {
        // The package formats limit what a program prints, but not what it says to an interactor.
        if self.interaction.problem.limits_as_written {
            return u64::MAX;
        }
        self.interaction.program.limits.output.0
    }

    async fn run_program(&self, pipes: ProcessPipes) -> Result<FinishedRun, Fault> {
        let cancel = self.program_must_stop.notified();
        let run = self.run_side(self.interaction.program, pipes, cancel).await;
        self.program_is_running.set(false);
        self.program_has_ended.notify_one();
        let ended_by_itself = run.as_ref().is_ok_and(|run| run.outcome.stop.is_none());
        if !ended_by_itself {
            self.program_was_stopped.notify_one();
        }
        run
    }

    /// Runs the interactor and reads its answer. If it rejects or fails, a program that is still running is stopped.
    async fn run_interactor(
        &self,
        mut execution: Execution<'_>,
        pipes: ProcessPipes,
    ) -> Result<InteractorAnswer, Fault> {
        // The interactor's time starts to run out only once the program has ended. The program's own wall limit
        // ends a deadlock.
        let own_time = execution.stop_at_wall;
        let program = self.interaction.program;
        execution.stop_at_wall += program.stop_at_wall + program.free_waiting();
        let overdue = async {
            self.program_has_ended.notified().await;
            tokio::time::sleep(own_time).await;
        };
        let run = self.run_side(&execution, pipes, overdue).await;
        let result = run.map(|run| self.read_answer(&run, &execution));
        let lets_program_finish = result
            .as_ref()
            .is_ok_and(|result| matches!(result.verdict, Verdict::Accepted | Verdict::Partial));
        let cut_program_short = self.program_is_running.get() && !lets_program_finish;
        if cut_program_short {
            self.program_must_stop.notify_one();
        }
        Ok(InteractorAnswer {
            result: result?,
            cut_program_short,
        })
    }

    /// Runs the program or the interactor. Its pipes stay open until the run is over, so the other side learns of
    /// its end only after we do.
    async fn run_side(
        &self,
        execution: &Execution<'_>,
        pipes: ProcessPipes,
        cancel: impl Future<Output = ()>,
    ) -> Result<FinishedRun, Fault> {
        let supervisors = &self.runner.supervisors;
        let request = execution.request(supervisors);
        let stdout = Stdout::Pipe(pipes.stdout.as_fd());
        let outcome = supervisors
            .run(&request, pipes.stdin.as_fd(), stdout, cancel)
            .await?;
        FinishedRun::new(execution, outcome, supervisors)
    }

    fn read_answer(&self, run: &FinishedRun, execution: &Execution<'_>) -> CheckResult {
        let call = CheckerCall {
            checker: self.interaction.interactor,
            test: self.interaction.test,
            folder: &self.folder,
            run,
            limits: execution.limits,
        };
        call.result().unwrap_or_else(CheckResult::from)
    }

    async fn relay_from_program(&self, relay: Relay) -> RelayEnd {
        // `biased` asks the relay first, so a passed limit is reported even if the program has also been stopped.
        let end = tokio::select! {
            biased;
            end = relay.run(&self.transcript) => end,
            // The interactor need not work through what a program that was stopped had piled up.
            () = self.program_was_stopped.notified() => RelayEnd::Finished,
        };
        if end == RelayEnd::PassedLimit {
            self.program_must_stop.notify_one();
        }
        end
    }

    /// Decides the result. A judge error comes first, then the program's own failure, then the interactor's answer.
    fn conclude(
        &self,
        mut run: FinishedRun,
        answer: InteractorAnswer,
        program_output: RelayEnd,
    ) -> Result<FinishedInteraction, Fault> {
        let has_flooded = program_output == RelayEnd::PassedLimit;
        if has_flooded {
            run.facts.overrun = Some(Overrun::Output);
        }
        // A program that the interactor has walked away from is bound to fail, and that is not its mistake.
        let failure_is_its_own = has_flooded || !answer.cut_program_short;
        let mut result = answer.result;
        if result.verdict != Verdict::JudgeError && failure_is_its_own {
            result = self.with_failure_of_program(result, &run);
        }
        if run.facts.overrun == Some(Overrun::Wall) {
            result.evidence.hint = Some(Hint::BothWaiting);
        }
        result.evidence.transcript = self.transcript.borrow().excerpt();
        Ok(FinishedInteraction {
            run,
            result,
            output: self.folder.interactor_output()?,
        })
    }

    /// The program's failure if it had one, and otherwise the interactor's answer.
    fn with_failure_of_program(&self, answer: CheckResult, run: &FinishedRun) -> CheckResult {
        let Interaction {
            problem, program, ..
        } = self.interaction;
        match run
            .facts
            .failure_allowing(&problem.exit_codes, &program.limits)
        {
            None => answer.blaming_crash(&run.facts),
            Some(failure) if answer.verdict == Verdict::Accepted => {
                CheckResult::failed_after_right_output(failure)
            }
            Some(failure) => failure.into(),
        }
    }
}
