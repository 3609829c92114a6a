//! The one error type: what is wrong, where, and what to do next.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an error is, which decides the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blame {
    /// Wrong usage, or a bad course or class file.
    Input,
    /// A check that the user asked for has failed.
    Check,
    /// The judge or its machine.
    Judge,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub struct Error {
    pub blame: Blame,
    pub message: String,
    pub help: Option<String>,
}

impl Error {
    fn new(blame: Blame, message: impl Display) -> Self {
        Self {
            blame,
            message: message.to_string(),
            help: None,
        }
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(Blame::Input, message)
    }

    pub fn check(message: impl Display) -> Self {
        Self::new(Blame::Check, message)
    }

    pub fn judge(message: impl Display) -> Self {
        Self::new(Blame::Judge, message)
    }

    pub fn in_file(path: &Path, message: impl Display) -> Self {
        Self::input(format!("{}: {message}", path.display()))
    }

    pub fn at_line(path: &Path, line: usize, message: impl Display) -> Self {
        Self::input(format!("{}:{line}: {message}", path.display()))
    }

    /// Where nobody asked for a check, a helper that fails one is the judge's failure.
    pub fn check_as_judge_error(mut self) -> Self {
        if self.blame == Blame::Check {
            self.blame = Blame::Judge;
        }
        self
    }

    /// Adds what to do next.
    pub fn help(mut self, help: impl Display) -> Self {
        self.help = Some(help.to_string());
        self
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(formatter, "; {help}")?;
        }
        Ok(())
    }
}

/// Gives an I/O error the name of its file.
pub trait FileContext<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> FileContext<T> for Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|error| cannot_read(path, &error.into()))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|error| cannot_write(path, &error.into()))
    }
}

fn cannot_read(path: &Path, error: &io::Error) -> Error {
    let message = format!("cannot read {}: {}", path.display(), without_code(error));
    Error::input(message).help("check the path and its permissions")
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let message = format!("cannot write {}: {}", path.display(), without_code(error));
    Error::judge(message).help("check the folder's permissions and free space")
}

/// "Permission denied" for "Permission denied (os error 13)". The standard library offers no text without the code.
fn without_code(error: &io::Error) -> String {
    let mut text = error.to_string();
    if let Some(code_start) = text.find(" (os error") {
        text.truncate(code_start);
    }
    text
}
