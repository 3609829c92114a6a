//! Completes a foreign package without writing to it: missing tests go in the cache, and a time limit is derived.

use std::path::PathBuf;

use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::authoring_tools::{AuthoringTools, content_hash};
use judge_engine::{Engine, Exam, Plan, Trial};
use judge_language::Style;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::event::Event;
use judge_model::limits::Limits;
use judge_model::problem::{Problem, Program, Solution, Test, TimeRule};
use judge_model::submission::Submission;
use judge_model::units::{Time, measured_time};
use judge_model::verdict::Verdict;

/// Wrong solutions are measured up to this multiple of the limit that the right ones give.
const WRONG_SOLUTION_FACTOR: u32 = 5;

pub async fn complete(engine: &Engine, mut problem: Problem) -> Result<Problem> {
    leave_out_unknown_languages(engine, &mut problem);
    // With the checker gone, an interactor's own file is what a run leaves; Polygon takes that for the answer.
    let unchecked = Exam::new(Problem {
        checkers: Vec::new(),
        ..problem.clone()
    });
    let tools = AuthoringTools {
        engine,
        problem: &problem,
    };
    let tests =
        stream::iter(&problem.tests).map(|test| with_files(tools, &unchecked, test.clone()));
    problem.tests = tests.buffered(engine.jobs()).try_collect().await?;
    if let Some(rule) = problem.time_rule.take() {
        problem.measured_under = Some(problem.limits);
        problem.limits.time = derive_time_limit(engine, &problem, rule).await?;
    }
    Ok(problem)
}

/// No verdict depends on these programs, and real packages are full of languages that we lack.
fn leave_out_unknown_languages(engine: &Engine, problem: &mut Problem) {
    let mut unknown = Vec::new();
    let mut is_known = |program: &Program| {
        // A script for some other interpreter looks like a ready executable.
        let is_ours = |submission: Submission| match engine.languages.prepare(&submission) {
            Ok((language, source)) if language.style == Style::Executable => {
                source.texts().any(|text| {
                    text.lines()
                        .next()
                        .is_some_and(|line| line.trim_end().ends_with("sh"))
                })
            }
            prepared => prepared.is_ok(),
        };
        let known = engine.load(program).is_ok_and(is_ours);
        unknown.extend((!known).then(|| program.name()));
        known
    };
    problem
        .solutions
        .retain(|solution| is_known(&solution.program));
    problem.validators.retain(|validator| is_known(validator));
    // Where the package names no main solution that we can run, a compiled one is likely to be the quickest.
    if problem
        .solutions
        .first()
        .is_none_or(|first| first.expectation.label != "main")
    {
        let start_up = |program: &&Program| {
            engine
                .languages
                .of_file(&program.name())
                .map_or(Time::millis(1), |language| language.allowance().extra_time)
        };
        let accepted = problem
            .solutions
            .iter()
            .filter(|one| one.expectation.is_accepted());
        problem.reference = accepted
            .map(|one| &one.program)
            .min_by_key(start_up)
            .cloned();
    }
    if !unknown.is_empty() {
        problem.warnings.push(format!(
            "left out, as not one program in a language that we have: {}",
            unknown.join(", ")
        ));
    }
}

async fn with_files(tools: AuthoringTools<'_>, unchecked: &Exam, mut test: Test) -> Result<Test> {
    let engine = tools.engine;
    if let Some(generator_call) = test.generator_call.take() {
        let key = Digest::of(&(
            "input",
            tools.fingerprint(&generator_call.generator, &generator_call.args)?,
        ));
        test.input = engine
            .cached_file(
                key,
                tools.generate(&generator_call.generator, &generator_call.args),
            )
            .await?;
    }
    if test.answer.as_ref().is_some_and(|answer| !answer.exists()) {
        test.answer = None;
        test.answer = Some(make_answer(tools, unchecked, &test).await?);
    }
    Ok(test)
}

async fn make_answer(tools: AuthoringTools<'_>, unchecked: &Exam, test: &Test) -> Result<PathBuf> {
    let (engine, reference) = (tools.engine, tools.reference()?);
    let interactor = tools
        .problem
        .interactor
        .as_ref()
        .map(|referee| tools.fingerprint(&referee.program, &[]))
        .transpose()?;
    let key = Digest::of(&(
        "answer",
        tools.fingerprint(reference, &[])?,
        interactor,
        content_hash(&test.input, false)?,
    ));
    let make = async {
        if interactor.is_none() {
            return tools.solve(test).await;
        }
        let program = engine.build_program(reference, "the reference").await?;
        let tried = engine
            .try_test(&Trial::new(unchecked, test, &program))
            .await;
        let failed = Error::check(format!(
            "the reference gets {} on the test {}: {}",
            tried.result.verdict, test.name, tried.result.message
        ));
        tried
            .output
            .filter(|_| tried.result.verdict == Verdict::Accepted)
            .ok_or(failed)
    };
    engine.cached_file(key, make).await
}

/// The runs are remembered, so the limit stays the same from one command to the next.
async fn derive_time_limit(engine: &Engine, problem: &Problem, rule: TimeRule) -> Result<Time> {
    let exam = Exam::new(problem.clone());
    let limit_for = |slowest: f64| {
        let steps = (slowest * rule.multiplier / rule.resolution.as_millis())
            .ceil()
            .max(1.0);
        Time(rule.resolution.0.mul_f64(steps))
    };
    let (right, wrong): (Vec<_>, Vec<_>) = problem
        .solutions
        .iter()
        .partition(|one| one.expectation.is_accepted());
    let mut slowest = slowest_run(engine, &exam, &right, problem.limits)
        .await?
        .map_err(|why| {
            Error::judge(format!(
            "{} has no time limit, and no accepted solution runs here to derive one from: {why}",
            problem.id
        ))
        .help("put a number of seconds in a file called .timelimit in the package")
        })?;
    if rule.counts_wrong_solutions {
        let in_time: Vec<_> = wrong
            .into_iter()
            .filter(|one| !one.expectation.permitted.contains(&Verdict::TimeLimit))
            .collect();
        // One that hangs after all must not hold us up for minutes on each test.
        let cap = Limits {
            time: Time(limit_for(slowest).0 * WRONG_SOLUTION_FACTOR),
            ..problem.limits
        };
        slowest = slowest.max(
            slowest_run(engine, &exam, &in_time, cap)
                .await?
                .unwrap_or(0.0),
        );
    }
    let limit = limit_for(slowest);
    (engine.events)(Event::Note(format!(
        "{}'s time limit is {limit}, derived from a slowest run of {}",
        problem.id,
        measured_time(slowest)
    )));
    Ok(limit)
}

/// In milliseconds; or why none of them finished a test.
async fn slowest_run(
    engine: &Engine,
    exam: &Exam,
    solutions: &[&Solution],
    limits: Limits,
) -> Result<Result<f64, String>> {
    let plan = Plan {
        remember: true,
        limits: Some(limits),
        ..Plan::default()
    };
    let measure = async |solution: &&Solution| {
        (engine.events)(Event::Planned(exam.problem.tests.len()));
        Result::Ok(
            engine
                .judge(exam, &engine.load(&solution.program)?, &plan)
                .await,
        )
    };
    let judged = try_join_all(solutions.iter().map(measure)).await?;
    let tests = judged.iter().flat_map(|judgement| &judgement.tests);
    let finished = tests.filter(|test| {
        !matches!(
            test.verdict,
            Verdict::Skipped | Verdict::JudgeError | Verdict::TimeLimit
        )
    });
    let why = judged
        .iter()
        .map(|judgement| judgement.message.as_str())
        .find(|message| !message.is_empty());
    Ok(finished
        .map(|test| test.cpu_ms)
        .reduce(f64::max)
        .ok_or_else(|| {
            why.unwrap_or("none is in a language that we have")
                .to_owned()
        }))
}
