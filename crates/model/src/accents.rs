//! Tells apart texts that look the same, since Unicode has two ways to write a letter such as é.

use std::iter;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc, is_nfc_quick};

/// The text with each accented letter as one character, where Unicode has one. Bytes that are not UTF-8 stay.
pub fn compose(text: &[u8]) -> Vec<u8> {
    convert_valid_parts(text, |valid| valid.nfc().collect())
}

/// Writes the accents of a text that is not composed as escapes, such as `e\u{301}`. Composed text stays as it is, so
/// scripts whose marks are always separate characters remain readable.
pub fn escape_uncomposed(text: &[u8]) -> Vec<u8> {
    convert_valid_parts(text, |valid| {
        if is_nfc(valid) {
            return valid.to_owned();
        }
        let mut shown = String::new();
        for letter in valid.chars() {
            if may_be_composed(letter) {
                shown.extend(letter.escape_unicode());
            } else {
                shown.push(letter);
            }
        }
        shown
    })
}

/// Whether the text starts with a character that belongs to the one before it, as an accent does.
pub fn starts_with_accent(text: &[u8]) -> bool {
    let Some(chunk) = text[..text.len().min(char::MAX_LEN_UTF8)]
        .utf8_chunks()
        .next()
    else {
        return false;
    };
    chunk.valid().chars().next().is_some_and(may_be_composed)
}

/// Whether composing could join, move or replace the character.
fn may_be_composed(letter: char) -> bool {
    canonical_combining_class(letter) != 0 || is_nfc_quick(iter::once(letter)) != IsNormalized::Yes
}

fn convert_valid_parts(text: &[u8], convert: impl Fn(&str) -> String) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        converted.extend_from_slice(convert(chunk.valid()).as_bytes());
        converted.extend_from_slice(chunk.invalid());
    }
    converted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_that_is_not_composed_gets_escapes() {
        for (text, shown) in [
            ("caf\u{e9}", "caf\u{e9}"),
            ("cafe\u{301}", r"cafe\u{301}"),
            ("हिन्दी", "हिन्दी"),
            ("\u{1112}\u{1161}", "\u{1112}\\u{1161}"),
            ("5\u{212b}", r"5\u{212b}"),
        ] {
            assert_eq!(escape_uncomposed(text.as_bytes()), shown.as_bytes());
        }
    }
}
