//! A source file as every compiler reads it: UTF-8 with LF line endings and no byte order mark.

use encoding_rs::{Encoding, UTF_8};
use judge_model::encoding::{UTF8_BYTE_ORDER_MARK, decode, decode_as};
use judge_model::repair::Repair;
use judge_model::submission::SourceFile;

use crate::LanguageFamily;

/// Old DOS editors end a file with this.
const END_OF_FILE_MARK: char = '\x1a';
/// Python looks no further for a `# coding:` comment.
const CODING_COMMENT_LINES: usize = 2;

/// Python's `# coding: name`.
struct CodingComment {
    line_index: usize,
    /// Nothing if the name is unknown.
    encoding: Option<&'static Encoding>,
}

pub fn read(family: LanguageFamily, file: &SourceFile, repairs: &mut Vec<Repair>) -> String {
    let decoded = decode(&file.bytes);
    let mut encoding = decoded.encoding;
    let mut text = with_unix_lines(&decoded.text);
    if family == LanguageFamily::Python
        && let Some(comment) = find_coding_comment(&text)
    {
        // Of legacy code pages, the author's word beats a guess.
        let was_guessed = encoding.is_ascii_compatible() && encoding != UTF_8;
        if was_guessed && let Some(declared) = comment.encoding {
            encoding = declared;
            text = with_unix_lines(&decode_as(&file.bytes, declared).text);
        }
        // In a UTF-8 copy the comment would be untrue.
        text = empty_the_comment(&text, comment.line_index);
    }
    repairs.extend(conversion(file, encoding));
    text
}

fn with_unix_lines(text: &str) -> String {
    text.trim_end_matches(END_OF_FILE_MARK)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// What was done to a file that was saved in this encoding, if anything.
fn conversion(file: &SourceFile, encoding: &'static Encoding) -> Option<Repair> {
    if encoding != UTF_8 {
        return Some(Repair::ConvertedToUtf8 {
            file: file.name().to_owned(),
            from: encoding.name().to_owned(),
        });
    }
    if file.bytes.starts_with(UTF8_BYTE_ORDER_MARK) {
        return Some(Repair::RemovedByteOrderMark {
            file: file.name().to_owned(),
        });
    }
    None
}

fn find_coding_comment(text: &str) -> Option<CodingComment> {
    for (line_index, line) in text.lines().take(CODING_COMMENT_LINES).enumerate() {
        if let Some(name) = coding_name(line) {
            // Python's usual spelling is not among the web's labels.
            let label = name.to_lowercase().replace("latin-1", "latin1");
            return Some(CodingComment {
                line_index,
                encoding: Encoding::for_label(label.as_bytes()),
            });
        }
    }
    None
}

fn coding_name(line: &str) -> Option<&str> {
    let comment = line.trim_start().strip_prefix('#')?;
    let (_, after_word) = comment.split_once("coding")?;
    after_word
        .strip_prefix([':', '='])?
        .split_whitespace()
        .next()
}

fn empty_the_comment(text: &str, line_index: usize) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    if let Some(line) = lines.get_mut(line_index) {
        *line = "#";
    }
    lines.join("\n")
}
