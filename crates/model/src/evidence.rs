//! What a report shows of a failed test. All text here is bounded and safe to print.
//!
//! The field names of `Excerpt`, `Diff` and `DiffRow` are the JSON interface.

use serde::{Deserialize, Serialize};

use crate::mismatch::Hint;
use crate::text::{escape_line, escape_to_width, shell_words};

const HEAD_COLUMNS: usize = 72;
/// Last lines get more room, since they are usually error messages.
const TAIL_COLUMNS: usize = 144;
/// How much of each text `EvidenceSize::Whole` keeps.
pub const WHOLE_TEXT_BYTES: usize = 1 << 20;
/// How much of the output `EvidenceSize::WithOutput` keeps.
pub const SHOWN_OUTPUT_BYTES: usize = 64 << 10;
/// What is left of each excerpt in evidence that has been shortened.
const SHORT_EXCERPT_LINES: usize = 2;

/// How much a judgement keeps of a failed test's input and output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum EvidenceSize {
    #[default]
    Brief,
    /// It is for a job whose results are not cached.
    Whole,
    /// For a run on somebody's own input. A test that passes has evidence too, with the start of its output.
    WithOutput,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The teacher's shell line, if the test has one.
    pub command: Excerpt,
    /// As they would be typed in a shell.
    pub arguments: Excerpt,
    /// The start of the input.
    pub input: Excerpt,
    /// Only whole evidence has it.
    pub answer: Excerpt,
    pub diff: Option<Diff>,
    /// The start of the output, where no diff shows it.
    pub output: Excerpt,
    /// The end of an interaction: `<` starts what the program was sent, `>` what it said.
    pub transcript: Excerpt,
    /// The end of standard error.
    pub stderr: Excerpt,
    pub hint: Option<Hint>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<String>,
    /// Lines were left out.
    pub cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// Where the output first differs, counted from 1.
    pub line: u64,
    pub column: u64,
    /// What stands there on each side, in quotes. Nothing if that side has ended.
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub rows: Vec<DiffRow>,
    /// Rows were left out.
    pub cut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffSide {
    Both,
    Expected,
    Actual,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffRow {
    pub side: DiffSide,
    pub line: u64,
    /// Plain and differing text by turns, starting with plain.
    pub spans: Vec<String>,
}

/// A piece of a diff's row.
pub struct DiffPiece<'a> {
    pub text: &'a str,
    pub differs: bool,
}

impl Evidence {
    /// Just enough to tell what went wrong: the first rows that differ, and a line or two of the rest.
    pub fn shortened(&self) -> Self {
        Self {
            input: Excerpt::default(),
            diff: self.diff.as_ref().map(Diff::shortened),
            output: self.output.keeping(0),
            transcript: self.transcript.keeping_last(),
            stderr: self.stderr.keeping_last(),
            ..self.clone()
        }
    }
}

impl Diff {
    fn shortened(&self) -> Self {
        let mut rows = Vec::new();
        for side in [DiffSide::Expected, DiffSide::Actual] {
            rows.extend(self.rows.iter().find(|row| row.side == side).cloned());
        }
        Self {
            cut: self.cut || rows.len() < self.rows.len(),
            rows,
            ..self.clone()
        }
    }
}

impl Excerpt {
    /// The lines in the first `most_bytes`, however long they are.
    pub fn of_start(bytes: &[u8], most_bytes: usize) -> Self {
        let start = &bytes[..bytes.len().min(most_bytes)];
        Self {
            lines: split_lines(start).map(escape_line).collect(),
            cut: start.len() < bytes.len(),
        }
    }

    /// A few lines, from this index on.
    fn keeping(&self, first: usize) -> Self {
        let lines: Vec<String> = self.lines[first..]
            .iter()
            .take(SHORT_EXCERPT_LINES)
            .cloned()
            .collect();
        Self {
            cut: self.cut || lines.len() < self.lines.len(),
            lines,
        }
    }

    fn keeping_last(&self) -> Self {
        self.keeping(self.lines.len().saturating_sub(SHORT_EXCERPT_LINES))
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The first `count` lines.
    pub fn head(bytes: &[u8], count: usize) -> Self {
        Self::take(split_lines(bytes), count, HEAD_COLUMNS)
    }

    /// The words as they would be typed in a shell, on one line.
    pub fn of_arguments(args: &[String]) -> Self {
        Self::tail(shell_words(args).as_bytes(), 1)
    }

    /// The last `count` lines.
    pub fn tail(bytes: &[u8], count: usize) -> Self {
        let last_first = split_lines(bytes.trim_ascii_end()).rev();
        let mut excerpt = Self::take(last_first, count, TAIL_COLUMNS);
        excerpt.lines.reverse();
        excerpt
    }

    fn take<'a>(mut lines: impl Iterator<Item = &'a [u8]>, count: usize, columns: usize) -> Self {
        let shown = lines
            .by_ref()
            .take(count)
            .map(|line| escape_to_width(line, columns))
            .collect();
        Self {
            lines: shown,
            cut: lines.next().is_some(),
        }
    }
}

fn split_lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
}

impl DiffRow {
    pub fn pieces(&self) -> impl Iterator<Item = DiffPiece<'_>> {
        self.spans
            .iter()
            .enumerate()
            .map(|(index, text)| DiffPiece {
                text,
                differs: index % 2 == 1,
            })
    }
}
