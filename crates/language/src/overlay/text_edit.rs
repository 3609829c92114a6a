//! Edits a source, and leaves its letters in the encoding that they are in.

use judge_model::encoding::{UTF8_BYTE_ORDER_MARK, decode};
use judge_model::submission::SourceFile;

/// If the file is in a legacy code page, `edit` gets each byte outside ASCII as a letter of its own.
pub fn edit_text(file: &mut SourceFile, edit: impl FnOnce(&str) -> String) {
    let decoded = decode(&file.bytes);
    let is_utf8 =
        file.bytes.starts_with(UTF8_BYTE_ORDER_MARK) || std::str::from_utf8(&file.bytes).is_ok();
    if is_utf8 || !decoded.encoding.is_ascii_compatible() {
        let edited = edit(&decoded.text);
        if edited != decoded.text {
            file.bytes = edited.into_bytes().into();
        }
        return;
    }
    let text: String = file.bytes.iter().copied().map(char::from).collect();
    file.bytes = edit(&text).chars().map(|letter| letter as u8).collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_outside_ascii_are_found_and_keep_their_encoding() {
        let rows: [(&[u8], &[u8]); 2] = [
            (
                "package übung1; // ä".as_bytes(),
                "package a; // ä".as_bytes(),
            ),
            (b"package \xfcbung1; // \xe4", b"package a; // \xe4"),
        ];
        for (before, after) in rows {
            let mut file = SourceFile::new("A.java", before);
            edit_text(&mut file, |text| text.replace("übung1", "a"));
            assert_eq!(file.bytes[..], *after);
        }
    }
}
