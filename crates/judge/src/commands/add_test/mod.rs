//! Adds tests, once everything that can vouch for them has.

mod placement;
mod typing;

use std::fs::{self, File};
use std::path::PathBuf;

use futures_util::future::try_join_all;

pub use self::placement::{Placement, check_writable};
use self::placement::{free_name, usual_group};
use crate::authoring_tools::{AuthoringTools, Draft, content_hash};
use crate::cli::args::{AddTestArgs, Global};
use crate::cli::{Exit, output};
use crate::files::{create_all, write_atomically};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;
use judge_course::{Course, edit};
use judge_engine::Rereadable;
use judge_model::authoring::AddedTest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::package::ProblemPackage;
use judge_model::package::Solution;
use judge_model::problem::Role;
use judge_model::problem::{GeneratorCall, Test};
use judge_report::wording::InWords;
use judge_report::wording::test_message;
use serde_json::json;

use judge_model::verdict::Verdict;

const ANSWER_LINES: usize = 10;

pub enum Input {
    /// What to call it in messages, and its content.
    Text(String, Vec<u8>),
    Generated(Vec<String>),
}

pub async fn command(global: &Global, args: &AddTestArgs) -> Result<Exit> {
    let session = Session::open(global, Some(&args.problem))?;
    let (problem, placement) = (
        session.course.problem(&args.problem)?,
        Placement::from(&args.placement),
    );
    check_writable(&problem, &placement)?;
    let count = args.input.len().max(1);
    if (count > 1 && placement.name.is_some()) || ![0, count].contains(&args.expected.len()) {
        return Err(
            Error::input("the inputs do not pair up with --name and --expected").help(
                "--name fits one input only; give --expected once for each input, or not at all",
            ),
        );
    }
    let read = |path: &PathBuf| std::fs::read(path).reading(path);
    let expected = args.expected.iter().map(read).collect::<Result<Vec<_>>>()?;
    let mut typed_file = None;
    let inputs = match &args.generate {
        Some(call) => {
            let call =
                shlex::split(call).ok_or_else(|| Error::input("--generate: a quote is not closed"));
            call.map(|call| vec![Input::Generated(call)])
        }
        None if args.input.is_empty() || args.input == [PathBuf::from("-")] => {
            let may_edit = args.input.is_empty();
            // Off this thread, so that Ctrl-C is heard meanwhile.
            let reading = tokio::task::spawn_blocking(move || {
                let mut kept = None;
                (typing::read(may_edit, &mut kept), kept)
            });
            let (typed, kept) = reading.await.map_err(Error::judge)?;
            typed_file = kept;
            typed.map(|typed| vec![Input::Text("the input".to_owned(), typed)])
        }
        None => args
            .input
            .iter()
            .map(|path| Ok(Input::Text(path.display().to_string(), read(path)?)))
            .collect(),
    };
    let outcome =
        async { add_tests(&session, problem, inputs?, &expected, &placement).await }.await;
    let tests = match typed_file {
        Some(file) => file.settle(outcome, global, args)?,
        None => outcome?,
    };
    session.close();
    output::print(global, &json!({ "tests": tests }), |page| {
        judge_report::authoring::show_added_tests(page, &tests)
    })?;
    Ok(Exit::Success)
}

pub async fn add_tests(
    session: &Session,
    problem: ProblemPackage,
    inputs: Vec<Input>,
    expected: &[Vec<u8>],
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    let engine = session
        .start_engine(std::slice::from_ref(&problem), Vec::new())
        .await?;
    AuthoringTools::new(&engine, &problem)
        .make_missing()
        .await?;
    let exam = PreparedProblem::as_it_is(problem);
    let tools = AuthoringTools::new(&engine, &exam.package);
    tools.check_reference(|_| true).await?;
    add(tools, &session.course, &exam, inputs, expected, placement).await
}

/// Adds all of them or none. The caller has checked the reference.
pub async fn add(
    tools: AuthoringTools<'_>,
    course: &Course,
    exam: &PreparedProblem,
    inputs: Vec<Input>,
    expected: &[Vec<u8>],
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    let problem = tools.problem;
    let hash = |test: &Test| content_hash(&test.input, problem.test_file_mode);
    let mut known: Vec<_> = problem
        .tests
        .iter()
        .map(|test| Ok((hash(test)?, test.name.clone())))
        .collect::<Result<_>>()?;
    if tools.package.validators.is_empty() {
        tools.engine.events.warning(format!(
            "{} has no validator, so nothing checks the input's form",
            problem.id
        ));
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
            tools
                .package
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
                .and_then(|file| file.first_lines(ANSWER_LINES))
                .reading(path)
        });
        let answer = start.transpose()?.unwrap_or_default();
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
    let blank = &tools.package.blank_test;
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
    exam: &PreparedProblem,
    draft: &mut Draft,
    expected: Option<&Vec<u8>>,
    label: &str,
) -> Result<()> {
    let Some(expected) = expected else {
        tools
            .answer(draft)
            .await
            .map_err(|error| match tools.package.reference {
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
    if tools.package.reference.is_none() || tools.problem.interactor.is_some() {
        return tools.set_answer(draft, tools.file_of(expected)?);
    }
    tools.answer(draft).await?;
    let output = File::open(&cleaned.test.input).reading(&cleaned.test.input)?;
    match tools
        .engine
        .check(&exam.problem, &draft.test, &output)
        .await?
    {
        ruling if ruling.verdict == Verdict::Accepted => Ok(()),
        ruling => Err(Error::check(format!(
            "your answer to {label} differs from the reference's: {}",
            ruling
                .reason
                .as_ref()
                .map(InWords::in_words)
                .unwrap_or_default()
        ))
        .help("\"expected\" there is the reference's; nothing was added")),
    }
}

/// Every accepted solution must pass. Returns the others: those that fail, and those that do not.
async fn try_solutions(
    tools: AuthoringTools<'_>,
    exam: &PreparedProblem,
    draft: &Draft,
    label: &str,
) -> Result<(Vec<String>, Vec<String>)> {
    let engine = tools.engine;
    let solutions = tools.package.reference_and_solutions();
    let attempt = async |solution: &Solution| {
        let is_accepted = solution.expectation.is_accepted();
        let program = match engine
            .build_program(&solution.program, Role::Solution)
            .await
        {
            Err(error) if !is_accepted => {
                engine.events.warning(error.to_string());
                return Ok(None);
            }
            built => built?,
        };
        let result = engine
            .run_test(&exam.problem, &draft.test, &program)
            .await
            .result;
        match result.verdict {
            Verdict::JudgeError => Err(Error::judge(test_message(&result))),
            verdict if is_accepted && verdict.is_failure() => Err(Error::check(format!(
                "the accepted solution {} gets {verdict} on {label}: {}",
                solution.name, test_message(&result)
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
            let file = tools.package.dir.join("problem.toml");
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
