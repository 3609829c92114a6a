//! `judge stress`: looks for inputs on which programs that pass the tests are wrong all the same.

mod counterexample;
mod cover;
mod cuts;
mod input_text;
mod search;
mod shrink;
mod smaller_inputs;
mod stressed_program;
mod targets;

use judge_model::authoring::{Counterexample, StressReport};
use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::package::ProblemPackage;
use judge_model::problem::Test;

use self::counterexample::{COUNTEREXAMPLE_LABEL, fewest_counterexamples};
use super::add_test::new_tests::{self, LabelledText, NewInput, NewTest};
use super::add_test::placement::{Placement, check_writable};
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::reference_check::{TrustedTests, check_reference};
use crate::cli::args::{Global, StressArgs};
use crate::cli::{Exit, output};
use crate::course_engine::CourseEngine;
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;

pub async fn command(global: &Global, args: &StressArgs) -> Result<Exit> {
    let session = Session::open(global, Some(&args.problem))?;
    let report = stress(&session, args).await?;
    session.close();
    output::print(global, &judge_report::json::stress(&report), |page| {
        judge_report::authoring::show_stress(page, &report)
    })?;
    if report.found() {
        return Ok(Exit::Failure);
    }
    Ok(Exit::Success)
}

async fn stress(session: &Session, args: &StressArgs) -> Result<StressReport> {
    let mut package = session.course.problem(&args.problem)?;
    borrow_arguments_and_files(&mut package, &session.events)?;
    let placement = Placement::from(&args.placement);
    if args.save {
        check_writable(&package, &placement)?;
    }
    let packages = std::slice::from_ref(&package);
    let secrets = vec![args.submission.clone()];
    let engine = session.start_engine(packages, secrets).await?;
    let prepared = prepare(&engine, package).await?;
    let tools = AuthoringTools::new(&engine, &prepared.package);

    let targets = targets::gather(session, &engine, &prepared, args).await?;
    let found = search::search(tools, &targets, args).await?;
    let counterexamples = fewest_counterexamples(tools, &targets, &found.inputs).await?;

    let mut saved = Vec::new();
    if args.save && !counterexamples.is_empty() {
        let tests = counterexamples.iter().map(as_new_test).collect();
        saved = new_tests::add_all(&engine, &session.course, &prepared, tests, &placement).await?;
    }
    Ok(StressReport {
        seed: args.seed,
        runs: found.runs,
        isolation: engine.inner.isolation(),
        stressed: targets.student_names(),
        counterexamples,
        saved,
    })
}

/// The generator gives only an input. If no test does without arguments or files, the first that has an answer lends
/// its own.
fn borrow_arguments_and_files(package: &mut ProblemPackage, events: &Events) -> Result<()> {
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

/// Fails if the problem has no generator, or if its reference gets a test wrong. It need not have any tests.
async fn prepare(engine: &CourseEngine, package: ProblemPackage) -> Result<PreparedProblem> {
    let prepared = if package.problem.tests.is_empty() {
        PreparedProblem::as_it_is(package)
    } else {
        PreparedProblem::for_judging(engine, package).await?
    };
    let tools = AuthoringTools::new(engine, &prepared.package);
    tools.generator()?;
    // A failed check would give exit code 1, which says that the submission is wrong.
    check_reference(tools, TrustedTests::All)
        .await
        .map_err(Error::check_as_judge_error)?;
    Ok(prepared)
}

fn as_new_test(counterexample: &Counterexample) -> NewTest {
    NewTest {
        input: NewInput::Text(LabelledText {
            label: COUNTEREXAMPLE_LABEL.to_owned(),
            bytes: counterexample.input.clone(),
        }),
        expected: None,
    }
}
