//! A built program that inputs are tried on.

use judge_engine::{BuiltProgram, TestOutcome};
use judge_model::error::{Error, Result};
use judge_model::problem::Test;
use judge_model::verdict::Verdict;
use judge_report::wording::test_message;

use crate::authoring_tools::AuthoringTools;

pub struct StressedProgram {
    /// Everyone who handed in this very program.
    pub names: Vec<String>,
    pub program: BuiltProgram,
}

impl StressedProgram {
    /// A judge error comes back as an error, so that it is never taken for the program's failure.
    pub async fn run(&self, tools: AuthoringTools<'_>, test: &Test) -> Result<TestOutcome> {
        let engine = tools.engine;
        let outcome = engine.run_test(tools.problem, test, &self.program).await;
        if outcome.result.verdict == Verdict::JudgeError {
            return Err(Error::judge(test_message(&outcome.result)));
        }
        Ok(outcome)
    }
}
