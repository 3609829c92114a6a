//! The error for inputs that have no answer, with a way to get the reference's.

use std::path::Path;

use judge_model::error::{Error, Result};
use judge_model::problem::Test;
use judge_model::submission::{file_name, folder};
use judge_model::text::list;

const MAX_NAMES_LISTED: usize = 8;

/// Fails if any test of the problem in `dir` has no answer.
pub(super) fn check(dir: &Path, tests: &[Test]) -> Result<()> {
    let unanswered: Vec<&Test> = tests.iter().filter(|test| test.answer.is_none()).collect();
    let Some(first) = unanswered.first() else {
        return Ok(());
    };
    // `add-test` reads the problem too, so both ways start by moving such inputs out of the tests.
    let way = if unanswered.len() == 1 {
        way_to_answer_one(dir, first)
    } else {
        way_to_answer_several(dir, &unanswered)
    };
    let name = file_name(&first.name);
    let help = format!(
        "add {name}.out, or remove the input. To take the answer from the reference, {way}"
    );
    Err(Error::in_file(&first.input, "this input has no answer").help(help))
}

fn way_to_answer_one(dir: &Path, test: &Test) -> String {
    let input = shell_quoted(&test.input);
    let moved = shell_quoted(dir.join(test.input.file_name().unwrap_or_default()));
    let add_test = add_test_command(dir, &moved, test);
    let name = shell_quoted(file_name(&test.name));
    format!("run\nmv -i {input} {moved}\n{add_test} --name {name}")
}

fn way_to_answer_several(dir: &Path, tests: &[&Test]) -> String {
    let names = list(tests.iter().map(|test| &test.name), MAX_NAMES_LISTED);
    let add_test = add_test_command(dir, "FILE...", tests[0]);
    format!("move every input that lacks one ({names}) out of tests/, and run `{add_test}`")
}

/// The command that adds `inputs` to the group of `test`.
fn add_test_command(dir: &Path, inputs: &str, test: &Test) -> String {
    let command = format!("judge add-test {} --input {inputs}", shell_quoted(dir));
    match folder(&test.name).trim_end_matches('/') {
        "" => command,
        group => format!("{command} --group {}", shell_quoted(group)),
    }
}

fn shell_quoted(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).unwrap_or_default().into_owned()
}
