//! Words for a program that could not be built.

use judge_model::fault::BuildError;
use judge_model::judgement::{CompileError, CompileFailure};
use judge_model::text::list;

use super::{InWords, missing_names};

const MOST_LISTED: usize = 20;
const NOT_WITH_HIDDEN_TESTS: &str = "does not compile with the hidden tests";
const CHECK_SIGNATURES: &str = "check its names, parameters and types against the statement";

/// `what` names the program, such as "the checker check.cpp".
pub fn build_error(error: &BuildError, what: &str) -> String {
    match error {
        BuildError::Source(error) => format!("{what} {}", error.in_words()),
        BuildError::Judge(fault) => format!("{what} cannot be built: {}", fault.in_words()),
    }
}

/// Why a submission's verdict is `CE`.
pub fn compile_failure_message(failure: &CompileFailure) -> String {
    format!("the program {}", failure.in_words())
}

/// Follows the program's name. The compiler's messages come on further lines.
impl InWords for CompileError {
    fn in_words(&self) -> String {
        let words = format!("{}\n{}", self.cause.in_words(), self.messages);
        words.trim_end().to_owned()
    }
}

/// Follows the program's name.
impl InWords for CompileFailure {
    fn in_words(&self) -> String {
        match self {
            Self::Rejected => "does not compile".to_owned(),
            Self::SetupFailed { code } => {
                format!("was not built, since the setup ended with exit code {code}")
            }
            Self::RejectedWithHiddenTests { missing } if missing.is_empty() => {
                format!("{NOT_WITH_HIDDEN_TESTS}; {CHECK_SIGNATURES}")
            }
            Self::RejectedWithHiddenTests { missing } => {
                format!("{NOT_WITH_HIDDEN_TESTS}: {}", missing_names(missing))
            }
            Self::LanguageNotAllowed { language, allowed } => {
                format!(
                    "is in {language}; this problem takes only {}",
                    list(allowed, MOST_LISTED)
                )
            }
            Self::NothingAskedFor { submit } => {
                format!(
                    "is missing; this problem asks for {}",
                    list(submit, MOST_LISTED)
                )
            }
            Self::SourceTooLong { bytes, limit } => {
                format!("is {bytes} bytes long; the source limit is {limit}")
            }
            Self::TooSlow { limit_seconds } => {
                format!("takes more than {limit_seconds} s to compile")
            }
            Self::TooMuchMemory { limit } => {
                format!("needs more than {limit} of memory to compile")
            }
            Self::FilesTooLarge { limit } => format!("needs more than {limit} of files to compile"),
            Self::TooManyFiles { limit } => format!("needs more than {limit} files to compile"),
        }
    }
}
