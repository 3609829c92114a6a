//! Names the usual cause of a wrong answer. Each hint is tested by comparing again with that one thing forgiven.

use std::io::{self, Read};

use super::cursor::Cursor;
use super::words::is_blank;
use super::{Position, Rereadable, matches};
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};
use judge_model::evidence::Diff;
use judge_model::mismatch::Hint;
use judge_model::text::escape_to_width;

/// Hints that edit the output look at this much of each side.
const SAMPLE_BYTES: u64 = 64 * 1024;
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

pub fn usual_cause(
    sources: [&dyn Rereadable; 2],
    starts: [Position; 2],
    rules: &Comparison,
    diff: &Diff,
) -> io::Result<Option<Hint>> {
    let passes = |relaxed: Comparison| {
        io::Result::Ok(relaxed != *rules && matches(sources, starts, &relaxed)?)
    };
    let spacing = if rules.layout.is_unordered() {
        CompareMode::UnorderedTokens
    } else {
        CompareMode::Tokens
    };
    let hint = if is_all_blank(sources[1])? {
        Hint::PrintedNothing
    } else if passes(Comparison {
        case: LetterCase::Ignored,
        ..*rules
    })? {
        Hint::OnlyCaseDiffers
    } else if !rules.layout.is_unordered()
        && passes(Comparison {
            layout: spacing,
            ..*rules
        })?
    {
        Hint::OnlySpacingDiffers
    } else if !rules.layout.is_unordered()
        && passes(Comparison {
            layout: spacing,
            case: LetterCase::Ignored,
            ..*rules
        })?
    {
        Hint::OnlyCaseAndSpacingDiffer
    } else if diff.actual.is_none() && diff.expected.is_some() {
        Hint::StopsEarly
    } else if diff.expected.is_none() && diff.actual.is_some() {
        Hint::MoreFollows
    } else if passes(Comparison {
        layout: CompareMode::UnorderedLines,
        tolerance: None,
        ..*rules
    })? {
        Hint::LinesInAnotherOrder
    } else if rules.tolerance.is_none()
        && passes(Comparison {
            tolerance: Some(SAME_VALUE),
            ..*rules
        })?
    {
        Hint::NumbersWrittenDifferently
    } else {
        let [expected, actual] = [0, 1].map(|side| sample(sources[side], starts[side]));
        return Ok(from_samples(&expected?, &actual?, rules));
    };
    Ok(Some(hint))
}

const SAME_VALUE: Tolerance = Tolerance {
    absolute: 0.0,
    relative: 0.0,
};

fn is_all_blank(source: &dyn Rereadable) -> io::Result<bool> {
    let mut cursor = Cursor::new(source, Position::at_start(0))?;
    cursor.read_until(|byte| !is_blank(byte), |_| ())?;
    Ok(cursor.fill()?.is_empty())
}

fn sample(source: &dyn Rereadable, start: Position) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .read_from(start.offset)?
        .take(SAMPLE_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn from_samples(expected: &[u8], actual: &[u8], rules: &Comparison) -> Option<Hint> {
    let passes = |edited: &[u8]| {
        matches([&expected, &edited], [Position::at_start(0); 2], rules).unwrap_or(false)
    };
    let mut with_points = actual.to_vec();
    for (index, three) in actual.windows(3).enumerate() {
        if three[1] == b',' && three[0].is_ascii_digit() && three[2].is_ascii_digit() {
            with_points[index + 1] = b'.';
        }
    }
    if with_points != actual && passes(&with_points) {
        return Some(Hint::DecimalComma);
    }
    if actual.strip_prefix(super::BOM).is_some_and(passes) {
        return Some(Hint::ByteOrderMark);
    }
    let prompt = find_prompt(expected, actual)?;
    Some(Hint::Prompt(escape_to_width(prompt.trim_ascii(), 30)))
}

/// Text that asks for input, or a label that stands before the right answer.
fn find_prompt<'a>(expected: &[u8], actual: &'a [u8]) -> Option<&'a [u8]> {
    let line = actual
        .trim_ascii_start()
        .split(|&byte| byte == b'\n')
        .next()?;
    let prompt = &line[..line
        .iter()
        .position(|byte| b":?>=".contains(byte))
        .map_or(line.len(), |at| at + 1)];
    let text = String::from_utf8_lossy(prompt).to_lowercase();
    if !text.starts_with(char::is_alphabetic)
        || String::from_utf8_lossy(expected)
            .to_lowercase()
            .contains(text.trim())
    {
        return None;
    }
    let asks = text
        .split(|letter: char| !letter.is_alphabetic())
        .any(|word| PROMPT_WORDS.contains(&word));
    let before_answer = actual
        .trim_ascii_end()
        .strip_suffix(expected.trim_ascii())
        .filter(|_| !expected.is_empty());
    let labels = text.trim_end().ends_with([':', '?', '>', '='])
        && before_answer.is_some_and(|lead| {
            lead.last()
                .is_some_and(|&last| is_blank(last) || b":?>=".contains(&last))
        });
    (asks || labels).then_some(prompt)
}
