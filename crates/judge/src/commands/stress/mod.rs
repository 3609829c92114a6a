//! `judge stress`: looks for inputs on which programs that pass the tests are wrong all the same.

mod targets;

use judge_model::authoring::StressReport;
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;

use super::add_test::new_tests::{self, NewTest};
use super::add_test::placement::{Placement, check_writable};
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::reference_check::{TrustedTests, check_reference};
use crate::cli::args::{Global, StressArgs};
use crate::cli::{Exit, output};
use crate::course_engine::CourseEngine;
use crate::input_search::{self, SearchPlan, Shrinking};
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
    input_search::borrow_arguments_and_files(&mut package, &session.events)?;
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
    let plan = SearchPlan {
        seed: args.seed,
        runs: args.runs,
    };
    let found = input_search::search(tools, targets.programs(), plan).await?;
    let mut counterexamples = Vec::new();
    for (caught, input) in found.fewest_inputs() {
        let shown = input.as_counterexample(tools, targets.programs(), caught, Shrinking::Thorough);
        counterexamples.push(shown.await?);
    }

    let mut saved = Vec::new();
    if args.save && !counterexamples.is_empty() {
        let tests = counterexamples.iter().map(NewTest::from).collect();
        saved = new_tests::add_all(&engine, &session.course, &prepared, tests, &placement).await?;
    }
    Ok(StressReport {
        seed: args.seed,
        runs: found.runs,
        varied_runs: found.varied_runs,
        isolation: engine.inner.isolation(),
        stressed: targets.student_names(),
        counterexamples,
        saved,
    })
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
