//! Edits a source's ASCII, and leaves its other letters in the encoding that they are in.

use judge_model::encoding::{UTF8_BYTE_ORDER_MARK, decode};
use judge_model::submission::SourceFile;

/// In the text that `edit` gets, each byte outside ASCII may stand as a letter of its own.
pub fn edit_text(file: &mut SourceFile, edit: impl FnOnce(&str) -> String) {
    let decoded = decode(&file.bytes);
    if !decoded.encoding.is_ascii_compatible() || file.bytes.starts_with(UTF8_BYTE_ORDER_MARK) {
        let edited = edit(&decoded.text);
        if edited != decoded.text {
            file.bytes = edited.into_bytes().into();
        }
        return;
    }
    let text: String = file.bytes.iter().copied().map(char::from).collect();
    file.bytes = edit(&text).chars().map(|letter| letter as u8).collect();
}
