//! A test that is written out in a `cases.toml`: what its run is given, and what is expected of it.

use std::path::PathBuf;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::comparison::{Comparison, LetterCase};
use crate::exit_codes::ExitCodes;
use crate::judgement::TestReason;
use crate::mismatch::Mismatch;

/// Its arguments, data files, exit codes, weight and hint are in its `Test`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub stdin: String,
    pub expected: Expected,
    /// If there are any, one of them must hold as well.
    pub any_of: Vec<Expected>,
    /// The files that the program must write, each with the path of what it must hold.
    pub output_files: Vec<DataFile>,
    /// The input has no end, and the program must be waiting for more of it.
    pub waits: bool,
    /// Standard error counts as output, as on a terminal.
    pub merge_stderr: bool,
    /// A shell line that prepares the working folder.
    pub setup: Option<String>,
    /// A shell line that is run in place of the program.
    pub run: Option<String>,
    /// Its lines run in the folder that the test before it has left.
    pub same_folder: bool,
}

/// All of this must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expected {
    pub stdout: Option<String>,
    pub comparison: Comparison,
    /// In this order.
    pub contains: Vec<String>,
    /// From both the output and standard error.
    pub absent: Vec<String>,
    /// Regular expressions.
    pub matches: Vec<String>,
    pub stderr_contains: Vec<String>,
    /// Only in `any_of`. The case's own are in its `Test`.
    pub exit_codes: Option<ExitCodes>,
}

/// A file of the teacher's that stands for one in the working folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataFile {
    /// Its path in the working folder, with no `.` or `..`.
    pub name: String,
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OutputStream {
    Stdout,
    Stderr,
}

/// An expectation that a run did not meet. Each piece of text here is short and escaped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unmet {
    /// `after` is the text that it had to follow, if it appears only before that.
    Lacks {
        stream: OutputStream,
        text: String,
        after: Option<String>,
    },
    Holds {
        stream: OutputStream,
        text: String,
    },
    NoMatch {
        pattern: String,
    },
    ExitCode {
        code: i32,
        expected: ExitCodes,
    },
    /// The program ended, where it had to wait for more input.
    DidNotWait {
        code: i32,
    },
    FileNotWritten {
        name: String,
    },
    FileDiffers {
        name: String,
        mismatch: Mismatch,
    },
    /// `offset` is counted from 0. A file that has ended there has no byte.
    BytesDiffer {
        name: String,
        offset: u64,
        expected: Option<u8>,
        actual: Option<u8>,
    },
    /// No alternative holds, each for its reason.
    NoneOf(Vec<TestReason>),
}

impl Case {
    /// Whether it asks anything of what the program prints.
    pub fn looks_at_output(&self) -> bool {
        !self.any_of.is_empty() || !self.expected.is_empty()
    }

    /// Whether it asks for more than an exit code.
    pub fn expects_something(&self) -> bool {
        self.looks_at_output() || self.waits || !self.output_files.is_empty()
    }

    /// Its shell lines.
    pub fn lines(&self) -> impl Iterator<Item = &String> {
        self.setup.iter().chain(&self.run)
    }
}

impl Expected {
    pub fn is_empty(&self) -> bool {
        let lists = [
            &self.contains,
            &self.absent,
            &self.matches,
            &self.stderr_contains,
        ];
        self.stdout.is_none()
            && self.exit_codes.is_none()
            && lists.iter().all(|list| list.is_empty())
    }
}

/// A search with it takes time in proportion to the text. The error says what is wrong, in one line.
pub fn compile_pattern(pattern: &str, case: LetterCase) -> Result<Regex, String> {
    let built = RegexBuilder::new(pattern)
        .case_insensitive(case != LetterCase::Matters)
        .build();
    built.map_err(|error| {
        // The lines before the last draw the pattern.
        let text = error.to_string();
        let cause = text.lines().last().unwrap_or_default();
        cause.trim_start_matches("error: ").to_owned()
    })
}
