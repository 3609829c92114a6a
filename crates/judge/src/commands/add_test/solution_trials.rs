//! Runs every labelled solution on a new test.

use futures_util::future::try_join_all;
use judge_model::error::{Error, Result};
use judge_model::package::Solution;
use judge_model::problem::{Role, Test};
use judge_model::verdict::Verdict;
use judge_report::wording::test_message;

use crate::authoring_tools::AuthoringTools;

/// The names of the solutions that are not labelled accepted.
#[derive(Default)]
pub struct WrongSolutions {
    /// These fail the new test.
    pub caught: Vec<String>,
    /// These pass it.
    pub missed: Vec<String>,
}

enum SolutionTrial {
    AcceptedAndPasses,
    WrongAndCaught,
    WrongAndMissed,
    WrongAndDoesNotBuild,
}

/// Fails unless every accepted solution passes. `label` stands for the test in messages.
pub async fn try_solutions(
    tools: AuthoringTools<'_>,
    test: &Test,
    label: &str,
) -> Result<WrongSolutions> {
    let solutions = tools.package.reference_and_solutions();
    let running = solutions
        .iter()
        .map(|solution| try_solution(tools, solution, test, label));
    let trials = try_join_all(running).await?;

    let mut wrong = WrongSolutions::default();
    for (solution, trial) in solutions.into_iter().zip(trials) {
        match trial {
            SolutionTrial::WrongAndCaught => wrong.caught.push(solution.name),
            SolutionTrial::WrongAndMissed => wrong.missed.push(solution.name),
            SolutionTrial::AcceptedAndPasses | SolutionTrial::WrongAndDoesNotBuild => {}
        }
    }
    Ok(wrong)
}

async fn try_solution(
    tools: AuthoringTools<'_>,
    solution: &Solution,
    test: &Test,
    label: &str,
) -> Result<SolutionTrial> {
    let engine = tools.engine;
    let must_pass = solution.expectation.is_accepted();
    let built = engine.build_solution(tools.problem, &solution.program, Role::Solution);
    let program = match built.await {
        Ok(program) => program,
        Err(error) if must_pass => return Err(error),
        Err(error) => {
            engine.events.warning(error);
            return Ok(SolutionTrial::WrongAndDoesNotBuild);
        }
    };

    let result = engine.run_test(tools.problem, test, &program).await.result;
    let verdict = result.verdict;
    if verdict == Verdict::JudgeError {
        return Err(Error::judge(test_message(&result)));
    }
    if must_pass && verdict.is_failure() {
        let message = format!(
            "the accepted solution {} gets {verdict} on {label}: {}",
            solution.name,
            test_message(&result)
        );
        return Err(Error::check(message).help(
            "one of the solutions is wrong, or the statement leaves this input open; nothing was added",
        ));
    }
    if must_pass {
        Ok(SolutionTrial::AcceptedAndPasses)
    } else if verdict.is_failure() {
        Ok(SolutionTrial::WrongAndCaught)
    } else {
        Ok(SolutionTrial::WrongAndMissed)
    }
}
