//! A word or a run of white space of any length, held in bounded memory.

use judge_model::comparison::{LetterCase, Tolerance};

use super::bytes::{LONGEST_CHARACTER_BYTES, continues_character};

/// A longer text is hashed as it is read, in pieces of about this size. It is never a number.
const PIECE_BYTES: usize = 4096;

#[derive(Clone, Default, PartialEq)]
pub struct BoundedText {
    /// Stands for all that came before `bytes`, if the text is too long to keep.
    hashed_start: Option<blake3::Hash>,
    bytes: Vec<u8>,
}

impl BoundedText {
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn clear(&mut self) {
        self.hashed_start = None;
        self.bytes.clear();
    }

    /// Adds a byte of white space, which has no case.
    pub fn push_blank(&mut self, byte: u8) {
        self.extend(&[byte], LetterCase::Matters);
    }

    /// Appends bytes. `case` is applied only to what gets hashed, so call `fold_case` once the text is complete.
    pub fn extend(&mut self, bytes: &[u8], case: LetterCase) {
        self.bytes.extend_from_slice(bytes);
        while self.bytes.len() > PIECE_BYTES + LONGEST_CHARACTER_BYTES {
            self.hash_first_piece(case);
        }
    }

    fn hash_first_piece(&mut self, case: LetterCase) {
        // The cut falls between characters, since half a character has no lower case.
        let cut = (PIECE_BYTES..PIECE_BYTES + LONGEST_CHARACTER_BYTES)
            .find(|&index| !continues_character(self.bytes[index]))
            .unwrap_or(PIECE_BYTES);
        let mut piece = Self {
            hashed_start: self.hashed_start,
            bytes: self.bytes.drain(..cut).collect(),
        };
        piece.fold_case(case);
        let mut hasher = blake3::Hasher::new();
        piece.hash_into(&mut hasher);
        self.hashed_start = Some(hasher.finalize());
    }

    /// Puts into lower case the letters whose case is ignored.
    pub fn fold_case(&mut self, case: LetterCase) {
        match case {
            LetterCase::Matters => {}
            LetterCase::Ignored if !self.bytes.is_ascii() => self.bytes = lower_case(&self.bytes),
            LetterCase::Ignored | LetterCase::IgnoredInAscii => self.bytes.make_ascii_lowercase(),
        }
    }

    pub fn hash_into(&self, hasher: &mut blake3::Hasher) {
        // The header says what follows, so that two texts in a row cannot hash like two others.
        let header = self.bytes.len() as u64 * 2 + u64::from(self.hashed_start.is_some());
        hasher.update(&header.to_le_bytes());
        if let Some(hash) = &self.hashed_start {
            hasher.update(hash.as_bytes());
        }
        hasher.update(&self.bytes);
    }

    /// The text's value, if it is a finite decimal number. `nan`, `inf` and hexadecimal count as text.
    pub fn number(&self) -> Option<f64> {
        if self.hashed_start.is_some() || !self.bytes.iter().all(is_part_of_number) {
            return None;
        }
        let text = std::str::from_utf8(&self.bytes).ok()?;
        let number: f64 = text.parse().ok()?;
        if !number.is_finite() {
            return None;
        }
        Some(number)
    }

    /// Whether `actual` is this same text, or a number within the tolerance of this one.
    pub fn accepts(&self, actual: &Self, tolerance: Option<Tolerance>) -> bool {
        if self == actual {
            return true;
        }
        let Some(tolerance) = tolerance else {
            return false;
        };
        let (Some(expected), Some(actual)) = (self.number(), actual.number()) else {
            return false;
        };
        is_within_tolerance(expected, actual, tolerance)
    }
}

/// The text, with the letters whose case is ignored in lower case.
pub fn folded(text: &[u8], case: LetterCase) -> Vec<u8> {
    match case {
        LetterCase::Matters => text.to_vec(),
        LetterCase::IgnoredInAscii => text.to_ascii_lowercase(),
        LetterCase::Ignored => lower_case(text),
    }
}

/// Bytes that are not UTF-8 stay as they are.
fn lower_case(bytes: &[u8]) -> Vec<u8> {
    let mut lower = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        lower.extend_from_slice(chunk.valid().to_lowercase().as_bytes());
        lower.extend_from_slice(chunk.invalid());
    }
    lower
}

pub fn is_part_of_number(byte: &u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E')
}

/// In binary, 1.1 - 1.0 is a hair above 0.1, and yet it must pass a tolerance of 0.1. So there is a little slack for
/// rounding, which is kept between these two shares of the tolerance.
const LEAST_SLACK: f64 = 1e-12;
const MOST_SLACK: f64 = 1e-3;

pub fn is_within_tolerance(expected: f64, actual: f64, tolerance: Tolerance) -> bool {
    let allowed = tolerance.absolute.max(tolerance.relative * expected.abs());
    let rounding_error = expected.abs() * 2.0 * f64::EPSILON;
    let slack = rounding_error
        .max(allowed * LEAST_SLACK)
        .min(allowed * MOST_SLACK);
    (expected - actual).abs() <= allowed + slack
}
