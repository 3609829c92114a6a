//! Cuts TeX's maths into tokens. A token is one character, one command, or one group with its braces.

/// A method that returns nothing has met the end, or TeX that is malformed.
pub struct TexTokens<'a> {
    rest: &'a str,
}

impl<'a> TexTokens<'a> {
    pub fn new(tex: &'a str) -> Self {
        Self { rest: tex }
    }

    /// What has not been read yet.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// What has been read since `rest` returned `earlier_rest`.
    pub fn read_since(&self, earlier_rest: &'a str) -> &'a str {
        &earlier_rest[..earlier_rest.len() - self.rest.len()]
    }

    pub fn read_token(&mut self) -> Option<&'a str> {
        let length = match self.rest.chars().next()? {
            '\\' => command_length(self.rest)?,
            '{' => group_length(self.rest)?,
            letter => letter.len_utf8(),
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(token)
    }

    /// The next token after any spaces. A group comes without its braces.
    pub fn read_argument(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start();
        let token = self.read_token()?;
        if let Some(inside) = inside_braces(token) {
            return Some(inside);
        }
        // In `x^\foo{y}` we cannot tell where the argument ends.
        if token.starts_with('\\') && self.rest.starts_with('{') {
            return None;
        }
        Some(token)
    }

    /// Skips `letter` if it comes next.
    pub fn skip_optional(&mut self, letter: char) {
        self.rest = self.rest.strip_prefix(letter).unwrap_or(self.rest);
    }

    /// After `\begin`, skips to just past the `\end` of the same name.
    pub fn skip_environment(&mut self) -> Option<()> {
        let name = self.read_argument()?;
        let (_, rest) = self.rest.split_once(&format!(r"\end{{{name}}}"))?;
        self.rest = rest;
        Some(())
    }

    /// After a command that we do not know, skips what looks like its arguments.
    pub fn skip_arguments(&mut self) -> Option<()> {
        if self.rest.starts_with('[')
            && let Some((_, rest)) = self.rest.split_once(']')
        {
            self.rest = rest;
        }
        while self.rest.trim_start().starts_with('{') {
            self.read_argument()?;
        }
        Some(())
    }
}

/// The token without its braces, if it is a group.
pub fn inside_braces(token: &str) -> Option<&str> {
    token.strip_prefix('{')?.strip_suffix('}')
}

/// A command is a backslash and a run of letters, or a backslash and one other character.
fn command_length(tex: &str) -> Option<usize> {
    let name = &tex[1..];
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
    if letters > 0 {
        return Some(1 + letters);
    }
    Some(1 + name.chars().next()?.len_utf8())
}

/// Up to and including the brace that closes the first one.
fn group_length(tex: &str) -> Option<usize> {
    let mut depth = 0;
    let mut is_escaped = false;
    for (index, byte) in tex.bytes().enumerate() {
        if is_escaped {
            is_escaped = false;
            continue;
        }
        match byte {
            b'\\' => is_escaped = true,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(index + 1);
        }
    }
    None
}
