//! Takes TeX apart from the front: characters, arguments and groups. What is never closed runs to the end of the text.

/// The TeX that is still to be read.
pub(super) struct TexCursor<'a> {
    rest: &'a str,
}

impl<'a> TexCursor<'a> {
    pub(super) fn new(tex: &'a str) -> Self {
        Self { rest: tex }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    /// Passes over `prefix` if it comes next, and says whether it did.
    pub(super) fn skip(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else {
            return false;
        };
        self.rest = rest;
        true
    }

    pub(super) fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
    }

    /// Takes the next character. The result is empty at the end of the text.
    pub(super) fn take_character(&mut self) -> &'a str {
        match self.rest.chars().next() {
            Some(character) => self.take_bytes(character.len_utf8()),
            None => "",
        }
    }

    /// What follows a backslash: a run of letters, or any one other character.
    pub(super) fn take_command_name(&mut self) -> &'a str {
        let letters = self.rest.bytes().take_while(u8::is_ascii_alphabetic);
        match letters.count() {
            0 => self.take_character(),
            length => self.take_bytes(length),
        }
    }

    /// The inside of the `{argument}` that comes next. It is empty if none does.
    pub(super) fn take_argument(&mut self) -> &'a str {
        let Some(inside) = self.rest.trim_start().strip_prefix('{') else {
            return "";
        };
        self.rest = inside;
        self.take_until_matching("{", "}")
    }

    /// The inside of the `[option]` that comes next.
    pub(super) fn take_option(&mut self) -> Option<&'a str> {
        if !self.skip("[") {
            return None;
        }
        Some(self.take_until("]"))
    }

    /// The text before the next `end`, which is passed over.
    pub(super) fn take_until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    /// Like `take_until`, but a `close` after a backslash does not count.
    pub(super) fn take_until_unescaped(&mut self, close: &str) -> &'a str {
        self.take_until_matching(close, close)
    }

    /// Like `take_until_unescaped`, but each further `open` needs a `close` of its own first.
    pub(super) fn take_until_matching(&mut self, open: &str, close: &str) -> &'a str {
        let mut depth = 0;
        let mut characters = self.rest.char_indices();
        while let Some((offset, character)) = characters.next() {
            let (before, ahead) = self.rest.split_at(offset);
            if let Some(after) = ahead.strip_prefix(close) {
                if depth == 0 {
                    self.rest = after;
                    return before;
                }
                depth -= 1;
            } else if ahead.starts_with(open) {
                depth += 1;
            }
            if character == '\\' {
                let _escaped = characters.next();
            }
        }
        self.take_bytes(self.rest.len())
    }

    fn take_bytes(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
