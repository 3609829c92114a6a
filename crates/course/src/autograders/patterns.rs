//! Rewrites another tool's regular expression in the syntax of `matches`.

use std::iter::Peekable;
use std::str::Chars;

use judge_model::case::compile_pattern;
use judge_model::comparison::LetterCase;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    JavaScript,
    /// POSIX's extended syntax, as the GNU C library reads it.
    Posix,
    /// The same, where `^` and `$` hold on every line, and neither `.` nor `[^a]` takes a newline.
    PosixByLine,
}

struct Translator<'a> {
    rest: Peekable<Chars<'a>>,
    dialect: Dialect,
    written: String,
}

/// Fails with the reason if ours cannot say the same.
pub fn translate(pattern: &str, dialect: Dialect) -> Result<String, String> {
    let flags = match dialect {
        Dialect::Posix if pattern.contains('.') => "(?s)",
        Dialect::PosixByLine => "(?m)",
        _ => "",
    };
    let mut translator = Translator {
        rest: pattern.chars().peekable(),
        dialect,
        written: flags.to_owned(),
    };
    translator.translate_all();
    match compile_pattern(&translator.written, LetterCase::Matters) {
        Ok(_) => Ok(translator.written),
        Err(cause) => Err(format!("its pattern cannot be used: {cause}")),
    }
}

/// A pattern for just this text.
pub fn literal(text: &str) -> String {
    regex_lite::escape(text).replace('\n', "\\n")
}

impl Translator<'_> {
    fn translate_all(&mut self) {
        while let Some(letter) = self.rest.next() {
            match letter {
                '\\' => self.escape(),
                '[' => self.class(),
                '{' => self.brace(),
                _ => self.written.push(letter),
            }
        }
    }

    /// After a backslash. Before a letter that means nothing to the dialect, it just gives that letter.
    fn escape(&mut self) {
        let is_javascript = self.dialect == Dialect::JavaScript;
        let Some(letter) = self.rest.next() else {
            return self.written.push('\\');
        };
        let kept = format!("\\{letter}");
        self.written += match letter {
            // Ours take the letters of every script.
            'w' => "[[:word:]]",
            'W' => "[[:^word:]]",
            'b' => r"(?-u:\b)",
            's' | 'S' | 'B' | '1'..='9' => &kept,
            'd' | 'D' | 'n' | 'r' | 't' | 'f' | 'v' | 'x' | 'u' | 'c' | 'k' | '0'
                if is_javascript =>
            {
                &kept
            }
            '<' | '>' if !is_javascript => &kept,
            _ => return self.push_literal(letter),
        };
    }

    /// After a `{`, which stands for itself unless a count follows.
    fn brace(&mut self) {
        let inside: String = self
            .rest
            .clone()
            .take_while(|&letter| letter != '}')
            .collect();
        let is_closed = self.rest.clone().any(|letter| letter == '}');
        let is_count = is_closed
            && inside
                .chars()
                .all(|letter| letter.is_ascii_digit() || letter == ',');
        self.written += match inside.chars().next() {
            Some('0'..='9') if is_count => "{",
            Some(',') if is_count && self.dialect != Dialect::JavaScript => "{0",
            _ => "\\{",
        };
    }

    /// After a `[`. Ours gives a meaning to `[`, `&&`, `~~` and `--` in a class, and POSIX gives none to `\`.
    fn class(&mut self) {
        let is_javascript = self.dialect == Dialect::JavaScript;
        let is_negated = self.rest.next_if_eq(&'^').is_some();
        if is_javascript && self.rest.next_if_eq(&']').is_some() {
            self.written += if is_negated { r"[\s\S]" } else { r"[^\s\S]" };
            return;
        }
        self.written += match (is_negated, self.dialect) {
            (true, Dialect::PosixByLine) => "[^\\n",
            (true, _) => "[^",
            (false, _) => "[",
        };
        let mut may_start_range = false;
        if let Some(first) = self.rest.next_if_eq(&']') {
            self.push_literal(first);
        }
        while let Some(letter) = self.rest.next_if(|&letter| letter != ']') {
            let next = self.rest.peek().copied();
            let is_range = letter == '-' && may_start_range && next != Some(']');
            let is_set =
                letter == '\\' && is_javascript && next.is_some_and(|next| "dDsSwW".contains(next));
            match letter {
                '\\' if is_javascript => self.escape(),
                '[' if !is_javascript && next == Some(':') => self.named_class(),
                '-' if is_range => self.written.push('-'),
                _ => self.push_literal(letter),
            }
            may_start_range = !is_range && !is_set && !self.written.ends_with(":]");
        }
        self.written.extend(self.rest.next());
    }

    /// After the `[` of `[:alpha:]`.
    fn named_class(&mut self) {
        self.written.push('[');
        for letter in self.rest.by_ref() {
            self.written.push(letter);
            if letter == ']' {
                return;
            }
        }
    }

    fn push_literal(&mut self, letter: char) {
        self.written += &literal(&letter.to_string());
    }
}

#[cfg(test)]
mod tests {
    use super::Dialect::*;
    use super::*;

    #[test]
    fn a_pattern_matches_what_it_did_in_its_own_dialect() {
        for (dialect, pattern, matched, refused) in [
            (JavaScript, r"^{a}\/\d{2}$", "{a}/12", "{a}/1"),
            (JavaScript, r"a[^]b", "a\nb", "ab"),
            (JavaScript, r"^[\w-.[]+\<$", "a-.[<", "é<"),
            (JavaScript, r"a.b\:", "a b:", "a\nb:"),
            (Posix, r"a.b$", "a\nb", "a b\n"),
            (Posix, r"^\d[\n]$", "d\\", "1\n"),
            (Posix, r"^[][:digit:]a-c-]{,2}$", "]1", "d"),
            (PosixByLine, r"^a[^x]b$", "1\na b\n", "a\nb"),
        ] {
            let ours = translate(pattern, dialect).unwrap();
            let regex = compile_pattern(&ours, LetterCase::Matters).unwrap();
            assert!(regex.is_match(matched.as_bytes()), "{ours}");
            assert!(!regex.is_match(refused.as_bytes()), "{ours}");
        }
    }

    #[test]
    fn what_needs_backtracking_is_refused() {
        for pattern in [r"(?=a)", r"(a)\1", r"[a", "a\\"] {
            assert!(translate(pattern, JavaScript).is_err(), "{pattern}");
        }
    }
}
