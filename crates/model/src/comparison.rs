//! The rules by which an output is compared with an answer.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which differences in white space and order matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Layout")]
pub enum CompareMode {
    /// Every byte.
    Exact,
    /// Ignores line-ending style and blank lines at the end.
    #[serde(alias = "exact_lines")]
    ExactLines,
    /// Also ignores blanks at the ends of lines.
    #[default]
    Lines,
    /// Also ignores blanks at the starts of lines, and blank lines at the start.
    #[serde(alias = "trimmed_lines")]
    TrimmedLines,
    /// The same words on the same lines.
    #[serde(alias = "line_tokens")]
    LineTokens,
    /// The same words.
    Tokens,
    /// Like `lines`, in any order.
    #[serde(alias = "unordered_lines")]
    UnorderedLines,
    /// The same words in any order.
    #[serde(alias = "unordered_tokens")]
    UnorderedTokens,
    /// Like `lines`, but anything may come first, such as a prompt. The answer must start a word.
    #[serde(alias = "ends_with")]
    EndsWith,
    /// Ignores line-ending style, and white space at both ends of the whole output.
    Trimmed,
    /// The answer, without the white space at its ends, stands anywhere in the output, even inside a word.
    Substring,
    /// The same numbers, whatever stands between them.
    Numbers,
    /// Like `numbers`, but other numbers may come first.
    #[serde(alias = "last_numbers")]
    LastNumbers,
    /// The output's last words are the answer's. Only letters and digits count.
    #[serde(alias = "last_words")]
    LastWords,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LetterCase {
    #[default]
    Matters,
    /// Ignored for the letters A to Z alone.
    IgnoredInAscii,
    Ignored,
}

/// A number is close enough when it is within either bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    pub absolute: f64,
    /// A share of the expected value.
    pub relative: f64,
}

/// Its serialised form is part of the published `tests_hash`, so its fields keep their names and their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub layout: CompareMode,
    pub case: LetterCase,
    pub tolerance: Option<Tolerance>,
    /// A byte order mark at the start of the output is passed over, as testlib does.
    pub skip_bom: bool,
}

impl Tolerance {
    /// Nothing if neither bound is given.
    pub fn of(absolute: Option<f64>, relative: Option<f64>) -> Option<Self> {
        absolute.or(relative)?;
        Some(Self {
            absolute: absolute.unwrap_or(0.0),
            relative: relative.unwrap_or(0.0),
        })
    }
}

impl CompareMode {
    /// Those under which all of the output counts.
    pub const OF_WHOLE_OUTPUT: [Self; 8] = [
        Self::Exact,
        Self::ExactLines,
        Self::Lines,
        Self::TrimmedLines,
        Self::LineTokens,
        Self::Tokens,
        Self::UnorderedLines,
        Self::UnorderedTokens,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::ExactLines => "exact-lines",
            Self::Lines => "lines",
            Self::TrimmedLines => "trimmed-lines",
            Self::LineTokens => "line-tokens",
            Self::Tokens => "tokens",
            Self::UnorderedLines => "unordered-lines",
            Self::UnorderedTokens => "unordered-tokens",
            Self::EndsWith => "ends-with",
            Self::Trimmed => "trimmed",
            Self::Substring => "substring",
            Self::Numbers => "numbers",
            Self::LastNumbers => "last-numbers",
            Self::LastWords => "last-words",
        }
    }

    /// Whether blanks at the ends of lines matter.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact | Self::ExactLines)
    }

    /// Whether the answer is meant to be only a part of the output.
    pub fn allows_prompts(self) -> bool {
        matches!(
            self,
            Self::EndsWith | Self::Substring | Self::LastNumbers | Self::LastWords
        )
    }

    pub fn is_unordered(self) -> bool {
        matches!(self, Self::UnorderedLines | Self::UnorderedTokens)
    }
}

impl Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.layout.name())?;
        if self.case != LetterCase::Matters {
            formatter.write_str(", ignoring case")?;
        }
        let Some(Tolerance { absolute, relative }) = self.tolerance else {
            return Ok(());
        };
        write!(formatter, ", numbers within {absolute:e}")?;
        if relative != 0.0 {
            write!(formatter, " (absolute) or {relative:e} (relative)")?;
        }
        Ok(())
    }
}
