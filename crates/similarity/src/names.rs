//! Tells the names that a student chose from those of the library, which no disguise can change.

use foldhash::HashMap;
use judge_language::{Token, TokenKind};

/// The word that follows one of these is being defined.
const DEFINING_WORDS: [&str; 14] = [
    "def",
    "fn",
    "fun",
    "func",
    "function",
    "procedure",
    "class",
    "struct",
    "record",
    "enum",
    "define",
    "as",
    "type",
    "module",
];
const MEMBER_MARKS: [&str; 4] = [".", "->", "::", "?."];
/// After a list of parameters, one of these shows that the function is being defined and not called.
const AFTER_PARAMETERS: [&str; 7] = [
    "{", "throws", "const", "=>", "noexcept", "override", "where",
];
/// In tokens.
const LONGEST_PARAMETERS: usize = 80;

/// Numbers a program's own names in the order in which they first appear.
#[derive(Default)]
pub struct OwnNames<'a> {
    numbers: HashMap<&'a str, u32>,
}

impl<'a> OwnNames<'a> {
    /// A name is the library's if it is only ever called or used as a member, and never defined.
    pub fn add_from(&mut self, code: &[Token<'a>]) {
        for (index, token) in code.iter().enumerate() {
            let is_new_word =
                token.kind == TokenKind::Word && !self.numbers.contains_key(token.text);
            if is_new_word && !is_only_used(&code[..index], &code[index + 1..]) {
                self.numbers.insert(token.text, self.numbers.len() as u32);
            }
        }
    }

    pub fn number_of(&self, word: &str) -> Option<u32> {
        self.numbers.get(word).copied()
    }
}

/// Whether the word between these tokens is called or taken from something, and not defined or given a value.
fn is_only_used(before: &[Token<'_>], after: &[Token<'_>]) -> bool {
    let previous = before.last().map_or("", |token| token.text);
    let next = after.first().map_or("", |token| token.text);
    if DEFINING_WORDS.contains(&previous) || next == "=" {
        return false;
    }
    let is_macro = next == "!"
        && after
            .get(1)
            .is_some_and(|token| ["(", "["].contains(&token.text));
    if previous == "." || is_macro {
        return true;
    }
    if next == "(" {
        return !is_followed_by_body(after);
    }
    MEMBER_MARKS.contains(&previous)
}

/// `tokens` start with a bracket.
fn is_followed_by_body(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0;
    for pair in tokens.windows(2).take(LONGEST_PARAMETERS) {
        match pair[0].text {
            "(" => depth += 1,
            ")" if depth == 1 => {
                let has_return_type =
                    pair[1].text == ":" && tokens.get(2).is_some_and(|token| token.text == ":");
                return AFTER_PARAMETERS.contains(&pair[1].text) || has_return_type;
            }
            ")" => depth -= 1,
            _ => {}
        }
    }
    false
}
