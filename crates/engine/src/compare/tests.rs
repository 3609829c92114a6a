use std::io::Read;

use proptest::prelude::*;

use super::*;
use judge_model::comparison::{CompareMode, LetterCase, Tolerance};

const LAYOUTS: [CompareMode; 8] = [
    CompareMode::Exact,
    CompareMode::ExactLines,
    CompareMode::Lines,
    CompareMode::TrimmedLines,
    CompareMode::LineTokens,
    CompareMode::Tokens,
    CompareMode::UnorderedLines,
    CompareMode::UnorderedTokens,
];

fn rules(layout: CompareMode) -> Comparison {
    Comparison {
        layout,
        ..Comparison::default()
    }
}

fn mismatch(expected: &str, actual: &str, rules: Comparison) -> Option<OutputDifference> {
    compare(&expected.as_bytes(), &actual.as_bytes(), &rules).unwrap()
}

/// Each layout's definition, written the obvious way.
fn canonical(text: &str, layout: CompareMode) -> Vec<String> {
    let mut lines: Vec<&str> = text.split('\n').collect();
    while lines.len() > 1 && lines.last().is_some_and(|line| line.trim().is_empty()) {
        lines.pop();
    }
    let mut parts: Vec<String> = match layout {
        CompareMode::Exact => vec![text.into()],
        CompareMode::ExactLines => lines
            .iter()
            .map(|line| line.strip_suffix('\r').unwrap_or(line).into())
            .collect(),
        CompareMode::Lines | CompareMode::UnorderedLines => {
            lines.iter().map(|line| line.trim_end().into()).collect()
        }
        CompareMode::TrimmedLines => text
            .trim()
            .split('\n')
            .map(|line| line.trim().into())
            .collect(),
        CompareMode::LineTokens => lines
            .iter()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect(),
        CompareMode::Tokens | CompareMode::UnorderedTokens => {
            text.split_whitespace().map(String::from).collect()
        }
    };
    if layout.is_unordered() {
        parts.sort();
    }
    parts
}

/// Gives its bytes a few at a time, so that every buffer boundary is tried.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

impl Rereadable for Trickle<'_> {
    fn read_from(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Trickle(&self.0[offset as usize..], self.1)))
    }
}

proptest! {
#![proptest_config(ProptestConfig::with_cases(1500))]

#[test]
fn streaming_agrees_with_each_definition(
    common in "[ab \n]{0,6}", left in "[a \r\n]{0,5}", right in "[aA \t\r\n]{0,5}", end in "[ab \n]{0,3}",
    step in 1..9usize, ignore_case: bool,
) {
    let (expected, actual) = (format!("{common}{left}{end}"), format!("{common}{right}{end}"));
    let folded = if ignore_case { actual.to_lowercase() } else { actual.clone() };
    for layout in LAYOUTS {
        let rules = Comparison { case: if ignore_case { LetterCase::Ignored } else { LetterCase::Matters }, ..rules(layout) };
        let found = compare(&Trickle(expected.as_bytes(), step), &Trickle(actual.as_bytes(), 9 - step), &rules).unwrap();
        prop_assert_eq!(found.is_none(), canonical(&expected, layout) == canonical(&folded, layout), "{:?}", layout);
    }
}

#[test]
fn the_first_differing_line_is_the_one_reported(expected in "[ab \n]{0,12}", actual in "[ab \n]{0,12}") {
    let (wanted, got) = (canonical(&expected, CompareMode::Lines), canonical(&actual, CompareMode::Lines));
    let line_at = |lines: &[String], index: usize| lines.get(index).cloned().unwrap_or_default();
    let first = (0..wanted.len().max(got.len())).find(|&index| line_at(&wanted, index) != line_at(&got, index));
    let found = mismatch(&expected, &actual, rules(CompareMode::Lines));
    prop_assert_eq!(found.map(|found| found.diff.line), first.map(|index| index as u64 + 1));
}

#[test]
fn any_bytes_give_a_small_printable_report(expected: Vec<u8>, actual: Vec<u8>, layout in 0..LAYOUTS.len()) {
    if let Some(found) = compare(&&expected[..], &&actual[..], &rules(LAYOUTS[layout])).unwrap() {
        let shown: String = found.diff.rows.iter().flat_map(|row| &row.spans).cloned().chain(found.diff.expected.clone()).chain(found.diff.actual.clone()).collect();
        prop_assert!(found.diff.rows.len() <= 11 && !shown.contains(char::is_control));
    }
}

}

#[test]
fn a_tolerance_covers_finite_numbers_only() {
    let close = Comparison {
        tolerance: Some(Tolerance {
            absolute: 0.1,
            relative: 0.01,
        }),
        ..rules(CompareMode::Tokens)
    };
    for (expected, actual) in [
        ("1.0", "1.1"),
        ("1000", "1.01e3"),
        ("0", "-.05"),
        ("nan x", "nan x"),
        ("5", "+5."),
    ] {
        assert!(
            mismatch(expected, actual, close).is_none(),
            "{expected} {actual}"
        );
    }
    for (expected, actual) in [
        ("1.0", "1.11"),
        ("3", "nan"),
        ("3", "inf"),
        ("inf", "1e999"),
        ("16", "0x10"),
        ("1", "1,0"),
    ] {
        assert!(
            mismatch(expected, actual, close).is_some(),
            "{expected} {actual}"
        );
    }
}

#[test]
fn unordered_lines_pair_off_within_a_tolerance() {
    let close = Comparison {
        tolerance: Some(Tolerance {
            absolute: 0.1,
            relative: 0.0,
        }),
        ..rules(CompareMode::UnorderedLines)
    };
    assert!(mismatch("1.00 5\n1.05 9\n", "1.00 9\n1.05 5\n", close).is_none());
    assert!(mismatch("1 5\n1 9\n", "1 5\n1 5.01\n", close).is_some());
}

#[test]
fn words_longer_than_any_buffer_are_compared_whole() {
    let word = "яz".repeat(100_000);
    let ignoring = Comparison {
        case: LetterCase::Ignored,
        ..rules(CompareMode::Lines)
    };
    assert!(mismatch(&word, &word.to_uppercase(), ignoring).is_none());
    let found = mismatch(
        &format!("{word}1{word}"),
        &format!("{word}2{word}"),
        rules(CompareMode::Lines),
    )
    .unwrap();
    assert_eq!((found.diff.line, found.diff.column), (1, 200_001));
}

#[test]
fn each_usual_cause_is_named() {
    let table = [
        ("YES\n", "Yes\n", Hint::OnlyCaseDiffers),
        ("1 2\n3 4\n", "1  2 3\n4\n", Hint::OnlySpacingDiffers),
        ("15\n", "Enter n: 15\n", Hint::Prompt("Enter n:".into())),
        (
            "15\n",
            "Enter n: Enter row: 14\n",
            Hint::Prompt("Enter n:".into()),
        ),
        ("15\n", "Result: 15\n", Hint::Prompt("Result:".into())),
        ("a\n1.50 2.25\n", "a\n1,50 2,25\n", Hint::DecimalComma),
        ("x\na\nb\n", "x\nb\na\n", Hint::LinesInAnotherOrder),
        ("a\nb\n", "a", Hint::StopsEarly),
        ("a\n", "a\ndebug\n", Hint::MoreFollows),
        ("a\n", " \n", Hint::PrintedNothing),
        ("3\n", "3.0\n", Hint::NumbersWrittenDifferently),
    ];
    for (expected, actual, cause) in table {
        let hint = mismatch(expected, actual, rules(CompareMode::Lines))
            .unwrap()
            .hint;
        assert_eq!(hint, Some(cause), "{actual:?}");
    }
    for (expected, actual) in [
        ("15\n", "-15\n"),
        ("won: 1 2\n", "dead: 1 2\n"),
        ("Sum = 7\n", "Sum = 17\n"),
    ] {
        assert_eq!(
            mismatch(expected, actual, rules(CompareMode::Lines))
                .unwrap()
                .hint,
            None,
            "{actual:?}"
        );
    }
}
