//! What a report shows of a failed test. All text here is bounded and safe to print.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    pub input: Excerpt,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// The start of the output, where a checker has rejected it.
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    pub output: Excerpt,
    /// The end of an interaction: `<` starts what the program was sent, `>` what it said.
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    pub transcript: Excerpt,
    /// Its end.
    #[serde(skip_serializing_if = "Excerpt::is_empty")]
    pub stderr: Excerpt,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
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
    /// What stands there on each side; nothing if that side has ended.
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub rows: Vec<DiffRow>,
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

impl Excerpt {
    const WIDTH: usize = 72;

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The first lines of `bytes`, which is itself only the start of something if `more` is set.
    pub fn head(bytes: &[u8], count: usize, more: bool) -> Self {
        let mut lines = split_lines(bytes);
        let shown = lines
            .by_ref()
            .take(count)
            .map(|line| crate::text::escape_to_width(line, Self::WIDTH))
            .collect();
        Self {
            lines: shown,
            cut: more || lines.next().is_some(),
        }
    }

    /// The last lines, with more room for each: they are usually error messages.
    pub fn tail(bytes: &[u8], count: usize, more: bool) -> Self {
        let mut lines = split_lines(bytes.trim_ascii_end()).rev();
        let mut shown: Vec<String> = lines
            .by_ref()
            .take(count)
            .map(|line| crate::text::escape_to_width(line, 2 * Self::WIDTH))
            .collect();
        shown.reverse();
        Self {
            lines: shown,
            cut: more || lines.next().is_some(),
        }
    }
}

fn split_lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
}

impl DiffRow {
    /// Each piece of text, and whether it differs.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, bool)> {
        self.spans
            .iter()
            .enumerate()
            .map(|(index, span)| (span.as_str(), index % 2 == 1))
    }
}
