//! Takes out a statement that ends its line and does something: an assignment or a call.

use super::Mutation;
use crate::LanguageFamily::{self, Bash, C, CSharp, Haskell, Java, Pascal, Php, Python, Rust, Sql};
use crate::syntax::{Token, TokenKind};

/// A line that starts with one of these steers the program, and is more than it holds.
const STEERING_WORDS: [&str; 16] = [
    "if", "elif", "elsif", "else", "for", "foreach", "while", "until", "unless", "do", "switch",
    "case", "when", "return", "assert", "function",
];
/// What follows the first name of an assignment or a call. That of a declaration is followed by another name.
const MARKS_AFTER_NAME: [&str; 20] = [
    "=", ":=", "<-", "+=", "-=", "*=", "/=", "//=", "%=", "^=", "|=", "&=", "++", "--", "(", "[",
    ".", "->", "<<", "!",
];

/// The removal of the statement that starts with the token at `start`, if such a statement does.
pub fn removal_at(family: LanguageFamily, code: &[Token<'_>], start: usize) -> Option<Mutation> {
    let first = &code[start];
    if matches!(family, Haskell | Sql) || !starts_statement(&code[..start], first) {
        return None;
    }
    let line = code[start..]
        .chunk_by(|one, next| one.line == next.line)
        .next()?;
    let last = line.last()?;
    let needs_semicolon = matches!(family, C | CSharp | Java | Pascal | Php | Rust);
    let is_complete = last.text == ";" || (!needs_semicolon && can_end_statement(last));
    if !is_complete || last.last_line() != first.line || !is_action(line) || !is_balanced(line) {
        return None;
    }
    let replacement = match family {
        Python => "pass",
        Bash => ":",
        _ if needs_semicolon => ";",
        _ => "",
    };
    Some(Mutation {
        line: first.line,
        range: first.start..last.range().end,
        replacement: replacement.to_owned(),
    })
}

fn starts_statement(before: &[Token<'_>], first: &Token<'_>) -> bool {
    let Some(last) = before.last() else {
        return true;
    };
    if last.line != first.line {
        return ends_statement(last, first);
    }
    // As in `if (a) b++;`.
    let line_start = before.partition_point(|token| token.line < first.line);
    STEERING_WORDS.contains(&before[line_start].text) && [")", ":", "else"].contains(&last.text)
}

fn ends_statement(token: &Token<'_>, next: &Token<'_>) -> bool {
    let ends_line = token.last_line() < next.line;
    ends_line && (can_end_statement(token) || [";", "{", ":"].contains(&token.text))
}

fn can_end_statement(token: &Token<'_>) -> bool {
    token.kind != TokenKind::Mark || [")", "]", "}", "++", "--"].contains(&token.text)
}

fn is_action(line: &[Token<'_>]) -> bool {
    let line = match line[0].text {
        "*" | "++" | "--" => &line[1..],
        _ => line,
    };
    let [name, next, ..] = line else {
        return false;
    };
    name.kind == TokenKind::Word
        && !STEERING_WORDS.contains(&name.text)
        && MARKS_AFTER_NAME.contains(&next.text)
}

fn is_balanced(line: &[Token<'_>]) -> bool {
    let mut depth = 0;
    for token in line {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => return false,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}
