//! Tries a problem's checker on outputs that cannot be right. Each trial gives a warning unless all are rejected.

use judge_engine::{Rereadable, TestFile};
use judge_model::error::{Blame, Result};
use judge_model::problem::{Test, TestFileMode};
use judge_model::verdict::Verdict;

use crate::authoring_tools::AuthoringTools;

const GARBAGE: &[u8] = b"lorem -7 1e999 \xff\x00 ipsum\n\n?\n";
/// An answer that starts with this much white space counts as blank.
const BLANK_BYTES: usize = 64;

pub async fn try_empty_output(
    tools: AuthoringTools<'_>,
    tests: &[&Test],
) -> Result<Option<String>> {
    let mut tests = tests.to_vec();
    // Where printing nothing is the right answer, the checker should accept it.
    if !answers_are_placeholders(&tests) {
        tests.retain(|test| !has_blank_answer(test));
    }
    try_output(tools, &tests, "empty", b"").await
}

pub async fn try_garbage(tools: AuthoringTools<'_>, tests: &[&Test]) -> Result<Option<String>> {
    try_output(tools, tests, "garbage", GARBAGE).await
}

/// Checks `output` on each test, and returns a warning for the first that does not reject it. `kind` describes the
/// output in the warning.
async fn try_output(
    tools: AuthoringTools<'_>,
    tests: &[&Test],
    kind: &str,
    output: &[u8],
) -> Result<Option<String>> {
    for test in tests {
        let name = &test.name;
        let output = tools.temporary_file(output)?;
        let warning = match tools.engine.check(tools.problem, test, &output).await {
            Ok(result) if result.verdict == Verdict::WrongAnswer => continue,
            Ok(_) => format!("the checker accepts {kind} output on {name}"),
            Err(error) if error.blame == Blame::Judge => {
                format!(
                    "{kind} output on {name} would go ungraded: {}",
                    error.message
                )
            }
            Err(error) => return Err(error),
        };
        return Ok(Some(warning));
    }
    Ok(None)
}

fn has_blank_answer(test: &Test) -> bool {
    if let Some(case) = &test.case {
        return case
            .expected
            .stdout
            .as_ref()
            .is_some_and(|answer| answer.trim().is_empty());
    }
    if let Some(path) = &test.answer
        && let Ok(answer) = TestFile::open(path, TestFileMode::Cleaned)
        && let Ok(start) = answer.head(BLANK_BYTES)
    {
        return start.trim_ascii().is_empty();
    }
    false
}

/// Whether no answer is longer than one byte, such as a newline. Such answers say nothing about a right output.
fn answers_are_placeholders(tests: &[&Test]) -> bool {
    for test in tests {
        if test.case.is_some() {
            return false;
        }
        if let Some(path) = &test.answer
            && let Ok(metadata) = path.metadata()
            && metadata.len() > 1
        {
            return false;
        }
    }
    true
}
