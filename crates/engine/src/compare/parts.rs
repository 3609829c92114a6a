//! The comparisons under which only a part of the output counts.

use std::io;

use judge_model::comparison::{CompareMode, Comparison};
use judge_model::evidence::{Diff, DiffRow, DiffSide};
use judge_model::mismatch::{Hint, Mismatch};
use judge_model::text::escape_to_width;

use super::bounded_text::folded;
use super::stream::Stream;
use super::{OutputDifference, compare_in_order, endings, numbers};

const QUOTED_COLUMNS: usize = 40;
const ROW_COLUMNS: usize = 72;
/// Of each side.
const SHOWN_LINES: usize = 6;

pub fn compare(
    answer: &[u8],
    output: &[u8],
    rules: &Comparison,
) -> io::Result<Option<OutputDifference>> {
    let (answer, output) = (with_unix_line_ends(answer), with_unix_line_ends(output));
    let mismatch = match rules.layout {
        CompareMode::EndsWith => return endings::compare_ends(&answer, &output, rules),
        _ if has_nothing_that_counts(&answer, rules.layout) => {
            return endings::compare_ends(&answer, &output, rules);
        }
        CompareMode::Trimmed => return compare_trimmed(&answer, &output, rules),
        CompareMode::Substring => missing_text(&answer, &output, rules),
        CompareMode::LastWords => endings::differing_last_words(&answer, &output, rules),
        _ => numbers::first_difference(&answer, &output, rules),
    };
    Ok(mismatch.map(|mismatch| side_by_side(mismatch, &answer, &output)))
}

/// The mode could not tell such an answer from a wrong one.
fn has_nothing_that_counts(answer: &[u8], mode: CompareMode) -> bool {
    if answer.trim_ascii().is_empty() {
        return false;
    }
    match mode {
        CompareMode::Numbers | CompareMode::LastNumbers => !numbers::has_numbers(answer),
        CompareMode::LastWords => !endings::has_words(answer),
        _ => false,
    }
}

pub fn with_unix_line_ends(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    let mut done = 0;
    for carriage_return in memchr::memmem::find_iter(text, b"\r\n") {
        plain.extend_from_slice(&text[done..carriage_return]);
        done = carriage_return + 1;
    }
    plain.extend_from_slice(&text[done..]);
    plain
}

fn compare_trimmed(
    answer: &[u8],
    output: &[u8],
    rules: &Comparison,
) -> io::Result<Option<OutputDifference>> {
    let exactly = Comparison {
        layout: CompareMode::Exact,
        ..*rules
    };
    let (answer, output) = (answer.trim_ascii(), output.trim_ascii());
    compare_in_order(Stream::new(&answer), Stream::new(&output), &exactly)
}

fn missing_text(answer: &[u8], output: &[u8], rules: &Comparison) -> Option<Mismatch> {
    let wanted = folded(answer.trim_ascii(), rules.case);
    if memchr::memmem::find(&folded(output, rules.case), &wanted).is_some() {
        return None;
    }
    let text = quote(answer.trim_ascii());
    Some(Mismatch::Missing { text })
}

pub fn quote(text: &[u8]) -> String {
    format!("\"{}\"", escape_to_width(text, QUOTED_COLUMNS))
}

/// Shows the last lines of each side, since they cannot be lined up.
pub fn side_by_side(mismatch: Mismatch, answer: &[u8], output: &[u8]) -> OutputDifference {
    let (expected, actual) = match &mismatch {
        Mismatch::Ending { expected, actual } => (Some(expected.clone()), actual.clone()),
        Mismatch::Number {
            expected, actual, ..
        } => (expected.clone(), actual.clone()),
        _ => (
            Some(quote(answer.trim_ascii())),
            Some(quote(output.trim_ascii())),
        ),
    };
    let mut rows = last_rows(DiffSide::Expected, answer);
    rows.extend(last_rows(DiffSide::Actual, output));
    let diff = Diff {
        line: 1,
        column: 1,
        expected,
        actual,
        rows,
        cut: false,
    };
    let hint = output
        .trim_ascii()
        .is_empty()
        .then_some(Hint::PrintedNothing);
    OutputDifference {
        mismatch,
        diff,
        hint,
    }
}

fn last_rows(side: DiffSide, text: &[u8]) -> Vec<DiffRow> {
    let text = text.trim_ascii_end();
    let last_line = memchr::memchr_iter(b'\n', text).count() as u64 + 1;
    let lines = text.split_inclusive(|&byte| byte == b'\n').rev();
    let mut rows = Vec::new();
    for (line, bytes) in (1..=last_line).rev().zip(lines).take(SHOWN_LINES) {
        let spans = vec![escape_to_width(bytes.trim_ascii_end(), ROW_COLUMNS)];
        rows.push(DiffRow { side, line, spans });
    }
    rows.reverse();
    rows
}
