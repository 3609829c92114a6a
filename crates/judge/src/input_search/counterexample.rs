//! Turns the inputs on which programs failed into a few small counterexamples for the teacher to read.

use std::fs::File;

use judge_engine::{Rereadable, TestOutcome};
use judge_model::authoring::Counterexample;
use judge_model::error::Result;
use judge_model::verdict::Verdict;

use super::search::{GeneratedInput, ProgramSet};
use super::shrink::shrink;
use super::stressed_program::StressedProgram;
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::draft_test::DraftTest;

/// What a counterexample's input is called in messages.
pub const COUNTEREXAMPLE_LABEL: &str = "the counterexample";
/// Fewer are tried for a program that is too slow, since an attempt can take the whole time limit.
const SHRINK_ATTEMPTS_IF_SLOW: usize = 20;
const SHOWN_BYTES: usize = 1 << 20;

/// How many smaller inputs are tried for each counterexample.
#[derive(Clone, Copy)]
pub enum Shrinking {
    Thorough = 600,
    /// For when there may be dozens of them.
    Quick = 100,
}

/// A program's run on one input.
struct Replay {
    draft: DraftTest,
    outcome: TestOutcome,
}

impl GeneratedInput {
    /// Shrinks the input, and shows what the first of the programs that it catches does with it.
    pub async fn as_counterexample(
        &self,
        tools: AuthoringTools<'_>,
        programs: &[StressedProgram],
        caught: &ProgramSet,
        shrinking: Shrinking,
    ) -> Result<Counterexample> {
        let caught: Vec<&StressedProgram> =
            caught.iter().map(|&position| &programs[position]).collect();
        let mut input = self.bytes.clone();
        let mut shown = replay(tools, caught[0], &input).await?;
        let events = &tools.engine.events;
        if tools.package.validators.is_empty() {
            events.note("with a validator, the input could be shrunk");
        } else if let Ok(text) = String::from_utf8(input.clone()) {
            let attempts = match shown.outcome.result.verdict {
                Verdict::TimeLimit => SHRINK_ATTEMPTS_IF_SLOW,
                _ => shrinking as usize,
            };
            input = shrink(tools, text, &caught, attempts).await?.into_bytes();
            shown = replay(tools, caught[0], &input).await?;
        } else {
            events.note("the input is not UTF-8, so it is not shrunk");
        }

        let mut catches = Vec::new();
        for program in caught {
            catches.extend_from_slice(&program.names);
        }
        Ok(Counterexample {
            shrunk: input != self.bytes,
            input,
            expected: answer_text(&shown.draft),
            actual: shown.outcome.output.map(shown_text).unwrap_or_default(),
            result: shown.outcome.result,
            catches,
            seed: self.origin.seed,
            size: self.origin.size,
            varied: self.origin.is_varied,
        })
    }
}

async fn replay(
    tools: AuthoringTools<'_>,
    program: &StressedProgram,
    input: &[u8],
) -> Result<Replay> {
    let mut draft = DraftTest::from_bytes(tools, input, COUNTEREXAMPLE_LABEL)?;
    draft.answer_with_reference(tools).await?;
    let outcome = program.run(tools, &draft.test).await?;
    Ok(Replay { draft, outcome })
}

/// The draft's answer as it is shown. It is empty for an interactive test, which has no answer.
pub(super) fn answer_text(draft: &DraftTest) -> String {
    if let Some(path) = &draft.test.answer
        && let Ok(answer) = File::open(path)
    {
        return shown_text(answer);
    }
    String::new()
}

fn shown_text(file: File) -> String {
    let start = file.head(SHOWN_BYTES).unwrap_or_default();
    String::from_utf8_lossy(&start).into_owned()
}
