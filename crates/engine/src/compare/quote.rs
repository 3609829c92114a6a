//! Says in a few words what stands at a position.

use std::io;

use judge_model::accents::escape_uncomposed;
use judge_model::comparison::CompareMode;
use judge_model::text::{escape_line, escape_to_width};

use super::bytes::{count_leading, first_line, is_word_byte};
use super::stream::Stream;

pub const QUOTED_COLUMNS: usize = 20;
const LOOK_AHEAD_BYTES: usize = 512;

#[derive(Clone, Copy)]
pub enum QuoteStart {
    StartOfWord,
    /// The word's first part is left out, which the quote shows with an ellipsis.
    InsideWord,
}

/// The next word in quotes, or a name for the white space there. Returns nothing if the stream has ended.
pub fn quote_next(
    stream: Stream<'_>,
    start: QuoteStart,
    mode: CompareMode,
) -> io::Result<Option<String>> {
    let bytes = stream.peek(LOOK_AHEAD_BYTES as u64)?;
    let word = &bytes[..count_leading(&bytes, is_word_byte)];
    if !word.is_empty() {
        return Ok(Some(quote_word(word, start)));
    }
    let reached_end = bytes.len() < LOOK_AHEAD_BYTES;
    if reached_end && counts_as_empty(&bytes, mode) {
        return Ok(None);
    }
    if counts_as_empty(first_line(&bytes), mode) {
        if stream.position.offset_in_line() == 0 {
            return Ok(Some("an empty line".to_owned()));
        }
        return Ok(Some("the end of the line".to_owned()));
    }
    if bytes[0] == b' ' {
        return Ok(Some("a space".to_owned()));
    }
    Ok(Some(format!("\"{}\"", escape_line(&bytes[..1]))))
}

pub fn quote_line(line: &[u8]) -> String {
    let shown = escape_to_width(escape_uncomposed(line.trim_ascii_end()), QUOTED_COLUMNS);
    format!("\"{shown}\"")
}

fn quote_word(word: &[u8], start: QuoteStart) -> String {
    let shown = escape_to_width(escape_uncomposed(word), QUOTED_COLUMNS);
    match start {
        QuoteStart::StartOfWord => format!("\"{shown}\""),
        QuoteStart::InsideWord => format!("\"…{shown}\""),
    }
}

/// Only the exact modes care about white space at the end of a line or of the stream.
fn counts_as_empty(rest: &[u8], mode: CompareMode) -> bool {
    if mode.is_exact() {
        return rest.is_empty();
    }
    rest.trim_ascii().is_empty()
}
