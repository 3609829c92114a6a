//! Finds and reads the `cases.toml` files under `tests/`.

mod reader;
mod writer;

use std::path::{Path, PathBuf};

use judge_model::comparison::Comparison;
use judge_model::error::{Error, Result};
use judge_model::problem::Test;
use judge_model::settings::{CaseSettings, CasesFile};
use toml::Spanned;

use self::reader::CaseReader;
pub use self::writer::{cases_text, settings_of_case};
use super::TESTS_FOLDER;
use super::data_files::DataFolder;
use super::helpers::Helpers;
use crate::files::{has_extension, read_text};
use crate::pairing::files_below;
use crate::toml_file;

pub const CASES_FILE: &str = "cases.toml";

/// The cases of one file.
pub(super) struct ReadCases {
    file: PathBuf,
    /// Each with the line on which it starts.
    tests: Vec<(usize, Test)>,
}

/// `comparison` is the problem's.
pub(super) fn read_all(dir: &Path, comparison: Comparison) -> Result<Vec<ReadCases>> {
    let top = dir.join(TESTS_FOLDER);
    if !top.exists() {
        return Ok(Vec::new());
    }
    let mut files = Vec::new();
    let mut other_settings = Vec::new();
    for entry in files_below(&top)? {
        if toml_file::is_meant_as(CASES_FILE, &entry.file_name().to_string_lossy()) {
            files.push(read_file(dir, entry.into_path(), comparison)?);
        } else if has_extension(entry.path(), &["toml"]) {
            other_settings.push(entry.into_path());
        }
    }
    for path in other_settings {
        let is_data = files
            .iter()
            .flat_map(ReadCases::paths)
            .any(|data| data == path);
        if !is_data && holds_cases(&path) {
            let message = format!("cases are read only from a file called {CASES_FILE}");
            return Err(Error::in_file(&path, message).help("rename it, or move it away"));
        }
    }
    Ok(files)
}

fn holds_cases(path: &Path) -> bool {
    toml_file::read::<CasesFile>(path).is_ok_and(|file| !file.cases.is_empty())
}

fn read_file(dir: &Path, file: PathBuf, comparison: Comparison) -> Result<ReadCases> {
    let text = read_text(&file)?;
    let parsed: CasesFile<Spanned<CaseSettings>> = toml_file::parse(&file, &text)?;
    let folder = file.parent().unwrap_or(dir);
    let start = folder.strip_prefix(dir).unwrap_or(folder);
    let group = start.strip_prefix(TESTS_FOLDER).unwrap_or(start);
    let lines: Vec<&str> = text.lines().collect();
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let mut tests: Vec<(usize, Test)> = Vec::new();
    for case in parsed.cases {
        let lines_before = line_ends.partition_point(|&end| end < case.span().start);
        let reader = CaseReader {
            file: &file,
            first_line: lines_before + 1,
            lines: lines.get(lines_before..).unwrap_or_default(),
            group,
            data: DataFolder { top: dir, start },
            comparison,
        };
        let previous = tests.last().map(|(_, test)| test);
        let test = reader.read(case.into_inner(), tests.len() + 1, previous)?;
        tests.push((reader.first_line, test));
    }
    Ok(ReadCases { file, tests })
}

impl ReadCases {
    /// The file itself and those that its cases name. None of them is a test.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let data = self.tests.iter().flat_map(|(_, test)| test.data_paths());
        data.chain([self.file.as_path()])
    }

    pub fn add_to(self, tests: &mut Vec<Test>, helpers: &Helpers) -> Result<()> {
        for (line, test) in self.tests {
            if helpers.interactor.is_some() {
                let message =
                    "an interactive problem cannot have cases, since its interactor decides";
                return Err(Error::at_line(&self.file, line, message)
                    .help("give each test a file for the interactor, such as 1.in"));
            }
            if tests.iter().any(|known| known.name == test.name) {
                let message = format!("there is already a test {}", test.name);
                return Err(
                    Error::at_line(&self.file, line, message).help("give this case another name")
                );
            }
            tests.push(test);
        }
        Ok(())
    }
}
