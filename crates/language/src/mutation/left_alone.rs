//! Finds the tokens that are not worth a mutant: imports, the source's own tests, and brackets that look like operators.

use crate::LanguageFamily::{
    self, C, CSharp, Go, Haskell, Java, JavaScript, Kotlin, Pascal, Php, Python, R, Ruby, Rust,
    TypeScript,
};
use crate::syntax::{Token, TokenKind};

/// A line that has one of these only tells whether the file is the program.
const START_UP_WORDS: [&str; 2] = ["__name__", "__FILE__"];
const RUST_TESTS: [&str; 6] = ["#", "[", "cfg", "(", "test", ")"];
/// What may stand between the angle brackets of a type, beside words and numbers.
const MARKS_IN_TYPES: [&str; 11] = [",", "::", ".", "[", "]", "(", ")", "&", "*", "?", "'"];
/// In tokens.
const LONGEST_TYPE: usize = 60;

/// For each token, whether it stays as it is.
pub fn find(family: LanguageFamily, code: &[Token<'_>]) -> Vec<bool> {
    let mut is_left_alone = Vec::new();
    for line in code.chunk_by(|one, next| one.line == next.line) {
        is_left_alone.resize(is_left_alone.len() + line.len(), is_no_logic(family, line));
    }
    for start in 0..code.len() {
        let rest = &code[start..];
        let length = match (family, rest[0].text) {
            (Rust, "#") => rust_tests_length(rest),
            (Rust, "|") => closure_parameters_length(&code[..start], rest),
            (C | CSharp | Java | Kotlin | Rust | TypeScript, "<") => type_arguments_length(rest),
            _ => None,
        };
        is_left_alone[start..start + length.unwrap_or(0)].fill(true);
    }
    is_left_alone
}

fn is_no_logic(family: LanguageFamily, line: &[Token<'_>]) -> bool {
    if line[0].text == "#" {
        return line.get(1).is_none_or(|word| word.text != "define");
    }
    let is_import = import_words(family).contains(&line[0].text);
    is_import || line.iter().any(|word| START_UP_WORDS.contains(&word.text))
}

fn import_words(family: LanguageFamily) -> &'static [&'static str] {
    match family {
        Python => &["import", "from"],
        Go | Java | Kotlin => &["import", "package"],
        Haskell | JavaScript | TypeScript => &["import"],
        C | CSharp => &["using"],
        Rust => &["use"],
        Php => &["use", "require"],
        Ruby => &["require"],
        R => &["library", "require"],
        Pascal => &["uses"],
        _ => &[],
    }
}

/// From `#[cfg(test)]` to the end of the block that follows it.
fn rust_tests_length(rest: &[Token<'_>]) -> Option<usize> {
    let start = rest.iter().take(RUST_TESTS.len()).map(|token| token.text);
    if !start.eq(RUST_TESTS) {
        return None;
    }
    let mut depth = 0;
    for (index, token) in rest.iter().enumerate() {
        match (token.text, depth) {
            (";", 0) | ("}", 1) => return Some(index + 1),
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// `|a, b|`
fn closure_parameters_length(before: &[Token<'_>], rest: &[Token<'_>]) -> Option<usize> {
    if !["(", ",", "=", "move"].contains(&before.last()?.text) {
        return None;
    }
    let inside = rest[1..].iter().position(|token| token.text == "|")?;
    Some(inside + 2)
}

/// `<String, List<int[]>>`. Nothing if the bracket compares.
fn type_arguments_length(rest: &[Token<'_>]) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in rest.iter().enumerate().take(LONGEST_TYPE) {
        match token.text {
            "<" => depth += 1,
            ">" => depth -= 1,
            ">>" => depth -= 2,
            _ if token.line != rest[0].line => return None,
            mark if token.kind == TokenKind::Mark && !MARKS_IN_TYPES.contains(&mark) => {
                return None;
            }
            _ => {}
        }
        if depth <= 0 {
            return Some(index + 1);
        }
    }
    None
}
