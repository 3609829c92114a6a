//! Derives a time limit from a package's solutions, for the formats that state a rule in place of a limit.

use futures_util::future::try_join_all;
use judge_model::error::{Error, Result};
use judge_model::judgement::Judgement;
use judge_model::limits::Limits;
use judge_model::package::{ProblemPackage, Solution, SolutionTiming, TimeRule};
use judge_model::units::{Time, measured_time};
use judge_model::verdict::Verdict;
use judge_report::wording::judgement_message;

use super::PreparedProblem;
use super::foreign::is_in_secondary_language;
use crate::course_engine::{CourseEngine, JobOptions};

/// Wrong solutions are measured up to this multiple of the limit that the right ones give. One that hangs must not
/// hold us up for minutes on each test.
const WRONG_SOLUTION_FACTOR: u32 = 5;

/// Times the solutions, and applies the rule to the slowest run. The runs are cached, so the limit stays the same from
/// one command to the next.
pub async fn derive_time_limit(
    engine: &CourseEngine,
    package: &ProblemPackage,
    rule: TimeRule,
) -> Result<Time> {
    let prepared = PreparedProblem::as_it_is(package.clone());
    let problem = &package.problem;
    let (mut accepted, mut wrong): (Vec<_>, Vec<_>) = package
        .solutions
        .iter()
        .partition(|solution| solution.expectation.is_accepted());
    let is_primary = |solution: &&Solution| !is_in_secondary_language(engine, &solution.program);
    if accepted.iter().any(is_primary) {
        accepted.retain(is_primary);
        wrong.retain(is_primary);
    }
    // The format demands a solution to derive from, so a package cannot rule out all the accepted ones.
    if accepted.iter().any(|solution| is_timed(solution)) {
        accepted.retain(|solution| is_timed(solution));
    }
    let judgements = judge_all(engine, &prepared, &accepted, problem.limits).await?;
    let Some(mut slowest_ms) = slowest_finished_ms(&judgements) else {
        return Err(nothing_to_derive_from(&problem.id, &judgements));
    };
    if rule.counts_wrong_solutions {
        wrong.retain(|solution| is_timed(solution));
        let cap = Limits {
            time: Time(limit_for(slowest_ms, rule).0 * WRONG_SOLUTION_FACTOR),
            ..problem.limits
        };
        let judgements = judge_all(engine, &prepared, &wrong, cap).await?;
        slowest_ms = slowest_ms.max(slowest_finished_ms(&judgements).unwrap_or(0.0));
    }
    let limit = limit_for(slowest_ms, rule);
    engine.events.note(format!(
        "{}'s time limit is {limit}, derived from a slowest run of {}",
        problem.id,
        measured_time(slowest_ms)
    ));
    Ok(limit)
}

fn is_timed(solution: &Solution) -> bool {
    match solution.timing {
        SolutionTiming::ByLabel => !solution.expectation.permitted.contains(&Verdict::TimeLimit),
        SolutionTiming::Counts => true,
        SolutionTiming::Ignored => false,
    }
}

fn limit_for(slowest_ms: f64, rule: TimeRule) -> Time {
    let steps = (slowest_ms * rule.multiplier / rule.resolution.as_millis()).ceil();
    Time(rule.resolution.0.mul_f64(steps.max(1.0)))
}

async fn judge_all(
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    solutions: &[&Solution],
    limits: Limits,
) -> Result<Vec<Judgement>> {
    let options = JobOptions {
        limits: Some(limits),
        ..JobOptions::cached()
    };
    let mut judging = Vec::new();
    for solution in solutions {
        engine.events.planned(prepared.problem.tests.len());
        judging.push(engine.judge_program(prepared, &solution.program, &options));
    }
    try_join_all(judging).await
}

/// The longest CPU time of any test that ran to its end, if there was one.
fn slowest_finished_ms(judgements: &[Judgement]) -> Option<f64> {
    let mut times = Vec::new();
    for judgement in judgements {
        for test in &judgement.tests {
            let is_unfinished = matches!(
                test.verdict,
                Verdict::Skipped | Verdict::JudgeError | Verdict::TimeLimit
            );
            if !is_unfinished {
                times.push(test.cpu_ms);
            }
        }
    }
    times.into_iter().reduce(f64::max)
}

fn nothing_to_derive_from(id: &str, judgements: &[Judgement]) -> Error {
    let not_judged = judgements.iter().find(|judgement| {
        matches!(
            judgement.verdict,
            Verdict::CompileError | Verdict::JudgeError
        )
    });
    let cause = match not_judged {
        Some(judgement) => judgement_message(judgement),
        None => "none is in a language that we have".to_owned(),
    };
    Error::judge(format!(
        "{id} has no time limit, and no accepted solution runs here to derive one from: {cause}"
    ))
    .help("put a number of seconds in a file called .timelimit in the package")
}
