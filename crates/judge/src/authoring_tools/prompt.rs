//! Keeps the reference's prompt out of a new answer, where students may prompt in words of their own.

use std::fs::File;
use std::path::Path;

use judge_engine::{Rereadable, TestFile};
use judge_model::error::{FileContext, Result};
use judge_model::problem::Test;

use super::AuthoringTools;

/// The reference's `output` on `test`, without what it prints before the answer on the problem's first test.
pub async fn without_prompt(tools: AuthoringTools<'_>, test: &Test, output: File) -> Result<File> {
    if !test.comparison.layout.allows_prompts() {
        return Ok(output);
    }
    let printed = whole(&output)?;
    let prompt = prompt_of_reference(tools).await?;
    let mut answer = printed.as_slice();
    // A program asks again after a bad input.
    while !prompt.is_empty()
        && let Some(rest) = answer.strip_prefix(prompt.as_slice())
    {
        answer = rest;
    }
    tools.temporary_file(answer)
}

/// It is empty if the reference prints none, or no test shows it.
async fn prompt_of_reference(tools: AuthoringTools<'_>) -> Result<Vec<u8>> {
    let is_usual = |test: &&Test| {
        let waits = test.case.as_ref().is_some_and(|case| case.waits);
        test.generator_call.is_none()
            && test.exit_codes.is_none()
            && !waits
            && !test.has_shell_lines()
    };
    for test in tools.problem.cases().filter(is_usual) {
        let Some(answer) = TestFile::answer_of(tools.problem, test)? else {
            continue;
        };
        let printed = whole(&tools.run_reference(test).await?)?;
        let prompt = printed
            .trim_ascii_end()
            .strip_suffix(whole(&answer)?.trim_ascii_end());
        return Ok(prompt.unwrap_or_default().to_vec());
    }
    Ok(Vec::new())
}

fn whole(file: &dyn Rereadable) -> Result<Vec<u8>> {
    file.head(usize::MAX)
        .reading(Path::new("the reference's output"))
}
