//! Makes any text safe and short enough to show, and words counts and lists.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Controls, and characters that reorder text or look like a space or like nothing.
fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || (letter.is_whitespace() && letter != ' ')
        || matches!(letter, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(letter, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// One line in which every byte can be seen, and none can drive a terminal.
pub fn escape_line(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for letter in chunk.valid().chars() {
            let _ = match letter {
                '\t' | '\r' | '\n' | '\0' => write!(shown, "{}", letter.escape_debug()),
                _ if !is_invisible(letter) => shown.write_char(letter),
                '\0'..='\x7f' => write!(shown, "\\x{:02x}", letter as u32),
                _ => write!(shown, "{}", letter.escape_unicode()),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Like `escape_line`, for prose and source code: lines stay lines, and tabs become spaces.
pub fn escape_text(text: &str) -> String {
    let lines = text
        .split('\n')
        .map(|line| escape_line(line.trim_end_matches('\r').replace('\t', "    ")));
    lines.collect::<Vec<_>>().join("\n")
}

/// `escape_line`, cut to a number of terminal columns.
pub fn escape_to_width(bytes: impl AsRef<[u8]>, columns: usize) -> String {
    let bytes = bytes.as_ref();
    let indent = bytes
        .iter()
        .take_while(|&&byte| byte == b'\t')
        .count()
        .min(columns);
    let rest = &bytes[indent..bytes.len().min(indent + columns * 8)];
    shorten(&("    ".repeat(indent) + &escape_line(rest)), columns)
}

pub fn shorten(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used <= columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b, c and 4 more".
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    if items.len() > most + 1 {
        let rest = items.split_off(most);
        items.push(format!("{} more", rest.len()));
    }
    // Rosters write "Example, Ada".
    let separator = if items.iter().any(|item| item.contains(", ")) {
        "; "
    } else {
        ", "
    };
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(separator)),
        last => last.unwrap_or_default(),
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
