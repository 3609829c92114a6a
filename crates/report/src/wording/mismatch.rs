//! Words for how an output differs from its answer, and for the likely cause.

use judge_model::mismatch::{Hint, Mismatch};

use super::{InWords, missing_names};

const END_OF_OUTPUT: &str = "the end of the output";
const NO_NUMBER: &str = "no more numbers";

impl InWords for Mismatch {
    fn in_words(&self) -> String {
        match self {
            Self::At {
                line,
                column,
                expected,
                actual,
            } => format!(
                "line {line}, column {column}: expected {}, got {}",
                expected.as_deref().unwrap_or(END_OF_OUTPUT),
                actual.as_deref().unwrap_or(END_OF_OUTPUT)
            ),
            Self::Extra { line, text } => {
                format!("line {line}: {text} is not in the answer, or not so often")
            }
            Self::Missing { text } => format!("{text} is missing from the output"),
            Self::Ending { expected, actual } => format!(
                "expected {expected} at the end of the output, got {}",
                actual.as_deref().unwrap_or("nothing")
            ),
            Self::Number {
                position,
                expected,
                actual,
            } => format!(
                "number {position} of the output: expected {}, got {}",
                expected.as_deref().unwrap_or(NO_NUMBER),
                actual.as_deref().unwrap_or(NO_NUMBER)
            ),
            Self::InEveryOrder => "the output does not match the answer in any order".to_owned(),
        }
    }
}

impl InWords for Hint {
    fn in_words(&self) -> String {
        let words = match self {
            Self::PrintedNothing => {
                "The program printed nothing. Does it print its answer to standard output?"
            }
            Self::OnlyCaseDiffers => "Only upper and lower case differ.",
            Self::OnlySpacingDiffers => "Only spacing or line breaks differ.",
            Self::OnlyCaseAndSpacingDiffer => "Only case and spacing differ.",
            Self::StopsEarly => "The output is right as far as it goes, but it stops early.",
            Self::MoreFollows => {
                "The answer is all there, but more follows it. Is debugging output left in?"
            }
            Self::LinesInAnotherOrder => "These are the right lines in another order.",
            Self::NumbersWrittenDifferently => {
                "The numbers are the same, but written in another way."
            }
            Self::DecimalComma => "Numbers have a decimal comma where a point is expected.",
            Self::ByteOrderMark => "The output starts with an invisible byte order mark.",
            Self::AccentsComposedDifferently => {
                "Only the encoding of accents differs: one side has a single character, such as é, \
                 where the other has a letter and then its accent, such as e\\u{301}."
            }
            Self::Prompt(prompt) => {
                &format!("A prompt such as \"{prompt}\" is printed. Print only the answer.")
            }
            Self::OutputFileNotWritten(name) => {
                &format!("The answer belongs in the file {name}, and the program wrote none there.")
            }
            Self::RightOutputThenFailed => {
                "The output was right, but then the program failed. \
                 Does it wait for a key, or return something other than 0?"
            }
            Self::RightOutputWrongExitCode => "The output was right, but the exit code was not.",
            Self::PrintedOnStderr => {
                "It was printed on standard error. Print it on standard output."
            }
            Self::InsideLongerWord => "It is there only as part of a longer word or number.",
            Self::MissingNames(names) => &format!(
                "Check the spelling and the parameters: {}.",
                missing_names(names)
            ),
            Self::BothWaiting => {
                "Both sides were waiting. Does the program flush its output after each line?"
            }
        };
        words.to_owned()
    }
}
