//! Tells a source's code from its comments and literals.

use std::ops::Range;

use super::lexicon::Lexicon;
use super::lexicon_scanner::{LexiconScanner, pattern_length};
use crate::LanguageFamily;

/// The longest character literal, in bytes, with its quotes and escapes.
const LONGEST_CHARACTER: usize = 16;
/// C++ allows no longer word between a raw string's quote and its bracket.
const LONGEST_RAW_DELIMITER: usize = 16;
/// After one of these, a slash in JavaScript opens a pattern and does not divide.
const BEFORE_PATTERN: [char; 9] = ['(', '[', ',', '=', ':', '!', '&', '|', '?'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PieceKind {
    Comment,
    Literal,
}

/// A part of a source that is not code.
pub(super) struct Piece {
    pub kind: PieceKind,
    pub range: Range<usize>,
}

/// A source, with its comments and literals found.
pub struct ScannedSource<'a> {
    source: &'a str,
    pieces: Vec<Piece>,
}

struct Scanner<'a> {
    family: LanguageFamily,
    source: &'a str,
    /// Before this offset a quote opens nothing, since its line has an unclosed one. Scanning the line again for each
    /// further quote would take quadratic time.
    unclosed_until: usize,
}

/// The source with spaces in place of comments and literals. Its lines stay where they were.
pub fn code_only(family: LanguageFamily, source: &str) -> String {
    ScannedSource::new(family, source).code()
}

/// A comment or a string that is never closed would hide the rest of a source. This takes out what opens it.
pub fn without_unclosed_opening(family: LanguageFamily, mut source: String) -> String {
    // Only what is never closed will reach over this.
    source.push('\n');
    let scanned = ScannedSource::new(family, &source);
    let Some(last) = scanned.pieces.last().map(|piece| piece.range.clone()) else {
        return source;
    };
    let is_opened_by_mark = source[last.start..].starts_with(['/', '"', '\'', '`', '{', '(']);
    if last.end == source.len() && is_opened_by_mark {
        source.replace_range(last.start..=last.start, " ");
    }
    source
}

impl<'a> ScannedSource<'a> {
    pub fn new(family: LanguageFamily, source: &'a str) -> Self {
        if let Some(lexicon) = Lexicon::of(family) {
            let pieces = LexiconScanner::scan(family, lexicon, source);
            return Self { source, pieces };
        }
        let mut scanner = Scanner {
            family,
            source,
            unclosed_until: 0,
        };
        let mut pieces = Vec::new();
        let mut offset = 0;
        while let Some(letter) = source[offset..].chars().next() {
            let Some((kind, length)) = scanner.piece_at(offset) else {
                offset += letter.len_utf8();
                continue;
            };
            let range = offset..offset + length;
            pieces.push(Piece { kind, range });
            offset += length;
        }
        Self { source, pieces }
    }

    /// With spaces in place of comments and literals.
    pub fn code(&self) -> String {
        self.blank_out(self.pieces.iter())
    }

    /// With spaces in place of comments.
    pub fn without_comments(&self) -> String {
        self.blank_out(self.pieces_of(PieceKind::Comment))
    }

    /// What stands between the quotes of each literal, with its escapes as they are written.
    pub fn literals(&self) -> impl Iterator<Item = &'a str> {
        self.pieces_of(PieceKind::Literal)
            .map(|piece| self.source[piece.range.clone()].trim_matches(['"', '\'', '`']))
    }

    /// Each with its marks.
    pub fn comments(&self) -> impl Iterator<Item = &'a str> {
        self.pieces_of(PieceKind::Comment)
            .map(|piece| &self.source[piece.range.clone()])
    }

    /// In the order of the source.
    pub(super) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    fn pieces_of(&self, kind: PieceKind) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(move |piece| piece.kind == kind)
    }

    fn blank_out<'p>(&self, pieces: impl Iterator<Item = &'p Piece>) -> String {
        let mut kept = String::with_capacity(self.source.len());
        let mut done = 0;
        for piece in pieces {
            kept.push_str(&self.source[done..piece.range.start]);
            for hidden in self.source[piece.range.clone()].chars() {
                kept.push(if hidden == '\n' { '\n' } else { ' ' });
            }
            done = piece.range.end;
        }
        kept + &self.source[done..]
    }
}

impl Scanner<'_> {
    /// The comment or literal that starts at `offset`, if one does, and its length in bytes.
    fn piece_at(&mut self, offset: usize) -> Option<(PieceKind, usize)> {
        if let Some(length) = self.comment_at(offset) {
            return Some((PieceKind::Comment, length));
        }
        Some((PieceKind::Literal, self.literal_at(offset)?))
    }

    fn comment_at(&self, offset: usize) -> Option<usize> {
        let rest = &self.source[offset..];
        match (self.family, rest.as_bytes()) {
            (LanguageFamily::Python, [b'#', ..]) => Some(line_length(rest)),
            (LanguageFamily::Python, _) => None,
            (_, [b'/', b'/', ..]) => Some(line_length(rest)),
            (LanguageFamily::Rust, [b'/', b'*', ..]) => Some(nested_length(rest, "/*", "*/")),
            (_, [b'/', b'*', ..]) => Some(raw_length(rest, 2, "*/")),
            _ => None,
        }
    }

    fn literal_at(&mut self, offset: usize) -> Option<usize> {
        use LanguageFamily::{C, CSharp, Go, Java, JavaScript, Python, Rust, TypeScript};

        let rest = &self.source[offset..];
        match (self.family, rest.as_bytes()) {
            (C, [b'R', b'"', ..]) => cpp_raw_string_length(rest),
            (Rust, [b'r', b'"' | b'#', ..]) => rust_raw_string_length(rest),
            (Rust, [b'"', ..]) | (JavaScript | TypeScript, [b'`', ..]) => {
                Some(escaped_length(rest, &rest[..1]))
            }
            (Java | Python, [b'"', b'"', b'"', ..]) | (Python, [b'\'', b'\'', b'\'', ..]) => {
                Some(escaped_length(rest, &rest[..3]))
            }
            (CSharp, [b'"', b'"', b'"', ..]) => Some(raw_length(rest, 3, "\"\"\"")),
            (CSharp, [b'@', b'"', ..] | [b'@', b'$', b'"', ..]) => Some(verbatim_length(rest)),
            (JavaScript | TypeScript, [b'/', ..])
                if self.source[..offset].trim_end().ends_with(BEFORE_PATTERN) =>
            {
                pattern_length(rest)
            }
            (Go, [b'`', ..]) => Some(raw_length(rest, 1, "`")),
            (Python | JavaScript | TypeScript, [b'\'', ..]) => {
                self.one_line_string_at(offset, '\'')
            }
            (_, [b'"', ..]) => self.one_line_string_at(offset, '"'),
            (_, [b'\'', ..]) => character_length(rest),
            _ => None,
        }
    }

    fn one_line_string_at(&mut self, offset: usize, quote: char) -> Option<usize> {
        if offset < self.unclosed_until {
            return None;
        }
        let mut letters = self.source[offset..].char_indices().skip(1);
        self.unclosed_until = self.source.len();
        while let Some((index, letter)) = letters.next() {
            if letter == '\\' {
                letters.next();
            } else if letter == quote || letter == '\n' {
                self.unclosed_until = offset + index;
                return (letter == quote).then_some(index + 1);
            }
        }
        None
    }
}

pub(super) fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// The length of `text` up to the end of the first `close` after `start`. What is never closed runs to the end.
pub(super) fn raw_length(text: &str, start: usize, close: &str) -> usize {
    match text[start..].find(close) {
        Some(inner_length) => start + inner_length + close.len(),
        None => text.len(),
    }
}

/// The length of a string that may span lines, and in which a backslash escapes. `text` starts with `quote`.
fn escaped_length(text: &str, quote: &str) -> usize {
    let mut letters = text.char_indices().skip(quote.len());
    while let Some((index, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if text[index..].starts_with(quote) {
            return index + quote.len();
        }
    }
    text.len()
}

/// The length of a comment that may hold others. `open` and `close` have two bytes each.
pub(super) fn nested_length(text: &str, open: &str, close: &str) -> usize {
    let mut depth = 0;
    let mut offset = 0;
    while offset < text.len() {
        match &text.as_bytes()[offset..] {
            rest if rest.starts_with(open.as_bytes()) => depth += 1,
            rest if rest.starts_with(close.as_bytes()) => depth -= 1,
            _ => {
                offset += 1;
                continue;
            }
        }
        offset += 2;
        if depth == 0 {
            break;
        }
    }
    offset
}

/// `R"word( ... )word"`
fn cpp_raw_string_length(text: &str) -> Option<usize> {
    let start = &text[2..text.floor_char_boundary(LONGEST_RAW_DELIMITER + 3)];
    let (delimiter, _) = start.split_once('(')?;
    if delimiter.contains([' ', '"', '\n', ')']) {
        return None;
    }
    let close = format!("){delimiter}\"");
    Some(raw_length(text, delimiter.len() + 3, &close))
}

/// `r#" ... "#`, with any number of hashes.
fn rust_raw_string_length(text: &str) -> Option<usize> {
    let after_hashes = text[1..].trim_start_matches('#');
    let hashes = &text[1..text.len() - after_hashes.len()];
    if !after_hashes.starts_with('"') {
        return None;
    }
    Some(raw_length(text, hashes.len() + 2, &format!("\"{hashes}")))
}

/// `@" ... "`, in which two quotes stand for one.
fn verbatim_length(text: &str) -> usize {
    let mut length = raw_length(text, 0, "\"");
    loop {
        length = raw_length(text, length, "\"");
        if !text[length..].starts_with('"') {
            return length;
        }
        length += 1;
    }
}

/// Nothing if the quote opens no character, as in Rust's `'a` and C++'s `1'000`.
pub(super) fn character_length(text: &str) -> Option<usize> {
    let inner = &text[1..text.floor_char_boundary(LONGEST_CHARACTER)];
    let mut letters = inner.char_indices();
    let (_, first) = letters.next()?;
    let (after_first, second) = letters.next()?;
    if first != '\\' {
        return (second == '\'' && first != '\n').then_some(after_first + 2);
    }
    let (end, _) = letters.find(|(_, letter)| *letter == '\'')?;
    Some(end + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(family: LanguageFamily, source: &str) -> String {
        let code = code_only(family, source);
        code.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_and_literals_are_not_code() {
        let source = "a /* main( */ b // main(\n\"main(\\\"\" '\"' c<'x> '\\'' 1'000 main(";
        assert_eq!(words(LanguageFamily::C, source), "a b c<'x> 1'000 main(");
    }

    #[test]
    fn an_unclosed_quote_hides_nothing_and_ends_with_its_line() {
        assert_eq!(
            code_only(LanguageFamily::C, "a \"b \\\" c\n\"d\" e"),
            "a \"b \\\" c\n    e"
        );
    }

    #[test]
    fn each_language_has_its_own_long_strings_and_comments() {
        for (family, source) in [
            (LanguageFamily::C, "a R\"x(\nmain() )\" /*\n)x\" b"),
            (LanguageFamily::Rust, "a r#\"\n\" in/*.txt \\\"# b"),
            (LanguageFamily::Rust, "a \"\n/* \\\"\n\" /* /* */ c */ b"),
            (LanguageFamily::CSharp, "a @\"c:\\\"\"\n/*\\\" b"),
            (LanguageFamily::Java, "a \"\"\"\n\\\"\"\" /*\n\"\"\" b"),
            (LanguageFamily::Go, "a `\n/*\\` b"),
            (LanguageFamily::JavaScript, "a 'in/*.txt' `\\`\n` b"),
            (LanguageFamily::Python, "a '''\nit's''' # it's\n'#' b"),
        ] {
            assert_eq!(words(family, source), "a b", "{source}");
        }
    }
}
