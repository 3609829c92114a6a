//! Checks the keys of one case, and makes a test of them.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use judge_model::case::{Case, DataFile, Expected, compile_pattern};
use judge_model::comparison::{Comparison, LetterCase, Tolerance};
use judge_model::error::{Error, Result};
use judge_model::problem::Test;
use judge_model::settings::{CaseSettings, NamedFiles, Texts};
use judge_model::units::Size;

use crate::native::data_files::DataFolder;
use crate::pairing::is_sample;

/// The input of a case that waits lies in a pipe, and every pipe holds this much.
const LONGEST_WAITING_INPUT: Size = Size::kib(4);
/// The kernel takes no longer argument.
const LONGEST_ARGUMENT: Size = Size::kib(127);

pub(super) struct CaseReader<'a> {
    pub file: &'a Path,
    /// Where the case starts, counted from 1.
    pub first_line: usize,
    /// From there to the end of the file.
    pub lines: &'a [&'a str],
    /// The file's folder under `tests/`.
    pub group: &'a Path,
    pub data: DataFolder<'a>,
    /// The problem's.
    pub comparison: Comparison,
}

impl CaseReader<'_> {
    /// `number` is its place in the file, counted from 1.
    pub fn read(
        &self,
        settings: CaseSettings,
        number: usize,
        previous: Option<&Test>,
    ) -> Result<Test> {
        self.check_command(&settings, previous)?;
        self.check_waiting(&settings)?;
        if settings.merge_stderr && !settings.stderr_contains.is_empty() {
            let message = "with `merge-stderr`, standard error is part of the output";
            return Err(self
                .error("stderr-contains", message)
                .help("write `contains`"));
        }
        let expected = Expected {
            exit_codes: None,
            ..self.expected(&settings, self.comparison)?
        };
        let case = Case {
            any_of: self.alternatives(&settings, expected.comparison)?,
            expected,
            output_files: self.find_files(&settings.output_files)?,
            stdin: settings.stdin.clone().unwrap_or_default().0,
            waits: settings.waits,
            merge_stderr: settings.merge_stderr,
            setup: shell_line(&settings.setup),
            run: shell_line(&settings.run),
            same_folder: settings.same_folder,
        };
        Ok(Test {
            name: self.name(&settings, number)?,
            sample: is_sample(&format!("{}/", self.group.display())),
            case: Some(Arc::new(case)),
            data_files: self.find_files(&settings.files)?,
            args: settings.args,
            exit_codes: settings.exit_code,
            weight: settings.weight,
            hint: settings.hint,
            ..Test::default()
        })
    }

    fn name(&self, settings: &CaseSettings, number: usize) -> Result<String> {
        let name = match &settings.name {
            Some(name) => name.0.trim().to_owned(),
            None => number.to_string(),
        };
        if name.is_empty() || name.contains('/') || name.contains(char::is_control) {
            return Err(self
                .error("name", "a case's name is one line, without a `/`")
                .help("its group comes from the folder that this file lies in"));
        }
        Ok(self.group.join(name).to_string_lossy().into_owned())
    }

    fn check_command(&self, settings: &CaseSettings, previous: Option<&Test>) -> Result<()> {
        let words = [
            ("args", settings.args.as_slice()),
            ("setup", settings.setup.as_slice()),
            ("run", settings.run.as_slice()),
        ];
        for (key, words) in words {
            let is_unfit =
                |word: &String| word.contains('\0') || word.len() as u64 > LONGEST_ARGUMENT.0;
            if words.iter().any(is_unfit) {
                let message = format!(
                    "no command can hold a zero byte, or more than {LONGEST_ARGUMENT} in one word"
                );
                return Err(self
                    .error(key, message)
                    .help("put it in `stdin`, or in a file"));
            }
        }
        let both_run =
            shell_line(&settings.run).is_some() && previous.and_then(Test::run_line).is_some();
        if settings.same_folder && !both_run {
            let message = "`same-folder` needs a `run` line, both here and in the case before";
            return Err(self
                .error("same-folder", message)
                .help("add one, or remove the key"));
        }
        Ok(())
    }

    fn check_waiting(&self, settings: &CaseSettings) -> Result<()> {
        if !settings.waits {
            return Ok(());
        }
        let mut alternatives = settings.any_of.iter();
        if settings.exit_code.is_some() || alternatives.any(|other| other.exit_code.is_some()) {
            let message = "a program that waits has no exit code";
            return Err(self
                .error("exit-code", message)
                .help("remove `waits` or `exit-code`"));
        }
        if let Some(stdin) = &settings.stdin
            && stdin.0.len() as u64 > LONGEST_WAITING_INPUT.0
        {
            let message = format!("with `waits`, the input is at most {LONGEST_WAITING_INPUT}");
            return Err(self.error("stdin", message).help("shorten it"));
        }
        Ok(())
    }

    fn alternatives(
        &self,
        settings: &CaseSettings,
        inherited: Comparison,
    ) -> Result<Vec<Expected>> {
        let mut alternatives = Vec::new();
        for alternative in &settings.any_of {
            let expected = self.expected(alternative, inherited)?;
            if expected.is_empty() || has_more_than_expectations(alternative) {
                let message = "an alternative holds expectations on the output or the exit code, and nothing else";
                return Err(self
                    .error("any-of", message)
                    .help("move its other keys up into the case"));
            }
            alternatives.push(expected);
        }
        Ok(alternatives)
    }

    fn expected(&self, settings: &CaseSettings, inherited: Comparison) -> Result<Expected> {
        let comparison = comparison(settings, inherited);
        for pattern in &settings.matches.0 {
            if let Err(cause) = compile_pattern(pattern, comparison.case) {
                return Err(self.error("matches", format!("this is no pattern that can be used: {cause}")).help(
                    "correct it, with a \\ before each of ()[]{}.*+?|^$ that stands for itself; \
                     for look-ahead, `contains` and `absent` often do",
                ));
            }
        }
        Ok(Expected {
            stdout: settings.stdout.clone().map(|text| text.0),
            comparison,
            contains: self.texts("contains", &settings.contains)?,
            absent: self.texts("absent", &settings.absent)?,
            matches: self.texts("matches", &settings.matches)?,
            stderr_contains: self.texts("stderr-contains", &settings.stderr_contains)?,
            exit_codes: settings.exit_code.clone(),
        })
    }

    fn texts(&self, key: &str, texts: &Texts) -> Result<Vec<String>> {
        if texts.0.iter().any(String::is_empty) {
            let message = format!("`{key}` has an empty text, which every output holds");
            return Err(self.error(key, message).help("remove it"));
        }
        Ok(texts.0.clone())
    }

    fn find_files(&self, named: &NamedFiles) -> Result<Vec<DataFile>> {
        let mut files: Vec<DataFile> = Vec::new();
        for (name, path) in &named.0 {
            let found = self.data.find(name, path).map_err(|error| {
                let line = self.line_where(|line| line.contains(path.as_str()));
                Error {
                    help: error.help.clone(),
                    ..Error::at_line(self.file, line, error.message)
                }
            })?;
            // A folder sorts before its files, so a file that is named by itself wins.
            files.retain(|file| found.iter().all(|new| new.name != file.name));
            files.extend(found);
        }
        Ok(files)
    }

    /// An error on the line of this key.
    fn error(&self, key: &str, message: impl Display) -> Error {
        let line = self.line_where(|line| {
            let before_value = line.split('=').next().unwrap_or_default();
            before_value.trim().replace('_', "-") == key
        });
        Error::at_line(self.file, line, message)
    }

    /// The case's first line that passes the test, or else the one on which it starts.
    fn line_where(&self, test: impl Fn(&str) -> bool) -> usize {
        for (index, line) in self.lines.iter().enumerate() {
            if index > 0 && line.trim_start().starts_with("[[case]]") {
                break;
            }
            if test(line) {
                return self.first_line + index;
            }
        }
        self.first_line
    }
}

fn shell_line(line: &Option<String>) -> Option<String> {
    let line = line.as_ref()?.trim();
    if line.is_empty() {
        return None;
    }
    Some(line.to_owned())
}

fn has_more_than_expectations(settings: &CaseSettings) -> bool {
    let has_text = settings.name.is_some() || settings.stdin.is_some() || settings.hint.is_some();
    let has_command =
        settings.setup.is_some() || settings.run.is_some() || !settings.args.is_empty();
    let has_files = !settings.files.is_empty() || !settings.output_files.is_empty();
    let has_switch = settings.waits || settings.merge_stderr || settings.same_folder;
    has_text
        || has_command
        || has_files
        || has_switch
        || settings.weight.is_some()
        || !settings.any_of.is_empty()
}

fn comparison(settings: &CaseSettings, inherited: Comparison) -> Comparison {
    let case = match (settings.ignore_case, settings.ignore_ascii_case) {
        (Some(true), _) => LetterCase::Ignored,
        (_, Some(true)) => LetterCase::IgnoredInAscii,
        (None, None) => inherited.case,
        _ => LetterCase::Matters,
    };
    let absolute = settings.absolute_tolerance.or(settings.tolerance);
    let relative = settings.relative_tolerance.or(settings.tolerance);
    Comparison {
        layout: settings.compare.unwrap_or(inherited.layout),
        case,
        tolerance: Tolerance::of(absolute, relative).or(inherited.tolerance),
        ..inherited
    }
}
