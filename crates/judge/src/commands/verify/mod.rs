//! Checks that a problem is sound before students meet it.

mod namesakes;
mod soundness;
mod timing;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};

use super::{Session, prepare, solutions_of};
use crate::authoring_tools::AuthoringTools;
use judge_engine::{Engine, Exam, Plan};
use judge_model::error::{Blame, Error, Result};
use judge_model::event::Event;
use judge_model::problem::{Problem, Solution};
use judge_model::verification::{SolutionCheck, Verification};

pub async fn verify(session: &Session, names: &[String]) -> Result<Vec<Verification>> {
    let problems = session.problems(names)?;
    let engine = session.engine(&problems, Vec::new()).await?;
    (session.events)(Event::Planned(
        problems
            .iter()
            .map(|problem| problem.tests.len() * solutions_of(problem).len())
            .sum(),
    ));
    let course = session.with_other_problems(&problems);
    let checks = stream::iter(problems).map(async |problem| {
        let shared_names = namesakes::warnings(&problem, &course);
        let mut report = verify_one(&engine, problem).await;
        report.warnings.extend(shared_names);
        report
    });
    Ok(checks.buffered(engine.jobs() + 1).collect().await)
}

fn record(report: &mut Verification, error: &Error) {
    let (list, text) = (
        if error.blame == Blame::Judge {
            &mut report.unchecked
        } else {
            &mut report.errors
        },
        error.to_string(),
    );
    if !list.contains(&text) {
        list.push(text);
    }
}

async fn verify_one(engine: &Engine, problem: Problem) -> Verification {
    (engine.events)(Event::Activity(problem.id.clone()));
    let tests = problem.tests.iter().map(|test| test.name.clone()).collect();
    let mut report = Verification {
        id: problem.id.clone(),
        warnings: problem.warnings.clone(),
        tests,
        ..Verification::default()
    };
    // A referee that does not build is the problem's fault, which a judge error for each solution would not say.
    let ready = async {
        let exam = prepare(engine, problem).await?;
        engine.build_referees(&exam).await.map(|()| exam)
    };
    match ready.await {
        Ok(exam) => {
            report.warnings.clone_from(&exam.problem.warnings);
            let tools = AuthoringTools {
                engine,
                problem: &exam.problem,
            };
            let (solutions, findings) = tokio::join!(
                check_solutions(engine, &exam),
                soundness::examine(tools, &exam)
            );
            for checked in solutions {
                match checked {
                    Ok(check) => report.solutions.push(check),
                    Err(error) => record(&mut report, &error),
                }
            }
            findings
                .faults
                .iter()
                .for_each(|error| record(&mut report, error));
            report.warnings.extend(findings.warnings);
            timing::review(&exam.problem, &mut report);
        }
        Err(error) => record(&mut report, &error),
    }
    report.conclude();
    report
}

async fn check_solutions(engine: &Engine, exam: &Exam) -> Vec<Result<SolutionCheck>> {
    let check = async |solution: &Solution| {
        // The runs that the time limit was derived from fit it, and can take minutes to repeat.
        let measured_under = exam
            .problem
            .measured_under
            .filter(|_| solution.expectation.is_accepted());
        let plan = Plan {
            remember: measured_under.is_some(),
            limits: measured_under,
            ..Plan::default()
        };
        let mut judgement = engine
            .judge(exam, &engine.load(&solution.program)?, &plan)
            .await;
        if measured_under.is_some() {
            judgement.limits = exam.problem.limits;
        }
        Ok(SolutionCheck::new(
            &solution.name,
            &solution.expectation,
            judgement,
        ))
    };
    join_all(solutions_of(&exam.problem).iter().map(check)).await
}
