//! The commands that write problems and tests.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::{AddTestArgs, Global, PlacementArgs, SchemaKind, StressArgs};
use super::{Exit, output, session};
use crate::model::error::{Error, FileContext, Result};
use crate::report::authoring as report;
use crate::workflow::add_test::{self, Input, Placement};
use crate::workflow::{generate, scaffold, stress};

fn print_created(global: &Global, files: &[PathBuf], next: &str) -> Result<Exit> {
    let names: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
    output::print(global, &json!({ "created": names }), |page| report::created(page, files, next))?;
    Ok(Exit::Success)
}

pub fn init(global: &Global, dir: Option<&Path>) -> Result<Exit> {
    let enter = dir.map(|dir| format!("cd {} && ", shlex::try_quote(&dir.to_string_lossy()).unwrap_or_default()));
    print_created(
        global,
        &scaffold::init(dir.unwrap_or("".as_ref()))?,
        &format!("{}judge grade class", enter.unwrap_or_default()),
    )
}

pub fn new(global: &Global, name: &str) -> Result<Exit> {
    let files = scaffold::new_problem(&session(global, None)?.0.course, name)?;
    print_created(global, &files, &format!("judge verify {}", crate::model::submission::file_name(name)))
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
    output::print(global, &json!({ "tests": tests }), |page| report::generated(page, &tests))?;
    Ok(Exit::Success)
}

fn placement(args: &PlacementArgs) -> Placement {
    Placement { name: args.name.clone(), group: args.group.clone().or(args.sample.then(|| "sample".to_owned())) }
}

pub async fn add_test(global: &Global, args: &AddTestArgs) -> Result<Exit> {
    let (session, progress) = session(global, Some(&args.problem))?;
    let (problem, placement) = (session.course.problem(&args.problem)?, placement(&args.placement));
    add_test::check_writable(&problem, &placement)?;
    let count = args.input.len().max(1);
    if (count > 1 && placement.name.is_some()) || ![0, count].contains(&args.expected.len()) {
        return Err(Error::input("the inputs do not pair up with --name and --expected")
            .help("--name fits one input only; give --expected once for each input, or not at all"));
    }
    let read = |path: &PathBuf| std::fs::read(path).reading(path);
    let expected = args.expected.iter().map(read).collect::<Result<Vec<_>>>()?;
    let inputs = match &args.generate {
        Some(call) => {
            vec![Input::Generated(shlex::split(call).ok_or_else(|| Error::input("--generate: a quote is not closed"))?)]
        }
        None if args.input.is_empty() || args.input == [PathBuf::from("-")] => {
            let may_edit = args.input.is_empty();
            // Off this thread, so that Ctrl-C is heard meanwhile.
            let typed = tokio::task::spawn_blocking(move || typed_input(may_edit)).await.map_err(Error::judge)??;
            vec![Input::Text("the input".to_owned(), typed)]
        }
        None => args
            .input
            .iter()
            .map(|path| Ok(Input::Text(path.display().to_string(), read(path)?)))
            .collect::<Result<_>>()?,
    };
    let tests = add_test::add_tests(&session, problem, inputs, &expected, &placement).await?;
    drop(progress);
    output::print(global, &json!({ "tests": tests }), |page| report::added(page, &tests))?;
    Ok(Exit::Success)
}

/// Standard input if something is piped in, else the teacher's editor, else what they type.
fn typed_input(may_edit: bool) -> Result<Vec<u8>> {
    let editor = ["VISUAL", "EDITOR"]
        .iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|editor| may_edit && !editor.is_empty());
    let (mut stdin, mut bytes) = (std::io::stdin(), Vec::new());
    if !stdin.is_terminal() || editor.is_none() {
        if stdin.is_terminal() {
            anstream::eprintln!("Type the input, then press Ctrl-D:");
        }
        stdin.read_to_end(&mut bytes).reading("standard input".as_ref())?;
    }
    if let Some(editor) = editor.filter(|_| bytes.is_empty()) {
        let file = tempfile::Builder::new().prefix("test-").suffix(".in").tempfile().writing(&std::env::temp_dir())?;
        // By convention the setting is a shell command, such as `code --wait`.
        let status = std::process::Command::new("/bin/sh")
            .arg("-c")
            .arg(format!("{editor} \"$1\""))
            .arg("sh")
            .arg(file.path())
            .status();
        if !status.is_ok_and(|status| status.success()) {
            return Err(Error::input(format!("the editor `{editor}` failed")).help("nothing was added"));
        }
        bytes = std::fs::read(file.path()).reading(file.path())?;
    }
    if bytes.is_empty() {
        return Err(Error::input("the input is empty").help("pipe it in, or name its file with --input"));
    }
    Ok(bytes)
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
    Ok(if found.found { Exit::Failure } else { Exit::Success })
}
