//! Holds a run against all that its case expects.

use std::fs::File;
use std::path::Path;

use judge_model::case::{Case, Expected, Unmet};
use judge_model::error::FileContext;
use judge_model::exit_codes::ExitCodes;
use judge_model::fault::Fault;
use judge_model::judgement::TestReason;
use judge_model::limits::Limits;
use judge_model::problem::{Problem, Test};
use judge_model::run::{ProgramExit, RunFailure};
use judge_model::verdict::Verdict;

use super::expected_text::check_text;
use super::output_checker::{OUTPUT_LINES, compare_files, hash_output_file};
use super::output_files::check_output_file;
use super::{CheckResult, Checkers, OutputChecker};
use crate::run::FinishedRun;
use crate::{Rereadable, TestFile};

pub struct CaseRun<'a> {
    pub problem: &'a Problem,
    pub checkers: &'a Checkers,
    pub output_checker: &'a OutputChecker,
    pub test: &'a Test,
    pub case: &'a Case,
    pub limits: Limits,
    pub run: &'a FinishedRun,
    pub output: &'a File,
    /// For each of the case's output files, what the run has left under that name.
    pub written: Vec<Option<File>>,
}

impl CaseRun<'_> {
    /// The result is that of the first expectation that does not hold.
    pub async fn check(&self) -> Result<CheckResult, Fault> {
        let mut result = match self.wrong_ending() {
            Some(result) => self.with_hint_if_output_is_right(result).await,
            None => self
                .check_what_was_made()
                .await?
                .blaming_crash(&self.run.facts),
        };
        if result.verdict.is_failure() && result.evidence.diff.is_none() {
            result.evidence.output = self.output.first_lines(OUTPUT_LINES).reading(self.name())?;
        }
        Ok(result)
    }

    /// The failure, if the run passed a limit, or did not end or wait as it should.
    fn wrong_ending(&self) -> Option<CheckResult> {
        let facts = &self.run.facts;
        if let Some(failure) = facts.failure_allowing(&ExitCodes::Any, &self.limits) {
            return Some(failure.into());
        }
        let ProgramExit::Code(code) = facts.exit else {
            return None;
        };
        if self.run.awaited_input() {
            return None;
        }
        if self.case.waits {
            return Some(CheckResult::from(Unmet::DidNotWait { code }).blaming_crash(facts));
        }
        if let Some(expected) = &self.test.exit_codes {
            return self
                .wrong_exit_code(expected)
                .map(|result| result.blaming_crash(facts));
        }
        if self
            .case
            .any_of
            .iter()
            .any(|other| other.exit_codes.is_some())
        {
            return None;
        }
        let failure = facts.failure_allowing(&self.problem.exit_codes, &self.limits)?;
        Some(failure.into())
    }

    fn wrong_exit_code(&self, expected: &ExitCodes) -> Option<CheckResult> {
        match self.run.facts.exit {
            ProgramExit::Code(code) if !expected.allows(code) => {
                let expected = expected.clone();
                Some(Unmet::ExitCode { code, expected }.into())
            }
            _ => None,
        }
    }

    /// Where the problem's own rule for exit codes was broken, as on a test that is a pair of files.
    async fn with_hint_if_output_is_right(&self, result: CheckResult) -> CheckResult {
        let Some(TestReason::RunFailed(failure)) = &result.reason else {
            return result;
        };
        let ended_badly = matches!(
            failure,
            RunFailure::BadExit { .. } | RunFailure::WrongExitCode { .. }
        );
        let has_own_ending = self.test.exit_codes.is_some() || self.case.waits;
        if !ended_badly || has_own_ending || self.case.expected.stdout.is_none() {
            return result;
        }
        match self.check_what_was_made().await {
            Ok(made) if made.verdict == Verdict::Accepted => {
                CheckResult::failed_after_right_output(failure.clone())
            }
            _ => result,
        }
    }

    async fn check_what_was_made(&self) -> Result<CheckResult, Fault> {
        let answer = self.check_answer().await?;
        if answer.verdict == Verdict::WrongAnswer {
            return Ok(answer);
        }
        if let Some(failure) = self.unmet_text(&self.case.expected).await? {
            return Ok(failure);
        }
        if let Some(failure) = self.unmet_alternatives().await? {
            return Ok(failure);
        }
        for (expected, written) in self.case.output_files.iter().zip(&self.written) {
            let rules = self.case.expected.comparison;
            if let Some(failure) = check_output_file(expected, written.as_ref(), rules).await? {
                return Ok(failure);
            }
        }
        Ok(answer)
    }

    /// A checker takes the place of the comparison with `stdout`. It also decides a case that expects nothing else.
    async fn check_answer(&self) -> Result<CheckResult, Fault> {
        let case = self.case;
        let expects_something = case.expects_something() || self.test.exit_codes.is_some();
        let is_left_to_checker = !self.problem.checkers.is_empty() && !expects_something;
        if case.expected.stdout.is_none() && !is_left_to_checker {
            return Ok(CheckResult::accepted());
        }
        self.output_checker
            .check(self.problem, self.checkers, self.test, self.output)
            .await
    }

    async fn unmet_text(&self, expected: &Expected) -> Result<Option<CheckResult>, Fault> {
        let Some(mut failure) = check_text(expected, self.output, &self.run.stderr).await? else {
            return Ok(None);
        };
        failure.output_hash = hash_output_file(self.output).ok();
        Ok(Some(failure))
    }

    /// The evidence is that of the first alternative.
    async fn unmet_alternatives(&self) -> Result<Option<CheckResult>, Fault> {
        let mut failures = Vec::new();
        for alternative in &self.case.any_of {
            match self.unmet_alternative(alternative).await? {
                Some(failure) => failures.push(failure),
                None => return Ok(None),
            }
        }
        let mut reasons =
            Vec::from_iter(failures.iter().filter_map(|failure| failure.reason.clone()));
        reasons.dedup();
        let Some(first) = failures.into_iter().next() else {
            return Ok(None);
        };
        if reasons.len() == 1 {
            return Ok(Some(first));
        }
        Ok(Some(CheckResult {
            evidence: first.evidence,
            output_hash: first.output_hash,
            ..Unmet::NoneOf(reasons).into()
        }))
    }

    async fn unmet_alternative(&self, expected: &Expected) -> Result<Option<CheckResult>, Fault> {
        // Where one alternative names exit codes, the others keep those of the case.
        let usual_codes = self.problem.exit_codes_on(self.test);
        if !self.case.waits
            && let Some(failure) =
                self.wrong_exit_code(expected.exit_codes.as_ref().unwrap_or(usual_codes))
        {
            return Ok(Some(failure));
        }
        if let Some(stdout) = &expected.stdout {
            let compared =
                compare_files(TestFile::of_text(stdout)?, self.output, expected.comparison).await;
            let result = compared.reading(self.name())?;
            if result.verdict != Verdict::Accepted {
                return Ok(Some(result));
            }
        }
        self.unmet_text(expected).await
    }

    fn name(&self) -> &Path {
        Path::new(&self.test.name)
    }
}
