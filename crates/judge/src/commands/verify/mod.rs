//! `judge verify`: checks that a problem is sound before students meet it.

mod checker_trials;
mod mutants;
mod namesakes;
mod starter;
mod test_review;
mod timing;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use judge_model::error::{Blame, Error, Result};
use judge_model::package::{ProblemPackage, Solution};
use judge_model::verification::{SolutionCheck, Verification, VerificationStatus};
use judge_report::{json, junit};

use crate::authoring_tools::AuthoringTools;
use crate::cli::args::{Global, VerifyArgs};
use crate::cli::{Exit, output};
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;
use crate::session::{Session, problems_of};

pub async fn command(global: &Global, args: &VerifyArgs) -> Result<Exit> {
    let session = Session::open(global, args.problems.first())?;
    let verifications = verify_all(&session, args).await?;
    session.close();
    output::print_tests(
        global,
        &json::verifications(&verifications),
        |page| judge_report::verify::show_verifications(page, &verifications),
        |out| junit::write_verifications(out, &verifications),
    )?;
    Ok(match VerificationStatus::worst_of(&verifications) {
        VerificationStatus::Verified => Exit::Success,
        VerificationStatus::Failed => Exit::Failure,
        VerificationStatus::Incomplete => Exit::Ungraded,
    })
}

async fn verify_all(session: &Session, args: &VerifyArgs) -> Result<Vec<Verification>> {
    let packages = session.problems(&args.problems)?;
    if args.mutants.save {
        packages.iter().try_for_each(mutants::check_can_save)?;
    }
    let engine = session.start_engine(&packages, Vec::new()).await?;
    for package in &packages {
        let runs = package.problem.tests.len() * package.reference_and_solutions().len();
        session.events.planned(runs);
    }
    // One problem more than can run at once, so that no core idles while a problem's last test runs.
    let mut verifications: Vec<Verification> = stream::iter(&packages)
        .map(|package| verify_problem(&engine, package))
        .buffered(engine.parallel_runs() + 1)
        .collect()
        .await;
    let course = problems_of(&session.with_other_problems(&packages));
    for (package, verification) in packages.iter().zip(&mut verifications) {
        let shared_names = namesakes::warnings(&package.problem, &course);
        verification.warnings.extend(shared_names);
        // These come after every solution has been timed, since they keep all cores busy.
        if args.mutants.are_wanted {
            mutants::review(session, &engine, package, &args.mutants, verification).await;
        }
    }
    Ok(verifications)
}

async fn verify_problem(engine: &CourseEngine, package: &ProblemPackage) -> Verification {
    let problem = &package.problem;
    engine.events.activity(&problem.id);
    let mut verification = Verification {
        id: problem.id.clone(),
        warnings: package.warnings.clone(),
        tests: problem.tests.iter().map(|test| test.name.clone()).collect(),
        ..Verification::default()
    };
    match prepare_with_checkers(engine, package.clone()).await {
        Ok(prepared) => check_everything(engine, &prepared, &mut verification).await,
        Err(error) => record_error(&mut verification, &error),
    }
    verification
}

/// A checker that does not build is the problem's fault, which a judge error for each solution would not say.
async fn prepare_with_checkers(
    engine: &CourseEngine,
    package: ProblemPackage,
) -> Result<PreparedProblem> {
    let prepared = PreparedProblem::new(engine, package).await?;
    engine.build_checkers(&prepared.problem).await?;
    Ok(prepared)
}

async fn check_everything(
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    verification: &mut Verification,
) {
    let package = &prepared.package;
    // Preparing the problem may have added warnings.
    verification.warnings.clone_from(&package.warnings);
    verification.tests =
        Vec::from_iter(prepared.problem.tests.iter().map(|test| test.name.clone()));
    let further_tests = prepared.problem.tests.len() - package.problem.tests.len();
    engine
        .events
        .planned(further_tests * package.reference_and_solutions().len());
    let solutions = package.reference_and_solutions();
    let checking = solutions
        .iter()
        .map(|solution| check_solution(engine, prepared, solution));
    let (checks, review) = tokio::join!(
        join_all(checking),
        test_review::review(AuthoringTools::new(engine, package))
    );
    for check in checks {
        match check {
            Ok(check) => verification.solutions.push(check),
            Err(error) => record_error(verification, &error),
        }
    }
    for error in &review.errors {
        record_error(verification, error);
    }
    if let Err(error) = starter::check(engine, prepared).await {
        record_error(verification, &error);
    }
    verification.warnings.extend(review.warnings);
    timing::review_time_limit(package, verification);
}

async fn check_solution(
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    solution: &Solution,
) -> Result<SolutionCheck> {
    let mut options = JobOptions::default();
    // The cached runs that the time limit was derived from are reused. They fit it, and can take minutes to repeat.
    if solution.expectation.is_accepted() && prepared.package.measured_under.is_some() {
        options = JobOptions::cached();
        options.limits = prepared.package.measured_under;
    }
    let mut judgement = engine
        .judge_program(prepared, &solution.program, &options)
        .await?;
    if options.limits.is_some() {
        judgement.limits = prepared.problem.limits;
    }
    Ok(SolutionCheck::new(
        &solution.name,
        &solution.expectation,
        judgement,
    ))
}

/// The judge's own failure leaves something unchecked. Any other is a fault in the problem. Each is listed once.
fn record_error(verification: &mut Verification, error: &Error) {
    let list = match error.blame {
        Blame::Judge => &mut verification.unchecked,
        Blame::Input | Blame::Check => &mut verification.errors,
    };
    let text = error.to_string();
    if !list.contains(&text) {
        list.push(text);
    }
}
