//! How an output differs from its answer, and the usual causes of that.

use serde::{Deserialize, Serialize};

/// Each piece of text here is short, escaped, and in its quotes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mismatch {
    /// The first difference. A side that has ended there has no text.
    At {
        line: u64,
        column: u64,
        expected: Option<String>,
        actual: Option<String>,
    },
    /// Where order does not matter: the output has this, and the answer does not, or not so often.
    Extra { line: u64, text: String },
    /// Where order does not matter: the answer has this, and the output does not.
    Missing { text: String },
    /// Where order does not matter, and no single line or word could be singled out.
    InEveryOrder,
    /// The output must end with `expected`, and has `actual` there, or nothing.
    Ending {
        expected: String,
        actual: Option<String>,
    },
    /// Where only numbers count: the first that differs, counted from 1. A side that has no more has no text.
    Number {
        position: usize,
        expected: Option<String>,
        actual: Option<String>,
    },
}

/// The likely cause of a failed test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hint {
    PrintedNothing,
    OnlyCaseDiffers,
    OnlySpacingDiffers,
    OnlyCaseAndSpacingDiffer,
    StopsEarly,
    MoreFollows,
    LinesInAnotherOrder,
    NumbersWrittenDifferently,
    DecimalComma,
    ByteOrderMark,
    /// One side has a letter such as é as one character, and the other as a letter and an accent.
    AccentsComposedDifferently,
    /// The program prints a prompt, which starts with this short, escaped text.
    Prompt(String),
    /// The answer belongs in the file of this name, and nothing was written there.
    OutputFileNotWritten(String),
    /// The output was right, and then the program crashed or exited with an error.
    RightOutputThenFailed,
    /// The output was right, but the problem asks for another exit code.
    RightOutputWrongExitCode,
    /// What was expected on standard output was printed on standard error.
    PrintedOnStderr,
    /// What was expected is there, but only as part of a longer word or number.
    InsideLongerWord,
    /// A suite uses these names, and the work lacks them.
    MissingNames(Vec<String>),
    /// The program and the interactor were each waiting for the other.
    BothWaiting,
}

impl Hint {
    pub fn says_output_was_right(&self) -> bool {
        matches!(
            self,
            Self::RightOutputThenFailed | Self::RightOutputWrongExitCode
        )
    }
}
