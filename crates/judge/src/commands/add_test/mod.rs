//! Adds tests, once everything that can vouch for them has.

mod placement;

use std::fs::{self, File};
use std::path::PathBuf;

use futures_util::future::try_join_all;

pub use self::placement::{Placement, check_writable};
use self::placement::{free_name, usual_group};
use super::{Session, solutions_of};
use crate::authoring_tools::{AuthoringTools, Draft, content_hash};
use crate::files::{create_all, write_atomically};
use judge_course::{Course, edit};
use judge_engine::compare::Rereadable;
use judge_engine::{Exam, Trial};
use judge_model::authoring::AddedTest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::event::Event;
use judge_model::evidence::Excerpt;
use judge_model::problem::{GeneratorCall, Problem, Solution, Test};
use judge_model::verdict::Verdict;

const ANSWER_LINES: usize = 10;
const ANSWER_BYTES: usize = 16 * 1024;

pub enum Input {
    /// What to call it in messages, and its content.
    Text(String, Vec<u8>),
    Generated(Vec<String>),
}

pub async fn add_tests(
    session: &Session,
    problem: Problem,
    inputs: Vec<Input>,
    expected: &[Vec<u8>],
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    let engine = session
        .engine(std::slice::from_ref(&problem), Vec::new())
        .await?;
    AuthoringTools {
        engine: &engine,
        problem: &problem,
    }
    .make_missing()
    .await?;
    let exam = Exam::new(problem);
    let tools = AuthoringTools {
        engine: &engine,
        problem: &exam.problem,
    };
    tools.check_reference(|_| true).await?;
    add(tools, &session.course, &exam, inputs, expected, placement).await
}

/// Adds all of them or none. The caller has checked the reference.
pub async fn add(
    tools: AuthoringTools<'_>,
    course: &Course,
    exam: &Exam,
    inputs: Vec<Input>,
    expected: &[Vec<u8>],
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    let problem = tools.problem;
    let hash = |test: &Test| content_hash(&test.input, problem.raw_tests);
    let mut known: Vec<_> = problem
        .tests
        .iter()
        .map(|test| Ok((hash(test)?, test.name.clone())))
        .collect::<Result<_>>()?;
    if problem.validators.is_empty() {
        (tools.engine.events)(Event::Warning(format!(
            "{} has no validator, so nothing checks the input's form",
            problem.id
        )));
    }
    let (mut ready, mut added) = (Vec::new(), Vec::new());
    for (index, input) in inputs.into_iter().enumerate() {
        let (label, mut draft) = draft(tools, input).await?;
        tools.warn_of_encoding(&draft.test.input, &label)?;
        let digest = hash(&draft.test)?;
        if let Some((_, twin)) = known.iter().find(|(other, _)| *other == digest) {
            return Err(
                Error::check(format!("{label} is a duplicate of the test {twin}"))
                    .help("nothing was added"),
            );
        }
        if let Some(reason) = tools.objection(&draft.test).await? {
            return Err(
                Error::check(format!("the validator rejects {label}: {reason}"))
                    .help("nothing was added"),
            );
        }
        settle_answer(tools, exam, &mut draft, expected.get(index), &label).await?;
        tools.warn_of_empty_answer(&draft, &label)?;
        let (catches, misses) = try_solutions(tools, exam, &draft, &label).await?;
        let group = match &placement.group {
            Some(group) => group.clone(),
            None => usual_group(tools, exam, &catches).await?,
        };
        let name = free_name(&group, placement.name.as_deref(), &known)?;
        known.push((digest, name.clone()));
        let path = |extension| {
            problem
                .dir
                .join("tests")
                .join(format!("{name}.{extension}"))
        };
        let test = Test {
            name: name.clone(),
            input: path("in"),
            answer: draft.test.answer.as_ref().map(|_| path("out")),
            ..draft.test.clone()
        };
        let start = draft.test.answer.as_ref().map(|path| {
            File::open(path)
                .and_then(|file| file.head(ANSWER_BYTES))
                .reading(path)
        });
        let start = start.transpose()?.unwrap_or_default();
        let answer = Excerpt::head(&start, ANSWER_LINES, start.len() == ANSWER_BYTES);
        added.push(AddedTest {
            name,
            path: test.input.display().to_string(),
            answer,
            catches,
            misses,
        });
        ready.push((test, draft));
    }
    write(tools, &ready)?;
    placement::review(tools, course, &added);
    Ok(added)
}

async fn draft(tools: AuthoringTools<'_>, input: Input) -> Result<(String, Draft)> {
    let blank = &tools.problem.blank_test;
    match input {
        Input::Text(label, bytes) => Ok((label, tools.draft(tools.file_of(&bytes)?, blank)?)),
        Input::Generated(args) => {
            let generator_call = GeneratorCall {
                generator: tools.generator()?.clone(),
                args,
            };
            let like = Test {
                generator_call: Some(generator_call.clone()),
                ..blank.clone()
            };
            Ok((
                "the generated input".to_owned(),
                tools.generate_steadily(&like, &generator_call).await?,
            ))
        }
    }
}

async fn settle_answer(
    tools: AuthoringTools<'_>,
    exam: &Exam,
    draft: &mut Draft,
    expected: Option<&Vec<u8>>,
    label: &str,
) -> Result<()> {
    let Some(expected) = expected else {
        tools
            .answer(draft)
            .await
            .map_err(|error| match tools.problem.reference {
                None => error.help(
                    "give the answer with --expected, or put a solution in solutions/accepted",
                ),
                Some(_) => error,
            })?;
        let label = format!("the reference's answer to {label}");
        return draft
            .test
            .answer
            .iter()
            .try_for_each(|answer| tools.warn_of_encoding(answer, &label));
    };
    let cleaned = tools.draft(tools.file_of(expected)?, &draft.test)?;
    tools.warn_of_encoding(
        &cleaned.test.input,
        &format!("the --expected file for {label}"),
    )?;
    if tools.problem.reference.is_none() || tools.problem.interactor.is_some() {
        return tools.set_answer(draft, tools.file_of(expected)?);
    }
    tools.answer(draft).await?;
    let output = File::open(&cleaned.test.input).reading(&cleaned.test.input)?;
    match tools.engine.check(exam, &draft.test, &output).await? {
        ruling if ruling.verdict == Verdict::Accepted => Ok(()),
        ruling => Err(Error::check(format!(
            "your answer to {label} differs from the reference's: {}",
            ruling.message
        ))
        .help("\"expected\" there is the reference's; nothing was added")),
    }
}

/// Every accepted solution must pass. Returns the others: those that fail, and those that do not.
async fn try_solutions(
    tools: AuthoringTools<'_>,
    exam: &Exam,
    draft: &Draft,
    label: &str,
) -> Result<(Vec<String>, Vec<String>)> {
    let engine = tools.engine;
    let solutions = solutions_of(tools.problem);
    let attempt = async |solution: &Solution| {
        let is_accepted = solution.expectation.is_accepted();
        let program = match engine
            .build_program(&solution.program, "the solution")
            .await
        {
            Err(error) if !is_accepted => {
                (engine.events)(Event::Warning(error.to_string()));
                return Ok(None);
            }
            built => built?,
        };
        let result = engine
            .try_test(&Trial::new(exam, &draft.test, &program))
            .await
            .result;
        match result.verdict {
            Verdict::JudgeError => Err(Error::judge(result.message)),
            verdict if is_accepted && verdict.is_failure() => Err(Error::check(format!(
                "the accepted solution {} gets {verdict} on {label}: {}",
                solution.name, result.message
            ))
            .help("one of the solutions is wrong, or the statement leaves this input open; nothing was added")),
            verdict => Ok((!is_accepted).then(|| (solution.name.clone(), verdict.is_failure()))),
        }
    };
    let wrong: Vec<(String, bool)> = try_join_all(solutions.iter().map(attempt))
        .await?
        .into_iter()
        .flatten()
        .collect();
    let with = |caught| {
        wrong
            .iter()
            .filter(|(_, failed)| *failed == caught)
            .map(|(name, _)| name.clone())
            .collect()
    };
    Ok((with(true), with(false)))
}

fn write(tools: AuthoringTools<'_>, ready: &[(Test, Draft)]) -> Result<()> {
    let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    for (test, draft) in ready {
        if let Some(generator_call) = &test.generator_call {
            // Listed first: if the rest fails, the test is only missing, and is made when next needed.
            let file = tools.problem.dir.join("problem.toml");
            let settings = edit::with_generated_test(&file, &test.name, &generator_call.args)?;
            write_atomically(&file, |out| out.write_all(settings.as_bytes()))?;
            tools.install(test, generator_call, draft)?;
            continue;
        }
        let pairs = [(&draft.test.input, &test.input)]
            .into_iter()
            .chain(draft.test.answer.iter().zip(&test.answer));
        for (from, to) in pairs {
            files.push((to.clone(), fs::read(from).reading(from)?));
        }
    }
    create_all(&files)
}
