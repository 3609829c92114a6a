//! Reads the few lines around a difference, and puts the difference in words.

use std::io::{self, Read};

use super::cursor::{Cursor, skip_common};
use super::rows::{self, Line};
use super::words::is_blank;
use super::{Position, Rereadable};
use judge_model::comparison::{CompareMode, Comparison};
use judge_model::evidence::{Diff, DiffSide};
use judge_model::mismatch::Mismatch;
use judge_model::text::{escape_line, escape_to_width};

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 6;
const LOOK_BACK_BYTES: u64 = 16 * 1024;
const KEPT_LINE_BYTES: usize = 512;
/// A difference further right than this scrolls every line sideways, leaving `LEAD_BYTES` before it.
const SCROLL_AT_BYTES: u64 = 48;
const LEAD_BYTES: u64 = 24;
const QUOTED_COLUMNS: usize = 20;

pub fn describe(
    sources: [&dyn Rereadable; 2],
    words: [Position; 2],
    rules: &Comparison,
) -> io::Result<(Mismatch, Diff)> {
    let (mut expected, mut actual) = (
        Cursor::new(sources[0], words[0])?,
        Cursor::new(sources[1], words[1])?,
    );
    let within_word = |common: &[u8]| common.iter().take_while(|&&byte| !is_blank(byte)).count();
    while skip_common(&mut expected, &mut actual, within_word)? {}
    let bytes = [expected.position, actual.position];
    // A long word, such as a row of a grid, is quoted from where it differs.
    let quoted_from = if bytes[0].offset - words[0].offset < QUOTED_COLUMNS as u64 - 4 {
        words
    } else {
        bytes
    };
    let [wanted, got] = [0, 1].map(|side| {
        quote(
            sources[side],
            quoted_from[side],
            quoted_from != words,
            rules.layout,
        )
    });
    let (wanted, got) = (wanted?, got?);

    let scroll = bytes
        .map(|at| at.offset - at.line_start)
        .map(|column| match column {
            ..SCROLL_AT_BYTES => 0,
            _ => column - LEAD_BYTES,
        });
    let before = lines_before(sources[1], bytes[1], scroll[1])?;
    let (wanted_lines, more_wanted) =
        lines_from(sources[0], bytes[0], scroll[0], LINES_AFTER, rules.layout)?;
    let (got_lines, more_got) =
        lines_from(sources[1], bytes[1], scroll[1], LINES_AFTER, rules.layout)?;
    let (rows, left_out) = rows::build(&before, &wanted_lines, &got_lines, rules);

    let (line, column) = (bytes[1].line, column_of(sources[1], bytes[1])?);
    let message = Mismatch::At {
        line,
        column,
        expected: wanted.clone(),
        actual: got.clone(),
    };
    Ok((
        message,
        Diff {
            line,
            column,
            expected: wanted,
            actual: got,
            rows,
            cut: left_out || more_wanted || more_got,
        },
    ))
}

/// `places` holds an entry that the output lacks and one that it should not have, where they are known.
pub fn describe_unordered(
    sources: [&dyn Rereadable; 2],
    places: [Option<Position>; 2],
    layout: CompareMode,
) -> io::Result<(Mismatch, Diff)> {
    let mut diff = Diff {
        line: 1,
        column: 1,
        expected: None,
        actual: None,
        rows: Vec::new(),
        cut: false,
    };
    let mut quotes = [None, None];
    for (index, side) in [DiffSide::Expected, DiffSide::Actual]
        .into_iter()
        .enumerate()
    {
        let Some(place) = places[index] else { continue };
        let scroll = (place.offset - place.line_start).saturating_sub(LEAD_BYTES);
        let lines = lines_from(sources[index], place, scroll, 1, CompareMode::Exact)?.0;
        quotes[index] = match layout {
            CompareMode::UnorderedTokens => quote(sources[index], place, false, layout)?,
            _ => lines.first().map(|line| {
                format!(
                    "\"{}\"",
                    escape_to_width(line.bytes.trim_ascii_end(), QUOTED_COLUMNS)
                )
            }),
        };
        diff.rows
            .extend(lines.iter().map(|line| rows::plain(side, line)));
    }
    diff.line = places[1].map_or(1, |place| place.line);
    let message = match &quotes {
        [_, Some(extra)] => Mismatch::Extra {
            line: diff.line,
            text: extra.clone(),
        },
        [Some(missing), None] => Mismatch::Missing {
            text: missing.clone(),
        },
        [None, None] => Mismatch::InEveryOrder,
    };
    [diff.expected, diff.actual] = quotes;
    Ok((message, diff))
}

fn read_at(source: &dyn Rereadable, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .read_from(offset)?
        .take(length)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What stands at a place, in words; nothing at the end of the stream.
fn quote(
    source: &dyn Rereadable,
    at: Position,
    inside_word: bool,
    layout: CompareMode,
) -> io::Result<Option<String>> {
    let bytes = read_at(source, at.offset, KEPT_LINE_BYTES as u64)?;
    let exact = matches!(layout, CompareMode::Exact | CompareMode::ExactLines);
    let word: Vec<u8> = bytes
        .iter()
        .copied()
        .take_while(|&byte| !is_blank(byte))
        .collect();
    let rest_of_line = bytes
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    Ok(Some(match bytes.first() {
        None => return Ok(None),
        _ if !word.is_empty() => format!(
            "\"{}{}\"",
            if inside_word { "…" } else { "" },
            escape_to_width(word, QUOTED_COLUMNS)
        ),
        _ if !exact && bytes.trim_ascii().is_empty() && bytes.len() < KEPT_LINE_BYTES => {
            return Ok(None);
        }
        _ if rest_of_line.is_empty() || (!exact && rest_of_line.trim_ascii().is_empty()) => {
            if at.offset == at.line_start {
                "an empty line"
            } else {
                "the end of the line"
            }
            .to_owned()
        }
        Some(b' ') => "a space".to_owned(),
        Some(&other) => format!("\"{}\"", escape_line([other])),
    }))
}

/// Counted in characters, from 1.
fn column_of(source: &dyn Rereadable, at: Position) -> io::Result<u64> {
    let mut reader = source
        .read_from(at.line_start)?
        .take(at.offset - at.line_start);
    let (mut buffer, mut column) = ([0; 8192], 1);
    loop {
        match reader.read(&mut buffer)? {
            0 => break,
            count => {
                column += buffer[..count]
                    .iter()
                    .filter(|&&byte| byte & 0xc0 != 0x80)
                    .count() as u64
            }
        }
    }
    // The two sides may part in the middle of a character.
    let inside_character = read_at(source, at.offset, 1)?
        .first()
        .is_some_and(|&byte| byte & 0xc0 == 0x80);
    Ok((column - u64::from(inside_character)).max(1))
}

fn lines_before(source: &dyn Rereadable, at: Position, scroll: u64) -> io::Result<Vec<Line>> {
    let start = at.line_start.saturating_sub(LOOK_BACK_BYTES);
    let bytes = read_at(source, start, at.line_start - start)?;
    // Unless we reached the start, the first piece is only the end of a line.
    let whole: Vec<&[u8]> = bytes
        .split_inclusive(|&byte| byte == b'\n')
        .skip(usize::from(start > 0))
        .collect();
    let kept = &whole[whole.len().saturating_sub(LINES_BEFORE)..];
    let numbered = kept.iter().zip(at.line.saturating_sub(kept.len() as u64)..);
    Ok(numbered
        .map(|(text, number)| {
            let shown = text
                .trim_ascii_end()
                .iter()
                .skip(scroll as usize)
                .take(KEPT_LINE_BYTES);
            Line::new(number, shown.copied().collect(), scroll > 0, true)
        })
        .collect())
}

/// Also tells whether more lines follow.
fn lines_from(
    source: &dyn Rereadable,
    at: Position,
    scroll: u64,
    count: usize,
    layout: CompareMode,
) -> io::Result<(Vec<Line>, bool)> {
    let mut cursor = Cursor::new(source, at.start_of_line())?;
    let mut lines = Vec::new();
    while lines.len() < count {
        let (number, mut bytes, mut to_skip) = (cursor.position.line, Vec::new(), scroll as usize);
        let keep_window = |piece: &[u8]| {
            bytes.extend(
                piece
                    .iter()
                    .skip(to_skip)
                    .take(KEPT_LINE_BYTES - bytes.len()),
            );
            to_skip = to_skip.saturating_sub(piece.len());
        };
        let Some(ended) = cursor.read_line(keep_window)? else {
            break;
        };
        match layout {
            CompareMode::Exact => {}
            CompareMode::ExactLines => {
                bytes.truncate(bytes.strip_suffix(b"\r").unwrap_or(&bytes).len())
            }
            _ => bytes.truncate(bytes.trim_ascii_end().len()),
        }
        lines.push(Line::new(
            number,
            bytes,
            scroll > 0,
            ended || layout != CompareMode::Exact,
        ));
    }
    let more = !cursor.fill()?.is_empty();
    while layout != CompareMode::Exact
        && !more
        && lines.last().is_some_and(|line| line.bytes.is_empty())
    {
        lines.pop();
    }
    Ok((lines, more))
}
