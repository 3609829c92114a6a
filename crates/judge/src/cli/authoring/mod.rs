//! The commands that write problems and tests.

mod typing;

use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::{AddTestArgs, Global, PlacementArgs, SchemaKind, StressArgs};
use super::{Exit, output, session};
use crate::commands::add_test::{self, Input, Placement};
use crate::commands::{generate, scaffold, stress};
use judge_model::error::{Error, FileContext, Result};
use judge_report::authoring as report;

fn print_created(global: &Global, files: &[PathBuf], next: &str) -> Result<Exit> {
    let names: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
    output::print(global, &json!({ "created": names }), |page| {
        report::created(page, files, next)
    })?;
    Ok(Exit::Success)
}

pub fn init(global: &Global, dir: Option<&Path>) -> Result<Exit> {
    let enter = dir.map(|dir| {
        format!(
            "cd {} && ",
            shlex::try_quote(&dir.to_string_lossy()).unwrap_or_default()
        )
    });
    print_created(
        global,
        &scaffold::init(dir.unwrap_or("".as_ref()))?,
        &format!("{}judge grade class", enter.unwrap_or_default()),
    )
}

pub fn new(global: &Global, name: &str) -> Result<Exit> {
    let files = scaffold::new_problem(&session(global, None)?.0.course, name)?;
    print_created(
        global,
        &files,
        &format!("judge verify {}", judge_model::submission::file_name(name)),
    )
}

pub fn schema(kind: SchemaKind) -> Result<Exit> {
    let text = match kind {
        SchemaKind::Judge => scaffold::course_schema(),
        SchemaKind::Problem => scaffold::problem_schema(),
    };
    output::raw(|out| out.write_all(text.as_bytes())).map(|()| Exit::Success)
}

pub async fn generate(global: &Global, problems: &[String]) -> Result<Exit> {
    let (session, progress) = session(global, problems.first())?;
    let tests = generate::generate(&session, problems).await?;
    drop(progress);
    output::print(global, &json!({ "tests": tests }), |page| {
        report::generated(page, &tests)
    })?;
    Ok(Exit::Success)
}

fn placement(args: &PlacementArgs) -> Placement {
    Placement {
        name: args.name.clone(),
        group: args
            .group
            .clone()
            .or(args.sample.then(|| "sample".to_owned())),
    }
}

pub async fn add_test(global: &Global, args: &AddTestArgs) -> Result<Exit> {
    let (session, progress) = session(global, Some(&args.problem))?;
    let (problem, placement) = (
        session.course.problem(&args.problem)?,
        placement(&args.placement),
    );
    add_test::check_writable(&problem, &placement)?;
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
        async { add_test::add_tests(&session, problem, inputs?, &expected, &placement).await }
            .await;
    let tests = match typed_file {
        Some(file) => file.settle(outcome, global, args)?,
        None => outcome?,
    };
    drop(progress);
    output::print(global, &json!({ "tests": tests }), |page| {
        report::added(page, &tests)
    })?;
    Ok(Exit::Success)
}

pub async fn stress(global: &Global, args: &StressArgs) -> Result<Exit> {
    let (session, progress) = session(global, Some(&args.problem))?;
    let request = stress::Request {
        problem: &args.problem,
        path: &args.submission,
        as_class: args.class,
        runs: args.runs,
        seed: args.seed,
        save: args.save.then(|| placement(&args.placement)),
    };
    let found = stress::stress(&session, &request).await?;
    drop(progress);
    output::print(global, &found, |page| report::stress(page, &found))?;
    Ok(if found.found {
        Exit::Failure
    } else {
        Exit::Success
    })
}
