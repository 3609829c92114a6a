//! Looks for small inputs on which programs differ from the reference. `stress` and `verify --mutants` both do.

mod counterexample;
mod cover;
mod cuts;
mod input_text;
mod kept_inputs;
mod search;
mod shrink;
mod smaller_inputs;
mod stressed_program;
mod variation;

use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::package::ProblemPackage;
use judge_model::problem::Test;

pub use self::counterexample::{COUNTEREXAMPLE_LABEL, Shrinking};
pub use self::search::{SearchPlan, search};
pub use self::stressed_program::StressedProgram;

/// The generator gives only an input. If no test does without arguments or files, the first that has an answer lends
/// its own.
pub fn borrow_arguments_and_files(package: &mut ProblemPackage, events: &Events) -> Result<()> {
    let tests = &package.problem.tests;
    let has_answer = |test: &&Test| {
        let is_checked = test
            .case
            .as_ref()
            .is_none_or(|case| case.expected.stdout.is_some());
        is_checked && test.exit_codes.is_none() && !test.has_shell_lines()
    };
    let is_plain =
        |test: &Test| test.case.is_none() || (test.args.is_empty() && test.data_files.is_empty());
    if tests.is_empty() || tests.iter().filter(has_answer).any(is_plain) {
        return Ok(());
    }
    let Some(lender) = tests.iter().find(has_answer) else {
        let message =
            "no test compares the program's output with an answer, so the reference can give none";
        return Err(Error::in_file(&package.dir, message)
            .help("add a case with `stdout`, and without `run`"));
    };
    events.note(format!(
        "each run gets the arguments and the files of {}",
        lender.name
    ));
    package.blank_test.args.clone_from(&lender.args);
    package.blank_test.data_files.clone_from(&lender.data_files);
    Ok(())
}
