//! The one error type: what is wrong, where, and what to do next.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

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
    pub fn input(message: impl Display) -> Self {
        Self {
            blame: Blame::Input,
            message: message.to_string(),
            help: None,
        }
    }

    pub fn check(message: impl Display) -> Self {
        Self {
            blame: Blame::Check,
            ..Self::input(message)
        }
    }

    pub fn judge(message: impl Display) -> Self {
        Self {
            blame: Blame::Judge,
            ..Self::input(message)
        }
    }

    pub fn in_file(path: &Path, message: impl Display) -> Self {
        Self::input(format!("{}: {message}", path.display()))
    }

    pub fn at_line(path: &Path, line: usize, message: impl Display) -> Self {
        Self::input(format!("{}:{line}: {message}", path.display()))
    }

    /// Where nobody asked for a check, a helper that fails one is the judge's failure.
    pub fn check_as_judge_error(self) -> Self {
        if self.blame == Blame::Check {
            Self {
                blame: Blame::Judge,
                ..self
            }
        } else {
            self
        }
    }

    pub fn help(self, help: impl Display) -> Self {
        Self {
            help: Some(help.to_string()),
            ..self
        }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.help
            .as_ref()
            .map_or(Ok(()), |help| write!(formatter, "; {help}"))
    }
}

/// Gives an I/O error the name of its file.
pub trait FileContext<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> FileContext<T> for Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            Error::input(format!(
                "cannot read {}: {}",
                path.display(),
                without_code(&error.into())
            ))
            .help("check the path and its permissions")
        })
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            Error::judge(format!(
                "cannot write {}: {}",
                path.display(),
                without_code(&error.into())
            ))
            .help("check the folder's permissions and free space")
        })
    }
}

fn without_code(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
