//! Joins the pieces of a formula, with the brackets and spaces that keep its meaning in plain text.

/// A fraction between these needs no brackets of its own.
const LOOSE_OPERATORS: &str = "+-±=<>≤≥≠≈,;";
const OPENING_BRACKETS: &str = "(⌊⌈";
const CLOSING_BRACKETS: &str = ")⌋⌉";

pub enum FormulaPiece {
    /// Written as it is, whatever its neighbours are.
    Plain(String),
    /// `√n` or `_i`, which must not run into a letter or a digit.
    Prefixed { sign: char, operand: String },
    /// `a/b`, which gets brackets beside anything that binds tightly.
    Fraction(String),
    /// A name such as `log`, which stands apart from letters and digits.
    Function(String),
}

impl FormulaPiece {
    fn first_character(&self) -> Option<char> {
        match self {
            Self::Prefixed { sign, .. } => Some(*sign),
            Self::Plain(text) | Self::Fraction(text) | Self::Function(text) => text.chars().next(),
        }
    }
}

pub fn join_pieces(pieces: &[FormulaPiece]) -> String {
    let mut text = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        text += &write_between(&text, piece, &pieces[index + 1..]);
    }
    text.trim()
        .replace("⌊ ", "⌊")
        .replace(" ⌋", "⌋")
        .replace("⌈ ", "⌈")
        .replace(" ⌉", "⌉")
}

/// The piece's text, with the brackets or spaces that it needs between the text `before` and the pieces `after`.
fn write_between(before: &str, piece: &FormulaPiece, after: &[FormulaPiece]) -> String {
    match piece {
        FormulaPiece::Plain(text) => text.clone(),
        FormulaPiece::Prefixed { sign, operand } if starts_with_letter_or_digit(after) => {
            format!("{sign}({operand})")
        }
        FormulaPiece::Prefixed { sign, operand } => format!("{sign}{}", bracketed(operand)),
        FormulaPiece::Fraction(fraction) if ends_loosely(before) && starts_loosely(after) => {
            fraction.clone()
        }
        FormulaPiece::Fraction(fraction) => format!("({fraction})"),
        FormulaPiece::Function(name) => {
            let mut text = name.clone();
            if before.ends_with(char::is_alphanumeric) {
                text.insert(0, ' ');
            }
            if starts_with_letter_or_digit(after) {
                text.push(' ');
            }
            text
        }
    }
}

fn starts_with_letter_or_digit(pieces: &[FormulaPiece]) -> bool {
    let first = pieces.iter().find_map(FormulaPiece::first_character);
    first.is_some_and(char::is_alphanumeric)
}

/// Whether a fraction could follow `text` without brackets.
fn ends_loosely(text: &str) -> bool {
    let Some(last) = text.trim_end().chars().next_back() else {
        return true;
    };
    LOOSE_OPERATORS.contains(last) || OPENING_BRACKETS.contains(last)
}

/// Whether a fraction could come before `pieces` without brackets.
fn starts_loosely(pieces: &[FormulaPiece]) -> bool {
    for first in pieces.iter().filter_map(FormulaPiece::first_character) {
        if !first.is_whitespace() {
            return LOOSE_OPERATORS.contains(first) || CLOSING_BRACKETS.contains(first);
        }
    }
    true
}

/// In brackets, unless it is one symbol or one number.
pub fn bracketed(text: &str) -> String {
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number || text.chars().count() == 1 {
        return text.to_owned();
    }
    format!("({text})")
}

/// `⁻¹⁸` where Unicode has the characters, and otherwise `^(k+1)`.
pub fn superscript(text: &str) -> String {
    match in_raised_characters(text) {
        Some(raised) => raised,
        None => format!("^{}", bracketed(text)),
    }
}

pub fn subscript(text: &str) -> String {
    format!("_{}", bracketed(text))
}

/// The text in raised characters, such as `⁻¹⁸`, if every character has such a form.
pub fn in_raised_characters(text: &str) -> Option<String> {
    text.chars().map(raised_character).collect()
}

fn raised_character(letter: char) -> Option<char> {
    let position = "0123456789+-n".find(letter)?;
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ".chars().nth(position)
}
