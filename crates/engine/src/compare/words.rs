//! Reads a stream as words and the gaps between them, each reduced to what the comparison cares about.

use std::io;

use super::Position;
use super::cursor::Cursor;
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};

/// Longer runs are folded into a hash as they are read, and are never numbers.
const LONGEST_KEPT: usize = 4096;

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A run of bytes of any length, in bounded memory.
#[derive(Clone, Default, PartialEq)]
pub struct Run {
    folded: Option<blake3::Hash>,
    bytes: Vec<u8>,
}

impl Run {
    fn clear(&mut self) {
        self.folded = None;
        self.bytes.clear();
    }

    fn extend(&mut self, bytes: &[u8], case: LetterCase) {
        self.bytes.extend_from_slice(bytes);
        while self.bytes.len() > LONGEST_KEPT + 4 {
            // Cutting between characters keeps their case foldable.
            let cut = (LONGEST_KEPT..LONGEST_KEPT + 4)
                .find(|&at| self.bytes[at] & 0xc0 != 0x80)
                .unwrap_or(LONGEST_KEPT);
            let mut piece = Self {
                folded: self.folded,
                bytes: self.bytes.drain(..cut).collect(),
            };
            piece.fold_case(case);
            let mut hasher = blake3::Hasher::new();
            piece.hash_into(&mut hasher);
            self.folded = Some(hasher.finalize());
        }
    }

    fn fold_case(&mut self, case: LetterCase) {
        if case == LetterCase::Ignored && !self.bytes.is_ascii() {
            let mut lower = Vec::with_capacity(self.bytes.len());
            for chunk in self.bytes.utf8_chunks() {
                lower.extend(
                    chunk
                        .valid()
                        .to_lowercase()
                        .bytes()
                        .chain(chunk.invalid().iter().copied()),
                );
            }
            self.bytes = lower;
        } else if case != LetterCase::Matters {
            self.bytes.make_ascii_lowercase();
        }
    }

    pub fn hash_into(&self, hasher: &mut blake3::Hasher) {
        hasher.update(
            &(self.bytes.len() as u64 * 2 + u64::from(self.folded.is_some())).to_le_bytes(),
        );
        hasher.update(self.folded.as_ref().map_or(&[][..], |hash| hash.as_bytes()));
        hasher.update(&self.bytes);
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Decimal notation only: `nan`, `inf` and hexadecimal are text.
    pub fn number(&self) -> Option<f64> {
        let decimal = self
            .bytes
            .iter()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
        let text = std::str::from_utf8(&self.bytes)
            .ok()
            .filter(|_| decimal && self.folded.is_none())?;
        text.parse().ok().filter(|value: &f64| value.is_finite())
    }

    pub fn matches(&self, actual: &Self, tolerance: Option<Tolerance>) -> bool {
        self == actual
            || tolerance.is_some_and(|tolerance| match (self.number(), actual.number()) {
                (Some(expected), Some(actual)) => {
                    let allowed = tolerance.absolute.max(tolerance.relative * expected.abs());
                    // 1.1 - 1.0 is a hair above 0.1 in binary, and must pass a tolerance of 0.1.
                    let rounding = (expected.abs() * 2.0 * f64::EPSILON)
                        .max(allowed * 1e-12)
                        .min(allowed * 1e-3);
                    (expected - actual).abs() <= allowed + rounding
                }
                _ => false,
            })
    }
}

/// The white space before a word, or before the end.
#[derive(Clone, Default, PartialEq)]
pub struct Gap {
    pub newlines: u64,
    pub blanks: Run,
}

/// A gap and the word after it. The word is empty at the end of the stream.
pub struct Item {
    pub gap: Gap,
    pub word: Run,
    pub gap_start: Position,
    pub word_start: Position,
}

impl Item {
    pub fn new(position: Position) -> Self {
        Self {
            gap: Gap::default(),
            word: Run::default(),
            gap_start: position,
            word_start: position,
        }
    }

    /// `first` tells that nothing but white space has come before on this line.
    pub fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        rules: &Comparison,
        first: bool,
    ) -> io::Result<()> {
        self.gap_start = cursor.position;
        self.read_gap(cursor, rules.layout)?;
        self.word_start = cursor.position;
        self.word.clear();
        cursor.read_until(is_blank, |bytes| self.word.extend(bytes, rules.case))?;
        self.word.fold_case(rules.case);
        let starts_line = first || self.gap.newlines > 0;
        let (keep_newlines, keep_blanks) = match rules.layout {
            CompareMode::Exact => (true, true),
            CompareMode::Tokens | CompareMode::UnorderedTokens => (false, false),
            _ if self.word.is_empty() => (false, rules.layout == CompareMode::ExactLines),
            CompareMode::ExactLines | CompareMode::Lines | CompareMode::UnorderedLines => {
                (true, true)
            }
            CompareMode::TrimmedLines => (!first, !starts_line),
            CompareMode::LineTokens => (true, false),
        };
        if !keep_newlines {
            self.gap.newlines = 0;
        }
        if !keep_blanks {
            self.gap.blanks.clear();
        }
        Ok(())
    }

    fn read_gap(&mut self, cursor: &mut Cursor<'_>, layout: CompareMode) -> io::Result<()> {
        let Gap { newlines, blanks } = &mut self.gap;
        *newlines = 0;
        blanks.clear();
        // Under `exact-lines`, the blanks that end the line of the last word; what follows may be trailing lines.
        let mut first_line_end = None;
        let mut pending_return = false;
        let take = |bytes: &[u8]| {
            for &byte in bytes {
                if std::mem::take(&mut pending_return) && byte != b'\n' {
                    blanks.extend(b"\r", LetterCase::Matters);
                }
                *newlines += u64::from(byte == b'\n');
                match (layout, byte) {
                    (CompareMode::ExactLines, b'\r') => pending_return = true,
                    (CompareMode::ExactLines, b'\n') if first_line_end.is_none() => {
                        first_line_end = Some(blanks.clone());
                        blanks.extend(b"\n", LetterCase::Matters);
                    }
                    (CompareMode::Exact | CompareMode::ExactLines, _) => {
                        blanks.extend(&[byte], LetterCase::Matters)
                    }
                    (_, b'\n') => blanks.clear(),
                    _ => blanks.extend(&[byte], LetterCase::Matters),
                }
            }
        };
        cursor.read_until(|byte| !is_blank(byte), take)?;
        match first_line_end {
            Some(kept) if cursor.fill()?.is_empty() => *blanks = kept,
            _ if pending_return && !cursor.fill()?.is_empty() => {
                blanks.extend(b"\r", LetterCase::Matters)
            }
            _ => {}
        }
        Ok(())
    }
}
