//! The comparison of two streams whose order matters.

use std::io;

use judge_model::comparison::{CompareMode, Comparison};

use super::Sides;
use super::bytes::is_blank;
use super::cursor::Cursor;
use super::stream::{Position, Stream};
use super::word_reader::WordReader;

/// Where the answer and the output first differ: at the start of a word, or in white space.
pub fn first_difference(
    expected: Stream<'_>,
    actual: Stream<'_>,
    rules: &Comparison,
) -> io::Result<Option<Sides<Position>>> {
    let mut wanted = WordReader::new(expected, rules)?;
    let mut got = WordReader::new(actual, rules)?;
    loop {
        // Equal bytes are equal under every rule, so only what differs is read word by word.
        wanted.skip_identical_words(&mut got)?;
        wanted.read_next()?;
        got.read_next()?;
        if wanted.gap != got.gap || wanted.has_ended() != got.has_ended() {
            break;
        }
        if !wanted.word.accepts(&got.word, rules.tolerance) {
            return Ok(Some(word_starts(&wanted, &got)));
        }
        if wanted.has_ended() {
            return Ok(None);
        }
    }
    if rules.layout == CompareMode::Tokens {
        return Ok(Some(word_starts(&wanted, &got)));
    }
    // The gaps differ, or one side has ended. Both gaps are read again to find the place.
    let mut cursors = Sides {
        expected: Cursor::new(expected.at(wanted.gap_start))?,
        actual: Cursor::new(actual.at(got.gap_start))?,
    };
    if rules.layout.is_exact() {
        return skip_common_blanks(&mut cursors, is_blank).map(Some);
    }
    place_on_first_differing_line(&mut cursors, &wanted, &got).map(Some)
}

fn word_starts(wanted: &WordReader<'_>, got: &WordReader<'_>) -> Sides<Position> {
    Sides {
        expected: wanted.word_start,
        actual: got.word_start,
    }
}

/// Finds where two gaps differ, in the modes that ignore blanks at the ends of lines. The cursors start at the
/// readers' gaps, and pass over the line ends that both gaps have.
fn place_on_first_differing_line(
    cursors: &mut Sides<Cursor<'_>>,
    wanted: &WordReader<'_>,
    got: &WordReader<'_>,
) -> io::Result<Sides<Position>> {
    let newlines = common_newlines(wanted, got);
    let line_starts = Sides {
        expected: skip_lines_in_gap(&mut cursors.expected, wanted, newlines)?,
        actual: skip_lines_in_gap(&mut cursors.actual, got, newlines)?,
    };
    if newlines > 0 && (wanted.has_ended() || got.has_ended()) {
        return Ok(line_starts);
    }
    skip_common_blanks(cursors, is_blank_within_line)
}

/// How many newlines both gaps have. A stream that has ended counts as having any number of blank lines left.
fn common_newlines(wanted: &WordReader<'_>, got: &WordReader<'_>) -> u64 {
    if wanted.has_ended() {
        return got.gap.newlines;
    }
    if got.has_ended() {
        return wanted.gap.newlines;
    }
    wanted.gap.newlines.min(got.gap.newlines)
}

/// Returns the position `count` lines into the reader's gap. If the stream ends before that, it is the end of the
/// stream, numbered as though the missing lines were there and blank.
fn skip_lines_in_gap(
    cursor: &mut Cursor<'_>,
    reader: &WordReader<'_>,
    count: u64,
) -> io::Result<Position> {
    let line = reader.gap_start.line + count;
    let gap_end = reader.word_start;
    if gap_end.line < line {
        return Ok(Position {
            offset: gap_end.offset,
            line,
            line_start: gap_end.offset,
        });
    }
    for _ in 0..count {
        cursor.read_line(|_| ())?;
    }
    Ok(cursor.position())
}

/// Passes the blanks that both sides have and that pass `test`, and returns where that leaves them.
fn skip_common_blanks(
    cursors: &mut Sides<Cursor<'_>>,
    test: fn(u8) -> bool,
) -> io::Result<Sides<Position>> {
    cursors
        .expected
        .skip_common_while(&mut cursors.actual, test)?;
    Ok(Sides {
        expected: cursors.expected.position(),
        actual: cursors.actual.position(),
    })
}

fn is_blank_within_line(byte: u8) -> bool {
    is_blank(byte) && byte != b'\n'
}
