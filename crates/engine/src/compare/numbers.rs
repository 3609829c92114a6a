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

/// Each stretch of digits, signs, points and exponents that reads as a number.
fn numbers_in(text: &[u8]) -> impl Iterator<Item = PrintedNumber<'_>> {
    text.split(|byte| !is_part_of_number(byte))
        .filter_map(|stretch| {
            let text = std::str::from_utf8(stretch)
                .ok()?
                .trim_start_matches(['e', 'E']);
            let value = text.parse().ok()?;
            Some(PrintedNumber { text, value })
        })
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
