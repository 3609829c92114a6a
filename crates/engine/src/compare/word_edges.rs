//! Tells whether a piece of text stands by itself, or is part of a longer word or number.

use super::bytes::{LONGEST_CHARACTER_BYTES, continues_character};

/// Where `piece` first stands by itself in `text`, at or after `from`. The answer is the offset of its end.
pub fn find_standing_alone(text: &[u8], piece: &[u8], from: usize) -> Option<usize> {
    let finder = memchr::memmem::Finder::new(piece);
    let mut from = from;
    while let Some(offset) = finder.find(text.get(from..)?) {
        let (start, end) = (from + offset, from + offset + piece.len());
        if !joins_before(&text[..start], piece) && !joins_after(piece, &text[end..]) {
            return Some(end);
        }
        from = start + 1;
    }
    None
}

/// Whether `piece` goes on with a word or a number that `before` has begun.
pub fn joins_before(before: &[u8], piece: &[u8]) -> bool {
    if is_in_word(last_letter(before)) && is_in_word(first_letter(piece)) {
        return true;
    }
    match piece {
        [b'0'..=b'9', ..] => ends_with_sign(before) || ends_with_decimal_point(before),
        [b'.', b'0'..=b'9', ..] => ends_with_digit(before) || ends_with_sign(before),
        [b'-' | b'+', b'0'..=b'9', ..] => {
            matches!(
                before,
                [.., b'0'..=b'9'] | [.., b'0'..=b'9' | b'.', b'e' | b'E']
            )
        }
        _ => false,
    }
}

fn joins_after(piece: &[u8], after: &[u8]) -> bool {
    let has_decimal_part = ends_with_digit(piece) && matches!(after, [b'.', b'0'..=b'9', ..]);
    has_decimal_part || (is_in_word(last_letter(piece)) && is_in_word(first_letter(after)))
}

fn ends_with_digit(text: &[u8]) -> bool {
    text.last().is_some_and(u8::is_ascii_digit)
}

fn ends_with_sign(text: &[u8]) -> bool {
    matches!(last_letter(text), Some('-' | '+' | '−'))
}

/// The point in `0.4` and in `.4`, but not in `owed.4` or `wait...4`.
fn ends_with_decimal_point(text: &[u8]) -> bool {
    let Some(before_point) = text.strip_suffix(b".") else {
        return false;
    };
    !last_letter(before_point).is_some_and(|letter| letter == '.' || letter.is_alphabetic())
}

fn is_in_word(letter: Option<char>) -> bool {
    match letter {
        // Accents that follow their letter.
        Some('_' | '\u{300}'..='\u{36f}') => true,
        // Thai, Lao, Khmer, Japanese and Chinese are written without spaces, so a word may start anywhere.
        Some('\u{e00}'..='\u{eff}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}') | None => {
            false
        }
        Some(letter) => letter.is_alphanumeric(),
    }
}

fn first_letter(text: &[u8]) -> Option<char> {
    let start = &text[..text.len().min(LONGEST_CHARACTER_BYTES)];
    start.utf8_chunks().next()?.valid().chars().next()
}

fn last_letter(text: &[u8]) -> Option<char> {
    let end = &text[text.len().saturating_sub(LONGEST_CHARACTER_BYTES)..];
    let start = end.iter().rposition(|&byte| !continues_character(byte))?;
    first_letter(&end[start..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(text: &str, piece: &str) -> bool {
        find_standing_alone(text.as_bytes(), piece.as_bytes(), 0).is_some()
    }

    #[test]
    fn a_number_keeps_its_sign_its_decimals_and_its_exponent() {
        for text in [
            "4", "owed: 4.", "(4)", "$4", "3,4,5", "14 or 4", "wait...4", "4%",
        ] {
            assert!(holds(text, "4"), "{text}");
        }
        for text in [
            "14", "41", "-4", "+4", "−4", "0.4", ".4", "4.5", "4.0", "4e3", "1e4", "1e-4", "x4",
        ] {
            assert!(!holds(text, "4"), "{text}");
        }
        assert!(holds("is -4", "-4") && !holds("1e-4", "-4") && !holds("-45", "-4"));
        assert!(holds("is .5", ".5") && !holds("1.5", ".5"));
    }

    #[test]
    fn a_word_is_not_found_inside_a_longer_one() {
        assert!(holds("invalid, then valid!", "valid"));
        assert!(
            !holds("invalid", "valid") && !holds("is_valid", "valid") && !holds("невярно", "вярно")
        );
        assert!(holds("操作成功了", "成功") && holds("x$0", "$0"));
    }
}
