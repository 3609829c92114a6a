//! Finds the comments and literals of a source whose language has a `Lexicon`.

use super::code_only::{
    Piece, PieceKind, character_length, line_length, nested_length, raw_length,
};
use super::lexicon::{Lexicon, Quote};
use crate::LanguageFamily::{self, Bash, Haskell, Kotlin, Php, Ruby};

/// With one of these beside it, `--` is a part of a Haskell operator.
const HASKELL_SYMBOLS: &str = "!#$%&*+./<=>?@\\^|~:";
/// After one of these, a slash in Ruby opens a pattern and does not divide.
const BEFORE_RUBY_PATTERN: [&str; 9] = ["(", ",", "=", "~", "!", "|", "&", "when", "split"];
/// In bytes. It keeps the search for a pattern's end linear.
const LONGEST_PATTERN: usize = 200;

pub struct LexiconScanner<'a> {
    family: LanguageFamily,
    lexicon: &'static Lexicon,
    source: &'a str,
    offset: usize,
    pieces: Vec<Piece>,
    /// The strings around the code that is being read, each with the number of brackets that are open in that code.
    holes: Vec<(&'static Quote, usize)>,
    /// The word that ends a here-document, which starts on the next line.
    document_end: Option<&'a str>,
}

impl<'a> LexiconScanner<'a> {
    pub fn scan(family: LanguageFamily, lexicon: &'static Lexicon, source: &'a str) -> Vec<Piece> {
        let mut scanner = Self {
            family,
            lexicon,
            source,
            offset: 0,
            pieces: Vec::new(),
            holes: Vec::new(),
            document_end: None,
        };
        if family == Php {
            scanner.add(PieceKind::Literal, source.find("<?").unwrap_or(0));
        }
        while let Some(letter) = scanner.rest().chars().next() {
            scanner.read(letter);
        }
        scanner.pieces
    }

    fn rest(&self) -> &'a str {
        &self.source[self.offset..]
    }

    fn before(&self) -> &'a str {
        &self.source[..self.offset]
    }

    fn add(&mut self, kind: PieceKind, length: usize) {
        let range = self.offset..self.offset + length;
        self.pieces.push(Piece { kind, range });
        self.offset += length;
    }

    /// Reads whatever starts with `letter`, in code.
    fn read(&mut self, letter: char) {
        let rest = self.rest();
        let mut quotes = self.lexicon.quotes.iter();
        if let Some(length) = self.plain_code_length() {
            self.offset += length;
        } else if let Some(length) = self.comment_length() {
            self.add(PieceKind::Comment, length);
        } else if let Some(length) = self.short_literal_length() {
            self.add(PieceKind::Literal, length);
        } else if let Some(quote) = quotes.find(|quote| rest.starts_with(quote.open)) {
            self.read_string(quote, quote.open.len());
        } else if letter == '\n'
            && let Some(end) = self.document_end.take()
        {
            self.add(PieceKind::Literal, document_length(rest, end));
        } else if let Some(quote) = self.count_bracket(letter) {
            self.read_string(quote, 1);
        } else {
            self.document_end = self.document_end.or(self.document_opened());
            self.offset += letter.len_utf8();
        }
    }

    /// Code in which a quote or a `#` opens nothing.
    fn plain_code_length(&self) -> Option<usize> {
        match (self.family, self.rest().as_bytes()) {
            (Bash, [b'\\', next, ..]) if next.is_ascii() => Some(2),
            (Ruby, [b'$', b'\'' | b'"', ..]) | (Php, [b'#', b'[', ..]) => Some(2),
            (Bash, [b'#', ..]) if self.before().ends_with(is_within_shell_word) => Some(1),
            (Haskell, [b'\'', ..]) if self.before().ends_with(char::is_alphanumeric) => Some(1),
            (Haskell, [b'-', b'-', ..]) => {
                let after = self.rest().trim_start_matches('-');
                let is_symbol = |letter| HASKELL_SYMBOLS.contains(letter);
                let is_operator =
                    after.starts_with(is_symbol) || self.before().ends_with(is_symbol);
                is_operator.then_some(self.rest().len() - after.len())
            }
            _ => None,
        }
    }

    fn comment_length(&self) -> Option<usize> {
        let rest = self.rest();
        let mut line_comments = self.lexicon.line_comments.iter();
        if line_comments.any(|open| rest.starts_with(open)) {
            return Some(line_length(rest));
        }
        let mut block_comments = self.lexicon.block_comments.iter();
        let (open, close) = block_comments.find(|(open, _)| rest.starts_with(open))?;
        if self.family == Ruby && self.offset > 0 && !self.before().ends_with('\n') {
            return None;
        }
        if self.lexicon.comments_nest {
            return Some(nested_length(rest, open, close));
        }
        Some(raw_length(rest, open.len(), close))
    }

    /// A character, or one of Ruby's patterns.
    fn short_literal_length(&self) -> Option<usize> {
        let rest = self.rest();
        match (self.family, rest.as_bytes()) {
            (Kotlin | Haskell, [b'\'', ..]) => character_length(rest),
            (Ruby, [b'/', ..]) => {
                let before = self.before().trim_end_matches(' ');
                let mut signs = BEFORE_RUBY_PATTERN.iter();
                signs.find(|sign| before.ends_with(**sign))?;
                pattern_length(rest)
            }
            _ => None,
        }
    }

    /// Reads up to the string's end or its next hole. `start` is the length of what has opened this part of it.
    fn read_string(&mut self, quote: &'static Quote, start: usize) {
        let rest = self.rest();
        let mut letters = rest[start..].char_indices();
        while let Some((index, letter)) = letters.next() {
            let (length, ahead) = (start + index, &rest[start + index..]);
            if letter == '\\' && quote.backslash_escapes {
                letters.next();
            } else if ahead.starts_with(quote.close) {
                return self.add(PieceKind::Literal, length + quote.close.len());
            } else if let Some(hole) = quote.holes.iter().find(|hole| ahead.starts_with(**hole)) {
                self.holes.push((quote, 0));
                return self.add(PieceKind::Literal, length + hole.len());
            }
        }
        self.add(PieceKind::Literal, rest.len());
    }

    /// Returns the string that goes on, if this letter closes a hole in it.
    fn count_bracket(&mut self, letter: char) -> Option<&'static Quote> {
        let (_, depth) = self.holes.last_mut()?;
        match letter {
            '(' | '{' => *depth += 1,
            ')' | '}' if *depth > 0 => *depth -= 1,
            ')' | '}' => return self.holes.pop().map(|(quote, _)| quote),
            _ => {}
        }
        None
    }

    /// The word that will end the here-document that is opened here, as by `<<END`. A shift has no word in capitals.
    fn document_opened(&self) -> Option<&'a str> {
        let after = match self.family {
            Php => self.rest().strip_prefix("<<<")?,
            Bash if !self.before().ends_with('<') => self.rest().strip_prefix("<<")?.trim_start(),
            Ruby => self.rest().strip_prefix("<<")?,
            _ => return None,
        };
        let word = after.trim_start_matches(['-', '~', '\'', '"']);
        let word = &word[..word.len() - word.trim_start_matches(is_part_of_name).len()];
        let is_name = word.len() > 1 && word.starts_with(char::is_uppercase);
        is_name.then_some(word)
    }
}

fn is_part_of_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_within_shell_word(letter: char) -> bool {
    !letter.is_whitespace() && !";&|(".contains(letter)
}

/// Up to the line that starts with `end`. Without such a line, there was no here-document.
fn document_length(text: &str, end: &str) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        let after = line.trim_start().strip_prefix(end);
        if after.is_some_and(|after| !after.starts_with(is_part_of_name)) {
            return length + line.len() - after.map_or(0, str::len);
        }
        length += line.len();
    }
    1
}

pub(super) fn pattern_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().take(LONGEST_PATTERN).skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'/' => return Some(index + 1),
            b'\n' => return None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::super::{code_only, words};
    use super::*;
    use crate::LanguageFamily::{Pascal, R, Sql, TypeScript};

    #[test]
    fn only_code_is_left_and_code_inside_strings_is_code() {
        for (family, source, code) in [
            (TypeScript, "a 'x' `x\n` // x", "a"),
            (
                Kotlin,
                "a /* /* x */ x */ '\"' \"x${b(\"x\")}x\" c",
                "a b c",
            ),
            (Kotlin, "a \"\"\"x\\\"\"\" b // x", "a b"),
            (
                Haskell,
                "a' {- {- x -} x -} '\"' b --> c \"x\" -- x",
                "a b c",
            ),
            (Ruby, "a \"x#{b}x\" 'x\\'' # x\n=begin\nx\n=end\nc", "a b c"),
            (
                Ruby,
                "a(/x'/) / b / c\nd <<~END\n x's\n END\ne",
                "a b c d END e",
            ),
            (Php, "x's <?php a('x') # x\nb ?> x's <? c", "php a b c"),
            (R, "a 'x' # x's\nb \"x\n\" r\"(x\\)\" c", "a b c"),
            (Bash, "a \"x $(b 'x') x\" \\' c#d # x's\ne", "a b c d e"),
            (
                Bash,
                "a <<END\nx's\nEND\nb $((1 << 2)) 'x\\' c",
                "a END b $ 1 2 c",
            ),
            (Pascal, "a { x's } (* x *) 'x''x\\' b // x", "a b"),
            (Sql, "a 'x''x' -- x's\nb /* x */ c", "a b c"),
        ] {
            let found = code_only(family, source);
            assert_eq!(words(&found).collect::<Vec<_>>().join(" "), code);
            assert_eq!(found.lines().count(), source.lines().count());
        }
    }
}
