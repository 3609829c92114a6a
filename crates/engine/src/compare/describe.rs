//! Turns a difference that has been found into what a report shows. The hint is left for `hints` to add.

use std::io::{self, Read};

use judge_model::accents::starts_with_accent;
use judge_model::comparison::{CompareMode, Comparison};
use judge_model::evidence::{Diff, DiffRow, DiffSide};
use judge_model::mismatch::Mismatch;

use super::bytes::{LONGEST_CHARACTER_BYTES, continues_character, is_word_byte};
use super::cursor::Cursor;
use super::quote::{QUOTED_COLUMNS, QuoteStart, quote_line, quote_next};
use super::rows::{DiffRows, diff_rows, plain_row};
use super::shown_lines::{lines_before, lines_from};
use super::stream::{Position, Stream};
use super::unordered::UnmatchedEntries;
use super::{OutputDifference, Sides};

/// How many lines are read on each side, starting with the one that differs.
const LINES_FROM_DIFFERENCE: usize = 6;
/// A difference this far to the right scrolls every line sideways, leaving `LEAD_BYTES` before it.
const SCROLL_AT_BYTES: u64 = 48;
const LEAD_BYTES: u64 = 24;
/// Words that agree for this long, such as rows of a grid, are quoted from where they differ.
const LONG_AGREEMENT_BYTES: u64 = QUOTED_COLUMNS as u64 - 4;
const COUNTING_BUFFER_BYTES: usize = 8192;

/// Describes a difference, given each stream at the word or the white space that differs.
pub fn difference_at(
    expected: Stream<'_>,
    actual: Stream<'_>,
    rules: &Comparison,
) -> io::Result<OutputDifference> {
    let differing = first_differing_bytes(expected, actual)?;
    let agreed_bytes = differing.expected.position.offset - expected.position.offset;
    let quotes = if agreed_bytes < LONG_AGREEMENT_BYTES {
        quote_both(
            Sides { expected, actual },
            QuoteStart::StartOfWord,
            rules.layout,
        )?
    } else {
        let letters = back_to_start_of_letter(differing, agreed_bytes)?;
        quote_both(letters, QuoteStart::InsideWord, rules.layout)?
    };
    let DiffRows { rows, cut } = rows_around(differing, rules)?;
    let diff = Diff {
        line: differing.actual.position.line,
        column: column_of(differing.actual)?,
        expected: quotes.expected,
        actual: quotes.actual,
        rows,
        cut,
    };
    let mismatch = Mismatch::At {
        line: diff.line,
        column: diff.column,
        expected: diff.expected.clone(),
        actual: diff.actual.clone(),
    };
    Ok(OutputDifference {
        mismatch,
        diff,
        hint: None,
    })
}

/// Moves both streams past the start that their next words share.
fn first_differing_bytes<'a>(
    expected: Stream<'a>,
    actual: Stream<'a>,
) -> io::Result<Sides<Stream<'a>>> {
    let mut wanted = Cursor::new(expected)?;
    let mut got = Cursor::new(actual)?;
    wanted.skip_common_while(&mut got, is_word_byte)?;
    Ok(Sides {
        expected: expected.at(wanted.position()),
        actual: actual.at(got.position()),
    })
}

/// Moves both streams back, by at most `agreed_bytes`, until neither is inside a character or on an accent.
fn back_to_start_of_letter(
    mut streams: Sides<Stream<'_>>,
    agreed_bytes: u64,
) -> io::Result<Sides<Stream<'_>>> {
    for _ in 0..agreed_bytes.min(LEAD_BYTES) {
        if !is_inside_letter(streams.expected)? && !is_inside_letter(streams.actual)? {
            break;
        }
        streams.expected.position.offset -= 1;
        streams.actual.position.offset -= 1;
    }
    Ok(streams)
}

fn is_inside_letter(stream: Stream<'_>) -> io::Result<bool> {
    let next = stream.peek(LONGEST_CHARACTER_BYTES as u64)?;
    Ok(next.first().copied().is_some_and(continues_character) || starts_with_accent(&next))
}

fn quote_both(
    streams: Sides<Stream<'_>>,
    start: QuoteStart,
    mode: CompareMode,
) -> io::Result<Sides<Option<String>>> {
    Ok(Sides {
        expected: quote_next(streams.expected, start, mode)?,
        actual: quote_next(streams.actual, start, mode)?,
    })
}

fn rows_around(differing: Sides<Stream<'_>>, rules: &Comparison) -> io::Result<DiffRows> {
    let Sides { expected, actual } = differing;
    let expected_scroll = scroll_to(expected.position);
    let actual_scroll = scroll_to(actual.position);
    let before = lines_before(actual, actual_scroll)?;
    let wanted = lines_from(
        expected,
        expected_scroll,
        LINES_FROM_DIFFERENCE,
        rules.layout,
    )?;
    let got = lines_from(actual, actual_scroll, LINES_FROM_DIFFERENCE, rules.layout)?;
    let mut rows = diff_rows(&before, &wanted.lines, &got.lines, rules);
    rows.cut |= wanted.more_follow || got.more_follow;
    Ok(rows)
}

/// How many bytes to hide at the start of each line, so that this position is in view.
fn scroll_to(position: Position) -> u64 {
    if position.offset_in_line() < SCROLL_AT_BYTES {
        return 0;
    }
    position.offset_in_line() - LEAD_BYTES
}

/// The column of the stream's position, counted in characters from 1.
fn column_of(stream: Stream<'_>) -> io::Result<u64> {
    let line = stream.at_start_of_line().open()?;
    let characters_before = count_characters(line.take(stream.position.offset_in_line()))?;
    // The two sides may part in the middle of a character, which has then been counted already.
    if let [next] = stream.peek(1)?[..]
        && continues_character(next)
    {
        return Ok(characters_before.max(1));
    }
    Ok(characters_before + 1)
}

fn count_characters(mut reader: impl Read) -> io::Result<u64> {
    let mut buffer = [0; COUNTING_BUFFER_BYTES];
    let mut characters = 0;
    loop {
        let length = reader.read(&mut buffer)?;
        if length == 0 {
            return Ok(characters);
        }
        let first_bytes = buffer[..length]
            .iter()
            .filter(|&&byte| !continues_character(byte));
        characters += first_bytes.count() as u64;
    }
}

/// Describes a difference where order does not matter. An extra entry is named in preference to a missing one.
pub fn unmatched_entries(
    unmatched: UnmatchedEntries<'_>,
    mode: CompareMode,
) -> io::Result<OutputDifference> {
    let mut diff = Diff {
        line: 1,
        column: 1,
        expected: None,
        actual: None,
        rows: Vec::new(),
        cut: false,
    };
    if let Some(missing) = unmatched.missing {
        let shown = show_entry(missing, DiffSide::Expected, mode)?;
        diff.expected = shown.quote;
        diff.rows.extend(shown.row);
    }
    if let Some(extra) = unmatched.extra {
        let shown = show_entry(extra, DiffSide::Actual, mode)?;
        diff.line = extra.position.line;
        diff.actual = shown.quote;
        diff.rows.extend(shown.row);
    }
    let mismatch = if let Some(text) = diff.actual.clone() {
        Mismatch::Extra {
            line: diff.line,
            text,
        }
    } else if let Some(text) = diff.expected.clone() {
        Mismatch::Missing { text }
    } else {
        Mismatch::InEveryOrder
    };
    Ok(OutputDifference {
        mismatch,
        diff,
        hint: None,
    })
}

struct ShownEntry {
    quote: Option<String>,
    /// The line that the entry is on.
    row: Option<DiffRow>,
}

fn show_entry(entry: Stream<'_>, side: DiffSide, mode: CompareMode) -> io::Result<ShownEntry> {
    let scroll = entry.position.offset_in_line().saturating_sub(LEAD_BYTES);
    let line = lines_from(entry, scroll, 1, CompareMode::Exact)?
        .lines
        .pop();
    let quote = if mode == CompareMode::UnorderedTokens {
        quote_next(entry, QuoteStart::StartOfWord, mode)?
    } else {
        line.as_ref().map(|line| quote_line(&line.bytes))
    };
    let row = line.map(|line| plain_row(side, &line));
    Ok(ShownEntry { quote, row })
}
