//! One program on one test: run it, check it, and repeat it alone if the first run may have been unfair.

use std::fs::File;
use std::rc::Rc;
use std::sync::Arc;

use judge_model::case::Case;
use judge_model::error::Result;
use judge_model::evidence::EvidenceSize;
use judge_model::fault::Fault;
use judge_model::judgement::{RepeatReason, TestReason, TestResult};
use judge_model::limits::Limits;
use judge_model::mismatch::Hint;
use judge_model::problem::{Convention, Problem, Test};
use judge_model::run::RunFailure;
use judge_model::verdict::Verdict;

use super::failed_run::FailedRun;
use crate::build::SelfTests;
use crate::check::{CaseRun, Interaction, interact};
use crate::run::{Execution, FinishedRun, Patience, Runner, Supervisors, Turn, streams};
use crate::{BuiltProgram, CheckResult, Checkers, OutputChecker, Snapshots};

pub struct TestRunner {
    pub(crate) runner: Rc<Runner>,
    output_checker: Rc<OutputChecker>,
    self_tests: Rc<SelfTests>,
    snapshots: Rc<Snapshots>,
}

pub struct TestRun<'a> {
    pub problem: &'a Problem,
    /// The problem's checkers and interactor, already built.
    pub checkers: &'a Checkers,
    /// It need not be one of the problem's own.
    pub test: &'a Test,
    pub program: &'a BuiltProgram,
    pub limits: Limits,
    pub evidence: EvidenceSize,
}

pub struct TestOutcome {
    pub result: TestResult,
    /// What the program printed, or what its interactor wrote. Nothing after a fault.
    pub output: Option<File>,
}

#[derive(Clone, Copy)]
pub(super) enum Scheduling {
    BesideOthers,
    /// Nothing else of ours runs, and waiting for a core is not held against the program.
    Alone,
}

pub(super) struct CheckedRun {
    pub run: FinishedRun,
    pub result: CheckResult,
    pub output: File,
}

impl Scheduling {
    pub fn patience(self) -> Patience {
        match self {
            Self::BesideOthers => Patience::WaitingCounts,
            Self::Alone => Patience::WaitingIsFree,
        }
    }

    pub async fn turn(self, supervisors: &Supervisors) -> Turn<'_> {
        match self {
            Self::BesideOthers => supervisors.turn().await,
            Self::Alone => supervisors.turn_alone().await,
        }
    }
}

impl TestRunner {
    pub(crate) fn new(
        runner: Rc<Runner>,
        output_checker: Rc<OutputChecker>,
        self_tests: Rc<SelfTests>,
        snapshots: Rc<Snapshots>,
    ) -> Self {
        Self {
            runner,
            output_checker,
            self_tests,
            snapshots,
        }
    }

    pub async fn run(&self, test_run: &TestRun<'_>) -> TestOutcome {
        let mut outcome = self.run_on_unchanged_files(test_run).await;
        // The file may have been only touched, or restored since.
        if matches!(outcome, Err(Fault::TestFileChanged { .. })) {
            outcome = Box::pin(self.run_on_unchanged_files(test_run)).await;
        }
        outcome.unwrap_or_else(|fault| TestOutcome::of_fault(test_run.test, fault))
    }

    async fn run_on_unchanged_files(&self, test_run: &TestRun<'_>) -> Result<TestOutcome, Fault> {
        let files = self
            .snapshots
            .confirm(test_run.problem, test_run.test)
            .await?;
        let outcome = self.run_fairly(test_run).await;
        files.check_unchanged()?;
        outcome
    }

    /// Runs the test, and repeats it alone if that run may have been unfair. A failure stands only if the toolchain
    /// passes its self-test.
    async fn run_fairly(&self, test_run: &TestRun<'_>) -> Result<TestOutcome, Fault> {
        let mut checked = self.run_once(test_run, Scheduling::BesideOthers).await?;
        let repeated = reason_to_repeat(&checked);
        if repeated.is_some() {
            checked = self.run_once(test_run, Scheduling::Alone).await?;
        }
        let outcome =
            checked.into_outcome(test_run.problem, test_run.test, repeated, test_run.evidence)?;
        if outcome.result.verdict.is_failure() {
            self.self_tests.check(&test_run.program.toolchain).await?;
        }
        Ok(outcome)
    }

    async fn run_once(
        &self,
        test_run: &TestRun<'_>,
        scheduling: Scheduling,
    ) -> Result<CheckedRun, Fault> {
        let patience = scheduling.patience();
        let mut execution = Execution::new(test_run.program, test_run.limits, patience);
        execution.set_up_for_test(test_run.problem, test_run.test, &self.runner.supervisors)?;
        if let Some(case) = &test_run.test.case {
            return Box::pin(self.run_case(test_run, case, execution, scheduling)).await;
        }
        let Some(interactor) = &test_run.checkers.interactor else {
            return self.run_on_input(test_run, &execution, scheduling).await;
        };
        let interaction = Interaction {
            problem: test_run.problem,
            test: test_run.test,
            program: &execution,
            interactor,
        };
        Box::pin(self.run_interaction(test_run, &interaction, scheduling)).await
    }

    async fn turn(&self, scheduling: Scheduling) -> Turn<'_> {
        scheduling.turn(&self.runner.supervisors).await
    }

    async fn run_case(
        &self,
        test_run: &TestRun<'_>,
        case: &Case,
        mut execution: Execution<'_>,
        scheduling: Scheduling,
    ) -> Result<CheckedRun, Fault> {
        let folder = self.runner.workspace.new_folder()?;
        let kept = execution.case.keep(&case.output_files, folder.path());
        let stdin = streams::test_input(test_run.problem, test_run.test).await?;
        let turn = self.turn(scheduling).await;
        let (run, output) = self.runner.run(&execution, &stdin).await?;
        drop(turn);
        let case_run = CaseRun {
            problem: test_run.problem,
            checkers: test_run.checkers,
            output_checker: &self.output_checker,
            test: test_run.test,
            case,
            limits: test_run.limits,
            run: &run,
            output: &output,
            written: kept
                .iter()
                .map(|path| streams::open_written(path))
                .collect(),
        };
        let result = case_run.check().await?;
        Ok(CheckedRun {
            run,
            result,
            output,
        })
    }

    async fn run_on_input(
        &self,
        test_run: &TestRun<'_>,
        execution: &Execution<'_>,
        scheduling: Scheduling,
    ) -> Result<CheckedRun, Fault> {
        let stdin = streams::test_input(test_run.problem, test_run.test).await?;
        let turn = self.turn(scheduling).await;
        let (run, output) = self.runner.run(execution, &stdin).await?;
        drop(turn);
        // The next run starts before this one is checked.
        tokio::task::yield_now().await;
        let exit_codes = test_run.problem.exit_codes_on(test_run.test);
        let mut result = match run.facts.failure_allowing(exit_codes, &test_run.limits) {
            Some(failure) => self.explain_failure(test_run, failure, &output).await,
            None => self
                .check(test_run, &output)
                .await?
                .blaming_crash(&run.facts),
        };
        // The usual hint for no output would send the student the wrong way.
        if let Some(name) = &test_run.problem.output_file
            && result.verdict == Verdict::WrongAnswer
            && result.evidence.hint != Some(Hint::RightOutputWrongExitCode)
            && is_empty(&output)
        {
            result.evidence.hint = Some(Hint::OutputFileNotWritten(name.clone()));
        }
        Ok(CheckedRun {
            run,
            result,
            output,
        })
    }

    /// The result of a failed run, with a hint if the program printed the right output before it ended badly.
    async fn explain_failure(
        &self,
        test_run: &TestRun<'_>,
        failure: RunFailure,
        output: &File,
    ) -> CheckResult {
        let ended_badly = matches!(
            failure.verdict(),
            Verdict::RuntimeError | Verdict::WrongAnswer
        );
        // A checker takes time, so it is not run on an empty output.
        let is_worth_checking = test_run.problem.checkers.is_empty() || !is_empty(output);
        if ended_badly && is_worth_checking && self.is_right(test_run, output).await {
            return CheckResult::failed_after_right_output(failure);
        }
        failure.into()
    }

    /// Only for a hint. The verdict is settled, so a checker that fails here is no judge error.
    async fn is_right(&self, test_run: &TestRun<'_>, output: &File) -> bool {
        let result = self.check(test_run, output).await;
        result.is_ok_and(|result| result.verdict == Verdict::Accepted)
    }

    async fn run_interaction(
        &self,
        test_run: &TestRun<'_>,
        interaction: &Interaction<'_>,
        scheduling: Scheduling,
    ) -> Result<CheckedRun, Fault> {
        let turn = self.turn(scheduling).await;
        let finished = interact(&self.runner, interaction).await?;
        drop(turn);
        let mut result = finished.result;
        // A testlib interactor may leave the decision to the checker, which reads what it wrote.
        let checker_decides = interaction.interactor.settings.convention == Convention::Testlib
            && !test_run.problem.checkers.is_empty();
        if checker_decides && result.verdict == Verdict::Accepted {
            let transcript = result.evidence.transcript;
            result = self.check(test_run, &finished.output).await?;
            result.evidence.transcript = transcript;
        } else if checker_decides
            && result
                .evidence
                .hint
                .as_ref()
                .is_some_and(Hint::says_output_was_right)
            && !self.is_right(test_run, &finished.output).await
        {
            result.evidence.hint = None;
        }
        Ok(CheckedRun {
            run: finished.run,
            result,
            output: finished.output,
        })
    }

    async fn check(&self, test_run: &TestRun<'_>, output: &File) -> Result<CheckResult, Fault> {
        self.output_checker
            .check(test_run.problem, test_run.checkers, test_run.test, output)
            .await
    }
}

impl TestOutcome {
    /// A judge error.
    pub fn of_fault(test: &Test, fault: Fault) -> Self {
        let result = TestResult {
            verdict: Verdict::JudgeError,
            reason: Some(TestReason::Fault(Box::new(fault))),
            ..TestResult::skipped(test)
        };
        Self {
            result,
            output: None,
        }
    }
}

impl CheckedRun {
    pub fn into_outcome(
        self,
        problem: &Problem,
        test: &Test,
        repeated: Option<RepeatReason>,
        size: EvidenceSize,
    ) -> Result<TestOutcome> {
        let Self {
            run,
            mut result,
            output,
        } = self;
        let mut evidence = None;
        if result.verdict.is_failure() || size == EvidenceSize::WithOutput {
            let failed_run = FailedRun {
                problem,
                test,
                run: &run,
                output: &output,
            };
            failed_run.add_evidence(&mut result, size)?;
            evidence = Some(Arc::new(result.evidence));
        }
        let result = TestResult {
            name: test.name.clone(),
            kind: test.kind,
            sample: test.sample,
            verdict: result.verdict,
            cpu_ms: run.cpu_ms(),
            wall_ms: run.wall_ms(),
            memory_bytes: run.facts.memory.0,
            reason: result.reason,
            hint: None,
            credit: result.credit,
            repeated,
            output_hash: result.output_hash,
            evidence,
            cached: false,
        };
        Ok(TestOutcome {
            result,
            output: Some(output),
        })
    }
}

fn is_empty(output: &File) -> bool {
    output.metadata().is_ok_and(|file| file.len() == 0)
}

pub(super) fn reason_to_repeat(checked: &CheckedRun) -> Option<RepeatReason> {
    let verdict = checked.result.verdict;
    let ended_by_itself = checked.run.outcome.stop.is_none();
    if verdict == Verdict::TimeLimit && ended_by_itself {
        return Some(RepeatReason::Borderline);
    }
    if checked.run.was_starved() {
        return Some(RepeatReason::Starved);
    }
    if verdict != Verdict::Accepted && ended_by_itself && checked.run.outcome.disturbed {
        return Some(RepeatReason::Disturbed);
    }
    None
}
