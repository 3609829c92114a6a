//! Words for an expectation of a case that a run did not meet.

use judge_model::case::{OutputStream, Unmet};

use super::{InWords, each_in_words};

impl InWords for Unmet {
    fn in_words(&self) -> String {
        match self {
            Self::Lacks {
                stream,
                text,
                after: None,
            } => {
                format!(
                    "{} must contain \"{text}\", but does not",
                    stream.in_words()
                )
            }
            Self::Lacks {
                stream,
                text,
                after: Some(after),
            } => format!(
                "{} must contain \"{text}\" after \"{after}\", but has it only before",
                stream.in_words()
            ),
            Self::Holds { stream, text } => format!(
                "{} must not contain \"{text}\", but does",
                stream.in_words()
            ),
            Self::NoMatch { pattern } => {
                format!("the output must match the pattern `{pattern}`, but does not")
            }
            Self::ExitCode { code, expected } => {
                format!("ended with exit code {code}, but must end with {expected}")
            }
            Self::DidNotWait { code } => {
                format!("must wait for more input after this, but ended with exit code {code}")
            }
            Self::FileNotWritten { name } => format!("must write the file {name}, but did not"),
            Self::FileDiffers { name, mismatch } => {
                let words = mismatch
                    .in_words()
                    .replace("the end of the output", "the end of the file");
                format!("the file {name} is wrong: {words}")
            }
            Self::BytesDiffer {
                name,
                offset,
                expected,
                actual,
            } => format!(
                "the file {name} is wrong at byte offset {offset}: expected {}, got {}",
                byte_or_end(*expected),
                byte_or_end(*actual)
            ),
            Self::NoneOf(reasons) => {
                format!(
                    "none of the accepted results was given: {}",
                    each_in_words(reasons).join("; or ")
                )
            }
        }
    }
}

impl InWords for OutputStream {
    fn in_words(&self) -> String {
        let words = match self {
            Self::Stdout => "the output",
            Self::Stderr => "standard error",
        };
        words.to_owned()
    }
}

fn byte_or_end(byte: Option<u8>) -> String {
    match byte {
        Some(byte) => format!("{byte:#04x}"),
        None => "the end of the file".to_owned(),
    }
}
