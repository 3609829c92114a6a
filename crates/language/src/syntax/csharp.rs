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
        .filter(|line| !is_directive_or_attribute(line))
        .collect();
    for piece in lines.join(" ").split_inclusive([';', '{']) {
        let piece = piece.trim();
        if !is_import(piece) {
            return !piece.is_empty() && !is_declaration(piece);
        }
    }
    false
}

fn is_directive_or_attribute(line: &str) -> bool {
    line.trim_start().starts_with(['#', '['])
}

fn is_import(piece: &str) -> bool {
    IMPORT_STARTS.iter().any(|start| piece.starts_with(start))
}

fn is_declaration(piece: &str) -> bool {
    piece
        .split_whitespace()
        .any(|word| DECLARATION_WORDS.contains(&word))
}
