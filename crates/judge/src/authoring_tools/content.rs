//! Looks at what a test's files hold, without running any program on them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use judge_engine::{Rereadable, TestFile, hash_file};
use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::problem::{Problem, Test, TestFileMode};

use super::AuthoringTools;

pub const ENCODING_REMEDY: &str = "programs that read and print UTF-8 may fail through no fault of theirs; \
    save as UTF-8, not \"ANSI\", or set raw-tests = true if these bytes are meant";

/// Hashes the text as programs get it, so two files that differ only in how they were saved have the same hash.
pub fn content_hash(path: &Path, mode: TestFileMode) -> Result<Digest> {
    TestFile::open(path, mode)?.hash().reading(path)
}

/// Covers all that a test gives to a program: its input, its arguments, its files and its shell lines.
pub fn hash_of_what_is_given(problem: &Problem, test: &Test) -> Result<Digest> {
    let input = TestFile::input_of(problem, test)?
        .hash()
        .reading(&test.input)?;
    let mut files = Vec::new();
    for file in &test.data_files {
        files.push((&file.name, hash_file(&file.path)?));
    }
    files.sort_by_key(|(name, _)| *name);
    let folder = test.files.as_deref().map(Path::to_string_lossy);
    let lines = Vec::from_iter(test.case.iter().flat_map(|case| case.lines()));
    Ok(Digest::of(&(input, &test.args, files, folder, lines)))
}

/// Whether programs get bytes from this file that are not UTF-8, although the problem has not asked for that.
pub fn is_in_legacy_encoding(package: &ProblemPackage, path: &Path) -> Result<bool> {
    let is_raw = package.problem.test_file_mode == TestFileMode::Raw;
    if is_raw || package.format != PackageFormat::Native {
        return Ok(false);
    }
    let file = TestFile::open(path, TestFileMode::Cleaned)?;
    Ok(!is_utf8(&file).reading(path)?)
}

/// Reads a line at a time, since a test may be too large to hold.
fn is_utf8(file: &TestFile) -> io::Result<bool> {
    let mut reader = BufReader::new(file.read_from(0)?);
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line)? > 0 {
        if std::str::from_utf8(&line).is_err() {
            return Ok(false);
        }
        line.clear();
    }
    Ok(true)
}

/// Warns if programs would get bytes that are not UTF-8. `label` stands for the file, which may be a temporary one.
pub fn warn_of_legacy_encoding(tools: AuthoringTools<'_>, path: &Path, label: &str) -> Result<()> {
    if is_in_legacy_encoding(tools.package, path)? {
        let warning = format!("{label} is not UTF-8, so {ENCODING_REMEDY}");
        tools.engine.events.warning(warning);
    }
    Ok(())
}

/// Warns if the test's answer holds only white space. `label` stands for the test in the warning.
pub fn warn_of_empty_answer(tools: AuthoringTools<'_>, test: &Test, label: &str) -> Result<()> {
    if has_empty_answer(test)? {
        tools.engine.events.warning(format!(
            "the answer to {label} is empty; check that a right program prints nothing for it"
        ));
    }
    Ok(())
}

pub fn has_empty_answer(test: &Test) -> Result<bool> {
    match &test.answer {
        Some(answer) => Ok(holds_only_white_space(File::open(answer).reading(answer)?)),
        None => Ok(false),
    }
}

fn holds_only_white_space(file: File) -> bool {
    let mut bytes = BufReader::new(file).bytes();
    bytes.all(|byte| matches!(byte, Ok(byte) if byte.is_ascii_whitespace()))
}
