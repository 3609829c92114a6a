//! Cuts a source into tokens. Banned names, similarity and mutants all read these.
//!
//! It knows each language's comments, literals and operators, but no grammar. So it reads a broken file as well as any.

use std::ops::Range;

use super::code_only::{PieceKind, ScannedSource};
use super::holes::holes_in;
use crate::LanguageFamily;

/// Nobody nests strings in more holes. Looking no deeper keeps a hostile file from overflowing the stack.
const DEEPEST_HOLE: usize = 8;
/// In each list, an operator comes before any with which it starts.
const USUAL_OPERATORS: [&str; 28] = [
    "===", "!==", "<<=", ">>=", "...", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "->", "=>", "::", "?.", "??",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or a name.
    Word,
    Number,
    /// A string, a character or a pattern, with its quotes. Code inside a string cuts it into several.
    Literal,
    Comment,
    /// An operator, a bracket or any other sign.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// In bytes from the start of the source.
    pub start: usize,
    /// The line on which it starts, counted from 1.
    pub line: usize,
}

struct Tokeniser<'a> {
    family: LanguageFamily,
    source: &'a str,
    offset: usize,
    line: usize,
    /// How many holes lie around `offset`.
    depth: usize,
    tokens: Vec<Token<'a>>,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn last_line(&self) -> usize {
        self.line + self.text.trim_end().matches('\n').count()
    }
}

/// Everything but white space is in exactly one token.
pub fn tokenise(family: LanguageFamily, source: &str) -> Vec<Token<'_>> {
    let mut tokeniser = Tokeniser {
        family,
        source,
        offset: 0,
        line: 1,
        depth: 0,
        tokens: Vec::new(),
    };
    tokeniser.read_up_to(source.len());
    tokeniser.tokens
}

impl Tokeniser<'_> {
    fn read_up_to(&mut self, end: usize) {
        let start = self.offset;
        for piece in ScannedSource::new(self.family, &self.source[start..end]).pieces() {
            self.read_code_up_to(start + piece.range.start);
            match piece.kind {
                PieceKind::Comment => self.add(TokenKind::Comment, piece.range.len()),
                PieceKind::Literal => self.read_literal_up_to(start + piece.range.end),
            }
        }
        self.read_code_up_to(end);
    }

    /// The code in its holes is read as any code is.
    fn read_literal_up_to(&mut self, end: usize) {
        let start = self.offset;
        if self.depth == DEEPEST_HOLE {
            return self.add(TokenKind::Literal, end - start);
        }
        for hole in holes_in(self.family, &self.source[..start], &self.source[start..end]) {
            self.add(TokenKind::Literal, start + hole.start - self.offset);
            self.depth += 1;
            self.read_up_to(start + hole.end);
            self.depth -= 1;
        }
        if self.offset < end {
            self.add(TokenKind::Literal, end - self.offset);
        }
    }

    fn read_code_up_to(&mut self, end: usize) {
        while let Some(first) = self.source[self.offset..end].chars().next() {
            let code = &self.source[self.offset..end];
            if first.is_whitespace() {
                self.line += usize::from(first == '\n');
                self.offset += first.len_utf8();
            } else if first.is_ascii_digit() {
                self.add(TokenKind::Number, number_length(self.family, code));
            } else if is_in_name(self.family, first) {
                let end = code.find(|letter| !is_in_name(self.family, letter));
                self.add(TokenKind::Word, end.unwrap_or(code.len()));
            } else {
                let operator = operator_length(self.family, code);
                self.add(TokenKind::Mark, operator.unwrap_or(first.len_utf8()));
            }
        }
    }

    fn add(&mut self, kind: TokenKind, length: usize) {
        let text = &self.source[self.offset..self.offset + length];
        self.tokens.push(Token {
            kind,
            text,
            start: self.offset,
            line: self.line,
        });
        self.offset += length;
        self.line += text.bytes().filter(|byte| *byte == b'\n').count();
    }
}

fn is_in_name(family: LanguageFamily, letter: char) -> bool {
    let name_marks = match family {
        LanguageFamily::R => "_.",
        LanguageFamily::Haskell => "_'",
        LanguageFamily::Bash => "_$-",
        _ => "_$",
    };
    letter.is_alphanumeric() || name_marks.contains(letter)
}

/// Covers `1_000`, `0xFF`, `1.5e-3f` and C++'s `1'000`, but not the dots of `1..n` or `1.max(n)`.
fn number_length(family: LanguageFamily, code: &str) -> usize {
    let bytes = code.as_bytes();
    let mut length = 1;
    loop {
        let goes_on = match bytes[length - 1..] {
            [_, next, ..] if next.is_ascii_alphanumeric() || next == b'_' => true,
            [_, b'.', after, ..] => after.is_ascii_digit(),
            [_, b'\'', after, ..] => family == LanguageFamily::C && after.is_ascii_digit(),
            [b'e' | b'E', b'+' | b'-', after, ..] => {
                after.is_ascii_digit() && !code.starts_with("0x")
            }
            _ => false,
        };
        if !goes_on {
            return length;
        }
        length += 1;
    }
}

fn operator_length(family: LanguageFamily, code: &str) -> Option<usize> {
    use LanguageFamily::{
        Go, Haskell, JavaScript, Kotlin, Pascal, Php, Python, R, Ruby, Rust, Sql, TypeScript,
    };

    let own_operators: &[&str] = match family {
        Rust => &["..=", ".."],
        Python => &["//=", "**=", "//", "**", ":="],
        JavaScript | TypeScript => &[">>>", "**"],
        Go => &[":=", "<-"],
        Kotlin => &["..<", "..", "?:", "!!"],
        Haskell => &[">>=", "<$>", "<*>", "<-", "..", "!!", "<>"],
        Ruby => &["<=>", "...", "..", "**", "=~"],
        Php => &["<=>", "**", ".=", "<>", "<?"],
        R => &["<<-", "<-", "%/%", "%%"],
        Pascal => &[":=", "<>", ".."],
        Sql => &["<>"],
        _ => &[],
    };
    let mut operators = own_operators.iter().chain(&USUAL_OPERATORS);
    let operator = operators.find(|operator| code.starts_with(**operator))?;
    Some(operator.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LanguageFamily::{C, JavaScript, Python, R, Rust};
    use crate::Languages;

    #[test]
    fn each_language_has_its_own_operators_and_literals() {
        for (family, source, expected) in [
            (C, "a<-1'000+0xE-1.5e-3f", "a|<|-|1'000|+|0xE|-|1.5e-3f"),
            (R, "my.a<-1", "my.a|<-|1"),
            (Rust, "1..=2.max(n)/* c */", "1|..=|2|.|max|(|n|)|/* c */"),
            (Python, "a//=2 # it's", "a|//=|2|# it's"),
            (Python, "f'{{a}} {b+1:>{c}}'", "f|'{{a}} {|b|+|1|:>{|c|}}'"),
            (JavaScript, "`{a} ${b?c:d}`", "`{a} ${|b|?|c|:|d|}`"),
            (JavaScript, "f(/'/,a/b/c)", "f|(|/'/|,|a|/|b|/|c|)"),
        ] {
            let tokens = tokenise(family, source);
            let texts: Vec<&str> = tokens.iter().map(|token| token.text).collect();
            assert_eq!(texts.join("|"), expected);
        }
    }

    #[test]
    fn strings_that_nest_without_end_are_read_whole() {
        let source = "`${\\".repeat(60_000);
        let tokens = tokenise(JavaScript, &source);
        let read: String = tokens.iter().map(|token| token.text).collect();
        assert_eq!(read, source);
    }

    #[test]
    fn any_text_is_read_whole_and_each_token_knows_its_place() {
        let letters: Vec<char> = "afRr1e.я \n\n\"\"''`\\/*#-<?>{}()$@=".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for language in Languages::built_in().all() {
            for _ in 0..200 {
                let source: String = (0..30)
                    .map(|_| letters[random.usize(..letters.len())])
                    .collect();
                let mut done = 0;
                for token in tokenise(language.family, &source) {
                    assert_eq!(source[done..token.start].trim(), "", "{source:?}");
                    assert_eq!(source[..token.start].split('\n').count(), token.line);
                    done = token.range().end;
                }
                assert_eq!(source[done..].trim(), "", "{source:?}");
            }
        }
    }
}
