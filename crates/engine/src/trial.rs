//! One program on one test: run it, repeat it alone if the first run may have been unfair, and check it.

use std::fs::File;
use std::sync::Arc;

use judge_sandbox::StopReason;

use crate::check::Ruling;
use crate::compare::{Rereadable, TestFile};
use crate::execute::{Job, Run};
use crate::{Built, Engine, Exam, files};
use judge_model::error::{Error, FileContext, Result};
use judge_model::evidence::Excerpt;
use judge_model::judgement::{RepeatReason, TestResult};
use judge_model::limits::Limits;
use judge_model::problem::{Problem, Test};
use judge_model::verdict::{Verdict, rank};

const INPUT_LINES: usize = 5;
const INPUT_BYTES: usize = 16 * 1024;

const RIGHT_BUT_FAILED: &str = "The output was right, but then the program failed. Does it wait for a key, or return something other than 0?";

pub struct Trial<'a> {
    pub exam: &'a Exam,
    pub test: &'a Test,
    pub program: &'a Built,
    pub limits: Limits,
}

/// A test's result, with what the program printed, or what its interactor wrote.
pub struct Tried {
    pub result: TestResult,
    pub output: Option<File>,
}

impl<'a> Trial<'a> {
    pub fn new(exam: &'a Exam, test: &'a Test, program: &'a Built) -> Self {
        Self {
            exam,
            test,
            program,
            limits: exam
                .problem
                .limits_with(program.installed.language.allowance()),
        }
    }
}

impl Engine {
    pub async fn try_test(&self, trial: &Trial<'_>) -> Tried {
        let fair = async {
            let (first, repeat) = self.attempt(trial, false).await?;
            let mut tried = if repeat.is_some() {
                self.attempt(trial, true).await?.0
            } else {
                first
            };
            tried.result.repeated = repeat;
            if tried.result.verdict.is_failure() {
                self.prove(&trial.program.installed)
                    .await
                    .map_err(Error::judge)?;
            }
            Result::Ok(tried)
        };
        fair.await.unwrap_or_else(|error: Error| {
            let blank = TestResult::not_run(&trial.test.name, trial.test.sample);
            Tried {
                result: TestResult {
                    verdict: Verdict::JudgeError,
                    message: error.to_string(),
                    ..blank
                },
                output: None,
            }
        })
    }

    async fn attempt(
        &self,
        trial: &Trial<'_>,
        alone: bool,
    ) -> Result<(Tried, Option<RepeatReason>)> {
        let Trial {
            exam,
            test,
            program,
            limits,
        } = *trial;
        let referees = self.referees(exam).await?;
        let job = Job {
            patient: alone,
            ..Job::new(program, limits)
        }
        .solving(&exam.problem, test, self.level())?;
        let turn = async {
            if alone {
                self.pool.turn_alone().await
            } else {
                self.pool.turn().await
            }
        };
        let (run, mut ruling, output) = if let Some(interactor) = &referees.interactor {
            Box::pin(self.interact(trial, &job, interactor, turn.await)).await?
        } else {
            let stdin = files::test_input(&test.input, exam.problem.raw_tests).await?;
            let turn = turn.await;
            let (run, output) = self.execute(&job, &stdin).await?;
            drop(turn);
            // The next run starts before this one is checked.
            tokio::task::yield_now().await;
            let ruling = match rank(&run.facts, &limits) {
                Some((verdict, message)) => {
                    let mut ruling = Ruling::new(verdict, message);
                    let is_cheap_to_check =
                        verdict == Verdict::RuntimeError && referees.checkers.is_empty();
                    if is_cheap_to_check
                        && self.check(exam, test, &output).await?.verdict == Verdict::Accepted
                    {
                        ruling.evidence.hint = Some(RIGHT_BUT_FAILED.to_owned());
                    }
                    ruling
                }
                None => self.check(exam, test, &output).await?,
            };
            (
                run,
                hint_at_named_files(ruling, &exam.problem, &output),
                output,
            )
        };
        if ruling.verdict.is_failure() {
            ruling.evidence.input = input_excerpt(trial)?;
            ruling.evidence.stderr = run.stderr_excerpt();
        }
        let result = TestResult {
            verdict: ruling.verdict,
            cpu_ms: run.facts.cpu.as_micros() as f64 / 1000.0,
            wall_ms: run.facts.wall.as_micros() as f64 / 1000.0,
            memory_bytes: run.facts.memory.0,
            message: ruling.message,
            credit: ruling.credit,
            output_hash: ruling.output_hash,
            evidence: ruling
                .verdict
                .is_failure()
                .then(|| Arc::new(ruling.evidence)),
            ..TestResult::not_run(&test.name, test.sample)
        };
        let repeat = reason_to_repeat(&run, result.verdict);
        Ok((
            Tried {
                result,
                output: Some(output),
            },
            repeat,
        ))
    }
}

/// The usual hint for no output would send the student the wrong way.
fn hint_at_named_files(mut ruling: Ruling, problem: &Problem, output: &File) -> Ruling {
    if let Some(name) = &problem.output_file
        && ruling.verdict == Verdict::WrongAnswer
        && output.head(1).is_ok_and(|start| start.is_empty())
    {
        ruling.evidence.hint = Some(format!(
            "The answer belongs in the file {name}, and the program wrote none there."
        ));
    }
    ruling
}

fn reason_to_repeat(run: &Run, verdict: Verdict) -> Option<RepeatReason> {
    match (verdict, run.outcome.stop) {
        (Verdict::TimeLimit, None) => Some(RepeatReason::Borderline),
        _ if run.was_starved() => Some(RepeatReason::Starved),
        (Verdict::Accepted, _)
        | (_, Some(StopReason::Cpu | StopReason::Memory | StopReason::Output)) => None,
        (_, None) if run.outcome.disturbed => Some(RepeatReason::Disturbed),
        _ => None,
    }
}

fn input_excerpt(trial: &Trial<'_>) -> Result<Excerpt> {
    let path = &trial.test.input;
    let start = TestFile::open(path, trial.exam.problem.raw_tests)
        .and_then(|file| file.head(INPUT_BYTES))
        .reading(path)?;
    Ok(Excerpt::head(
        &start,
        INPUT_LINES,
        start.len() == INPUT_BYTES,
    ))
}
