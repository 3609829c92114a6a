//! The checks on a problem's tests and helpers, as opposed to its solutions.

use std::collections::HashMap;

use futures_util::{StreamExt, stream};
use judge_engine::Rereadable;
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::{Problem, Test};
use judge_model::text::list;
use judge_report::wording::InWords;

use super::checker_trials;
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::content::{
    ENCODING_REMEDY, hash_of_what_is_given, is_in_legacy_encoding,
};
use crate::authoring_tools::stamp::check_if_outdated;
use crate::authoring_tools::validation::why_invalid;

/// The checks that repeat runs look at this many tests, spread over the whole set.
const SPOT_CHECKS: usize = 6;
const MOST_FILES_LISTED: usize = 8;
const MOST_DUPLICATES_LISTED: usize = 5;

#[derive(Default)]
pub struct TestReview {
    pub errors: Vec<Error>,
    pub warnings: Vec<String>,
}

impl TestReview {
    /// Takes the outcome of a check that may give a warning.
    fn record(&mut self, outcome: Result<Option<String>>) {
        match outcome {
            Ok(warning) => self.warnings.extend(warning),
            Err(error) => self.errors.push(error),
        }
    }
}

/// Looks at the cases alone.
pub async fn review(tools: AuthoringTools<'_>) -> TestReview {
    let problem = tools.problem;
    let mut review = TestReview {
        errors: outdated_tests(tools),
        warnings: missing_parts(tools.package),
    };
    review.errors.extend(invalid_inputs(tools).await);
    review.record(files_in_legacy_encodings(tools));
    review.record(duplicate_tests(problem));
    review.warnings.extend(cases_without_expectations(problem));

    let step = problem.tests.len().div_ceil(SPOT_CHECKS).max(1);
    let usual_tests = problem
        .tests
        .iter()
        .filter(|test| is_like_a_pair_of_files(test));
    let spot_tests: Vec<&Test> = usual_tests.step_by(step).collect();
    review.record(varying_reference(tools, &spot_tests).await);
    if !problem.checkers.is_empty() && problem.interactor.is_none() {
        review.record(checker_trials::try_empty_output(tools, &spot_tests).await);
        review.record(checker_trials::try_garbage(tools, &spot_tests).await);
    }
    review
}

fn missing_parts(package: &ProblemPackage) -> Vec<String> {
    let mut warnings = Vec::new();
    if package.statement.is_none() {
        warnings.push("there is no statement; write statement.md");
    }
    let has_sample_suite = package.suite_tests.iter().any(|test| test.sample);
    if package.problem.samples().next().is_none() && !has_sample_suite {
        warnings.push(match package.problem.suite {
            Some(_) => {
                "there is no sample; students see only the tests in suite/sample and tests/sample"
            }
            None => "there is no sample; students see only the tests in tests/sample",
        });
    }
    if package.reference.is_none() {
        warnings.push("nothing vouches for the answers; put a solution in solutions/accepted");
    }
    warnings.into_iter().map(String::from).collect()
}

fn outdated_tests(tools: AuthoringTools<'_>) -> Vec<Error> {
    let mut errors = Vec::new();
    for test in &tools.problem.tests {
        match check_if_outdated(tools.package, test) {
            Ok(None) => {}
            Ok(Some(outdated)) => errors.push(Error::check(outdated.in_words())),
            Err(error) => errors.push(error),
        }
    }
    errors
}

async fn invalid_inputs(tools: AuthoringTools<'_>) -> Vec<Error> {
    let outcomes: Vec<Result<()>> = stream::iter(&tools.problem.tests)
        .map(|test| validate(tools, test))
        .buffered(tools.engine.parallel_runs())
        .collect()
        .await;
    outcomes.into_iter().filter_map(Result::err).collect()
}

async fn validate(tools: AuthoringTools<'_>, test: &Test) -> Result<()> {
    // A case may give no input, or a bad one on purpose.
    if !is_like_a_pair_of_files(test)
        || test.case.as_ref().is_some_and(|case| case.stdin.is_empty())
    {
        return Ok(());
    }
    match why_invalid(tools, test).await? {
        Some(reason) => Err(Error::check(format!(
            "the validator rejects the test {}: {}",
            test.name,
            reason.in_words()
        ))),
        None => Ok(()),
    }
}

fn files_in_legacy_encodings(tools: AuthoringTools<'_>) -> Result<Option<String>> {
    let mut paths = Vec::new();
    for test in &tools.problem.tests {
        for path in test.input_and_answer() {
            if is_in_legacy_encoding(tools.package, path)? {
                paths.push(path.display().to_string());
            }
        }
    }
    let verb = match paths.len() {
        0 => return Ok(None),
        1 => "is",
        _ => "are",
    };
    let paths = list(paths, MOST_FILES_LISTED);
    Ok(Some(format!(
        "{paths} {verb} not UTF-8, so {ENCODING_REMEDY}"
    )))
}

fn duplicate_tests(problem: &Problem) -> Result<Option<String>> {
    let mut first_with_input = HashMap::new();
    let mut pairs = Vec::new();
    for test in &problem.tests {
        let key = (
            hash_of_what_is_given(problem, test)?,
            further_expectations(test),
        );
        let first = *first_with_input.entry(key).or_insert(test);
        if first.name != test.name && !share_their_input_file(first, test) {
            pairs.push(format!("{} = {}", test.name, first.name));
        }
    }
    if pairs.is_empty() {
        return Ok(None);
    }
    let pairs = list(pairs, MOST_DUPLICATES_LISTED);
    Ok(Some(format!("duplicate tests: {pairs}")))
}

/// Cases may share a run, and each look at another part of it.
fn further_expectations(test: &Test) -> Option<Digest> {
    let case = test.case.as_ref()?;
    if is_like_a_pair_of_files(test) {
        return None;
    }
    let files = Vec::from_iter(case.output_files.iter().map(|file| &file.name));
    let place = if case.same_folder { &test.name } else { "" };
    Some(Digest::of(&(
        &case.expected,
        &case.any_of,
        files,
        case.waits,
        &test.exit_codes,
        place,
    )))
}

/// Whether the program is run as usual on a well-formed input, and must print an answer.
fn is_like_a_pair_of_files(test: &Test) -> bool {
    let Some(case) = &test.case else {
        return true;
    };
    case.expected.stdout.is_some()
        && !case.waits
        && !test.has_shell_lines()
        && test.exit_codes.is_none()
}

fn cases_without_expectations(problem: &Problem) -> Option<String> {
    let expects_nothing = |test: &&Test| {
        test.case
            .as_ref()
            .is_some_and(|case| !case.expects_something() && !test.has_shell_lines())
            && test.exit_codes.is_none()
    };
    let names = list(
        problem
            .tests
            .iter()
            .filter(expects_nothing)
            .map(|test| &test.name),
        MOST_FILES_LISTED,
    );
    if names.is_empty() || !problem.checkers.is_empty() {
        return None;
    }
    Some(format!(
        "any program that ends well passes {names}; give `stdout`, or `exit-code = 0` if that is meant"
    ))
}

/// A link is how a package shares one test among its groups.
fn share_their_input_file(one: &Test, other: &Test) -> bool {
    one.case.is_none() && one.input.canonicalize().ok() == other.input.canonicalize().ok()
}

/// Runs the reference twice on each of these tests, and returns a warning if its two outputs differ.
async fn varying_reference(tools: AuthoringTools<'_>, tests: &[&Test]) -> Result<Option<String>> {
    let problem = tools.problem;
    let runs_by_itself = problem.interactor.is_none() && problem.included.is_empty();
    if tools.package.reference.is_none() || !runs_by_itself {
        return Ok(None);
    }
    for test in tests {
        // A reference that fails is reported with the solutions.
        let (Ok(first), Ok(second)) =
            tokio::join!(tools.run_reference(test), tools.run_reference(test))
        else {
            return Ok(None);
        };
        if first.hash().reading(&test.input)? != second.hash().reading(&test.input)? {
            return Ok(Some(format!(
                "the reference's output varies between runs, as on {}",
                test.name
            )));
        }
    }
    Ok(None)
}
