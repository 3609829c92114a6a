//! Just enough of each language's syntax to tell code from comments, and to see which files use which.

use super::Style;
use crate::model::submission::{file_name, stem};

/// The source with comments and string literals blanked out, for languages with C's lexical rules.
pub fn code_only(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(next) = rest.chars().next() {
        let until =
            |open: usize, close: &str| rest[open..].find(close).map_or(rest.len(), |at| open + at + close.len());
        let skipped = match next {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => until(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => until(3, "\"\"\""),
            '`' => until(1, "`"),
            '"' | '\'' => literal_length(rest, next),
            _ => 0,
        };
        if skipped == 0 {
            code.push(next);
        } else {
            code.extend(rest[..skipped].chars().map(|letter| if letter == '\n' { '\n' } else { ' ' }));
        }
        rest = &rest[skipped.max(next.len_utf8())..];
    }
    code
}

/// Zero if the quote opens no literal, as with Rust's `'a` and C++'s `1'000`.
fn literal_length(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((index, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '\n' => return 0,
            _ if letter == quote => return index + 1,
            _ if quote == '\'' && index > 1 && !text[1..].starts_with('\\') => return 0,
            _ => {}
        }
    }
    0
}

/// Whether `source` imports or includes the file at `path`.
pub fn uses(style: Style, source: &str, path: &str) -> bool {
    let words = |line: &str, wanted: &str| {
        line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == wanted)
    };
    let quoted_file = |line: &str| {
        line.split(['"', '\'', '<', '>'])
            .skip(1)
            .any(|inside| [file_name(path), stem(path)].contains(&file_name(inside)))
    };
    source.lines().map(str::trim_start).any(|line| match style {
        Style::C => line.starts_with('#') && line.contains("include") && line.contains('.') && quoted_file(line),
        Style::Python => (line.starts_with("import ") || line.starts_with("from ")) && words(line, stem(path)),
        Style::JavaScript => line.contains("./") && quoted_file(line),
        Style::Rust => words(line, "mod") && words(line, stem(path)),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_are_not_code() {
        let source = "a /* main( */ b // main(\n\"main(\\\"\" '\"' c<'x> '\\'' 1'000 main(";
        assert_eq!(code_only(source).split_whitespace().collect::<Vec<_>>(), ["a", "b", "c<'x>", "1'000", "main("]);
    }
}
