//! Keeps what the teacher typed until it has become a test.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use judge_model::error::{Error, FileContext, Result};

use crate::cli::args::{AddTestArgs, Global, IsolationChoice};

/// A temporary file that outlives the judge unless it is removed, so that even an interrupted run loses nothing.
pub struct TypedFile {
    path: PathBuf,
}

impl TypedFile {
    pub fn create() -> Result<Self> {
        let folder = std::env::temp_dir();
        let file = tempfile::Builder::new()
            .prefix("test-")
            .suffix(".in")
            .tempfile()
            .writing(&folder)?;
        let path = file.into_temp_path().keep().writing(&folder)?;
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn holds_text(&self) -> bool {
        matches!(self.path.metadata(), Ok(metadata) if metadata.len() > 0)
    }

    pub fn remove(self) {
        let _ = fs::remove_file(self.path);
    }

    /// Adds to the error's help where this file is, and the command that tries it again.
    pub fn explain_how_to_retry(&self, error: Error, global: &Global, args: &AddTestArgs) -> Error {
        let retry = format!(
            "what you typed is kept in {}; to try again, run\n{}",
            self.path.display(),
            command_to_retry(global, args, &self.path)
        );
        let help = match &error.help {
            Some(earlier_help) => format!("{earlier_help}\n{retry}"),
            None => retry,
        };
        error.help(help)
    }
}

/// The teacher's command line, with the input taken from a file.
fn command_to_retry(global: &Global, args: &AddTestArgs, input: &Path) -> String {
    let options = [
        ("--input", Some(path_text(input))),
        ("--expected", args.expected.first().map(path_text)),
        ("--name", args.placement.name.clone()),
        ("--group", args.placement.group.clone()),
        ("--isolation", stated_isolation(global.isolation)),
        ("-C", global.directory.as_ref().map(path_text)),
    ];
    let mut words = vec!["judge", "add-test", &args.problem];
    for (flag, value) in &options {
        if let Some(value) = value {
            words.push(flag);
            words.push(value);
        }
    }
    for (flag, values) in [("--arg", &args.args), ("--file", &args.files)] {
        words.extend(values.iter().flat_map(|value| [flag, value]));
    }
    if args.placement.sample {
        words.push("--sample");
    }
    shlex::try_join(words).unwrap_or_default()
}

fn path_text(path: impl AsRef<Path>) -> String {
    path.as_ref().display().to_string()
}

/// The value of `--isolation`, unless it is the default.
fn stated_isolation(choice: IsolationChoice) -> Option<String> {
    if matches!(choice, IsolationChoice::Auto) {
        return None;
    }
    Some(choice.to_possible_value()?.get_name().to_owned())
}
