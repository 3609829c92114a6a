//! Lines up a window of each side for display, and marks the words or cells that differ.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthStr;

use super::Position;
use super::words::is_blank;
use judge_model::comparison::Comparison;
use judge_model::evidence::{DiffRow, DiffSide};
use judge_model::text::{escape_line, shorten};

const MOST_ROWS: usize = 10;
const ROWS_AFTER_LAST_CHANGE: usize = 2;
/// With a report's margin, a row fits 80 columns.
const ROW_COLUMNS: usize = 64;

pub struct Line {
    number: u64,
    pub bytes: Vec<u8>,
    scrolled: bool,
    has_newline: bool,
}

impl Line {
    pub fn new(number: u64, mut bytes: Vec<u8>, scrolled: bool, has_newline: bool) -> Self {
        if scrolled {
            // Scrolling may have cut a character in two.
            bytes.drain(
                ..bytes
                    .iter()
                    .take(3)
                    .take_while(|&&byte| byte & 0xc0 == 0x80)
                    .count(),
            );
        }
        Self {
            number,
            bytes,
            scrolled,
            has_newline,
        }
    }
}

fn same(expected: &[u8], actual: &[u8], rules: &Comparison) -> bool {
    expected == actual
        || super::matches([&expected, &actual], [Position::at_start(0); 2], rules).unwrap_or(false)
}

/// Gives equal numbers to what the comparison takes for equal, since a diff needs exact keys.
fn keys<T>(
    expected: &[T],
    actual: &[T],
    equal: impl Fn(&T, &T) -> bool,
) -> (Vec<usize>, Vec<usize>) {
    let key = |(index, item): (usize, &T)| {
        expected
            .iter()
            .position(|other| equal(other, item))
            .unwrap_or(expected.len() + index)
    };
    (
        expected.iter().enumerate().map(key).collect(),
        actual.iter().enumerate().map(key).collect(),
    )
}

/// Also tells whether rows were left out.
pub fn build(
    before: &[Line],
    expected: &[Line],
    actual: &[Line],
    rules: &Comparison,
) -> (Vec<DiffRow>, bool) {
    let equal = |one: &Line, other: &Line| {
        one.has_newline == other.has_newline && same(&one.bytes, &other.bytes, rules)
    };
    let mut rows: Vec<DiffRow> = before
        .iter()
        .map(|line| plain(DiffSide::Both, line))
        .collect();
    for (wanted, got) in align(expected, actual, equal) {
        match (wanted, got) {
            (Some(wanted), Some(got)) if equal(wanted, got) => {
                rows.push(plain(DiffSide::Both, got))
            }
            (Some(wanted), Some(got)) => rows.extend(marked_pair(wanted, got, rules)),
            (Some(wanted), None) => rows.push(plain(DiffSide::Expected, wanted)),
            (None, got) => rows.extend(got.map(|got| plain(DiffSide::Actual, got))),
        }
    }
    let last_change = rows
        .iter()
        .take(MOST_ROWS)
        .rposition(|row| row.side != DiffSide::Both)
        .unwrap_or(0);
    let mut kept = (last_change + 1 + ROWS_AFTER_LAST_CHANGE).min(MOST_ROWS);
    // An expected line is never parted from the line printed in its place.
    kept += usize::from(
        matches!(rows.get(kept - 1..=kept), Some([one, next]) if one.side == DiffSide::Expected && next.side == DiffSide::Actual),
    );
    let left_out = rows.len() > kept;
    rows.truncate(kept);
    (rows, left_out)
}

/// Pairs by position, as suits a grid, unless a diff shows that things were only inserted or left out.
fn align<'a, T>(
    expected: &'a [T],
    actual: &'a [T],
    equal: impl Fn(&T, &T) -> bool,
) -> Vec<(Option<&'a T>, Option<&'a T>)> {
    let side_by_side = |old: &'a [T], new: &'a [T]| {
        (0..old.len().max(new.len())).map(|at| (old.get(at), new.get(at)))
    };
    let (old_keys, new_keys) = keys(expected, actual, &equal);
    let changes = capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys);
    let kept_by_diff: usize = changes
        .iter()
        .filter(|op| op.tag() == DiffTag::Equal)
        .map(|op| op.old_range().len())
        .sum();
    let kept_in_place = expected
        .iter()
        .zip(actual)
        .filter(|(one, other)| equal(one, other))
        .count();
    let needed = if expected.len() == actual.len() {
        kept_in_place + 2
    } else {
        kept_in_place
    };
    if kept_by_diff <= needed {
        return side_by_side(expected, actual).collect();
    }
    changes
        .iter()
        .flat_map(|op| side_by_side(&expected[op.old_range()], &actual[op.new_range()]))
        .collect()
}

/// Words and gaps; or single cells, where the lines look like rows of a grid.
fn pieces(line: &[u8], as_cells: bool) -> Vec<&[u8]> {
    match as_cells {
        true => line.chunk_by(|_, next| next & 0xc0 == 0x80).collect(),
        false => line
            .chunk_by(|one, next| is_blank(*one) == is_blank(*next))
            .collect(),
    }
}

fn marked_pair(expected: &Line, actual: &Line, rules: &Comparison) -> [DiffRow; 2] {
    let unbroken = |line: &Line| !line.bytes.iter().any(|&byte| is_blank(byte));
    let long = expected.bytes.len().min(actual.bytes.len()) > 16;
    let as_cells = unbroken(expected)
        && unbroken(actual)
        && (long || expected.bytes.len() == actual.bytes.len());
    let (wanted, got) = (
        pieces(&expected.bytes, as_cells),
        pieces(&actual.bytes, as_cells),
    );
    let equal =
        |one: &&[u8], other: &&[u8]| match as_cells || is_blank(one[0]) || is_blank(other[0]) {
            true => one == other,
            false => same(one, other, rules),
        };
    let pairs = match wanted.len() == got.len() || as_cells {
        true => (0..wanted.len().max(got.len()))
            .map(|at| (wanted.get(at), got.get(at)))
            .collect(),
        false => align(
            &wanted[..wanted.len().min(ROW_COLUMNS)],
            &got[..got.len().min(ROW_COLUMNS)],
            equal,
        ),
    };
    let (mut wanted_marks, mut got_marks) = (Vec::new(), Vec::new());
    for (one, other) in pairs {
        let differs = !one.zip(other).is_some_and(|(one, other)| equal(one, other));
        wanted_marks.extend(one.map(|piece| (*piece, differs)));
        got_marks.extend(other.map(|piece| (*piece, differs)));
    }
    [
        row(DiffSide::Expected, expected, &wanted_marks),
        row(DiffSide::Actual, actual, &got_marks),
    ]
}

pub fn plain(side: DiffSide, line: &Line) -> DiffRow {
    row(side, line, &[(&line.bytes, false)])
}

fn row(side: DiffSide, line: &Line, pieces: &[(&[u8], bool)]) -> DiffRow {
    let mut spans = vec![if line.scrolled {
        "…".to_owned()
    } else {
        String::new()
    }];
    let mut room = ROW_COLUMNS - spans[0].width();
    let ending = (!line.has_newline).then_some(("(no newline)".to_owned(), true));
    let shown = pieces.iter().map(|&(bytes, differs)| match differs {
        true => (escape_line(bytes).replace(' ', "·"), true),
        false => (escape_line(bytes), false),
    });
    for (text, differs) in shown.chain(ending) {
        if (spans.len() % 2 == 0) != differs {
            spans.push(String::new());
        }
        let last = spans.len() - 1;
        if text.width() >= room {
            spans[last] += &shorten(&(text + "  "), room);
            break;
        }
        room -= text.width();
        spans[last] += &text;
    }
    DiffRow {
        side,
        line: line.number,
        spans,
    }
}
