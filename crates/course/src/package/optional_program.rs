//! Takes a package's programs that no verdict depends on, such as its solutions and input validators.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::check_inside;
use crate::files::{before_comment, has_extension};
use judge_model::encoding::decode;
use judge_model::error::{Error, Result};
use judge_model::problem::Program;

/// Our name for the language Python 2.
pub(crate) const PYTHON_2: &str = "python2";
/// How much of a file is read to tell what kind of program it is.
const INSPECTED_BYTES: u64 = 64 * 1024;

/// The program at `path` in the package at `root`. One that cannot be used is left out with a warning.
pub(crate) fn optional_program(
    root: &Path,
    path: &Path,
    warnings: &mut Vec<String>,
) -> Option<Program> {
    match inspect_program(root, path) {
        Ok(program) => Some(program),
        Err(error) => {
            warnings.push(left_out_warning(&error));
            None
        }
    }
}

pub(crate) fn left_out_warning(cause: &Error) -> String {
    format!("{}, so it is left out", cause.message)
}

/// The program at `path`, marked as Python 2 if it looks like that. Fails if it is binary or leads out of `root`.
fn inspect_program(root: &Path, path: &Path) -> Result<Program> {
    check_inside(root, path)?;
    // A program may be a folder, which has no bytes to inspect.
    let start = read_start(path).unwrap_or_default();
    if start.contains(&0) {
        return Err(Error::in_file(path, "this is not a source file"));
    }
    let mut program = Program::at(path.to_owned());
    if is_python_2(path, &decode(&start).text) {
        program.language = Some(PYTHON_2.to_owned());
    }
    Ok(program)
}

fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?
        .take(INSPECTED_BYTES)
        .read_to_end(&mut start)?;
    Ok(start)
}

/// Whether the file is Python 2, going by its extension, then its `#!` line, and then its code.
fn is_python_2(path: &Path, source: &str) -> bool {
    if has_extension(path, &["py2"]) {
        return true;
    }
    if !has_extension(path, &["py"]) {
        return false;
    }
    let first_line = source.lines().next().unwrap_or_default();
    if first_line.starts_with("#!") {
        if first_line.contains("python3") || first_line.contains("pypy3") {
            return false;
        }
        if first_line.contains("python2") {
            return true;
        }
    }
    source.lines().any(runs_only_in_python_2)
}

fn runs_only_in_python_2(line: &str) -> bool {
    let code = before_comment(line).trim();
    if let Some(printed) = code.strip_prefix("print ")
        && !printed.trim_start().starts_with(['(', '='])
    {
        return true;
    }
    code.contains("raw_input(") || code.contains("xrange(")
}
