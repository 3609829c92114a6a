//! Cuts code that has lost its comments and literals into words, for the searches that need no more than that.

use std::iter;

/// Each word, and each other character that is not white space.
pub fn words_and_marks(code: &str) -> impl Iterator<Item = &str> {
    let mut rest = code;
    iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let word_length = rest.len() - rest.trim_start_matches(is_part_of_word).len();
        let (token, after) = rest.split_at(word_length.max(first.len_utf8()));
        rest = after;
        Some(token)
    })
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    words_and_marks(text).filter(|token| is_word(token))
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_part_of_word)
}

fn is_part_of_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}
