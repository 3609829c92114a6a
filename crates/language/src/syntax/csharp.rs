//! Recognises a C# program that has no `Main` method.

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
