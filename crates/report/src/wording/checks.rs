//! Words for what a check found, and for why it could not be made.

use judge_model::checks::{
    BannedUse, CheckFinding, FailedCheck, MemoryError, MemoryFinding, SourcePlace,
};
use judge_model::error::Error;
use judge_model::fault::CheckObstacle;
use judge_model::text::{count, list};

use super::{InWords, each_in_words};

pub const CHECK_NOT_EARNED: &str = "found nothing, but counts only once a scored test passes";

impl InWords for FailedCheck {
    fn in_words(&self) -> String {
        let finding = self.finding.in_words();
        if !self.is_required {
            return finding;
        }
        format!("{finding}; this check is required, so the problem scores 0")
    }
}

impl InWords for CheckFinding {
    fn in_words(&self) -> String {
        match self {
            Self::Memory(finding) => finding.in_words(),
            Self::Warnings { count: warnings } => {
                format!("the compiler gives {}", count(*warnings, "warning"))
            }
            Self::Banned { uses, count } => {
                let mut listed = each_in_words(uses);
                if *count > uses.len() {
                    listed.push(format!("{} more", count - uses.len()));
                }
                format!(
                    "the code uses what is banned here: {}",
                    list(listed, uses.len())
                )
            }
            Self::Style { exit_code } => {
                format!("the style command did not accept the code (exit code {exit_code})")
            }
        }
    }
}

impl InWords for MemoryFinding {
    fn in_words(&self) -> String {
        let at = match &self.place {
            Some(place) => format!(" at {}", place.in_words()),
            None => String::new(),
        };
        let error = match self.error {
            MemoryError::Leak => format!("memory leaks: what is allocated{at} is never freed"),
            MemoryError::OutOfBounds => {
                format!("the program goes outside an array or a block of memory{at}")
            }
            MemoryError::UseAfterFree => format!("memory is used{at} after it was freed"),
            MemoryError::UseAfterScope => {
                format!("a local variable is used{at} after its function or block has ended")
            }
            MemoryError::DoubleFree => format!("memory is freed a second time{at}"),
            MemoryError::WrongFree => {
                format!("memory is freed{at} in a way that does not match how it was allocated")
            }
            MemoryError::InvalidAccess => {
                format!("the program makes an invalid access to memory{at}")
            }
        };
        match &self.test {
            Some(name) => format!("{error}, on the test {name}"),
            None => format!("{error}, on a hidden test"),
        }
    }
}

impl InWords for BannedUse {
    fn in_words(&self) -> String {
        format!("`{}` at {}", self.name, self.place.in_words())
    }
}

impl InWords for SourcePlace {
    fn in_words(&self) -> String {
        format!("{}:{}", self.path, self.line)
    }
}

pub fn check_error(check: &str, obstacle: &CheckObstacle) -> Error {
    let (cause, help) = match obstacle {
        CheckObstacle::ToolMissing(name) => (
            format!("`{name}` was not found"),
            format!("install {name}, or correct `run` under [checks.{check}]"),
        ),
        CheckObstacle::CommandBroken(messages) => (
            format!("its command broke down or passed a limit\n{messages}"),
            format!("install what it needs, or correct `run` under [checks.{check}]"),
        ),
        CheckObstacle::SanitizerBroken(symptom) => (
            format!("with AddressSanitizer, a correct program {}", symptom.in_words()),
            "install the compiler's libasan (on Debian and Ubuntu it comes with gcc), and use no flag such as -static".to_owned(),
        ),
        CheckObstacle::NotBuilt(messages) => (
            format!("the work does not build with its flags\n{messages}"),
            "put what the build needs in include/ or under [flags], or give the score in overrides.toml".to_owned(),
        ),
        CheckObstacle::NoTestFinished => (
            "with AddressSanitizer, no test ran to its end".to_owned(),
            "add a small test, or give the score in overrides.toml".to_owned(),
        ),
        CheckObstacle::NoSources => (
            "a ready executable was handed in".to_owned(),
            "ask for the sources, or list the `languages` that the problem takes".to_owned(),
        ),
    };
    Error::judge(format!(
        "the {check} check could not be made: {}",
        cause.trim_end()
    ))
    .help(help)
}
