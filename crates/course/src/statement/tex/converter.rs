//! Converts running TeX text piece by piece, and hands its commands to `commands`.

use std::path::Path;

use super::cursor::TexCursor;
use super::{commands, markdown};

/// Groups that are nested deeper are not converted, so that no statement can overflow the stack.
const MAX_DEPTH: usize = 32;
/// What TeX's users type for punctuation, each with what it prints.
const LIGATURES: [(&str, &str); 3] = [("---", "—"), ("``", "\""), ("''", "\"")];
/// TeX lets a picture's extension be left off.
const PICTURE_ENDINGS: [&str; 5] = ["", ".png", ".jpg", ".jpeg", ".pdf"];

#[derive(Clone, Copy)]
pub(super) struct TexConverter<'a> {
    picture_folder: &'a Path,
    /// Markdown takes code as it is, so nothing in it is escaped.
    in_code: bool,
    /// The number of groups around the text.
    depth: usize,
}

impl<'a> TexConverter<'a> {
    pub(super) fn new(picture_folder: &'a Path) -> Self {
        Self {
            picture_folder,
            in_code: false,
            depth: 0,
        }
    }

    pub(super) fn for_code(self) -> Self {
        Self {
            in_code: true,
            ..self
        }
    }

    pub(super) fn is_too_deep(self) -> bool {
        self.depth > MAX_DEPTH
    }

    pub(super) fn convert(self, tex: &str) -> String {
        if self.is_too_deep() {
            return tex.to_owned();
        }
        let inner = Self {
            depth: self.depth + 1,
            ..self
        };
        let mut tex = TexCursor::new(tex);
        let mut converted = String::new();
        while let Some(piece) = inner.convert_next_piece(&mut tex) {
            // Indentation and runs of blank lines mean nothing in TeX.
            let is_indentation = piece == " " && converted.ends_with('\n') && !self.in_code;
            if !is_indentation {
                markdown::append_with_one_blank_line_at_most(&mut converted, &piece);
            }
        }
        converted
    }

    /// Converts text that must fit on one line, such as a heading or a table's cell.
    pub(super) fn convert_to_line(self, tex: &str) -> String {
        markdown::on_one_line(&self.convert(tex).replace(markdown::LINE_BREAK, " "))
    }

    /// Takes the next argument from `tex`, and converts it to one line.
    pub(super) fn convert_argument(self, tex: &mut TexCursor<'_>) -> String {
        self.convert_to_line(tex.take_argument())
    }

    /// Keeps Markdown from giving the character a meaning.
    pub(super) fn escape(self, character: &str) -> String {
        if self.in_code {
            character.to_owned()
        } else {
            format!("\\{character}")
        }
    }

    pub(super) fn picture(self, name: &str, caption: &str) -> String {
        let file = self.picture_file(name.trim());
        format!("![{caption}]({})", file.replace(' ', "%20"))
    }

    /// Splits at each `separator` that is in no group, environment, maths or comment.
    pub(super) fn split<'tex>(self, tex: &'tex str, separator: &str) -> Vec<&'tex str> {
        // A converter that is too deep passes over what is nested without converting it.
        let skimmer = Self {
            depth: MAX_DEPTH + 1,
            ..self
        };
        let mut cursor = TexCursor::new(tex);
        let mut parts = Vec::new();
        let mut part_start = 0;
        while !cursor.rest().is_empty() {
            if starts_with_separator(cursor.rest(), separator) {
                let part_end = tex.len() - cursor.rest().len();
                parts.push(&tex[part_start..part_end]);
                part_start = part_end + separator.len();
                cursor.skip(separator);
            } else {
                skimmer.convert_next_piece(&mut cursor);
            }
        }
        parts.push(&tex[part_start..]);
        parts
    }

    /// Takes one character, comment, formula, group or command from `tex`, and converts it. Returns `None` at the end.
    fn convert_next_piece(self, tex: &mut TexCursor<'_>) -> Option<String> {
        if !self.in_code {
            for (typed, printed) in LIGATURES {
                if tex.skip(typed) {
                    return Some(printed.to_owned());
                }
            }
        }
        if tex.skip("$$") {
            return Some(markdown::display_maths(tex.take_until_unescaped("$$")));
        }
        let piece = match tex.take_character() {
            "" => return None,
            "\\" => commands::convert(self, tex),
            "%" => skip_comment(tex).to_owned(),
            "$" => markdown::inline_maths(tex.take_until_unescaped("$")),
            "{" => self.convert(tex.take_until_matching("{", "}")),
            "~" | "\t" => " ".to_owned(),
            special @ ("*" | "<" | "`") => self.escape(special),
            ordinary => ordinary.to_owned(),
        };
        Some(piece)
    }

    fn picture_file(self, name: &str) -> String {
        for ending in PICTURE_ENDINGS {
            let file = format!("{name}{ending}");
            if self.picture_folder.join(&file).is_file() {
                return file;
            }
        }
        name.to_owned()
    }
}

/// Passes over a comment and the end of its line. If a blank line follows, it returns a line end so that the
/// paragraphs stay apart. Otherwise it returns an empty text.
fn skip_comment(tex: &mut TexCursor<'_>) -> &'static str {
    tex.take_until("\n");
    if tex.rest().starts_with('\n') {
        "\n"
    } else {
        ""
    }
}

fn starts_with_separator(tex: &str, separator: &str) -> bool {
    let Some(after) = tex.strip_prefix(separator) else {
        return false;
    };
    // `\itemsep` is not an `\item`.
    let is_longer_name =
        separator.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic);
    !is_longer_name
}
