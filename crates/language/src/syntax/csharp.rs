//! Recognises a C# program that has no `Main` method, or that has a function inside a method.

use super::words::{is_word, words_and_marks};

const IMPORT_STARTS: [&str; 3] = ["using ", "global using ", "extern "];
const DECLARATION_WORDS: [&str; 7] = [
    "namespace",
    "class",
    "struct",
    "interface",
    "enum",
    "record",
    "delegate",
];
/// These make `else if (a) {` and `new Point(1) {` look like the start of a function.
const STATEMENT_WORDS: [&str; 12] = [
    "new", "return", "else", "if", "for", "foreach", "while", "switch", "using", "lock", "fixed",
    "when",
];

/// Whether the first thing after the imports is a statement rather than a declaration. `code` has no comments.
pub fn has_top_level_statements(code: &str) -> bool {
    let lines: Vec<&str> = code
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    for piece in lines.join(" ").split_inclusive([';', '{']) {
        let piece = without_attributes(piece);
        if !is_import(piece) {
            return !piece.is_empty() && !is_declaration(piece);
        }
    }
    false
}

/// An attribute whose arguments hold a brace is not closed within the piece. It leaves nothing.
fn without_attributes(piece: &str) -> &str {
    let mut depth = 0;
    for (index, letter) in piece.char_indices() {
        match letter {
            '[' => depth += 1,
            ']' => depth -= 1,
            _ if depth == 0 && !letter.is_whitespace() => return piece[index..].trim_end(),
            _ => {}
        }
    }
    ""
}

fn is_import(piece: &str) -> bool {
    // `using var reader = new Reader();` is a statement.
    !piece.contains('(') && IMPORT_STARTS.iter().any(|start| piece.starts_with(start))
}

fn is_declaration(piece: &str) -> bool {
    piece
        .split_whitespace()
        .any(|word| DECLARATION_WORDS.contains(&word))
}

/// Whether a function is declared in the body of another. `code` has no comments or literals.
pub fn has_local_function(code: &str) -> bool {
    // After a forgotten brace, the next method would seem to be one.
    if code.matches('{').count() != code.matches('}').count() {
        return false;
    }
    let tokens: Vec<&str> = words_and_marks(code).collect();
    // For each open brace, whether it holds statements. For each open bracket, whether it may hold parameters.
    let (mut braces, mut brackets) = (Vec::new(), Vec::new());
    let mut is_in_declaration = false;
    for (index, &token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        match token {
            "{" => {
                braces.push(!is_in_declaration);
                is_in_declaration = false;
            }
            "}" => braces.truncate(braces.len().saturating_sub(1)),
            ";" => is_in_declaration = false,
            "(" => brackets.push(braces.last() == Some(&true) && ends_with_type_and_name(before)),
            ")" => {
                let ends_parameters = brackets.pop() == Some(true);
                if ends_parameters && matches!(after, ["{", ..] | ["=", ">", ..]) {
                    return true;
                }
            }
            // As in `where T : class`.
            _ if before.ends_with(&[":"]) => {}
            _ => is_in_declaration |= DECLARATION_WORDS.contains(&token),
        }
    }
    false
}

fn ends_with_type_and_name(tokens: &[&str]) -> bool {
    let is_name = |token: &str| is_word(token) && !STATEMENT_WORDS.contains(&token);
    match *tokens {
        [.., "]" | ">" | "?", name] => is_name(name),
        [.., end_of_type, name] => is_name(end_of_type) && is_name(name),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_function_in_a_body_is_local() {
        for (body, is_local) in [
            ("int Add(int a, int b) { return a + b; }", true),
            ("static List<int> None() => null;", true),
            ("if (a) { int[] Pair() { return b; } }", true),
            ("if (a) { } else if (b) { }", false),
            ("var p = new Point(1) { Y = 2 };", false),
            ("int a = b while (a > 0) { }", false),
            ("int a = b Print(a);", false),
            ("} static void Next() {", false),
            ("static void AfterForgottenBrace() {", false),
        ] {
            let code = format!("namespace N {{ class P {{ static void Main() {{ {body} }} }} }}");
            assert_eq!(has_local_function(&code), is_local, "{body}");
        }
    }
}
