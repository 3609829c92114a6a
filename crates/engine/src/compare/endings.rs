//! The comparisons of an output's end, for programs that print prompts first.

use std::io;

use judge_model::comparison::{CompareMode, Comparison, LetterCase};
use judge_model::mismatch::{Hint, Mismatch};

use super::bounded_text::folded;
use super::bytes::{continues_character, count_leading, first_line, is_blank};
use super::parts::{quote, side_by_side};
use super::stream::{Position, Stream};
use super::word_edges::joins_before;
use super::{OutputDifference, bytes_match, compare_in_order};

/// Under a tolerance, the answer's first number may be printed with up to this many characters.
const LONGEST_NUMBER: usize = 64;

/// The output's last lines must be the answer's. On the first of them, a prompt may come before the answer.
pub fn compare_ends(
    answer: &[u8],
    output: &[u8],
    rules: &Comparison,
) -> io::Result<Option<OutputDifference>> {
    let rules = Comparison {
        layout: CompareMode::Lines,
        ..*rules
    };
    let answer = without_blank_lines_around(answer);
    let output = output.trim_ascii_end();
    if answer.is_empty() {
        return Ok(None);
    }
    let mut position = start_of_last_lines(output, answer);
    let wanted = first_line(answer).trim_ascii_end();
    let line = first_line(&output[position.offset as usize..]).trim_ascii_end();
    let Some(prompt_length) = prompt_length(wanted, line, &rules) else {
        let mut difference = side_by_side(wrong_ending(answer, output, &rules), answer, output);
        let any_case = Comparison {
            case: LetterCase::Ignored,
            ..rules
        };
        if rules != any_case && compare_ends(answer, output, &any_case)?.is_none() {
            difference.hint = Some(Hint::OnlyCaseDiffers);
        }
        return Ok(Some(difference));
    };
    position.offset += prompt_length as u64;
    // Columns in the answer and in the output must agree, so they start after the prompt.
    position.line_start = position.offset;
    compare_in_order(
        Stream::new(&answer),
        Stream::new(&output).at(position),
        &rules,
    )
}

/// The first line keeps its indentation.
fn without_blank_lines_around(text: &[u8]) -> &[u8] {
    let blanks = &text[..count_leading(text, is_blank)];
    let start = memchr::memrchr(b'\n', blanks).map_or(0, |newline| newline + 1);
    text[start..].trim_ascii_end()
}

/// Where the output has as many lines left as the answer, or else its start.
fn start_of_last_lines(output: &[u8], answer: &[u8]) -> Position {
    let newlines = memchr::memchr_iter(b'\n', answer).count();
    let offset = memchr::memrchr_iter(b'\n', output)
        .nth(newlines)
        .map_or(0, |newline| newline + 1);
    Position {
        offset: offset as u64,
        line: memchr::memchr_iter(b'\n', &output[..offset]).count() as u64 + 1,
        line_start: offset as u64,
    }
}

/// How much of the line comes before `wanted`, if it ends with that at the start of a word.
fn prompt_length(wanted: &[u8], line: &[u8], rules: &Comparison) -> Option<usize> {
    possible_starts(wanted, line, rules)
        .into_iter()
        .find(|&start| {
            let (prompt, rest) = line.split_at(start);
            // `##` does not end with `#`, just as `14` does not end with `4`.
            let repeats_symbol =
                prompt.last() == rest.first() && rest.first().is_some_and(u8::is_ascii_punctuation);
            !repeats_symbol && !joins_before(prompt, rest) && bytes_match(wanted, rest, rules)
        })
}

fn possible_starts(wanted: &[u8], line: &[u8], rules: &Comparison) -> Vec<usize> {
    let letters = wanted
        .iter()
        .filter(|&&byte| !continues_character(byte))
        .count();
    let mut letter_starts = (0..line.len())
        .rev()
        .filter(|&index| !continues_character(line[index]));
    let mut starts = Vec::from_iter(letter_starts.nth(letters.saturating_sub(1)));
    if rules.tolerance.is_none() {
        return starts;
    }
    // Numbers may be of any length, so the words are counted, and the first may start anywhere.
    let words = wanted
        .split(|&byte| is_blank(byte))
        .filter(|word| !word.is_empty())
        .count();
    let ends_word =
        |&end: &usize| !is_blank(line[end - 1]) && line.get(end).is_none_or(|&byte| is_blank(byte));
    if let Some(end) = (1..=line.len())
        .rev()
        .filter(ends_word)
        .nth(words.saturating_sub(1))
    {
        let longest = LONGEST_NUMBER + wanted.len().min(LONGEST_NUMBER);
        starts.extend(end.saturating_sub(longest)..end);
    }
    starts
}

/// Quotes both sides from the last line on which they differ.
fn wrong_ending(answer: &[u8], output: &[u8], rules: &Comparison) -> Mismatch {
    let is_newline = |&byte: &u8| byte == b'\n';
    let mut printed = output.rsplit(is_newline);
    let (mut expected, mut actual) = (answer, None);
    for line in answer.rsplit(is_newline) {
        (expected, actual) = (line, printed.next());
        if !actual.is_some_and(|actual| bytes_match(expected, actual, rules)) {
            break;
        }
    }
    if output.is_empty() {
        actual = None;
    }
    Mismatch::Ending {
        expected: quote(expected.trim_ascii_end()),
        actual: actual.map(|line| quote_end(line.trim_ascii_end())),
    }
}

/// A long line is cut at its start, since its end is what matters.
fn quote_end(line: &[u8]) -> String {
    const SHOWN_BYTES: usize = 36;
    if line.len() <= SHOWN_BYTES {
        return quote(line);
    }
    let end = &line[line.len() - SHOWN_BYTES..];
    let whole_letters = &end[count_leading(end, continues_character)..];
    quote(&["…".as_bytes(), whole_letters].concat())
}

pub fn has_words(text: &[u8]) -> bool {
    match str::from_utf8(text) {
        Ok(text) => !text.chars().all(separates_words),
        Err(_) => true,
    }
}

pub fn differing_last_words(answer: &[u8], output: &[u8], rules: &Comparison) -> Option<Mismatch> {
    let (Ok(answer_text), Ok(output_text)) = (str::from_utf8(answer), str::from_utf8(output))
    else {
        // In a legacy code page, any byte outside ASCII may be a letter.
        return last_differing_word(answer, output, rules);
    };
    let answer = answer_text.replace(separates_words, " ");
    let output = output_text.replace(separates_words, " ");
    last_differing_word(answer.as_bytes(), output.as_bytes(), rules)
}

fn separates_words(character: char) -> bool {
    match character {
        // The Arabic comma, semicolon and question mark, and the Indic full stop.
        '\u{60c}' | '\u{61b}' | '\u{61f}' | '\u{964}' => true,
        // These scripts have accents and tone marks that are no letters, and yet belong to their word.
        '\u{300}'..='\u{1fff}' | '\u{3099}' | '\u{309a}' => false,
        _ => !character.is_alphanumeric(),
    }
}

fn last_differing_word(answer: &[u8], output: &[u8], rules: &Comparison) -> Option<Mismatch> {
    let mut printed = words_from_the_end(output);
    for expected in words_from_the_end(answer) {
        let actual = printed.next();
        if actual.map(|word| folded(word, rules.case)) != Some(folded(expected, rules.case)) {
            return Some(Mismatch::Ending {
                expected: quote(expected),
                actual: actual.map(quote),
            });
        }
    }
    None
}

fn words_from_the_end(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = text.rsplit(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use judge_model::comparison::Tolerance;

    use super::*;

    fn ends_with(output: &str, answer: &str, rules: &Comparison) -> bool {
        compare_ends(answer.as_bytes(), output.as_bytes(), rules)
            .unwrap()
            .is_none()
    }

    #[test]
    fn the_answer_must_start_a_word_and_end_the_output() {
        let rules = Comparison::default();
        for output in [
            "4",
            "Change owed: 4\n",
            "Owed:4 \n\n",
            "Owed: Owed: \n4\n",
            "Сума: 4",
        ] {
            assert!(ends_with(output, "4\n", &rules), "{output}");
        }
        for output in ["", "14", "Owed: -4", "0.4", "1e4", "4.0", "4 coins", "4\n5"] {
            assert!(!ends_with(output, "4\n", &rules), "{output}");
        }
    }

    #[test]
    fn a_drawing_keeps_its_shape() {
        let rules = Comparison::default();
        assert!(ends_with("Height:  #\n##\n", " #\n##\n", &rules));
        assert!(!ends_with("Height:#\n##\n", " #\n##\n", &rules));
        assert!(!ends_with("Height:  #\n ##\n", " #\n##\n", &rules));
        assert!(!ends_with("Height: ##\n", "#\n", &rules));
        assert!(!ends_with("##\n", " #\n##\n", &rules));
    }

    #[test]
    fn a_tolerance_and_ignored_case_hold_after_a_prompt() {
        let rules = Comparison {
            tolerance: Tolerance::of(Some(0.01), None),
            case: LetterCase::Ignored,
            ..Comparison::default()
        };
        assert!(ends_with("Radius:3.14159 CM\n", "3.14 cm\n", &rules));
        assert!(ends_with("R: Area 3.14159\n", "area 3.14\n", &rules));
        for output in ["R: 13.14 cm", "R: -3.14 cm", "R: 3.2 cm", "R: 0.3.14 cm"] {
            assert!(!ends_with(output, "3.14 cm\n", &rules), "{output}");
        }
    }
}
