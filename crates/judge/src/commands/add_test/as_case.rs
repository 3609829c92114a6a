//! A new test that has arguments or files is written as a case, since a pair of files cannot say those.

use std::fs;
use std::path::{Path, PathBuf};

use judge_course::{CASES_FILE, cases_text, read_text, settings_of_case, working_name};
use judge_model::case::{Case, DataFile, Expected};
use judge_model::error::{Error, FileContext, Result};
use judge_model::exit_codes::ExitCodes;
use judge_model::names::name_of;
use judge_model::package::ProblemPackage;
use judge_model::problem::Test;
use judge_model::run::ProgramExit;
use judge_model::submission::{file_name, folder};

use crate::authoring_tools::AuthoringTools;
use crate::files::{create_all, folder_of, write_atomically};

pub fn is_needed_for(test: &Test) -> bool {
    !test.args.is_empty() || !test.data_files.is_empty()
}

/// Reads the values of `--file`.
pub fn data_files(values: &[String]) -> Result<Vec<DataFile>> {
    let mut files: Vec<DataFile> = Vec::new();
    for value in values {
        let (name, path) = match value.split_once('=') {
            Some((name, path)) if !Path::new(value).exists() => {
                (working_name(name)?, PathBuf::from(path))
            }
            _ => (name_of(Path::new(value)), PathBuf::from(value)),
        };
        if !path.metadata().reading(&path)?.is_file() {
            return Err(
                Error::in_file(&path, "this is not a file").help("give --file once for each file")
            );
        }
        if files.iter().any(|file| file.name == name) {
            return Err(Error::input(format!("two files would be called {name}"))
                .help("write --file NAME=PATH"));
        }
        files.push(DataFile { name, path });
    }
    Ok(files)
}

/// Arguments may be wrong on purpose. The test then expects the code that the reference ends with.
pub async fn adopt_exit_code(tools: AuthoringTools<'_>, test: &mut Test) -> Result<()> {
    if !is_needed_for(test) || tools.package.reference.is_none() {
        return Ok(());
    }
    let with_any_code = Test {
        exit_codes: Some(ExitCodes::Any),
        ..test.clone()
    };
    if let ProgramExit::Code(code) = tools.reference_run(&with_any_code).await?.exit
        && !tools.problem.exit_codes.allows(code)
    {
        test.exit_codes = Some(ExitCodes::Listed(vec![code as u8]));
        let note = format!("the reference ends with exit code {code}, so the test expects that");
        tools.engine.events.note(note);
    }
    Ok(())
}

/// The `cases.toml` that a test of this name belongs in.
pub fn file_for(package: &ProblemPackage, test_name: &str) -> PathBuf {
    package
        .dir
        .join("tests")
        .join(folder(test_name))
        .join(CASES_FILE)
}

/// Adds the draft to its group's `cases.toml` under this name, and copies its files there.
pub fn write(package: &ProblemPackage, test_name: &str, draft: &Test) -> Result<()> {
    let file = file_for(package, test_name);
    let test = Test {
        name: test_name.to_owned(),
        ..draft.clone()
    };
    let case = Case {
        stdin: text_of(&draft.input)?,
        expected: Expected {
            stdout: draft.answer.as_deref().map(text_of).transpose()?,
            comparison: draft.comparison,
            ..Expected::default()
        },
        ..Case::default()
    };
    let place_of = |data: &DataFile| format!("data/{}/{}", file_name(test_name), data.name);
    let mut text = cases_text(vec![settings_of_case(
        &test,
        &case,
        draft.comparison,
        place_of,
    )])?;
    if file.exists() {
        text = format!("{}\n\n{text}", read_text(&file)?.trim_end());
    }
    if text.parse::<toml::Table>().is_err() {
        return Err(Error::in_file(&file, "no case can be added at its end")
            .help("start each case with [[case]]"));
    }
    let mut copies = Vec::new();
    for data in &draft.data_files {
        let bytes = fs::read(&data.path).reading(&data.path)?;
        copies.push((folder_of(&file).join(place_of(data)), bytes));
    }
    create_all(&copies)?;
    write_atomically(&file, |out| out.write_all(text.as_bytes()))
}

fn text_of(path: &Path) -> Result<String> {
    String::from_utf8(fs::read(path).reading(path)?).map_err(|_| {
        Error::input("a case's input and answer must be UTF-8")
            .help("give other bytes in a file, with --file; nothing was added")
    })
}
