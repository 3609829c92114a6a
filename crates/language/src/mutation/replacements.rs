//! What may stand in place of one operator, word or number.

use crate::LanguageFamily::{self, Bash, C, Haskell, Kotlin, Pascal, R, Ruby, Rust, Sql};
use crate::syntax::{Token, TokenKind};

/// After one of these words comes a value or a name, and so no operator between two values.
const WORDS_BEFORE_VALUES: [&str; 21] = [
    "return", "in", "if", "else", "case", "and", "or", "not", "mut", "while", "match", "char",
    "int", "void", "long", "double", "float", "const", "auto", "string", "yield",
];

pub fn for_token_at(family: LanguageFamily, code: &[Token<'_>], index: usize) -> Vec<String> {
    let token = &code[index];
    let before = code[..index].last();
    let follows_value = before.is_some_and(ends_value);
    let texts = match token.kind {
        // In `pair.0` it names a field.
        TokenKind::Number if before.is_some_and(|mark| mark.text == ".") => &[],
        TokenKind::Number => return neighbours_of_number(token.text).unwrap_or_default(),
        TokenKind::Word if matches!(family, Pascal | Sql) => for_word(&token.text.to_lowercase()),
        TokenKind::Word => for_word(token.text),
        // There most marks redirect.
        TokenKind::Mark if family == Bash && ["<", ">", "|", "&"].contains(&token.text) => &[],
        TokenKind::Mark if !is_arithmetic(family, code, index) => &[],
        TokenKind::Mark if follows_value => for_mark_after_value(family, token.text),
        TokenKind::Mark => for_mark_before_value(token.text),
        TokenKind::Literal => return Vec::from_iter(next_character(token.text)),
        TokenKind::Comment => &[],
    };
    texts.iter().map(|text| (*text).to_owned()).collect()
}

/// Some marks do a second job: `&` makes a reference, and `<<` writes to a stream or a list.
fn is_arithmetic(family: LanguageFamily, code: &[Token<'_>], index: usize) -> bool {
    let (Some(before), Some(after)) = (code[..index].last(), code.get(index + 1)) else {
        return true;
    };
    let mark = &code[index];
    let is_beside_number = [before.kind, after.kind].contains(&TokenKind::Number);
    let is_evenly_spaced = (before.range().end == mark.start) == (mark.range().end == after.start);
    match (family, mark.text) {
        (C, "&") => is_beside_number || is_evenly_spaced,
        (Bash | C | Haskell | Ruby, "<<" | ">>") => is_beside_number,
        _ => true,
    }
}

/// `'b'` for `'a'`.
fn next_character(literal: &str) -> Option<String> {
    match literal.as_bytes() {
        [b'\'', letter, b'\''] if letter.is_ascii_alphanumeric() => {
            Some(format!("'{}'", char::from(letter + 1)))
        }
        _ => None,
    }
}

fn ends_value(token: &Token<'_>) -> bool {
    match token.kind {
        TokenKind::Word => !WORDS_BEFORE_VALUES.contains(&token.text),
        TokenKind::Mark => [")", "]", "++", "--"].contains(&token.text),
        _ => true,
    }
}

/// A comparison has two: its other boundary, and its opposite.
fn for_mark_after_value(family: LanguageFamily, mark: &str) -> &'static [&'static str] {
    match (family, mark) {
        (Haskell, "==") => &["/="],
        (Haskell, "/=") => &["=="],
        (Haskell, "|" | "++" | "<>") | (Ruby, "|") => &[],
        (Pascal | Sql, "=") => &["<>"],
        (Pascal | Sql, "<>") => &["="],
        (R, "%%") => &["%/%"],
        (R, "%/%") => &["%%"],
        (Rust, "..") => &["..="],
        (Rust, "..=") | (Ruby, "...") | (Kotlin, "..<") => &[".."],
        (Ruby, "..") => &["..."],
        (Kotlin, "..") => &[" until "],
        (_, "<") => &["<=", ">="],
        (_, "<=") => &["<", ">"],
        (_, ">") => &[">=", "<="],
        (_, ">=") => &[">", "<"],
        (_, "==") => &["!="],
        (_, "!=") => &["=="],
        (_, "===") => &["!=="],
        (_, "!==") => &["==="],
        (_, "&&") => &["||"],
        (_, "||") => &["&&"],
        (_, "+") => &["-"],
        (_, "-" | "*") => &["+"],
        (_, "/" | "//" | "%" | "**") => &["*"],
        (_, "&" | "^") => &["|"],
        (_, "|") => &["&"],
        (_, "<<") => &[">>"],
        (_, ">>") => &["<<"],
        (_, "+=") => &["-="],
        (_, "-=" | "*=") => &["+="],
        (_, "/=" | "//=" | "%=") => &["*="],
        (_, "&=" | "^=") => &["|="],
        (_, "|=") => &["&="],
        (_, "++") => &["--"],
        (_, "--") => &["++"],
        _ => &[],
    }
}

fn for_mark_before_value(mark: &str) -> &'static [&'static str] {
    match mark {
        "!" | "-" | "~" => &[""],
        "++" => &["--"],
        "--" => &["++"],
        _ => &[],
    }
}

fn for_word(word: &str) -> &'static [&'static str] {
    match word {
        "true" => &["false"],
        "false" => &["true"],
        "True" => &["False"],
        "False" => &["True"],
        "TRUE" => &["FALSE"],
        "FALSE" => &["TRUE"],
        "and" => &["or"],
        "or" => &["and"],
        "not" => &[""],
        "div" => &["mod"],
        "break" => &["continue"],
        "continue" => &["break"],
        "min" => &["max"],
        "max" => &["min"],
        "Min" => &["Max"],
        "Max" => &["Min"],
        "any" => &["all"],
        "all" => &["any"],
        "until" => &[".."],
        "-lt" => &["-le", "-ge"],
        "-le" => &["-lt", "-gt"],
        "-gt" => &["-ge", "-le"],
        "-ge" => &["-gt", "-lt"],
        "-eq" => &["-ne"],
        "-ne" => &["-eq"],
        _ => &[],
    }
}

/// Its whole part is made one more and one less, and what follows that is kept: a fraction, an exponent or a type.
fn neighbours_of_number(number: &str) -> Option<Vec<String>> {
    if let Some(digits) = number.strip_prefix("0x") {
        let neighbours = neighbours_of(u64::from_str_radix(digits, 16).ok()?);
        return Some(neighbours.map(|value| format!("{value:#x}")).collect());
    }
    let suffix = number.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    let digits = number.strip_suffix(suffix)?.replace('_', "");
    let is_other_base = digits.starts_with('0')
        && (digits.len() > 1 || suffix.starts_with(['x', 'X', 'b', 'B', 'o', 'O']));
    if is_other_base {
        return None;
    }
    let neighbours = neighbours_of(digits.parse().ok()?);
    Some(neighbours.map(|value| format!("{value}{suffix}")).collect())
}

fn neighbours_of(value: u64) -> impl Iterator<Item = u64> {
    [value.checked_add(1), value.checked_sub(1)]
        .into_iter()
        .flatten()
}
