//! Checks a program's output: with the problem's checkers if it has any, and otherwise against the test's answer.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use judge_model::comparison::Comparison;
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::fault::Fault;
use judge_model::judgement::TestReason;
use judge_model::problem::{Convention, Problem, Test};
use judge_model::verdict::Verdict;

use super::checker_answer::CheckerCall;
use super::checker_folder::CheckerFolder;
use super::checkers::BuiltChecker;
use super::{CheckResult, Checkers};
use crate::compare::compare;
use crate::offload::offload_if_large;
use crate::run::{Runner, streams};
use crate::{Rereadable, TestFile};

/// Explaining a difference takes many passes, which for files below this size are far cheaper in memory.
const SMALL_BYTES: usize = 4096;
/// The hash only groups students' mistakes, which is not worth a second pass over a huge output.
const MOST_HASHED_BYTES: u64 = 16 << 20;
/// How far from an output's end white space is left out of its hash.
const TRIMMED_BYTES: u64 = 64;
/// How much of a rejected output is shown.
pub(super) const OUTPUT_LINES: usize = 6;

pub struct OutputChecker {
    runner: Rc<Runner>,
}

impl OutputChecker {
    pub(crate) fn new(runner: Rc<Runner>) -> Self {
        Self { runner }
    }

    /// Every checker must accept. The result is that of the first that does not, or else of the last.
    pub async fn check(
        &self,
        problem: &Problem,
        checkers: &Checkers,
        test: &Test,
        output: &File,
    ) -> Result<CheckResult, Fault> {
        if checkers.checkers.is_empty() {
            return Ok(compare_with_answer(problem, test, output).await?);
        }
        let mut result = CheckResult::accepted();
        for checker in &checkers.checkers {
            result = Box::pin(self.ask(checker, problem, test, output)).await?;
            if result.verdict != Verdict::Accepted {
                result.evidence.output = output.first_lines(OUTPUT_LINES).reading(&test.input)?;
                result.output_hash = hash_output_file(output).ok();
                break;
            }
        }
        Ok(result)
    }

    async fn ask(
        &self,
        checker: &BuiltChecker,
        problem: &Problem,
        test: &Test,
        output: &File,
    ) -> Result<CheckResult, Fault> {
        let Runner {
            supervisors,
            workspace,
        } = &*self.runner;
        let folder = CheckerFolder::new(workspace, problem, test).await?;
        if checker.settings.convention == Convention::Testlib {
            folder.add_output(output).await?;
        }
        let stdin = streams::reopen(output).writing(workspace.path())?;
        let execution = folder.execution(checker, problem, test, supervisors);
        let _turn = supervisors.turn().await;
        let (run, _) = self.runner.run(&execution, &stdin).await?;
        let call = CheckerCall {
            checker,
            test,
            folder: &folder,
            run: &run,
            limits: execution.limits,
        };
        call.result()
    }
}

async fn compare_with_answer(problem: &Problem, test: &Test, output: &File) -> Result<CheckResult> {
    let Some(answer) = TestFile::answer_of(problem, test)? else {
        return Err(Error::judge(format!(
            "the test {} has no answer",
            test.name
        )));
    };
    let (rules, name) = match &test.case {
        Some(case) => (case.expected.comparison, Path::new(&test.name)),
        None => (
            test.comparison,
            test.answer.as_deref().unwrap_or(&test.input),
        ),
    };
    compare_files(answer, output, rules).await.reading(name)
}

pub(super) async fn compare_files(
    answer: TestFile,
    output: &File,
    rules: Comparison,
) -> io::Result<CheckResult> {
    let answer_start = answer.head(SMALL_BYTES)?;
    let output_start = output.head(SMALL_BYTES)?;
    if answer_start.len().max(output_start.len()) < SMALL_BYTES {
        let (answer, output) = (answer_start.as_slice(), output_start.as_slice());
        let mut result = compare_streams(&answer, &output, &rules)?;
        if result.verdict != Verdict::Accepted {
            result.output_hash = Some(hash_output(&output, output.len() as u64)?);
        }
        return Ok(result);
    }
    let output = output.try_clone()?;
    let size = answer.stored_bytes()?.max(output.metadata()?.len());
    offload_if_large(size, move || {
        let mut result = compare_streams(&answer, &output, &rules)?;
        if result.verdict != Verdict::Accepted && size <= MOST_HASHED_BYTES {
            result.output_hash = Some(hash_output_file(&output)?);
        }
        Ok(result)
    })
    .await
}

fn compare_streams(
    answer: &dyn Rereadable,
    output: &dyn Rereadable,
    rules: &Comparison,
) -> io::Result<CheckResult> {
    let Some(difference) = compare(answer, output, rules)? else {
        return Ok(CheckResult::accepted());
    };
    let reason = TestReason::Mismatch(difference.mismatch);
    let mut result = CheckResult::failed(Verdict::WrongAnswer, reason);
    result.evidence.diff = Some(difference.diff);
    result.evidence.hint = difference.hint;
    Ok(result)
}

pub(super) fn hash_output_file(output: &File) -> io::Result<Digest> {
    hash_output(output, output.metadata()?.len())
}

/// Hashes an output without the white space at its end, which seldom makes two wrong answers different.
fn hash_output(output: &dyn Rereadable, length: u64) -> io::Result<Digest> {
    let mut end = Vec::new();
    output
        .read_from(length.saturating_sub(TRIMMED_BYTES))?
        .read_to_end(&mut end)?;
    let blank_length = (end.len() - end.trim_ascii_end().len()) as u64;
    Digest::of_reader(output.read_from(0)?.take(length - blank_length))
}
