//! What a failed test was given and what its program left, beside what the check of the output found.

use std::fs::File;

use judge_model::error::{FileContext, Result};
use judge_model::evidence::{
    Evidence, EvidenceSize, Excerpt, SHOWN_OUTPUT_BYTES, WHOLE_TEXT_BYTES,
};
use judge_model::problem::{Problem, Test};
use judge_model::verdict::Verdict;

use crate::check::CheckResult;
use crate::run::FinishedRun;
use crate::{Rereadable, TestFile};

const INPUT_LINES: usize = 5;
/// Enough to see what a program that printed too much kept printing.
const FLOODED_OUTPUT_LINES: usize = 10;
/// Enough for what a student prints to find a bug.
const STDERR_LINES_WITH_OUTPUT: usize = 200;

pub(super) struct FailedRun<'a> {
    pub problem: &'a Problem,
    pub test: &'a Test,
    pub run: &'a FinishedRun,
    pub output: &'a File,
}

impl FailedRun<'_> {
    pub fn add_evidence(&self, result: &mut CheckResult, size: EvidenceSize) -> Result<()> {
        let Self { problem, test, .. } = self;
        let evidence = &mut result.evidence;
        let input = TestFile::input_of(problem, test)?;
        evidence.input = input.first_lines(INPUT_LINES).reading(&test.input)?;
        evidence.arguments = Excerpt::of_arguments(&test.args);
        evidence.command =
            Excerpt::tail(test.run_line().unwrap_or_default().as_bytes(), INPUT_LINES);
        evidence.stderr = self.run.stderr_excerpt();
        if result.verdict == Verdict::OutputLimit {
            evidence.output = self
                .output
                .first_lines(FLOODED_OUTPUT_LINES)
                .reading(&test.input)?;
        }
        match size {
            EvidenceSize::Brief => {}
            EvidenceSize::Whole => self.make_whole(evidence, &input)?,
            EvidenceSize::WithOutput => {
                let start = self
                    .output
                    .head(SHOWN_OUTPUT_BYTES + 1)
                    .reading(&test.input)?;
                evidence.output = Excerpt::of_start(&start, SHOWN_OUTPUT_BYTES);
                evidence.stderr =
                    Excerpt::tail(self.run.stderr.as_bytes(), STDERR_LINES_WITH_OUTPUT);
            }
        }
        Ok(())
    }

    fn make_whole(&self, evidence: &mut Evidence, input: &TestFile) -> Result<()> {
        let whole = |text: &dyn Rereadable| -> Result<Excerpt> {
            let start = text.head(WHOLE_TEXT_BYTES + 1).reading(&self.test.input)?;
            Ok(Excerpt::of_start(&start, WHOLE_TEXT_BYTES))
        };
        evidence.input = whole(input)?;
        evidence.output = whole(self.output)?;
        evidence.stderr = whole(&self.run.stderr.as_bytes())?;
        if let Some(answer) = TestFile::answer_of(self.problem, self.test)? {
            evidence.answer = whole(&answer)?;
        }
        Ok(())
    }
}
