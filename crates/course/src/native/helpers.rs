//! Finds the helpers in a native problem's folder: its checker, interactor, generator and validator.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::{FolderEntry, has_extension, list_folder};
use crate::scripts::use_own_scripts;
use judge_model::encoding::decode;
use judge_model::error::{Error, FileContext, Result};
use judge_model::problem::{Checker, Convention, Program};
use judge_model::settings::ProblemSettings;
use judge_model::submission::{extension, stem};

const NON_PROGRAM_EXTENSIONS: [&str; 12] = [
    "h", "hpp", "md", "txt", "o", "class", "exe", "pyc", "log", "toml", "pdf", "out",
];
/// The exit code with which an ICPC checker accepts.
const ICPC_ACCEPT_CODE: &str = "42";

/// The helpers that decide how tests are made and checked.
pub(super) struct Helpers {
    pub checker: Option<Checker>,
    pub interactor: Option<Checker>,
    pub generator: Option<Program>,
}

impl Helpers {
    /// `entries` are those of the problem's folder.
    pub(super) fn find(entries: &[FolderEntry], settings: &ProblemSettings) -> Result<Self> {
        Ok(Self {
            checker: find_checker("checker", entries, settings)?,
            interactor: find_checker("interactor", entries, settings)?,
            generator: find_program("generator", entries)?,
        })
    }
}

/// The program called `name`. For `checker`, that may be the file `checker.cpp` or the folder `checker/`.
pub(super) fn find_program(name: &str, entries: &[FolderEntry]) -> Result<Option<Program>> {
    let mut candidates = Vec::new();
    for entry in entries {
        if may_be_program(&entry.name) && stem(&entry.name).eq_ignore_ascii_case(name) {
            candidates.push(entry);
        }
    }
    if candidates.len() > 1 {
        // `checker` beside `checker.cpp` is a leftover from compiling by hand.
        candidates.retain(|entry| entry.name.contains('.') || entry.path.is_dir());
    }
    match candidates[..] {
        [] => Ok(None),
        [only] => {
            let mut program = Program::at(only.path.clone());
            program.beside = files_it_may_import(only, entries);
            use_own_scripts(&mut program);
            Ok(Some(program))
        }
        [first, second, ..] => {
            let message = format!("there is already a {name}, {}", first.name);
            Err(Error::in_file(&second.path, message).help("keep one of them"))
        }
    }
}

/// Whether a file or folder of this name could be a program, rather than a header, a note or a build product.
pub(super) fn may_be_program(name: &str) -> bool {
    !has_extension(name, &NON_PROGRAM_EXTENSIONS) && !name.eq_ignore_ascii_case("readme")
}

/// The files beside the program that it may need: headers such as `testlib.h` for C or C++, and modules for Python.
fn files_it_may_import(program: &FolderEntry, entries: &[FolderEntry]) -> Vec<PathBuf> {
    let imported_extensions: &[&str] = match extension(&program.name).as_str() {
        "c" | "cc" | "cpp" | "cxx" => &["h", "hpp"],
        "py" => &["py"],
        _ => &[],
    };
    let mut files = Vec::new();
    for entry in entries {
        if entry.path != program.path && has_extension(&entry.name, imported_extensions) {
            files.push(entry.path.clone());
        }
    }
    files
}

/// The checker or the interactor, with the way to call it.
fn find_checker(
    name: &str,
    entries: &[FolderEntry],
    settings: &ProblemSettings,
) -> Result<Option<Checker>> {
    let Some(program) = find_program(name, entries)? else {
        return Ok(None);
    };
    let convention = match settings.convention {
        Some(stated) => stated,
        None => guess_convention(&all_text_in(&program.path)?),
    };
    Ok(Some(Checker {
        program,
        convention,
        part_scores: settings.part_scores.unwrap_or_default(),
    }))
}

/// Guesses testlib if the source names `testlib.h`, or mentions testlib without ICPC's exit code 42. Otherwise it
/// guesses ICPC. If the guess of ICPC is wrong the result is a judge error, never a wrong grade.
fn guess_convention(source: &str) -> Convention {
    if source.contains("testlib.h") {
        return Convention::Testlib;
    }
    if source.contains("testlib") && !has_word(source, ICPC_ACCEPT_CODE) {
        return Convention::Testlib;
    }
    Convention::Icpc
}

fn has_word(text: &str, wanted: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric())
        .any(|word| word == wanted)
}

/// The text of a file, or of all the files directly in a folder. Some may be data, so any encoding will do.
fn all_text_in(path: &Path) -> Result<String> {
    if !path.is_dir() {
        let bytes = fs::read(path).reading(path)?;
        return Ok(decode(&bytes).text.into_owned());
    }
    let mut text = String::new();
    for entry in list_folder(path)? {
        if entry.path.is_file() {
            text += &all_text_in(&entry.path)?;
        }
    }
    Ok(text)
}
