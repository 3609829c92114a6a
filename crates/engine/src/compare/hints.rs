//! Names the usual cause of a wrong answer. Most causes are tested by comparing again with that one thing forgiven.

use std::io;

use judge_model::accents::compose;
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};
use judge_model::evidence::Diff;
use judge_model::mismatch::Hint;
use judge_model::text::escape_to_width;

use super::bytes::{first_line, is_blank, is_word_byte};
use super::cursor::Cursor;
use super::stream::Stream;
use super::{bytes_match, streams_match};
use crate::Rereadable;
use judge_model::encoding::UTF8_BYTE_ORDER_MARK;

/// Hints that edit or search the output look at this much of each side.
const SAMPLE_BYTES: u64 = 64 * 1024;
/// Lets `3.0` pass for `3`, and nothing more.
const SAME_VALUE: Tolerance = Tolerance {
    absolute: 0.0,
    relative: 0.0,
};
const PROMPT_COLUMNS: usize = 30;
const PROMPT_ENDS: &[u8] = b":?>=";
const PROMPT_WORDS: [&str; 8] = [
    "enter",
    "input",
    "type",
    "please",
    "give",
    "введите",
    "въведете",
    "ingrese",
];

/// The first of the usual causes that fits, if any does.
pub fn usual_cause(
    expected: Stream<'_>,
    actual: Stream<'_>,
    rules: &Comparison,
    diff: &Diff,
) -> io::Result<Option<Hint>> {
    if is_all_blank(actual.source)? {
        return Ok(Some(Hint::PrintedNothing));
    }
    let output = WrongOutput {
        expected,
        actual,
        rules: *rules,
    };
    if let Some(hint) = output.case_or_spacing()? {
        return Ok(Some(hint));
    }
    if diff.actual.is_none() && diff.expected.is_some() {
        return Ok(Some(Hint::StopsEarly));
    }
    if diff.expected.is_none() && diff.actual.is_some() {
        return Ok(Some(Hint::MoreFollows));
    }
    if output.passes_in_any_line_order()? {
        return Ok(Some(Hint::LinesInAnotherOrder));
    }
    if rules.tolerance.is_none() && output.passes_with_numbers_by_value()? {
        return Ok(Some(Hint::NumbersWrittenDifferently));
    }
    let expected_sample = expected.peek(SAMPLE_BYTES)?;
    let actual_sample = actual.peek(SAMPLE_BYTES)?;
    Ok(cause_in_samples(&expected_sample, &actual_sample, rules))
}

fn is_all_blank(output: &dyn Rereadable) -> io::Result<bool> {
    let mut cursor = Cursor::new(Stream::new(output))?;
    cursor.read_until(is_word_byte, |_| ())?;
    cursor.is_at_end()
}

/// An output that has failed under `rules`.
struct WrongOutput<'a> {
    expected: Stream<'a>,
    actual: Stream<'a>,
    rules: Comparison,
}

impl WrongOutput<'_> {
    fn case_or_spacing(&self) -> io::Result<Option<Hint>> {
        let any_case = Comparison {
            case: LetterCase::Ignored,
            ..self.rules
        };
        if self.passes_under(any_case)? {
            return Ok(Some(Hint::OnlyCaseDiffers));
        }
        if self.rules.layout.is_unordered() {
            return Ok(None);
        }
        let any_spacing = Comparison {
            layout: CompareMode::Tokens,
            ..self.rules
        };
        if self.passes_under(any_spacing)? {
            return Ok(Some(Hint::OnlySpacingDiffers));
        }
        let any_case_and_spacing = Comparison {
            case: LetterCase::Ignored,
            ..any_spacing
        };
        if self.passes_under(any_case_and_spacing)? {
            return Ok(Some(Hint::OnlyCaseAndSpacingDiffer));
        }
        Ok(None)
    }

    fn passes_in_any_line_order(&self) -> io::Result<bool> {
        self.passes_under(Comparison {
            layout: CompareMode::UnorderedLines,
            tolerance: None,
            ..self.rules
        })
    }

    fn passes_with_numbers_by_value(&self) -> io::Result<bool> {
        self.passes_under(Comparison {
            tolerance: Some(SAME_VALUE),
            ..self.rules
        })
    }

    /// Whether the output would be right under other rules. The rules that it has failed under are not tried again.
    fn passes_under(&self, other_rules: Comparison) -> io::Result<bool> {
        if other_rules == self.rules {
            return Ok(false);
        }
        streams_match(self.expected, self.actual, &other_rules)
    }
}

fn cause_in_samples(expected: &[u8], actual: &[u8], rules: &Comparison) -> Option<Hint> {
    let with_points = with_decimal_points(actual);
    if with_points != actual && bytes_match(expected, &with_points, rules) {
        return Some(Hint::DecimalComma);
    }
    if let Some(without_mark) = actual.strip_prefix(UTF8_BYTE_ORDER_MARK)
        && bytes_match(expected, without_mark, rules)
    {
        return Some(Hint::ByteOrderMark);
    }
    if differ_only_in_composition(expected, actual, rules) {
        return Some(Hint::AccentsComposedDifferently);
    }
    let prompt = find_prompt(expected, actual)?;
    Some(Hint::Prompt(escape_to_width(
        prompt.trim_ascii(),
        PROMPT_COLUMNS,
    )))
}

fn differ_only_in_composition(expected: &[u8], actual: &[u8], rules: &Comparison) -> bool {
    if expected.is_ascii() && actual.is_ascii() {
        return false;
    }
    // The samples of a long output may end before its difference.
    !bytes_match(expected, actual, rules)
        && bytes_match(&compose(expected), &compose(actual), rules)
}

/// Turns each comma between two digits into a point.
fn with_decimal_points(text: &[u8]) -> Vec<u8> {
    let mut edited = text.to_vec();
    for (index, three) in text.windows(3).enumerate() {
        if let [b'0'..=b'9', b',', b'0'..=b'9'] = three {
            edited[index + 1] = b'.';
        }
    }
    edited
}

/// The start of the output, if it asks for input or is a label before the right answer.
fn find_prompt<'a>(expected: &[u8], actual: &'a [u8]) -> Option<&'a [u8]> {
    let line = first_line(actual.trim_ascii_start());
    let prompt = line.split_inclusive(is_prompt_end).next()?;
    let prompt_text = lower_case_text(prompt);
    if !prompt_text.starts_with(char::is_alphabetic) {
        return None;
    }
    if lower_case_text(expected).contains(prompt_text.trim()) {
        return None;
    }
    let is_label = prompt.last().is_some_and(is_prompt_end) && ends_with_answer(actual, expected);
    if is_label || asks_for_input(&prompt_text) {
        return Some(prompt);
    }
    None
}

fn is_prompt_end(byte: &u8) -> bool {
    PROMPT_ENDS.contains(byte)
}

/// Outputs are compared as UTF-8, so no other encoding is guessed here.
fn lower_case_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).to_lowercase()
}

fn asks_for_input(prompt: &str) -> bool {
    let mut words = prompt.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| PROMPT_WORDS.contains(&word))
}

/// Whether the output ends with the answer, set apart from what comes before: `Sum: -15` does not end with `15`.
fn ends_with_answer(actual: &[u8], expected: &[u8]) -> bool {
    if expected.is_empty() {
        return false;
    }
    let Some([.., before_answer]) = actual.trim_ascii_end().strip_suffix(expected.trim_ascii())
    else {
        return false;
    };
    is_blank(*before_answer) || is_prompt_end(before_answer)
}
