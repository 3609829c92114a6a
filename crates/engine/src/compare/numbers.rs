//! The comparisons under which only the numbers of an output count.

use judge_model::comparison::{CompareMode, Comparison, Tolerance};
use judge_model::mismatch::Mismatch;

use super::bounded_text::{is_part_of_number, is_within_tolerance};
use super::parts::quote;

#[derive(Clone, Copy)]
struct PrintedNumber<'a> {
    text: &'a str,
    value: f64,
}

pub fn first_difference(answer: &[u8], output: &[u8], rules: &Comparison) -> Option<Mismatch> {
    let mut passed_over = 0;
    if rules.layout == CompareMode::LastNumbers {
        passed_over = numbers_in(output)
            .count()
            .saturating_sub(numbers_in(answer).count());
    }
    let mut wanted = numbers_in(answer);
    let mut printed = numbers_in(output).skip(passed_over);
    let mut position = passed_over;
    loop {
        position += 1;
        match (wanted.next(), printed.next()) {
            (None, None) => return None,
            (Some(expected), Some(actual)) if expected.accepts(actual, rules.tolerance) => {}
            (expected, actual) => {
                return Some(Mismatch::Number {
                    position,
                    expected: expected.map(PrintedNumber::quoted),
                    actual: actual.map(PrintedNumber::quoted),
                });
            }
        }
    }
}

pub fn has_numbers(text: &[u8]) -> bool {
    numbers_in(text).next().is_some()
}

/// Each stretch of digits, signs, points and exponents that reads as a number. As in VPL, a prompt's `1-10` does not.
fn numbers_in(text: &[u8]) -> impl Iterator<Item = PrintedNumber<'_>> {
    text.split(|byte| !is_part_of_number(byte))
        .filter_map(|stretch| {
            let text = without_text_around(std::str::from_utf8(stretch).ok()?);
            let value = text.parse().ok()?;
            Some(PrintedNumber { text, value })
        })
}

/// Drops what belongs to the sentence, as in `3.14.`, `5eggs`, `size5` and `wait...4`.
fn without_text_around(stretch: &str) -> &str {
    let text = stretch
        .trim_start_matches(['e', 'E'])
        .trim_end_matches(['e', 'E', '.', '+', '-']);
    if text.starts_with("..") {
        return text.trim_start_matches('.');
    }
    text
}

impl PrintedNumber<'_> {
    /// A whole number asks for the same whole number. For any other, the tolerance holds.
    fn accepts(self, actual: Self, tolerance: Option<Tolerance>) -> bool {
        if let Ok(whole) = self.text.parse::<i128>() {
            return actual.text.parse() == Ok(whole);
        }
        let Some(mut tolerance) = tolerance else {
            return self.value == actual.value;
        };
        // No share of zero leaves any room.
        if self.value == 0.0 {
            tolerance.absolute = tolerance.absolute.max(tolerance.relative);
        }
        is_within_tolerance(self.value, actual.value, tolerance)
    }

    fn quoted(self) -> String {
        quote(self.text.as_bytes())
    }
}
