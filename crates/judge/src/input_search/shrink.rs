//! Makes a failing input smaller, for as long as it stays valid and the same programs fail on it.

use std::collections::HashSet;

use futures_util::future::try_join_all;
use judge_model::digest::Digest;
use judge_model::error::Result;

use super::counterexample::COUNTEREXAMPLE_LABEL;
use super::smaller_inputs::SmallerInputs;
use super::stressed_program::StressedProgram;
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::draft_test::DraftTest;
use crate::authoring_tools::validation::why_invalid;

/// This many inputs are tried at once. A fixed number keeps the result the same at any number of jobs.
const BATCH_SIZE: usize = 4;

/// The inputs that have been tried, so that none is tried twice and shrinking ends in good time.
struct ShrinkAttempts {
    tried: HashSet<Digest>,
    limit: usize,
}

impl ShrinkAttempts {
    /// Takes the next few proposals that are new. The batch is empty once the proposals or the attempts are used up.
    fn next_batch(&mut self, proposals: &mut impl Iterator<Item = String>) -> Vec<String> {
        let mut batch = Vec::new();
        while batch.len() < BATCH_SIZE && self.tried.len() < self.limit {
            let Some(proposal) = proposals.next() else {
                break;
            };
            let is_new = self.tried.insert(Digest::of_bytes(proposal.as_bytes()));
            if is_new {
                batch.push(proposal);
            }
        }
        batch
    }
}

/// Returns the smallest input found, which may be the one given.
pub async fn shrink(
    tools: AuthoringTools<'_>,
    mut input: String,
    programs: &[&StressedProgram],
    most_attempts: usize,
) -> Result<String> {
    tools.engine.events.activity("shrinking");
    let mut attempts = ShrinkAttempts {
        tried: HashSet::new(),
        limit: most_attempts,
    };
    while let Some(smaller) = find_smaller(tools, &input, programs, &mut attempts).await? {
        input = smaller;
    }
    Ok(input)
}

/// The first of the smaller inputs that still catches every program.
async fn find_smaller(
    tools: AuthoringTools<'_>,
    input: &str,
    programs: &[&StressedProgram],
    attempts: &mut ShrinkAttempts,
) -> Result<Option<String>> {
    let smaller_inputs = SmallerInputs::of(input);
    let mut proposals = smaller_inputs.boldest_first();
    loop {
        let batch = attempts.next_batch(&mut proposals);
        if batch.is_empty() {
            return Ok(None);
        }
        let trying = batch
            .iter()
            .map(|proposal| catches_all(tools, proposal, programs));
        let results = try_join_all(trying).await?;
        for (proposal, caught_all) in batch.into_iter().zip(results) {
            if caught_all {
                return Ok(Some(proposal));
            }
        }
    }
}

/// Whether the input is valid and every program fails on it. One that cannot be answered or judged catches nobody.
async fn catches_all(
    tools: AuthoringTools<'_>,
    input: &str,
    programs: &[&StressedProgram],
) -> Result<bool> {
    let mut draft = DraftTest::from_bytes(tools, input.as_bytes(), COUNTEREXAMPLE_LABEL)?;
    let is_valid = matches!(why_invalid(tools, &draft.test).await, Ok(None));
    if !is_valid || draft.answer_with_reference(tools).await.is_err() {
        return Ok(false);
    }
    for program in programs {
        let Ok(outcome) = program.run(tools, &draft.test).await else {
            return Ok(false);
        };
        if !outcome.result.verdict.is_failure() {
            return Ok(false);
        }
    }
    Ok(true)
}
