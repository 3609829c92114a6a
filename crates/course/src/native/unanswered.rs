//! The error for inputs that have no answer, with a way to get the reference's.

use std::path::Path;

use judge_model::error::{Error, Result};
use judge_model::problem::Test;
use judge_model::submission::{file_name, folder};
use judge_model::text::list;

fn quoted(word: impl AsRef<Path>) -> String {
    shlex::try_quote(&word.as_ref().to_string_lossy())
        .unwrap_or_default()
        .into_owned()
}

pub fn check(dir: &Path, tests: &[Test]) -> Result<()> {
    let lacking: Vec<&Test> = tests.iter().filter(|test| test.answer.is_none()).collect();
    let [first, others @ ..] = &lacking[..] else {
        return Ok(());
    };
    let (name, add_test) = (
        file_name(&first.name),
        format!("judge add-test {} --input", quoted(dir)),
    );
    let group = match folder(&first.name).trim_end_matches('/') {
        "" => String::new(),
        group => format!(" --group {}", quoted(group)),
    };
    // `add-test` reads the problem too, so no such input may stay among the tests.
    let way = if others.is_empty() {
        let (input, moved) = (
            quoted(&first.input),
            quoted(dir.join(first.input.file_name().unwrap_or_default())),
        );
        format!(
            "run\nmv -i {input} {moved}\n{add_test} {moved}{group} --name {}",
            quoted(name)
        )
    } else {
        let names = list(lacking.iter().map(|test| &test.name), 8);
        format!(
            "move every input that lacks one ({names}) out of tests/, and run `{add_test} FILE...{group}`"
        )
    };
    Err(
        Error::in_file(&first.input, "this input has no answer").help(format!(
            "add {name}.out, or remove the input. To take the answer from the reference, {way}"
        )),
    )
}
