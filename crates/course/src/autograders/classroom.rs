//! Turns the tests of a GitHub Classroom assignment, in either of its forms, into cases.

use std::path::{Path, PathBuf};

use judge_model::comparison::CompareMode;
use judge_model::error::{Error, Result};
use judge_model::names::name_of;
use judge_model::package::PackageFormat;
use judge_model::settings::{CaseSettings, Text, Texts};
use toml::Table;

use super::network::{OfflineLine, downloading_tool};
use super::patterns::{Dialect, translate};
use super::{Assignment, files_named_in, folder_around, is_plain_file_in};
use crate::pairing::files_below;

/// Students can read the tests in their repositories, so they are samples.
const CASES_GROUP: &str = "sample";
const SUITE_GROUP: &str = "pytest";

pub enum Step {
    Test(ClassroomTest),
    Pytest {
        setup: String,
        points: f64,
    },
    /// A workflow's own command, between the tests.
    Command(String),
    /// A job begins.
    FreshFolder,
    Note(String),
}

pub struct ClassroomTest {
    pub name: String,
    pub setup: String,
    pub run: String,
    pub input: String,
    pub matching: Matching,
    pub minutes: f64,
    pub points: f64,
}

/// Each is tried on the output without the white space at its ends.
pub enum Matching {
    ExitCodeAlone,
    Exact(String),
    Included(String),
    /// In JavaScript's syntax.
    Pattern(String),
}

struct Converter {
    assignment: Assignment,
    repository: PathBuf,
    /// The commands that have come since the last test.
    commands: Vec<String>,
    is_fresh_folder: bool,
    longest_minutes: f64,
    suite_points: Option<f64>,
}

pub fn assignment(file: &Path, steps: Vec<Step>) -> Result<Assignment> {
    if !steps
        .iter()
        .any(|step| matches!(step, Step::Test(_) | Step::Pytest { .. }))
    {
        return Err(
            Error::in_file(file, "this holds no tests of GitHub Classroom's").help(
                "import the assignment's repository, or its autograding.json or classroom.yml",
            ),
        );
    }
    let repository = repository_around(file);
    let mut converter = Converter {
        assignment: Assignment::new(&repository, PackageFormat::Classroom, CASES_GROUP),
        repository,
        commands: Vec::new(),
        is_fresh_folder: true,
        longest_minutes: 0.0,
        suite_points: None,
    };
    for step in steps {
        converter.add(step);
    }
    converter.finish()
}

fn repository_around(file: &Path) -> PathBuf {
    let folder = folder_around(file);
    let github = folder
        .ancestors()
        .take(2)
        .find(|above| above.ends_with(".github"));
    github.and_then(Path::parent).unwrap_or(&folder).to_owned()
}

impl Converter {
    fn add(&mut self, step: Step) {
        match step {
            Step::Test(test) => self.add_test(test),
            Step::Pytest { setup, points } => {
                if let Some(rest) = self.offline(&setup) {
                    self.assignment.note(format!(
                        "the pytest suite has no setup, so `{rest}` is left out"
                    ));
                }
                *self.suite_points.get_or_insert(0.0) += points;
            }
            Step::Command(command) => {
                let offline = self.offline(&command);
                self.commands.extend(offline);
            }
            Step::FreshFolder => {
                self.note_unused_commands();
                self.is_fresh_folder = true;
            }
            Step::Note(note) => self.assignment.note(note),
        }
    }

    fn add_test(&mut self, test: ClassroomTest) {
        let mut setups = self.commands.clone();
        setups.extend(self.offline(&test.setup));
        let mut case = CaseSettings {
            name: Some(self.assignment.free_name(&test.name)),
            setup: one_line_for(setups),
            run: self.offline(&test.run),
            same_folder: !self.is_fresh_folder,
            stdin: (!test.input.is_empty()).then_some(Text(test.input)),
            weight: Some(test.points),
            ..CaseSettings::default()
        };
        if let Err(reason) = expect(&mut case, test.matching).and(check_can_run(&case)) {
            self.assignment.leave_out(case, reason);
            return;
        }
        self.commands.clear();
        self.is_fresh_folder = false;
        self.longest_minutes = self.longest_minutes.max(test.minutes);
        self.assignment.cases.push(case);
    }

    /// The line without the commands that need the network, each of which gets a note.
    fn offline(&mut self, line: &str) -> Option<String> {
        let offline = OfflineLine::of(line);
        for command in offline.removed {
            self.assignment.note(format!(
                "`{command}` needs the network, and is left out; install what it fetches on this machine"
            ));
        }
        offline.rest
    }

    fn note_unused_commands(&mut self) {
        for command in std::mem::take(&mut self.commands) {
            self.assignment
                .note(format!("`{command}` comes before no case, and is left out"));
        }
    }

    fn finish(mut self) -> Result<Assignment> {
        self.note_unused_commands();
        let mut points_by_group = Vec::new();
        if !self.assignment.cases.is_empty() {
            self.finish_cases();
            let weights = self.assignment.cases.iter().filter_map(|case| case.weight);
            points_by_group.push((CASES_GROUP, weights.sum::<f64>()));
        }
        if let Some(points) = self.suite_points
            && self.copy_pytest_files()?
        {
            self.assignment
                .set("suite", toml::toml! { framework = "pytest" });
            points_by_group.push((SUITE_GROUP, points));
        }
        let mut assignment = self.assignment;
        let total: f64 = points_by_group.iter().map(|(_, points)| points).sum();
        if total == 0.0 && !points_by_group.is_empty() {
            assignment.note("no test has points, so the problem is worth 0; set the weights and the points to grade it");
        }
        let group =
            |(name, points): (&str, f64)| (name.to_owned(), toml::toml! { points = points }.into());
        assignment.set("points", total);
        assignment.set(
            "groups",
            Table::from_iter(points_by_group.into_iter().map(group)),
        );
        Ok(assignment)
    }

    fn finish_cases(&mut self) {
        let assignment = &mut self.assignment;
        let seconds = (self.longest_minutes * 60.0).ceil();
        assignment.set("time-limit", format!("{seconds}s"));
        // A command may run a compiler.
        assignment.set("memory-limit", "2GiB");
        assignment.set("source-limit", "8MiB");
        assignment.set("exit-code", 0);
        assignment.note(format!(
            "the time limit is the longest timeout, {seconds} s; lower it, since an endless loop takes that long"
        ));
        assignment.note(
            "the commands use each student's own files, as in Classroom; \
             put those that students must not change in include/default/",
        );
        // Hidden files are not taken from a student's folder.
        let lines = assignment
            .cases
            .iter()
            .flat_map(|case| case.setup.iter().chain(&case.run));
        let mut hidden = files_named_in(lines, &self.repository);
        hidden.retain(|name| name.starts_with('.') || name.contains("/."));
        assignment.give_files(&self.repository, hidden);
    }

    /// The grader runs every `*_test.py`, or with none of those, what pytest finds. Returns whether there are any.
    fn copy_pytest_files(&mut self) -> Result<bool> {
        let mut paths = Vec::new();
        for entry in files_below(&self.repository)? {
            let path = entry
                .path()
                .strip_prefix(&self.repository)
                .unwrap_or(entry.path());
            paths.push(path.to_string_lossy().into_owned());
        }
        paths.retain(|path| path.ends_with(".py") && is_plain_file_in(&self.repository, path));
        let named = |test: fn(&str) -> bool| {
            Vec::from_iter(paths.iter().filter(|path| test(&name_of(path.as_ref()))))
        };
        let mut tests = named(|name| name.ends_with("_test.py"));
        if tests.is_empty() {
            tests = named(|name| name.starts_with("test_"));
        }
        if tests.is_empty() {
            self.assignment.note(
                "the Python grader's tests are not beside the workflow, so they do not count; \
                 import the whole repository",
            );
            return Ok(false);
        }
        for path in tests.into_iter().chain(named(|name| name == "conftest.py")) {
            let copy = (
                format!("suite/{SUITE_GROUP}/{path}"),
                self.repository.join(path),
            );
            self.assignment.copies.push(copy);
        }
        self.assignment.note(
            "put a solution in solutions/accepted/, since its run tells which tests the suite has",
        );
        Ok(true)
    }
}

/// Each runs in a shell of its own, as it did.
fn one_line_for(mut lines: Vec<String>) -> Option<String> {
    if lines.len() <= 1 {
        return lines.pop();
    }
    Some(Vec::from_iter(lines.iter().map(|line| format!("({line}\n)"))).join(" && "))
}

/// Fails with the reason why the case cannot say it.
fn expect(case: &mut CaseSettings, matching: Matching) -> Result<(), String> {
    let (mode, answer) = match matching {
        Matching::ExitCodeAlone => return Ok(()),
        Matching::Exact(answer) => (CompareMode::Trimmed, answer),
        Matching::Included(answer) => (CompareMode::Substring, answer),
        Matching::Pattern(pattern) if pattern.is_empty() => return Ok(()),
        Matching::Pattern(pattern) => {
            case.compare = Some(CompareMode::Trimmed);
            // If it cannot be translated, the teacher finds it in the comment that stands for the case.
            case.matches = Texts(vec![pattern.clone()]);
            case.matches = Texts(vec![translate(&pattern, Dialect::JavaScript)?]);
            return Ok(());
        }
    };
    case.compare = Some(mode);
    case.stdout = Some(Text(answer.replace("\r\n", "\n").trim().to_owned()));
    Ok(())
}

fn check_can_run(case: &CaseSettings) -> Result<(), String> {
    if case.run.is_none() {
        return Err("it has no command that works without the network".to_owned());
    }
    let lines = || case.setup.iter().chain(&case.run);
    if let Some(tool) = lines().find_map(|line| downloading_tool(line)) {
        return Err(format!(
            "`{tool}` downloads what it needs; a [suite] can run such tests"
        ));
    }
    let texts = case.stdin.iter().chain(&case.stdout).map(|text| &text.0);
    if lines().chain(texts).any(|text| text.contains("${{")) {
        return Err("it uses a value that only GitHub knows".to_owned());
    }
    Ok(())
}
