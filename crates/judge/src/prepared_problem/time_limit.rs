//! Derives a time limit from a package's solutions, for the formats that state a rule in place of a limit.

use futures_util::future::try_join_all;
use judge_model::error::{Error, Result};
use judge_model::judgement::Judgement;
use judge_model::limits::Limits;
use judge_model::package::{ProblemPackage, Solution, SolutionTiming, TimeRule};
use judge_model::units::{Time, measured_time};
use judge_model::verdict::Verdict;
use judge_report::wording::{judgement_message, test_message};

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
    // A solution that crashes may finish only the easy tests, whose times say nothing of the hard ones.
    if !judgements.iter().any(answers_every_test) {
        return Err(nothing_to_derive_from(&problem.id, &accepted, &judgements));
    }
    let mut slowest_ms = slowest_run_ms(&judgements, is_answered);
    if rule.counts_wrong_solutions {
        wrong.retain(|solution| is_timed(solution));
        let cap = Limits {
            time: Time(limit_for(slowest_ms, rule).0 * WRONG_SOLUTION_FACTOR),
            ..problem.limits
        };
        let judgements = judge_all(engine, &prepared, &wrong, cap).await?;
        slowest_ms = slowest_ms.max(slowest_run_ms(&judgements, is_finished));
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

fn answers_every_test(judgement: &Judgement) -> bool {
    !judgement.tests.is_empty() && judgement.tests.iter().all(|test| is_answered(test.verdict))
}

fn is_answered(verdict: Verdict) -> bool {
    matches!(
        verdict,
        Verdict::Accepted | Verdict::Partial | Verdict::WrongAnswer
    )
}

fn is_finished(verdict: Verdict) -> bool {
    !matches!(
        verdict,
        Verdict::Skipped | Verdict::JudgeError | Verdict::TimeLimit
    )
}

/// The longest CPU time of any test whose verdict counts, or 0.
fn slowest_run_ms(judgements: &[Judgement], counts: fn(Verdict) -> bool) -> f64 {
    let mut slowest_ms: f64 = 0.0;
    for test in judgements.iter().flat_map(|judgement| &judgement.tests) {
        if counts(test.verdict) {
            slowest_ms = slowest_ms.max(test.cpu_ms);
        }
    }
    slowest_ms
}

fn how_it_fails(solution: &Solution, judgement: &Judgement) -> String {
    let name = &solution.name;
    for test in &judgement.tests {
        if !is_answered(test.verdict) && test.verdict != Verdict::Skipped {
            return format!(
                "{name} gets {} on the test {}: {}",
                test.verdict,
                test.name,
                test_message(test)
            );
        }
    }
    let message = judgement_message(judgement);
    format!("{name} gets {}: {message}", judgement.verdict)
}

fn nothing_to_derive_from(id: &str, accepted: &[&Solution], judgements: &[Judgement]) -> Error {
    let cause = match accepted.first().zip(judgements.first()) {
        Some((solution, judgement)) => how_it_fails(solution, judgement),
        None => "none is in a language that we have".to_owned(),
    };
    Error::judge(format!(
        "{id} has no time limit, and no accepted solution runs here to derive one from: {cause}"
    ))
    .help("put a number of seconds in a file called .timelimit in the package")
}
