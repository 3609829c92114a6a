//! Reads a stream as words and the gaps between them, each reduced to what the comparison cares about.

use std::io;

use judge_model::comparison::{CompareMode, Comparison, LetterCase};

use super::bounded_text::BoundedText;
use super::bytes::{is_blank, is_word_byte};
use super::cursor::Cursor;
use super::stream::{Position, Stream};

/// The white space before a word, or before the end of the stream.
#[derive(Default, PartialEq)]
pub struct Gap {
    pub newlines: u64,
    /// In the exact modes, the whole gap. In the others, what follows its last newline.
    pub blanks: BoundedText,
}

/// Holds one gap and the word after it at a time, and reuses their memory for the next.
pub struct WordReader<'a> {
    cursor: Cursor<'a>,
    mode: CompareMode,
    case: LetterCase,
    has_passed_a_word: bool,
    pub gap: Gap,
    /// Empty at the end of the stream.
    pub word: BoundedText,
    pub gap_start: Position,
    pub word_start: Position,
}

impl<'a> WordReader<'a> {
    pub fn new(stream: Stream<'a>, rules: &Comparison) -> io::Result<Self> {
        Ok(Self {
            cursor: Cursor::new(stream)?,
            mode: rules.layout,
            case: rules.case,
            has_passed_a_word: false,
            gap: Gap::default(),
            word: BoundedText::default(),
            gap_start: stream.position,
            word_start: stream.position,
        })
    }

    /// Whether the last `read_next` found no word.
    pub fn has_ended(&self) -> bool {
        self.word.is_empty()
    }

    /// Moves both readers past some whole words that they have in common byte for byte, gaps included.
    pub fn skip_identical_words(&mut self, other: &mut WordReader<'_>) -> io::Result<()> {
        let skipped = self
            .cursor
            .skip_common(&mut other.cursor, end_of_last_whole_word)?;
        if skipped > 0 {
            self.has_passed_a_word = true;
            other.has_passed_a_word = true;
        }
        Ok(())
    }

    /// Reads the next gap and the word after it.
    pub fn read_next(&mut self) -> io::Result<()> {
        self.gap_start = self.cursor.position();
        self.read_blanks()?;
        self.word_start = self.cursor.position();
        self.gap.newlines = self.word_start.line - self.gap_start.line;
        self.read_word()?;
        self.drop_ignored_white_space();
        self.has_passed_a_word = true;
        Ok(())
    }

    fn read_blanks(&mut self) -> io::Result<()> {
        let blanks = &mut self.gap.blanks;
        blanks.clear();
        match self.mode {
            CompareMode::Exact => read_every_blank(&mut self.cursor, blanks),
            CompareMode::ExactLines => read_blanks_with_unix_line_ends(&mut self.cursor, blanks),
            _ => read_blanks_after_last_newline(&mut self.cursor, blanks),
        }
    }

    fn read_word(&mut self) -> io::Result<()> {
        self.word.clear();
        self.cursor
            .read_until(is_blank, |bytes| self.word.extend(bytes, self.case))?;
        self.word.fold_case(self.case);
        Ok(())
    }

    /// Removes from the gap what the mode ignores, so that gaps can be compared with `==`.
    fn drop_ignored_white_space(&mut self) {
        let is_first_gap = !self.has_passed_a_word;
        let is_last_gap = self.has_ended();
        let gap = &mut self.gap;
        match self.mode {
            CompareMode::Exact => {}
            CompareMode::ExactLines if is_last_gap => gap.newlines = 0,
            CompareMode::ExactLines => {}

            CompareMode::TrimmedLines => {
                if is_first_gap || is_last_gap {
                    gap.clear();
                } else if gap.newlines > 0 {
                    gap.blanks.clear();
                }
            }
            CompareMode::LineTokens => {
                if is_last_gap {
                    gap.newlines = 0;
                }
                gap.blanks.clear();
            }
            CompareMode::Tokens | CompareMode::UnorderedTokens => gap.clear(),
            _ if is_last_gap => gap.clear(),
            _ => {}
        }
    }
}

impl Gap {
    fn clear(&mut self) {
        self.newlines = 0;
        self.blanks.clear();
    }
}

/// The offset just past the last word that a blank follows, and that is thus known to be whole. It is 0 if none is.
fn end_of_last_whole_word(bytes: &[u8]) -> usize {
    let Some(last_blank) = bytes.iter().copied().rposition(is_blank) else {
        return 0;
    };
    match bytes[..last_blank].iter().copied().rposition(is_word_byte) {
        Some(last_word_byte) => last_word_byte + 1,
        None => 0,
    }
}

fn read_every_blank(cursor: &mut Cursor<'_>, blanks: &mut BoundedText) -> io::Result<()> {
    cursor.read_until(is_word_byte, |bytes| {
        blanks.extend(bytes, LetterCase::Matters)
    })
}

fn read_blanks_after_last_newline(
    cursor: &mut Cursor<'_>,
    blanks: &mut BoundedText,
) -> io::Result<()> {
    cursor.read_until(is_word_byte, |bytes| {
        for &byte in bytes {
            if byte == b'\n' {
                blanks.clear();
            } else {
                blanks.push_blank(byte);
            }
        }
    })
}

/// Reads CRLF as LF. Where the gap ends the stream, keeps only the blanks on the line of the last word.
fn read_blanks_with_unix_line_ends(
    cursor: &mut Cursor<'_>,
    blanks: &mut BoundedText,
) -> io::Result<()> {
    let mut before_first_newline = None;
    // A CR is held back until the next byte shows whether it is part of a line's end.
    let mut holds_return = false;
    cursor.read_until(is_word_byte, |bytes| {
        for &byte in bytes {
            if holds_return && byte != b'\n' {
                blanks.push_blank(b'\r');
            }
            if byte == b'\n' && before_first_newline.is_none() {
                before_first_newline = Some(blanks.clone());
            }
            holds_return = byte == b'\r';
            if !holds_return {
                blanks.push_blank(byte);
            }
        }
    })?;
    if cursor.is_at_end()? {
        if let Some(on_last_line) = before_first_newline {
            *blanks = on_last_line;
        }
    } else if holds_return {
        blanks.push_blank(b'\r');
    }
    Ok(())
}
