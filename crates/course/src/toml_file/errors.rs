//! Puts the TOML library's errors into a teacher's words. The library gives its reasons only as text.

use std::path::Path;

use crate::files::before_comment;
use judge_model::error::Error;
use judge_model::names::suggest;
use judge_model::text::escape_to_width;

const CORRECT_IT: &str = "correct it";
const QUOTED_LINE_COLUMNS: usize = 60;
/// Serde's words for types, each with a plainer one.
const PLAIN_TYPE_NAMES: [(&str, &str); 3] = [
    ("f64", "a number"),
    ("usize", "a whole number"),
    ("a sequence", "a list in [brackets]"),
];

/// The line that an error is about.
struct FaultyLine<'a> {
    file: &'a Path,
    /// Counted from 1.
    number: usize,
    text: &'a str,
}

/// For text that is not TOML. `text` is all of `file`.
pub(super) fn bad_syntax(file: &Path, text: &str, error: &toml::de::Error) -> Error {
    let line = FaultyLine::of_error(file, text, error);
    let remedy = if is_at_odd_space(text, error) {
        "it holds a special space, as text copied from a web page may; type a plain one instead"
    } else if line.has_unquoted_text() {
        "text and units go in straight double quotes"
    } else {
        CORRECT_IT
    };
    line.error(error.message().trim(), remedy)
}

/// Whether the text that the error points at holds a space that TOML does not take for one.
fn is_at_odd_space(text: &str, error: &toml::de::Error) -> bool {
    let start = error.span().unwrap_or_default().start;
    let rest = text.get(start..).unwrap_or_default();
    let word = rest.split_ascii_whitespace().next().unwrap_or_default();
    word.contains(char::is_whitespace)
}

/// For TOML with a key or a value that is not allowed. `text` is all of `file`.
pub(super) fn bad_setting(file: &Path, text: &str, error: &toml::de::Error) -> Error {
    let line = FaultyLine::of_error(file, text, error);
    match line.unknown_name_error(error.message()) {
        Some(explained) => explained,
        None => line.error(&with_plain_type_names(error.message()), CORRECT_IT),
    }
}

pub(super) fn key_given_twice(file: &Path, text: &str, offset: usize) -> Error {
    FaultyLine::at(file, text, offset)
        .error("this key is given twice, in two spellings", CORRECT_IT)
}

fn with_plain_type_names(message: &str) -> String {
    let mut message = message.trim().to_owned();
    for (technical, plain) in PLAIN_TYPE_NAMES {
        message = message.replace(technical, plain);
    }
    message
}

impl<'a> FaultyLine<'a> {
    fn of_error(file: &'a Path, text: &'a str, error: &toml::de::Error) -> Self {
        Self::at(file, text, error.span().unwrap_or_default().start)
    }

    fn at(file: &'a Path, text: &'a str, offset: usize) -> Self {
        let before = text.bytes().take(offset);
        let lines_before = before.filter(|&byte| byte == b'\n').count();
        Self {
            file,
            number: lines_before + 1,
            text: text.lines().nth(lines_before).unwrap_or_default().trim(),
        }
    }

    /// For a message of the form "unknown field `given`, expected one of `a`, `b`": suggests the nearest name.
    fn unknown_name_error(&self, message: &str) -> Option<Error> {
        let kind = if message.starts_with("unknown field") {
            "key"
        } else if message.starts_with("unknown variant") {
            "value"
        } else {
            return None;
        };
        let mut quoted_names = message.split('`').skip(1).step_by(2);
        let given = self.as_typed(quoted_names.next()?);
        // Names with underscores are only other spellings of the rest.
        let known_names = quoted_names.filter(|name| !name.contains('_'));
        let error = Error::at_line(self.file, self.number, format!("unknown {kind} `{given}`"));
        Some(error.help(suggest(&given, known_names)))
    }

    /// The name as this line spells it. The library sees each key with hyphens, even if it was typed with underscores.
    fn as_typed(&self, name: &str) -> String {
        let with_underscores = name.replace('-', "_");
        if self.text.contains(&with_underscores) {
            with_underscores
        } else {
            name.to_owned()
        }
    }

    /// An error that quotes the line.
    fn error(&self, message: &str, remedy: &str) -> Error {
        let quoted = escape_to_width(self.text, QUOTED_LINE_COLUMNS);
        Error::at_line(self.file, self.number, message)
            .help(format!("the line reads `{quoted}`; {remedy}"))
    }

    /// Whether the line's value has letters but no quotes, as in `time-limit = 2s`.
    fn has_unquoted_text(&self) -> bool {
        let Some((_key, rest)) = self.text.split_once('=') else {
            return false;
        };
        let value = before_comment(rest);
        let needs_no_quotes = value.trim().parse::<toml::Value>().is_ok();
        value.contains(char::is_alphabetic) && !value.contains(['"', '\'']) && !needs_no_quotes
    }
}
