//! Blanks out comments and literals, in languages with C's lexical rules.

/// The longest character literal, in bytes, with its quotes and escapes.
const LONGEST_CHARACTER: usize = 16;

/// What a quote turned out to open.
enum Quoted {
    Literal {
        length: usize,
    },
    /// Nothing, as with Rust's `'a` and C++'s `1'000`. It took this many bytes to find that out.
    NoLiteral {
        scanned: usize,
    },
}

struct CommentScanner<'a> {
    source: &'a str,
    /// Before this offset a `"` opens nothing, since its line has an unclosed one. Scanning the line again for each
    /// further quote would take quadratic time.
    unclosed_until: usize,
}

/// The source with spaces in place of comments and string literals. Its lines stay where they were.
pub fn code_only(source: &str) -> String {
    let mut scanner = CommentScanner {
        source,
        unclosed_until: 0,
    };
    let mut code = String::with_capacity(source.len());
    let mut offset = 0;
    while let Some(letter) = source[offset..].chars().next() {
        let Some(length) = scanner.comment_or_literal_at(offset) else {
            code.push(letter);
            offset += letter.len_utf8();
            continue;
        };
        for hidden in source[offset..offset + length].chars() {
            code.push(if hidden == '\n' { '\n' } else { ' ' });
        }
        offset += length;
    }
    code
}

impl CommentScanner<'_> {
    /// The length in bytes of the comment or literal that starts at `offset`, if one does.
    fn comment_or_literal_at(&mut self, offset: usize) -> Option<usize> {
        let rest = &self.source[offset..];
        match rest.as_bytes() {
            [b'/', b'/', ..] => Some(rest.find('\n').unwrap_or(rest.len())),
            [b'/', b'*', ..] => Some(length_between(rest, "/*", "*/")),
            [b'"', b'"', b'"', ..] => Some(length_between(rest, "\"\"\"", "\"\"\"")),
            [b'`', ..] => Some(length_between(rest, "`", "`")),
            [b'"', ..] => self.string_at(offset),
            [b'\'', ..] => character_length(rest),
            _ => None,
        }
    }

    fn string_at(&mut self, offset: usize) -> Option<usize> {
        if offset < self.unclosed_until {
            return None;
        }
        match scan_quoted(&self.source[offset..], '"') {
            Quoted::Literal { length } => Some(length),
            Quoted::NoLiteral { scanned } => {
                self.unclosed_until = offset + scanned;
                None
            }
        }
    }
}

/// The length of `text`, which starts with `open`, up to the end of `close`. What is never closed runs to the end.
fn length_between(text: &str, open: &str, close: &str) -> usize {
    match text[open.len()..].find(close) {
        Some(inner_length) => open.len() + inner_length + close.len(),
        None => text.len(),
    }
}

fn character_length(text: &str) -> Option<usize> {
    let start = &text[..text.floor_char_boundary(LONGEST_CHARACTER)];
    match scan_quoted(start, '\'') {
        Quoted::Literal { length } => Some(length),
        Quoted::NoLiteral { .. } => None,
    }
}

/// Looks on the same line for the quote that closes the one with which `text` starts.
fn scan_quoted(text: &str, quote: char) -> Quoted {
    // Only an escape such as `'\x41'` puts more than one character between single quotes.
    let holds_one_character = quote == '\'' && !text[1..].starts_with('\\');
    let mut letters = text.char_indices().skip(1);
    while let Some((index, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if letter == quote {
            return Quoted::Literal { length: index + 1 };
        } else if letter == '\n' || (holds_one_character && index > 1) {
            return Quoted::NoLiteral { scanned: index };
        }
    }
    Quoted::NoLiteral {
        scanned: text.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_are_not_code() {
        let source = "a /* main( */ b // main(\n\"main(\\\"\" '\"' c<'x> '\\'' 1'000 main(";
        assert_eq!(
            code_only(source).split_whitespace().collect::<Vec<_>>(),
            ["a", "b", "c<'x>", "1'000", "main("]
        );
    }

    #[test]
    fn an_unclosed_quote_hides_nothing_and_ends_with_its_line() {
        assert_eq!(code_only("a \"b \\\" c\n\"d\" e"), "a \"b \\\" c\n    e");
    }
}
