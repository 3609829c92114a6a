//! Files each solution under the verdict that an ICPC system will give it.

use super::data::DataGroup;
use crate::commands::export::evenly_scored;
use crate::commands::export::naming::plain;
use crate::commands::export::programs::{self, copy_solution, telling_name};
use crate::commands::export::tree::Tree;
use crate::course_engine::CourseEngine;
use crate::prepared_problem::PreparedProblem;
use judge_model::error::{Error, Result};
use judge_model::judgement::Judgement;
use judge_model::package::ProblemPackage;
use judge_model::units::Size;
use judge_model::verdict::Verdict;

/// `scoring` has the groups unless the package is pass-fail, and `memory` is the package's limit.
pub async fn add(
    tree: &mut Tree,
    engine: &CourseEngine,
    package: &ProblemPackage,
    scoring: Option<&Vec<DataGroup<'_>>>,
    memory: Size,
    notes: &mut Vec<String>,
) -> Result<()> {
    let solutions = package.reference_and_solutions();
    if !solutions
        .iter()
        .any(|solution| solution.expectation.is_accepted())
    {
        return Err(
            Error::in_file(&package.dir, "an ICPC package needs an accepted solution")
                .help("put one in solutions/accepted"),
        );
    }
    // No test is skipped, since the package's groups do not wait for each other.
    let every_test = evenly_scored(
        package.problem.tests.len(),
        package.problem.tests.len() as f64,
    );
    let mut evenly = package.clone();
    evenly.problem.scoring = every_test;
    let exam = PreparedProblem::as_it_is(evenly);
    let mut taken = Vec::new();
    for solution in solutions {
        let label = match solution.expectation.is_accepted() {
            true => Ok("accepted"),
            false => label(
                &programs::judge(engine, &exam, &solution).await?,
                scoring,
                memory == package.problem.limits.memory,
            ),
        };
        match label {
            Ok(label) => {
                let name = plain(&telling_name(engine, &solution.program), |letter| {
                    letter.is_ascii_alphanumeric() || letter == '.'
                });
                let name = if name.starts_with('.') || name.is_empty() {
                    format!("solution{name}")
                } else {
                    name
                };
                copy_solution(
                    tree,
                    (&format!("submissions/{label}"), &name),
                    &mut taken,
                    (engine, package),
                    &solution.program,
                )?;
            }
            Err(why) => notes.push(format!("left out the solution {}: {why}", solution.name)),
        }
    }
    Ok(())
}

fn label(
    judged: &Judgement,
    scoring: Option<&Vec<DataGroup<'_>>>,
    same_memory: bool,
) -> Result<&'static str, &'static str> {
    let verdict_on = |name: &str| {
        judged
            .tests
            .iter()
            .find(|test| test.name == name)
            .map(|test| test.verdict)
    };
    let mut verdict = judged.verdict;
    if let Some(groups) = scoring.filter(|_| {
        !matches!(
            verdict,
            Verdict::JudgeError | Verdict::CompileError | Verdict::Accepted
        )
    }) {
        let counted = groups
            .iter()
            .filter(|group| !group.is_sample() || group.points > 0.0);
        let verdicts = |group: &DataGroup<'_>| {
            group
                .tests
                .iter()
                .filter_map(|test| verdict_on(&test.name))
                .collect::<Vec<_>>()
        };
        let earns = |group: &DataGroup<'_>| match group.all_or_nothing {
            true => verdicts(group)
                .iter()
                .all(|verdict| *verdict == Verdict::Accepted),
            false => verdicts(group)
                .iter()
                .any(|verdict| matches!(verdict, Verdict::Accepted | Verdict::Partial)),
        };
        verdict = counted
            .clone()
            .flat_map(verdicts)
            .find(|verdict| verdict.is_failure())
            .ok_or("it fails only samples, which do not count")?;
        if counted.clone().any(earns) && (same_memory || verdict != Verdict::MemoryLimit) {
            return Ok("partially_accepted");
        }
    }
    match verdict {
        Verdict::WrongAnswer | Verdict::Partial => Ok("wrong_answer"),
        Verdict::TimeLimit => Ok("time_limit_exceeded"),
        Verdict::RuntimeError => Ok("run_time_error"),
        Verdict::MemoryLimit if same_memory => Ok("run_time_error"),
        Verdict::MemoryLimit => Err("it may fit in the larger memory limit"),
        Verdict::OutputLimit => Err("the format has no label for too much output"),
        Verdict::Accepted => Err("it passes every test, against its label"),
        _ => Err("it cannot be built or tried here"),
    }
}
