//! Gives a new test its answer: the reference's where there is one, and otherwise the teacher's.

use std::fs::File;
use std::path::Path;

use judge_model::error::{Error, FileContext, Result};
use judge_model::problem::Test;
use judge_model::verdict::Verdict;
use judge_report::wording::InWords;

use super::new_tests::LabelledText;
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::content::warn_of_legacy_encoding;
use crate::authoring_tools::draft_test::{DraftTest, save_cleaned};

/// Fails if the teacher's answer and the reference's disagree. `label` stands for the input in messages.
pub async fn give_answer(
    tools: AuthoringTools<'_>,
    draft: &mut DraftTest,
    expected: Option<&LabelledText>,
    label: &str,
) -> Result<()> {
    let Some(expected) = expected else {
        return rely_on_reference(tools, draft, label).await;
    };
    let content = tools.temporary_file(&expected.bytes)?;
    let teachers_answer = save_cleaned(tools, content, &expected.label)?;
    let answer_label = format!("the --expected file for {label}");
    warn_of_legacy_encoding(tools, teachers_answer.path(), &answer_label)?;

    // Where the answer is only a part of the output, the reference is tried on it along with the other solutions.
    let is_part = draft.test.comparison.layout.allows_prompts();
    if tools.package.reference.is_none() || tools.problem.interactor.is_some() || is_part {
        draft.set_answer(teachers_answer);
        return Ok(());
    }
    draft.answer_with_reference(tools).await?;
    check_teachers_answer(tools, &draft.test, teachers_answer.path(), label).await
}

async fn rely_on_reference(
    tools: AuthoringTools<'_>,
    draft: &mut DraftTest,
    label: &str,
) -> Result<()> {
    if let Err(error) = draft.answer_with_reference(tools).await {
        if tools.package.reference.is_some() {
            return Err(error);
        }
        let help = "give the answer with --expected, or put a solution in solutions/accepted";
        return Err(error.help(help));
    }
    if let Some(answer) = &draft.test.answer {
        let answer_label = format!("the reference's answer to {label}");
        warn_of_legacy_encoding(tools, answer, &answer_label)?;
    }
    Ok(())
}

/// Judges the teacher's answer as if a program had printed it, so any answer that the checker allows will do.
async fn check_teachers_answer(
    tools: AuthoringTools<'_>,
    test: &Test,
    teachers_answer: &Path,
    label: &str,
) -> Result<()> {
    let output = File::open(teachers_answer).reading(teachers_answer)?;
    let result = tools.engine.check(tools.problem, test, &output).await?;
    if result.verdict == Verdict::Accepted {
        return Ok(());
    }
    let reason = result.reason.as_ref().map(InWords::in_words);
    let message = format!(
        "your answer to {label} differs from the reference's: {}",
        reason.unwrap_or_default()
    );
    Err(Error::check(message).help("\"expected\" there is the reference's; nothing was added"))
}
