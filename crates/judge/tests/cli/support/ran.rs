//! A command that has ended, and assertions about what it printed.

use std::process::{Command, Output};

use serde_json::Value;

#[derive(Debug)]
pub struct Ran {
    /// The exit code, or -1 if a signal ended the command.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Runs a command, and waits for it to end.
    pub fn of(command: &mut Command) -> Self {
        Self::from(command.output().unwrap())
    }

    /// Standard output, read as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("{error}: {self:#?}"),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}", self.both_streams());
        self
    }

    /// Asserts that the text was printed on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.printed(text),
            "no {text:?} in\n{}",
            self.both_streams()
        );
        self
    }

    /// Asserts that the text was printed on neither stream.
    #[track_caller]
    pub fn does_not_say(self, text: &str) -> Self {
        assert!(
            !self.printed(text),
            "unwanted {text:?} in\n{}",
            self.both_streams()
        );
        self
    }

    pub fn printed(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    fn both_streams(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }
}

impl From<Output> for Ran {
    /// A panic in the judge fails the test, whatever the test goes on to assert.
    fn from(output: Output) -> Self {
        let ran = Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).expect("the judge prints UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("the judge prints UTF-8"),
        };
        assert!(!ran.stderr.contains("panicked at crates/"), "{ran:#?}");
        ran
    }
}
