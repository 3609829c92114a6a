//! Refuses `[checks]` that make no sense, and finds the files that a style command needs.

use std::path::{Component, Path, PathBuf};

use judge_model::checks::{CHECKS_GROUP, CheckRule, StyleCommand};
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::score::Number;

use crate::files::{before_comment, error_at_word, read_text, shorten};
use crate::native::{self, DEFAULT_POINTS, group_of};
use crate::{Course, SETTINGS_FILE};

/// Where a problem's checks may be written, and their files lie.
struct SettingsFolders {
    problem: PathBuf,
    course: PathBuf,
}

pub(crate) fn complete(course: &Course, package: &mut ProblemPackage) -> Result<()> {
    if package.problem.checks.is_empty() {
        return Ok(());
    }
    let folders = SettingsFolders {
        problem: package.dir.clone(),
        course: course.root.clone(),
    };
    check_points(package, &folders)?;
    if package
        .problem
        .tests
        .iter()
        .any(|test| group_of(test) == CHECKS_GROUP)
    {
        let message = "the group `checks` is kept for the problem's [checks]";
        return Err(
            Error::in_file(&package.dir.join("tests/checks"), message).help("rename the folder")
        );
    }
    for check in &mut package.problem.checks {
        match &mut check.rule {
            CheckRule::Memory | CheckRule::Warnings => {}
            CheckRule::Banned { names } => check_names(names, &folders)?,
            CheckRule::Style(command) => find_files(command, &folders)?,
        }
    }
    Ok(())
}

fn check_points(package: &ProblemPackage, folders: &SettingsFolders) -> Result<()> {
    let rules = &package.point_rules;
    let stated = rules.own.or(rules.course_default).unwrap_or(DEFAULT_POINTS);
    let worth = Number::points(stated.max(package.problem.max_score()));
    let claimed = Number::points(rules.checks.unwrap_or(0.0));
    if claimed <= worth {
        return Ok(());
    }
    let message = format!("the checks are worth {claimed} points, but the problem only {worth}");
    Err(folders.error("checks", "checks", &message).help(
        "a check's points are part of the problem's; lower them, or raise the problem's `points`",
    ))
}

fn check_names(names: &[String], folders: &SettingsFolders) -> Result<()> {
    let help = r#"list them, as in names = ["sort", "numpy"]"#;
    if names.is_empty() {
        return Err(folders
            .error("banned", "banned", "[checks.banned] has no `names`")
            .help(help));
    }
    if names
        .iter()
        .any(|name| name.trim().is_empty() || name.contains(','))
    {
        let message = "a banned name is empty, or holds a comma";
        return Err(folders.error("banned", "names", message).help(help));
    }
    Ok(())
}

/// Finds the files that are listed, and adds any others that the line names.
fn find_files(command: &mut StyleCommand, folders: &SettingsFolders) -> Result<()> {
    let help = r#"give a command, as in run = "ruff check {sources}""#;
    if command.run.trim().is_empty() {
        return Err(folders
            .error("style", "style", "[checks.style] has no `run`")
            .help(help));
    }
    let Some(words) = shlex::split(&command.run) else {
        let message = "a quote in the style command is not closed";
        return Err(folders.error("style", "run", message).help("close it"));
    };
    if let Some(word) = words.iter().find(|word| is_misspelt_placeholder(word)) {
        let message = format!("unknown placeholder {word}");
        return Err(folders.error("style", word, &message).help(help));
    }
    for (name, path) in &mut command.files {
        let Some(found) = folders.find(name) else {
            let message = format!("the style command's file {name} was not found");
            let help =
                "put it in the problem's folder or the course's, and give its path from there";
            return Err(folders.error("style", name, &message).help(help));
        };
        *path = found;
    }
    for word in words.iter().flat_map(|word| word.split(['=', ';'])) {
        let name = word.trim_start_matches("./");
        let is_listed = command.files.iter().any(|(known, _)| known == name);
        if !is_listed && let Some(path) = folders.find(name) {
            command.files.push((name.to_owned(), path));
        }
    }
    Ok(())
}

/// Those of other commands, and the like. Any other word in braces may be the shell's or awk's.
fn is_misspelt_placeholder(word: &str) -> bool {
    ["{source}", "{file}", "{files}", "{main}", "{dir}", "{src}"].contains(&word)
}

impl SettingsFolders {
    /// A file in or below the problem's folder, or else the course's.
    fn find(&self, name: &str) -> Option<PathBuf> {
        let mut parts = Path::new(name).components();
        if !parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return None;
        }
        let mut paths = [&self.problem, &self.course]
            .into_iter()
            .map(|folder| folder.join(name));
        paths.find(|path| path.is_file())
    }

    /// An error at `word`, in the problem's settings if they have this `table`, and otherwise in the course's.
    fn error(&self, table: &str, word: &str, message: &str) -> Error {
        let own = self.problem.join(native::SETTINGS_FILE);
        let text = read_text(&own).unwrap_or_default();
        if text
            .lines()
            .any(|line| before_comment(line).contains(table))
        {
            return error_at_word(&own, word, message);
        }
        error_at_word(&shorten(&self.course.join(SETTINGS_FILE)), word, message)
    }
}
