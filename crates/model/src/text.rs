//! Makes any text safe and short enough to show, and words counts and lists.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const TAB_AS_SPACES: &str = "    ";
/// `escape_to_width` reads no more bytes than this for each column, however long the line.
const MOST_BYTES_PER_COLUMN: usize = 8;

/// Controls, and characters that reorder text or look like a space or like nothing.
fn is_invisible(letter: char) -> bool {
    match letter {
        ' ' => false,
        // The soft hyphen, and the characters without width.
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2065}' => true,
        // These set the direction of writing.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            true
        }
        // The byte order mark, and two code points that are not characters.
        '\u{feff}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => letter.is_control() || letter.is_whitespace(),
    }
}

/// One line in which every byte can be seen, and none can drive a terminal.
pub fn escape_line(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for letter in chunk.valid().chars() {
            push_letter(&mut shown, letter);
        }
        for &byte in chunk.invalid() {
            push_in_hexadecimal(&mut shown, byte);
        }
    }
    shown
}

fn push_letter(shown: &mut String, letter: char) {
    if !is_invisible(letter) {
        shown.push(letter);
    } else if matches!(letter, '\t' | '\r' | '\n' | '\0') {
        shown.extend(letter.escape_debug());
    } else if letter.is_ascii() {
        push_in_hexadecimal(shown, letter as u8);
    } else {
        shown.extend(letter.escape_unicode());
    }
}

/// For a byte that is not printable, which `escape_ascii` writes as in `\x1b`.
fn push_in_hexadecimal(shown: &mut String, byte: u8) {
    shown.extend(byte.escape_ascii().map(char::from));
}

/// Like `escape_line`, for prose and source code: lines stay lines, and tabs become spaces.
pub fn escape_text(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let without_tabs = line.trim_end_matches('\r').replace('\t', TAB_AS_SPACES);
        lines.push(escape_line(without_tabs));
    }
    lines.join("\n")
}

/// Like `escape_line`, but cut to a number of terminal columns. Tabs at the start become spaces.
pub fn escape_to_width(bytes: impl AsRef<[u8]>, columns: usize) -> String {
    let bytes = bytes.as_ref();
    let tabs = bytes
        .iter()
        .take(columns)
        .take_while(|&&byte| byte == b'\t')
        .count();
    let end = bytes.len().min(tabs + columns * MOST_BYTES_PER_COLUMN);
    let shown = TAB_AS_SPACES.repeat(tabs) + &escape_line(&bytes[tabs..end]);
    shorten(&shown, columns)
}

/// Cuts a text that is wider than `columns`, and ends it with an ellipsis.
pub fn shorten(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let mut shortened = String::new();
    let mut width = "…".width();
    for letter in text.chars() {
        width += letter.width().unwrap_or(0);
        if width > columns {
            break;
        }
        shortened.push(letter);
    }
    shortened + "…"
}

/// The words as they would be typed in a shell, on one line in which every byte can be seen.
pub fn shell_words(words: &[String]) -> String {
    let joined = shlex::try_join(words.iter().map(String::as_str));
    escape_line(joined.unwrap_or_else(|_| words.join(" ")))
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    format!("{number} {noun}s")
}

/// "a, b, c and 4 more", where `most` is 3. A single further item is named, since "1 more" would save nothing.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut names = Vec::new();
    for item in items {
        names.push(item.as_ref().to_owned());
    }
    if names.len() > most + 1 {
        let left_out = names.split_off(most);
        names.push(format!("{} more", left_out.len()));
    }
    // Rosters write "Example, Ada".
    let have_commas = names.iter().any(|name| name.contains(", "));
    let separator = if have_commas { "; " } else { ", " };
    match names.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(separator)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_invisible_survives() {
        let shown = escape_line(b"a\t\x1b[31m\0\xff\xc2\xa0\xc2\x9b\xe2\x80\xae\xd0\xaf");
        assert_eq!(shown, r"a\t\x1b[31m\0\xff\u{a0}\u{9b}\u{202e}Я");
    }
}
