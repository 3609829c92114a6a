//! Compares an output with an answer in bounded memory, and explains the first difference.
//!
//! Throughout, `expected` is the answer's side and `actual` is the output's.
//!
//! `ordered` and `unordered` decide whether the output is right. The rest of the work is only for a wrong one:
//! `describe` says where it differs, and `hints` looks for the cause. The modes of `parts`, under which some of the
//! output does not count, hold both sides in memory.

mod align;
mod bounded_text;
mod bytes;
mod cursor;
mod describe;
mod endings;
mod entry_reader;
mod hints;
mod numbers;
mod ordered;
mod parts;
mod quote;
mod rows;
mod shown_lines;
mod stream;
mod tolerant_pairing;
mod unordered;
pub(crate) mod word_edges;
mod word_reader;

#[cfg(test)]
mod tests;

use std::io;

use judge_model::comparison::{CompareMode, Comparison};
use judge_model::encoding::UTF8_BYTE_ORDER_MARK;
use judge_model::evidence::Diff;
use judge_model::mismatch::{Hint, Mismatch};

pub(crate) use self::bounded_text::folded;
pub(crate) use self::parts::with_unix_line_ends;
use self::stream::Stream;
use crate::Rereadable;

pub struct OutputDifference {
    pub mismatch: Mismatch,
    pub diff: Diff,
    pub hint: Option<Hint>,
}

/// One value for the answer and one for the output.
#[derive(Clone, Copy)]
struct Sides<T> {
    expected: T,
    actual: T,
}

/// How the output differs from the answer, or `None` if the output is right.
pub fn compare(
    answer: &dyn Rereadable,
    output: &dyn Rereadable,
    rules: &Comparison,
) -> io::Result<Option<OutputDifference>> {
    let expected = Stream::new(answer);
    let mut actual = Stream::new(output);
    if rules.skip_bom && output.head(UTF8_BYTE_ORDER_MARK.len())? == UTF8_BYTE_ORDER_MARK {
        actual = Stream::starting_at(output, UTF8_BYTE_ORDER_MARK.len() as u64);
    }
    if !CompareMode::OF_WHOLE_OUTPUT.contains(&rules.layout) {
        parts::compare(&expected.peek(u64::MAX)?, &actual.peek(u64::MAX)?, rules)
    } else if rules.layout.is_unordered() {
        compare_in_any_order(expected, actual, rules)
    } else {
        compare_in_order(expected, actual, rules)
    }
}

fn compare_in_order(
    expected: Stream<'_>,
    actual: Stream<'_>,
    rules: &Comparison,
) -> io::Result<Option<OutputDifference>> {
    let Some(place) = ordered::first_difference(expected, actual, rules)? else {
        return Ok(None);
    };
    let expected_rest = expected.at(place.expected);
    let actual_rest = actual.at(place.actual);
    let mut difference = describe::difference_at(expected_rest, actual_rest, rules)?;
    difference.hint = if place.expected.line == place.actual.line {
        // All before this line is equal, so the search for a hint need not read it again.
        let expected_line = expected_rest.at_start_of_line();
        let actual_line = actual_rest.at_start_of_line();
        hints::usual_cause(expected_line, actual_line, rules, &difference.diff)?
    } else {
        hints::usual_cause(expected, actual, rules, &difference.diff)?
    };
    Ok(Some(difference))
}

fn compare_in_any_order(
    expected: Stream<'_>,
    actual: Stream<'_>,
    rules: &Comparison,
) -> io::Result<Option<OutputDifference>> {
    if unordered::matches(expected, actual, rules)? {
        return Ok(None);
    }
    let unmatched = unordered::find_unmatched(expected, actual, rules)?;
    let mut difference = describe::unmatched_entries(unmatched, rules.layout)?;
    difference.hint = hints::usual_cause(expected, actual, rules, &difference.diff)?;
    Ok(Some(difference))
}

/// Whether the output is right, without the work of explaining why not.
fn streams_match(expected: Stream<'_>, actual: Stream<'_>, rules: &Comparison) -> io::Result<bool> {
    if rules.layout.is_unordered() {
        return unordered::matches(expected, actual, rules);
    }
    Ok(ordered::first_difference(expected, actual, rules)?.is_none())
}

/// Like `streams_match`, for bytes in memory, which cannot fail to be read.
fn bytes_match(expected: &[u8], actual: &[u8], rules: &Comparison) -> bool {
    streams_match(Stream::new(&expected), Stream::new(&actual), rules).unwrap_or(false)
}
