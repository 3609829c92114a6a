//! `judge add-test`: adds tests from files, from the generator, or from what the teacher types.

mod answer;
mod as_case;
mod groups;
pub mod new_tests;
pub mod placement;
mod solution_trials;
mod typed_file;
mod typing;
mod writing;

use std::fs;
use std::path::{Path, PathBuf};

use judge_model::authoring::AddedTest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::package::ProblemPackage;
use serde_json::json;

use self::new_tests::{LabelledText, NewInput, NewTest};
use self::placement::{Placement, check_writable};
use crate::authoring_tools::reference_check::{TrustedTests, check_reference};
use crate::authoring_tools::{AuthoringTools, generated_tests};
use crate::cli::args::{AddTestArgs, Global};
use crate::cli::{Exit, output};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;

pub async fn command(global: &Global, args: &AddTestArgs) -> Result<Exit> {
    let session = Session::open(global, Some(&args.problem))?;
    let mut package = session.course.problem(&args.problem)?;
    let placement = Placement::from(&args.placement);
    check_writable(&package, &placement)?;
    check_flags_pair_up(args)?;
    package.blank_test.args.clone_from(&args.args);
    package.blank_test.data_files = as_case::data_files(&args.files)?;
    let answers = read_files(&args.expected)?;

    let tests = if let Some(call) = &args.generate {
        let inputs = vec![NewInput::Generated(split_arguments(call)?)];
        add(&session, package, pair_up(inputs, answers), &placement).await?
    } else if args.input.is_empty() && as_case::is_needed_for(&package.blank_test) {
        let label = "the test".to_owned();
        let bytes = typing::read_if_piped().await?;
        let inputs = vec![NewInput::Text(LabelledText { label, bytes })];
        add(&session, package, pair_up(inputs, answers), &placement).await?
    } else if args.input.is_empty() || args.input == [Path::new("-")] {
        add_typed(&session, global, args, package, answers, &placement).await?
    } else {
        let texts = read_files(&args.input)?;
        let inputs = texts.into_iter().map(NewInput::Text).collect();
        add(&session, package, pair_up(inputs, answers), &placement).await?
    };

    session.close();
    output::print(global, &json!({ "tests": tests }), |page| {
        judge_report::authoring::show_added_tests(page, &tests)
    })?;
    Ok(Exit::Success)
}

fn check_flags_pair_up(args: &AddTestArgs) -> Result<()> {
    // Without --input there is one input, which is typed or generated.
    let inputs = args.input.len().max(1);
    let name_fits = inputs == 1 || args.placement.name.is_none();
    let answers_fit = args.expected.is_empty() || args.expected.len() == inputs;
    if name_fits && answers_fit {
        return Ok(());
    }
    let message = "the inputs do not pair up with --name and --expected";
    let help = "--name fits one input only; give --expected once for each input, or not at all";
    Err(Error::input(message).help(help))
}

fn read_files(paths: &[PathBuf]) -> Result<Vec<LabelledText>> {
    let mut texts = Vec::new();
    for path in paths {
        texts.push(LabelledText {
            label: path.display().to_string(),
            bytes: fs::read(path).reading(path)?,
        });
    }
    Ok(texts)
}

/// Splits the value of `--generate` as a shell would.
fn split_arguments(call: &str) -> Result<Vec<String>> {
    shlex::split(call).ok_or_else(|| Error::input("--generate: a quote is not closed"))
}

/// Gives each input the answer at the same position. `answers` is either empty or as long as `inputs`.
fn pair_up(inputs: Vec<NewInput>, answers: Vec<LabelledText>) -> Vec<NewTest> {
    let mut answers = answers.into_iter();
    let mut tests = Vec::new();
    for input in inputs {
        let expected = answers.next();
        tests.push(NewTest { input, expected });
    }
    tests
}

/// Adds one test from standard input or the editor. If that fails, the error says where the typed text is kept.
async fn add_typed(
    session: &Session,
    global: &Global,
    args: &AddTestArgs,
    package: ProblemPackage,
    answers: Vec<LabelledText>,
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    // `--input -` asks for standard input and nothing else.
    let editor = if args.input.is_empty() {
        typing::chosen_editor()
    } else {
        None
    };
    let typed = typing::read(editor).await?;
    let outcome = match typed.bytes {
        Ok(bytes) => {
            let label = "the input".to_owned();
            let inputs = vec![NewInput::Text(LabelledText { label, bytes })];
            add(session, package, pair_up(inputs, answers), placement).await
        }
        Err(error) => Err(error),
    };
    let Some(file) = typed.file else {
        return outcome;
    };
    match outcome {
        Err(error) if file.holds_text() => Err(file.explain_how_to_retry(error, global, args)),
        _ => {
            file.remove();
            outcome
        }
    }
}

async fn add(
    session: &Session,
    package: ProblemPackage,
    tests: Vec<NewTest>,
    placement: &Placement,
) -> Result<Vec<AddedTest>> {
    let packages = std::slice::from_ref(&package);
    let engine = session.start_engine(packages, Vec::new()).await?;
    let tools = AuthoringTools::new(&engine, &package);
    generated_tests::make_missing(tools).await?;
    check_reference(tools, TrustedTests::All).await?;
    let prepared = PreparedProblem::as_it_is(package);
    new_tests::add_all(&engine, &session.course, &prepared, tests, placement).await
}
