//! Checks that a problem is sound before students meet it.

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};

use super::{Session, open_exam};
use crate::engine::{Engine, Exam, Plan};
use crate::model::error::{Blame, Error, Result};
use crate::model::event::Event;
use crate::model::problem::{Expectation, Problem, Solution};
use crate::model::verification::{SolutionCheck, Verification};

pub async fn verify(session: &Session, names: &[String]) -> Result<Vec<Verification>> {
    let problems = session.problems(names)?;
    let engine = session.engine(&problems, Vec::new()).await?;
    (session.events)(Event::Planned(
        problems.iter().map(|problem| problem.tests.len() * solutions(problem).len()).sum(),
    ));
    let checks = stream::iter(problems).map(|problem| verify_one(&engine, problem));
    Ok(checks.buffered(engine.jobs() + 1).collect().await)
}

/// The reference first, then the labelled ones.
fn solutions(problem: &Problem) -> Vec<Solution> {
    let is_labelled = |program: &_| {
        problem.solutions.iter().any(|solution| solution.program == *program && solution.expectation.is_accepted())
    };
    let reference = problem.reference.clone().filter(|program| !is_labelled(program));
    let reference = reference.map(|program| Solution {
        name: "reference".to_owned(),
        program,
        expectation: Expectation::accepted(),
    });
    reference.into_iter().chain(problem.solutions.iter().cloned()).collect()
}

fn record(report: &mut Verification, error: &Error) {
    if error.blame == Blame::Judge { &mut report.unchecked } else { &mut report.errors }.push(error.to_string());
}

async fn verify_one(engine: &Engine, problem: Problem) -> Verification {
    (engine.events)(Event::Activity(problem.id.clone()));
    let tests = problem.tests.iter().map(|test| test.name.clone()).collect();
    let mut report =
        Verification { id: problem.id.clone(), warnings: problem.warnings.clone(), tests, ..Verification::default() };
    match open_exam(engine, problem).await {
        Ok(exam) => check_solutions(engine, &exam, &mut report).await,
        Err(error) => record(&mut report, &error),
    }
    report.conclude();
    report
}

async fn check_solutions(engine: &Engine, exam: &Exam, report: &mut Verification) {
    let solutions = solutions(&exam.problem);
    if exam.problem.reference.is_none() {
        report.warnings.push("nothing vouches for the answers; put a solution in solutions/accepted".to_owned());
    }
    let check = async |solution: &Solution| {
        let judgement = engine.judge(exam, &engine.load(&solution.program)?, &Plan::default()).await;
        Ok(SolutionCheck::new(&solution.name, &solution.expectation, judgement))
    };
    for checked in join_all(solutions.iter().map(check)).await {
        match checked {
            Ok(check) => report.solutions.push(check),
            Err(error) => record(report, &error),
        }
    }
}
