//! Reads the tests of other autograders, for `judge import` to write as cases.

mod classroom;
mod classroom_json;
mod classroom_workflow;
mod network;
mod patterns;
mod vpl;
mod vpl_file;

use std::path::{Path, PathBuf};

use judge_model::error::Result;
use judge_model::names::name_of;
use judge_model::package::PackageFormat;
use judge_model::settings::{CaseSettings, Text};
use toml::Table;

use crate::cases_text;
use crate::files::{has_extension, holds_any, list_folder};

const CLASSROOM_FILE: &str = ".github/classroom/autograding.json";
const WORKFLOWS_FOLDER: &str = ".github/workflows";
const VPL_FILE: &str = "vpl_evaluate.cases";
/// A folder with one of these is a package, whatever else it holds.
const PACKAGE_FILES: [&str; 3] = ["problem.toml", "problem.yaml", "problem.xml"];
const LONGEST_CASE_NAME: usize = 80;

/// A problem in the native format, yet to be written.
pub struct Assignment {
    /// That of the folder which it came from.
    pub name: String,
    /// One of several versions of the same tests.
    pub variation: Option<String>,
    pub format: PackageFormat,
    /// The keys of `problem.toml`.
    pub settings: Table,
    /// The folder under `tests/` that the cases go in.
    pub group: &'static str,
    cases: Vec<CaseSettings>,
    /// Each with the reason.
    left_out: Vec<(CaseSettings, String)>,
    /// Each file's path in the problem, and its original.
    pub copies: Vec<(String, PathBuf)>,
    pub notes: Vec<String>,
}

/// The assignments in a file or a folder, or else in the folders directly in it. Any other source has none.
pub fn read_assignments(source: &Path) -> Result<Vec<Assignment>> {
    if !source.is_dir() {
        return read_file(source);
    }
    let mut assignments = read_folder(source)?;
    if assignments.is_empty() && !holds_any(source, &PACKAGE_FILES) {
        for entry in list_folder(source)? {
            assignments.extend(read_folder(&entry.path)?);
        }
    }
    Ok(assignments)
}

fn read_file(file: &Path) -> Result<Vec<Assignment>> {
    if has_extension(file, &["cases"]) || name_of(file).to_lowercase().starts_with(VPL_FILE) {
        return vpl::assignments(file);
    }
    let steps = if has_extension(file, &["json"]) {
        classroom_json::read(file)?
    } else if has_extension(file, &["yml", "yaml"])
        && !PACKAGE_FILES.contains(&name_of(file).as_str())
    {
        classroom_workflow::read(file)?
    } else {
        return Ok(Vec::new());
    };
    Ok(vec![classroom::assignment(file, steps)?])
}

/// A workflow with graders of its own is what Classroom runs, even beside an older `autograding.json`.
fn read_folder(dir: &Path) -> Result<Vec<Assignment>> {
    if !dir.is_dir() || holds_any(dir, &PACKAGE_FILES) {
        return Ok(Vec::new());
    }
    let mut files = Vec::new();
    for entry in list_folder(&dir.join(WORKFLOWS_FOLDER))? {
        if classroom_workflow::has_graders(&entry.path) {
            files.push(entry.path);
        }
    }
    // Teachers keep copies of the one that Classroom made.
    files.sort_by_key(|file| name_of(file) != "classroom.yml");
    files.extend(
        [
            CLASSROOM_FILE,
            "autograding.json",
            "classroom.yml",
            VPL_FILE,
        ]
        .map(|name| dir.join(name)),
    );
    match files.iter().find(|file| file.is_file()) {
        Some(file) => read_file(file),
        None => Ok(Vec::new()),
    }
}

impl Assignment {
    /// The comparison is stated, so that the course's defaults do not change it.
    fn new(folder: &Path, format: PackageFormat, group: &'static str) -> Self {
        Self {
            name: name_of(folder),
            variation: None,
            format,
            settings: toml::toml! {
                ignore-case = false
                ignore-ascii-case = false
            },
            group,
            cases: Vec::new(),
            left_out: Vec::new(),
            copies: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn set(&mut self, key: &str, value: impl Into<toml::Value>) {
        self.settings.insert(key.to_owned(), value.into());
    }

    /// A note is given once, however many tests call for it.
    fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn leave_out(&mut self, case: CaseSettings, reason: String) {
        let name = case.name.clone().unwrap_or_default().0;
        self.note(format!(
            "the test `{name}` does not count, since {reason}; it is a comment in cases.toml"
        ));
        self.left_out.push((case, reason));
    }

    /// A name that a case may have, and that none has yet.
    fn free_name(&self, wanted: &str) -> Text {
        let known = Vec::from_iter(
            self.cases
                .iter()
                .chain(self.left_out.iter().map(|(case, _)| case)),
        );
        let words = Vec::from_iter(
            wanted.split(|letter: char| letter.is_whitespace() || letter.is_control()),
        );
        let plain: String = words
            .join(" ")
            .replace('/', "-")
            .chars()
            .take(LONGEST_CASE_NAME)
            .collect();
        let mut name = plain.trim().to_owned();
        let mut number = known.len();
        while name.is_empty()
            || known
                .iter()
                .any(|case| case.name.as_ref().is_some_and(|own| own.0 == name))
        {
            number += 1;
            name = format!("{} {number}", plain.trim()).trim().to_owned();
        }
        Text(name)
    }

    /// Copies these files of `folder`, and puts them in every test's working folder.
    fn give_files(&mut self, folder: &Path, mut names: Vec<String>) {
        names.sort();
        names.dedup();
        if names.is_empty() {
            return;
        }
        self.copies
            .extend(names.iter().map(|name| (name.clone(), folder.join(name))));
        self.note(format!(
            "the tests name {}, so `files` gives every run the copy from here",
            names.join(", ")
        ));
        self.set("files", names);
    }

    /// The text of `cases.toml`, or nothing if there are no cases at all.
    pub fn cases_text(&self) -> Result<Option<String>> {
        let mut parts = Vec::new();
        if !self.cases.is_empty() {
            parts.push(cases_text(self.cases.clone())?);
        }
        for (case, reason) in &self.left_out {
            let text = format!(
                "Left out, since {reason}.\n{}",
                cases_text(vec![case.clone()])?
            );
            parts.push(
                text.lines()
                    .map(|line| format!("# {line}").trim_end().to_owned() + "\n")
                    .collect(),
            );
        }
        Ok((!parts.is_empty()).then(|| parts.join("\n")))
    }
}

/// The words of these texts that name a plain file in or below `folder`.
fn files_named_in<'a>(texts: impl IntoIterator<Item = &'a String>, folder: &Path) -> Vec<String> {
    let is_separator = |letter: char| letter.is_whitespace() || "\"'<>|;&()".contains(letter);
    let words = texts.into_iter().flat_map(|text| text.split(is_separator));
    let names = words.filter_map(|word| crate::working_name(word).ok());
    names
        .filter(|name| is_plain_file_in(folder, name))
        .collect()
}

/// A link in a stranger's repository may lead to any file of the teacher's.
fn is_plain_file_in(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    match (path.canonicalize(), folder.canonicalize()) {
        (Ok(real), Ok(top)) => real.starts_with(top) && real.is_file(),
        _ => false,
    }
}

/// The folder that a file lies in, under a name of its own even if the path is as short as `x.json`.
fn folder_around(file: &Path) -> PathBuf {
    let whole = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    whole.parent().unwrap_or(&whole).to_owned()
}
