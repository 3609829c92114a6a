//! Makes the rows of a diff from a few lines of each side, and marks the words or cells that differ.

use judge_model::accents::{escape_uncomposed, starts_with_accent};
use judge_model::comparison::Comparison;
use judge_model::evidence::{DiffRow, DiffSide};
use judge_model::text::{escape_line, shorten};
use unicode_width::UnicodeWidthStr;

use super::align::{Aligned, align, pair_by_position};
use super::bytes::{continues_character, is_blank, is_word_byte};
use super::shown_lines::ShownLine;
use super::{Sides, bytes_match};

const MOST_ROWS: usize = 10;
const ROWS_AFTER_LAST_CHANGE: usize = 2;
/// With a report's margin, a row fits 80 columns.
const ROW_COLUMNS: usize = 64;
/// Lines without blanks that are longer than this are taken for rows of a grid, even if their lengths differ.
const LONGEST_WORD_BYTES: usize = 16;

pub struct DiffRows {
    pub rows: Vec<DiffRow>,
    /// Rows were left out.
    pub cut: bool,
}

/// A word, a gap, a cell or a whole line.
struct MarkedPiece<'a> {
    bytes: &'a [u8],
    differs: bool,
}

/// Lines up the expected and the actual lines as rows. `before` holds the lines above, on which both sides agree.
pub fn diff_rows(
    before: &[ShownLine],
    expected: &[ShownLine],
    actual: &[ShownLine],
    rules: &Comparison,
) -> DiffRows {
    let mut rows = Vec::new();
    for line in before {
        rows.push(plain_row(DiffSide::Both, line));
    }
    for pair in align(expected, actual, |wanted, got| {
        lines_match(wanted, got, rules)
    }) {
        match (pair.expected, pair.actual) {
            (Some(wanted), Some(got)) if lines_match(wanted, got, rules) => {
                rows.push(plain_row(DiffSide::Both, got));
            }
            (Some(wanted), Some(got)) => {
                let pieces = mark_differences(&wanted.bytes, &got.bytes, rules);
                rows.push(row(DiffSide::Expected, wanted, &pieces.expected));
                rows.push(row(DiffSide::Actual, got, &pieces.actual));
            }
            (Some(wanted), None) => rows.push(plain_row(DiffSide::Expected, wanted)),
            (None, Some(got)) => rows.push(plain_row(DiffSide::Actual, got)),
            (None, None) => {}
        }
    }
    let kept = rows_to_keep(&rows);
    let cut = rows.len() > kept;
    rows.truncate(kept);
    DiffRows { rows, cut }
}

/// How many rows to show: those up to the last change within `MOST_ROWS`, and a few after it.
fn rows_to_keep(rows: &[DiffRow]) -> usize {
    let mut first_rows = rows.iter().take(MOST_ROWS);
    let last_change = first_rows
        .rposition(|row| row.side != DiffSide::Both)
        .unwrap_or(0);
    let kept = (last_change + 1 + ROWS_AFTER_LAST_CHANGE).min(MOST_ROWS);
    // An expected line is never parted from the line printed in its place.
    if rows.len() > kept
        && rows[kept - 1].side == DiffSide::Expected
        && rows[kept].side == DiffSide::Actual
    {
        return kept + 1;
    }
    kept
}

fn lines_match(expected: &ShownLine, actual: &ShownLine, rules: &Comparison) -> bool {
    if expected.lacks_newline != actual.lacks_newline {
        return false;
    }
    expected.bytes == actual.bytes || bytes_match(&expected.bytes, &actual.bytes, rules)
}

/// Splits two lines into pieces, and marks the pieces that differ.
fn mark_differences<'a>(
    expected: &'a [u8],
    actual: &'a [u8],
    rules: &Comparison,
) -> Sides<Vec<MarkedPiece<'a>>> {
    if look_like_grid_rows(expected, actual) {
        let wanted = split_into_cells(expected);
        let got = split_into_cells(actual);
        return mark_pairs(&pair_by_position(&wanted, &got), <[u8]>::eq);
    }
    let mut wanted = split_into_words_and_gaps(expected);
    let mut got = split_into_words_and_gaps(actual);
    let pairs = if wanted.len() == got.len() {
        pair_by_position(&wanted, &got)
    } else {
        // No more pieces than this can fit in a row.
        wanted.truncate(ROW_COLUMNS);
        got.truncate(ROW_COLUMNS);
        align(&wanted, &got, |one, other| pieces_match(one, other, rules))
    };
    mark_pairs(&pairs, |one, other| pieces_match(one, other, rules))
}

fn look_like_grid_rows(expected: &[u8], actual: &[u8]) -> bool {
    let have_no_blanks = expected.iter().chain(actual).copied().all(is_word_byte);
    let are_long = expected.len().min(actual.len()) > LONGEST_WORD_BYTES;
    have_no_blanks && (are_long || expected.len() == actual.len())
}

/// A cell is one character, with the accents that follow it.
fn split_into_cells(line: &[u8]) -> Vec<&[u8]> {
    let mut cells = Vec::new();
    let mut start = 0;
    for end in 1..=line.len() {
        let rest = &line[end..];
        let cell_goes_on = rest.first().copied().is_some_and(continues_character);
        if !cell_goes_on && !starts_with_accent(rest) {
            cells.push(&line[start..end]);
            start = end;
        }
    }
    cells
}

fn split_into_words_and_gaps(line: &[u8]) -> Vec<&[u8]> {
    line.chunk_by(|&one, &next| is_blank(one) == is_blank(next))
        .collect()
}

/// Words match by the comparison's rules, and gaps only byte for byte.
fn pieces_match(expected: &[u8], actual: &[u8], rules: &Comparison) -> bool {
    if expected == actual {
        return true;
    }
    let are_words = is_word_byte(expected[0]) && is_word_byte(actual[0]);
    are_words && bytes_match(expected, actual, rules)
}

/// A piece differs unless it is paired with an equal one.
fn mark_pairs<'a>(
    pairs: &[Aligned<'_, &'a [u8]>],
    equal: impl Fn(&[u8], &[u8]) -> bool,
) -> Sides<Vec<MarkedPiece<'a>>> {
    let mut expected = Vec::new();
    let mut actual = Vec::new();
    for pair in pairs {
        let differs = match (pair.expected, pair.actual) {
            (Some(wanted), Some(got)) => !equal(wanted, got),
            _ => true,
        };
        if let Some(bytes) = pair.expected {
            expected.push(MarkedPiece { bytes, differs });
        }
        if let Some(bytes) = pair.actual {
            actual.push(MarkedPiece { bytes, differs });
        }
    }
    Sides { expected, actual }
}

/// A row in which nothing of the line is marked.
pub fn plain_row(side: DiffSide, line: &ShownLine) -> DiffRow {
    let shown = match side {
        DiffSide::Both => line.bytes.clone(),
        DiffSide::Expected | DiffSide::Actual => escape_uncomposed(&line.bytes),
    };
    let whole_line = MarkedPiece {
        bytes: &shown,
        differs: false,
    };
    row(side, line, &[whole_line])
}

fn row(side: DiffSide, line: &ShownLine, pieces: &[MarkedPiece<'_>]) -> DiffRow {
    let mut text = RowText::new();
    if line.is_scrolled {
        text.push_plain("…");
    }
    for piece in pieces {
        if text.is_full() {
            break;
        }
        if piece.differs {
            let shown = escape_line(escape_uncomposed(piece.bytes));
            text.push_marked(&shown.replace(' ', "·"));
        } else {
            text.push_plain(&escape_line(piece.bytes));
        }
    }
    if line.lacks_newline && !text.is_full() {
        text.push_marked("(no newline)");
    }
    DiffRow {
        side,
        line: line.number,
        spans: text.spans,
    }
}

/// The text of a row, which is cut where it runs out of columns.
struct RowText {
    /// Plain and marked text by turns, starting with plain.
    spans: Vec<String>,
    columns_left: usize,
}

impl RowText {
    fn new() -> Self {
        Self {
            spans: vec![String::new()],
            columns_left: ROW_COLUMNS,
        }
    }

    fn is_full(&self) -> bool {
        self.columns_left == 0
    }

    fn last_span_is_marked(&self) -> bool {
        self.spans.len().is_multiple_of(2)
    }

    fn push_plain(&mut self, text: &str) {
        if self.last_span_is_marked() {
            self.spans.push(String::new());
        }
        self.extend_last_span(text);
    }

    fn push_marked(&mut self, text: &str) {
        if !self.last_span_is_marked() {
            self.spans.push(String::new());
        }
        self.extend_last_span(text);
    }

    fn extend_last_span(&mut self, text: &str) {
        let last = self.spans.len() - 1;
        if text.width() < self.columns_left {
            self.spans[last] += text;
            self.columns_left -= text.width();
            return;
        }
        // The padding makes even a text that just fits end in an ellipsis, since more may follow it.
        self.spans[last] += &shorten(&format!("{text}  "), self.columns_left);
        self.columns_left = 0;
    }
}
