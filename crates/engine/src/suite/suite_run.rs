//! Starts one process after another for a built suite, until each test has its result.

use std::io::Read;

use judge_language::Framework;
use judge_model::error::{Error, FileContext};
use judge_model::fault::Fault;
use judge_model::job::Job;
use judge_model::judgement::TestResult;
use judge_model::limits::Limits;

use judge_model::problem::Test;
use judge_model::suite::MOST_TESTS;
use judge_model::units::Size;

use super::process::SuiteProcess;
use super::progress::SuiteProgress;
use super::readers::{lap_rule, read_events, skip_request};
use super::test_outcome::SuiteTestOutcome;
use super::with_missing_names;
use crate::judging::PendingResults;
use crate::run::{Execution, Patience, streams};
use crate::{BuiltProgram, Engine};

/// The framework's own lines come on top of what the tests may print.
const ROOM_FOR_EVENTS: Size = Size::mib(1);
/// For tests that the student has added, and for the work outside tests.
const SPARE_PROCESSES: usize = 20;

pub struct SuiteRun<'a> {
    engine: &'a Engine,
    job: &'a Job,
    program: &'a BuiltProgram,
    framework: &'a Framework,
    limits: Limits,
    /// How many tests there are, or may be.
    test_count: usize,
    process_count: usize,
    pub progress: SuiteProgress<'a>,
}

/// Enters the result of each of the job's tests that is still wanted. Returns the indexes of those that were run.
pub async fn run_tests(
    engine: &Engine,
    job: &Job,
    program: &BuiltProgram,
    limits: Limits,
    results: &PendingResults<'_>,
) -> Result<Vec<usize>, Fault> {
    let tests = &job.problem.tests;
    let build = results
        .selected()
        .first()
        .and_then(|&index| tests[index].suite_test.as_ref());
    let mut indexes = Vec::new();
    let mut ids = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        if let Some(own) = test
            .suite_test
            .as_ref()
            .filter(|own| Some(own.build) == build.map(|first| first.build))
        {
            indexes.push(index);
            ids.push(own.id.as_str());
        }
    }
    let is_wanted = |index: usize| results.selected().contains(&index) && results.is_wanted(index);
    let mut run = SuiteRun::new(engine, job, program, limits, &ids)?;
    let mut entered = Vec::new();
    while indexes.iter().any(|&index| is_wanted(index)) {
        let others = indexes
            .iter()
            .zip(&ids)
            .filter(|(index, _)| !is_wanted(**index) && !entered.contains(*index));
        let unwanted: Vec<&str> = others.map(|(_, id)| *id).collect();
        run.start_process(&unwanted).await?;
        if run.progress.is_over() {
            run.progress.find_renamed_tests(&unwanted)?;
        }
        // A later failure can take back a pass, so every result is entered again.
        for (&index, id) in indexes.iter().zip(&ids) {
            let outcome = run.progress.outcome_of(id);
            if unwanted.contains(id) || (outcome.is_none() && !run.progress.is_over()) {
                continue;
            }
            results.enter(index, run.result_of(&tests[index], outcome));
            if !entered.contains(&index) {
                entered.push(index);
                results.announce(index, &engine.events);
            }
        }
    }
    Ok(entered)
}

impl<'a> SuiteRun<'a> {
    /// `listed` is empty while the tests are being listed.
    pub fn new(
        engine: &'a Engine,
        job: &'a Job,
        program: &'a BuiltProgram,
        limits: Limits,
        listed: &'a [&'a str],
    ) -> Result<Self, Fault> {
        let language = &program.toolchain.language;
        let framework = language.framework.as_deref();
        let framework = framework.ok_or(Error::judge("the build is no suite's"))?;
        Ok(Self {
            engine,
            job,
            program,
            framework,
            limits,
            test_count: if listed.is_empty() {
                MOST_TESTS
            } else {
                listed.len()
            },
            process_count: 0,
            progress: SuiteProgress::new(language, framework, limits, listed),
        })
    }

    /// Runs the tests that are neither settled nor `unwanted`, as far as one process gets.
    pub async fn start_process(&mut self, unwanted: &[&str]) -> Result<(), Fault> {
        self.process_count += 1;
        // A test may need a fresh start, and then a repeat.
        if self.process_count > 3 * self.test_count + SPARE_PROCESSES {
            return Err(Error::judge(
                "the suite's process keeps ending in tests that the suite does not have",
            )
            .into());
        }
        let mut skipped = self.progress.settled();
        skipped.extend(unwanted);
        let request = skip_request(self.framework.reader, &skipped);
        let mut execution = self.execution()?;
        execution.args = request.args;

        let runner = &self.engine.test_runner.runner;
        let stdin =
            streams::sealed_copy(&request.input.as_bytes()).writing(runner.workspace.path())?;
        let turn = match execution.patience {
            Patience::WaitingIsFree => runner.supervisors.turn_alone().await,
            Patience::WaitingCounts => runner.supervisors.turn().await,
        };
        let (run, output) = runner.run(&execution, &stdin).await?;
        drop(turn);

        let mut printed = Vec::new();
        let reading = streams::reopen(&output).and_then(|mut file| file.read_to_end(&mut printed));
        reading.reading(runner.workspace.path())?;
        let events = read_events(
            self.framework.reader,
            &printed,
            &self.program.sources.teachers_paths,
        );
        self.progress.absorb(SuiteProcess { run, events }, unwanted);
        Ok(())
    }

    fn execution(&self) -> Result<Execution<'a>, Fault> {
        let patience = if self.progress.must_run_alone() {
            Patience::WaitingIsFree
        } else {
            Patience::WaitingCounts
        };
        let limits = Limits {
            output: Size(self.limits.output.0 + ROOM_FOR_EVENTS.0),
            ..self.limits
        };
        let mut execution = Execution::new(self.program, limits, patience);
        execution.set_up_for_test(
            &self.job.problem,
            &Test::default(),
            &self.engine.supervisors,
        )?;
        execution.output_file = None;
        let most_laps = (self.test_count + SPARE_PROCESSES) as u32;
        execution.laps = Some(lap_rule(
            self.framework.reader,
            self.framework.start_up.0,
            most_laps,
        ));
        Ok(execution)
    }

    /// Without an outcome, the test was not run.
    pub fn result_of(&self, test: &Test, outcome: Option<&SuiteTestOutcome>) -> TestResult {
        let outcome = outcome.cloned().unwrap_or_default();
        let missing = self.framework.missing_names_in(&outcome.words());
        with_missing_names(self.job, outcome.result(test, self.job.evidence), missing)
    }
}
