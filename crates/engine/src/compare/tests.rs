//! Checks the streaming comparison against each mode's plain definition, and its hints against examples.

use std::io::{self, Read};

use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};
use judge_model::evidence::Diff;
use judge_model::mismatch::Hint;
use proptest::prelude::*;

use super::{OutputDifference, compare};
use crate::Rereadable;

fn rules(mode: CompareMode) -> Comparison {
    Comparison {
        layout: mode,
        ..Comparison::default()
    }
}

fn rules_with_tolerance(mode: CompareMode, tolerance: Tolerance) -> Comparison {
    Comparison {
        tolerance: Some(tolerance),
        ..rules(mode)
    }
}

fn difference(expected: &str, actual: &str, rules: Comparison) -> Option<OutputDifference> {
    compare(&expected.as_bytes(), &actual.as_bytes(), &rules).unwrap()
}

fn is_accepted(expected: &str, actual: &str, rules: Comparison) -> bool {
    difference(expected, actual, rules).is_none()
}

fn hint(expected: &str, actual: &str) -> Option<Hint> {
    difference(expected, actual, rules(CompareMode::Lines))
        .unwrap()
        .hint
}

/// Each mode's definition, written the obvious way: two texts match if this gives the same for both.
fn canonical(text: &str, mode: CompareMode) -> Vec<String> {
    let lines = lines_without_blank_end(text).into_iter();
    let mut parts: Vec<String> = match mode {
        CompareMode::Exact => vec![text.into()],
        CompareMode::ExactLines => lines.map(without_carriage_return).collect(),
        CompareMode::Lines | CompareMode::UnorderedLines => {
            lines.map(str::trim_end).map(String::from).collect()
        }
        CompareMode::TrimmedLines => text
            .trim()
            .split('\n')
            .map(str::trim)
            .map(String::from)
            .collect(),
        CompareMode::LineTokens => lines.map(with_single_spaces).collect(),
        CompareMode::Tokens | CompareMode::UnorderedTokens => {
            text.split_whitespace().map(String::from).collect()
        }
        other => unreachable!("{other:?} is not among `CompareMode::OF_WHOLE_OUTPUT`"),
    };
    if mode.is_unordered() {
        parts.sort();
    }
    parts
}

fn lines_without_blank_end(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.split('\n').collect();
    while lines.len() > 1 && lines[lines.len() - 1].trim().is_empty() {
        lines.pop();
    }
    lines
}

fn without_carriage_return(line: &str) -> String {
    line.strip_suffix('\r').unwrap_or(line).to_owned()
}

fn with_single_spaces(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Counted from 1. A line that one side lacks counts as empty.
fn first_differing_line(expected: &str, actual: &str) -> Option<u64> {
    let mut wanted = canonical(expected, CompareMode::Lines);
    let mut got = canonical(actual, CompareMode::Lines);
    let length = wanted.len().max(got.len());
    wanted.resize(length, String::new());
    got.resize(length, String::new());
    let index = (0..length).find(|&index| wanted[index] != got[index])?;
    Some(index as u64 + 1)
}

fn all_shown_text(diff: &Diff) -> String {
    let mut shown = String::new();
    for row in &diff.rows {
        shown += &row.spans.concat();
    }
    shown.extend(diff.expected.clone());
    shown.extend(diff.actual.clone());
    shown
}

/// Gives its bytes a few at a time, so that every buffer boundary is tried.
struct SlowReader<'a> {
    bytes: &'a [u8],
    bytes_per_read: usize,
}

impl Read for SlowReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.bytes_per_read);
        self.bytes.read(&mut buffer[..length])
    }
}

impl Rereadable for SlowReader<'_> {
    fn read_from(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(SlowReader {
            bytes: &self.bytes[offset as usize..],
            bytes_per_read: self.bytes_per_read,
        }))
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1500))]

    #[test]
    fn streaming_agrees_with_each_definition(
        start in "[ab \n]{0,6}",
        expected_middle in "[a \r\n]{0,5}",
        actual_middle in "[aA \t\r\n]{0,5}",
        end in "[ab \n]{0,3}",
        step in 1..9usize,
        ignore_case: bool,
    ) {
        let expected = format!("{start}{expected_middle}{end}");
        let actual = format!("{start}{actual_middle}{end}");
        let answer = SlowReader { bytes: expected.as_bytes(), bytes_per_read: step };
        let output = SlowReader { bytes: actual.as_bytes(), bytes_per_read: 9 - step };
        let case = if ignore_case { LetterCase::Ignored } else { LetterCase::Matters };
        let folded = if ignore_case { actual.to_lowercase() } else { actual.clone() };
        for mode in CompareMode::OF_WHOLE_OUTPUT {
            let found = compare(&answer, &output, &Comparison { case, ..rules(mode) }).unwrap();
            let should_match = canonical(&expected, mode) == canonical(&folded, mode);
            prop_assert_eq!(found.is_none(), should_match, "{:?}", mode);
        }
    }

    #[test]
    fn the_first_differing_line_is_the_one_reported(
        expected in "[ab \n]{0,12}",
        actual in "[ab \n]{0,12}",
    ) {
        let found = difference(&expected, &actual, rules(CompareMode::Lines));
        let reported_line = found.map(|found| found.diff.line);
        prop_assert_eq!(reported_line, first_differing_line(&expected, &actual));
    }

    #[test]
    fn any_bytes_give_a_small_printable_report(
        expected: Vec<u8>,
        actual: Vec<u8>,
        mode in 0..CompareMode::OF_WHOLE_OUTPUT.len(),
    ) {
        let found = compare(&expected.as_slice(), &actual.as_slice(), &rules(CompareMode::OF_WHOLE_OUTPUT[mode])).unwrap();
        if let Some(found) = found {
            prop_assert!(found.diff.rows.len() <= 11);
            prop_assert!(!all_shown_text(&found.diff).contains(char::is_control));
        }
    }
}

#[test]
fn a_tolerance_covers_finite_numbers_only() {
    let tolerance = Tolerance {
        absolute: 0.1,
        relative: 0.01,
    };
    let rules = rules_with_tolerance(CompareMode::Tokens, tolerance);
    let accepted = [
        ("1.0", "1.1"),
        ("1000", "1.01e3"),
        ("0", "-.05"),
        ("nan x", "nan x"),
        ("5", "+5."),
    ];
    for (expected, actual) in accepted {
        assert!(is_accepted(expected, actual, rules), "{expected} {actual}");
    }
    let rejected = [
        ("1.0", "1.11"),
        ("3", "nan"),
        ("3", "inf"),
        ("inf", "1e999"),
        ("16", "0x10"),
        ("1", "1,0"),
    ];
    for (expected, actual) in rejected {
        assert!(!is_accepted(expected, actual, rules), "{expected} {actual}");
    }
}

#[test]
fn unordered_lines_pair_off_within_a_tolerance() {
    let tolerance = Tolerance {
        absolute: 0.1,
        relative: 0.0,
    };
    let rules = rules_with_tolerance(CompareMode::UnorderedLines, tolerance);
    assert!(is_accepted("1.00 5\n1.05 9\n", "1.00 9\n1.05 5\n", rules));
    assert!(!is_accepted("1 5\n1 9\n", "1 5\n1 5.01\n", rules));
}

#[test]
fn words_longer_than_any_buffer_are_compared_whole() {
    let word = "яz".repeat(100_000);
    let ignoring_case = Comparison {
        case: LetterCase::Ignored,
        ..rules(CompareMode::Lines)
    };
    assert!(is_accepted(&word, &word.to_uppercase(), ignoring_case));

    let expected = format!("{word}1{word}");
    let actual = format!("{word}2{word}");
    let found = difference(&expected, &actual, rules(CompareMode::Lines)).unwrap();
    assert_eq!((found.diff.line, found.diff.column), (1, 200_001));
}

#[test]
fn each_usual_cause_is_named() {
    assert_eq!(hint("YES\n", "Yes\n"), Some(Hint::OnlyCaseDiffers));
    assert_eq!(
        hint("1 2\n3 4\n", "1  2 3\n4\n"),
        Some(Hint::OnlySpacingDiffers)
    );
    assert_eq!(
        hint("a\n1.50 2.25\n", "a\n1,50 2,25\n"),
        Some(Hint::DecimalComma)
    );
    assert_eq!(
        hint("x\na\nb\n", "x\nb\na\n"),
        Some(Hint::LinesInAnotherOrder)
    );
    assert_eq!(hint("a\nb\n", "a"), Some(Hint::StopsEarly));
    assert_eq!(hint("a\n", "a\ndebug\n"), Some(Hint::MoreFollows));
    assert_eq!(hint("a\n", " \n"), Some(Hint::PrintedNothing));
    assert_eq!(hint("3\n", "3.0\n"), Some(Hint::NumbersWrittenDifferently));
}

#[test]
fn a_prompt_or_a_label_is_quoted() {
    for (actual, prompt) in [
        ("Enter n: 15\n", "Enter n:"),
        ("Enter n: Enter row: 14\n", "Enter n:"),
        ("Result: 15\n", "Result:"),
    ] {
        assert_eq!(hint("15\n", actual), Some(Hint::Prompt(prompt.into())));
    }
}

#[test]
fn an_answer_that_is_simply_wrong_gets_no_hint() {
    assert_eq!(hint("15\n", "-15\n"), None);
    assert_eq!(hint("won: 1 2\n", "dead: 1 2\n"), None);
    assert_eq!(hint("Sum = 7\n", "Sum = 17\n"), None);
}

#[test]
fn a_number_is_read_without_the_sentence_around_it() {
    for mode in [CompareMode::Numbers, CompareMode::LastNumbers] {
        for (expected, actual) in [
            ("3.14", "The area is 3.14."),
            ("42", "It is 42."),
            ("5", "5eggs"),
            ("4", "wait...4..."),
            ("-0.5 1000.0", "-.5, 1e3."),
            ("7", "Pick one (1-10): 7"),
        ] {
            assert!(is_accepted(expected, actual, rules(mode)), "{actual}");
        }
        assert!(!is_accepted("Area: 3.14.", "Area: 9.99.", rules(mode)));
        assert!(!is_accepted("42", "It is 42.0.", rules(mode)));
    }
}

#[test]
fn an_answer_with_nothing_that_its_mode_counts_must_end_the_output() {
    for (mode, answer, wrong) in [
        (CompareMode::LastWords, "#\n##\n", "#\n"),
        (CompareMode::LastWords, "✓", "✗"),
        (CompareMode::LastNumbers, "impossible", "7"),
        (CompareMode::Numbers, "impossible", "possible"),
    ] {
        assert!(is_accepted(answer, &format!("Size: {answer}"), rules(mode)));
        assert!(!is_accepted(answer, wrong, rules(mode)), "{wrong}");
        assert!(!is_accepted(answer, "", rules(mode)), "{answer}");
    }
    assert!(is_accepted("\n", "any", rules(CompareMode::LastWords)));
}

#[test]
fn last_words_ignores_punctuation_outside_ascii() {
    let rules = rules(CompareMode::LastWords);
    for actual in ["is odd…", "«is odd»", "7—is\u{a0}odd。"] {
        assert!(is_accepted("is odd", actual, rules), "{actual}");
    }
    assert!(!is_accepted("cafe", "cafe\u{301}", rules));
    assert!(!is_accepted("четно", "нечетно", rules));

    let in_code_page: &[u8] = b"\xe4\xe0";
    for (actual, is_right) in [(b"1: \xe4\xe0!", true), (b"1: \xed\xe5!", false)] {
        let found = compare(&in_code_page, &actual.as_slice(), &rules).unwrap();
        assert_eq!(found.is_none(), is_right);
    }
}
