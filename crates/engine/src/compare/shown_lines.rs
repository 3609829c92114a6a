//! Reads the few lines around a difference.
//!
//! Long lines are scrolled sideways to bring the difference into view. `scroll` is the number of bytes that this
//! hides at the start of each line.

use std::io;

use judge_model::comparison::CompareMode;

use super::bytes::{LONGEST_CHARACTER_BYTES, continues_character, count_leading};
use super::cursor::{Cursor, LineEnd};
use super::stream::Stream;

const LINES_BEFORE: usize = 2;
/// The lines before a difference are looked for no further back than this.
const LOOK_BACK_BYTES: u64 = 16 * 1024;
const KEPT_LINE_BYTES: usize = 512;

pub struct ShownLine {
    pub number: u64,
    pub bytes: Vec<u8>,
    pub is_scrolled: bool,
    /// No newline ends it, in a mode where that matters.
    pub lacks_newline: bool,
}

pub struct ShownLines {
    pub lines: Vec<ShownLine>,
    pub more_follow: bool,
}

impl ShownLine {
    /// `bytes` is what scrolling has left of the line.
    fn new(number: u64, mut bytes: Vec<u8>, scroll: u64) -> Self {
        if scroll > 0 {
            // Scrolling may have cut a character in two.
            let stray_bytes = count_leading(&bytes, continues_character);
            bytes.drain(..stray_bytes.min(LONGEST_CHARACTER_BYTES - 1));
        }
        Self {
            number,
            bytes,
            is_scrolled: scroll > 0,
            lacks_newline: false,
        }
    }
}

/// The last few lines before the one that the stream is on.
pub fn lines_before(stream: Stream<'_>, scroll: u64) -> io::Result<Vec<ShownLine>> {
    let end = stream.position.line_start;
    let start = end.saturating_sub(LOOK_BACK_BYTES);
    let bytes = Stream::starting_at(stream.source, start).peek(end - start)?;
    let mut pieces = bytes.split_inclusive(|&byte| byte == b'\n');
    if start > 0 {
        // The first piece may be only the end of a line.
        pieces.next();
    }
    let mut texts: Vec<&[u8]> = pieces.rev().take(LINES_BEFORE).collect();
    texts.reverse();

    let first_number = stream.position.line.saturating_sub(texts.len() as u64);
    let mut lines = Vec::new();
    for (number, text) in (first_number..).zip(texts) {
        let in_view = text
            .trim_ascii_end()
            .iter()
            .skip(scroll as usize)
            .take(KEPT_LINE_BYTES);
        lines.push(ShownLine::new(number, in_view.copied().collect(), scroll));
    }
    Ok(lines)
}

/// Up to `count` lines, starting with the one that the stream is on.
pub fn lines_from(
    stream: Stream<'_>,
    scroll: u64,
    count: usize,
    mode: CompareMode,
) -> io::Result<ShownLines> {
    let mut cursor = Cursor::new(stream.at_start_of_line())?;
    let mut lines = Vec::new();
    while lines.len() < count && !cursor.is_at_end()? {
        lines.push(read_line(&mut cursor, scroll, mode)?);
    }
    let more_follow = !cursor.is_at_end()?;
    if !more_follow && mode != CompareMode::Exact {
        drop_last_empty_lines(&mut lines);
    }
    Ok(ShownLines { lines, more_follow })
}

fn read_line(cursor: &mut Cursor<'_>, scroll: u64, mode: CompareMode) -> io::Result<ShownLine> {
    let number = cursor.position().line;
    let mut bytes = Vec::new();
    let mut to_skip = scroll as usize;
    let end = cursor.read_line(|piece| {
        let room = KEPT_LINE_BYTES - bytes.len();
        bytes.extend(piece.iter().skip(to_skip).take(room));
        to_skip = to_skip.saturating_sub(piece.len());
    })?;
    bytes.truncate(without_ignored_end(&bytes, mode).len());
    let mut line = ShownLine::new(number, bytes, scroll);
    line.lacks_newline = mode == CompareMode::Exact && end == LineEnd::EndOfStream;
    Ok(line)
}

fn without_ignored_end(line: &[u8], mode: CompareMode) -> &[u8] {
    match mode {
        CompareMode::Exact => line,
        CompareMode::ExactLines => line.strip_suffix(b"\r").unwrap_or(line),
        _ => line.trim_ascii_end(),
    }
}

fn drop_last_empty_lines(lines: &mut Vec<ShownLine>) {
    while let Some(last) = lines.last()
        && last.bytes.is_empty()
    {
        lines.pop();
    }
}
