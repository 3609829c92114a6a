//! What `import` and `export` share: the means to write a problem out as a new set of files.

pub mod file_names;
mod file_tree;
mod flat_groups;
mod native;
mod program_copier;
pub mod program_files;
mod sample_suite;
mod solutions;
mod statement;

use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::{Problem, Test};
use judge_model::transfer::TransferredProblem;
use serde_json::json;

pub use self::file_tree::FileTree;
pub use self::flat_groups::{FlatGroup, FlatGroups, SAMPLE_GROUP, SAMPLE_PLACE};
pub use self::native::{ArgumentsFor, NativeHelper, NativePackage, Recipients, hand_in_keys};
pub use self::program_copier::ProgramCopier;
pub use self::sample_suite::sample_suite_files;
pub use self::solutions::{SolutionCopier, judge_solution};
pub use self::statement::{StatementCopy, is_private};
use crate::cli::args::Global;
use crate::cli::output;

/// Lists the problems that were written, each after `verb`, and then says what to do next.
pub fn print_written(
    global: &Global,
    verb: &str,
    problems: &[TransferredProblem],
    next_step: &str,
) -> Result<()> {
    output::print(global, &json!({ "problems": problems }), |page| {
        judge_report::transfer::show_transferred(page, verb, problems, next_step)
    })
}

/// The value that all of these have. Nothing if they differ, or if there are none.
pub fn common_value<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    let first = values.next()?;
    for other in values {
        if other != first {
            return None;
        }
    }
    Some(first)
}

pub fn has_checker_or_interactor(problem: &Problem) -> bool {
    !problem.checkers.is_empty() || problem.interactor.is_some()
}

/// A test's full score matters only where a checker gives points.
pub fn full_score_in_use(problem: &Problem, test: &Test) -> Option<f64> {
    if !problem.checkers_give_points() {
        return None;
    }
    test.full_score
}

/// Only a case can give a submission arguments or files that depend on the test.
pub fn refuse_test_arguments_and_files(package: &ProblemPackage, format: &str) -> Result<()> {
    for test in &package.problem.tests {
        if test.case.is_none() && (!test.args.is_empty() || test.files.is_some()) {
            let feature = format!("arguments or files for the test {}", test.name);
            return Err(cannot_express(package, format, &feature));
        }
    }
    Ok(())
}

/// The error for a problem that uses a `feature` which the `format` lacks.
pub fn cannot_express(package: &ProblemPackage, format: &str, feature: &str) -> Error {
    Error::in_file(
        &package.dir,
        format!("{format} cannot express {feature}, so verdicts could change"),
    )
    .help("use the problem where it is; `judge run` and `judge grade` read it in place")
}
