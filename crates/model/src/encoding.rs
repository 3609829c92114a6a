//! The one place where the bytes of a saved file become text.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

/// Guessing is slow, and no surer for reading more than this from the first byte that is not ASCII.
const GUESSED_BYTES: usize = 64 * 1024;
/// How much of a file `is_utf16_without_mark` looks at.
pub const TELLING_BYTES: usize = 1024;

pub const UTF8_BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub const UTF16_WITHOUT_MARK: &str =
    "seems to be UTF-16 without a byte order mark, which is not read";
pub const SAVE_AS_UTF8: &str = "save it as UTF-8";

pub struct Decoded<'a> {
    /// Without a byte order mark.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
}

/// Reads UTF-8, UTF-16 with a byte order mark, or the legacy code page that `chardetng` finds likeliest.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let end = bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + GUESSED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    decode_as(bytes, detector.guess(None, Utf8Detection::Allow))
}

/// For a file whose author has named its encoding. A byte order mark still wins.
pub fn decode_as<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Decoded<'a> {
    let (text, encoding, _had_errors) = encoding.decode(bytes);
    Decoded { text, encoding }
}

/// Like `decode`, for a file of the teacher's that must be text. `path` is for the error.
pub fn decode_file<'a>(path: &Path, bytes: &'a [u8]) -> Result<Decoded<'a>> {
    if is_utf16_without_mark(bytes) {
        return Err(Error::in_file(path, format!("this {UTF16_WITHOUT_MARK}")).help(SAVE_AS_UTF8));
    }
    Ok(decode(bytes))
}

/// For a stream that may be too large to hold. With a byte order mark it becomes UTF-8; otherwise it is unchanged.
pub fn decode_stream<R: Read>(reader: R) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .utf8_passthru(true)
        .build(reader)
}

/// For a file that starts with a byte order mark, the size of its code units: 1 for UTF-8, and 2 for UTF-16.
pub fn marked_unit_bytes(bytes: &[u8]) -> Option<u64> {
    let (encoding, _) = Encoding::for_bom(bytes)?;
    Some(if encoding == UTF_8 { 1 } else { 2 })
}

/// Whether a file seems to be UTF-16 that has no byte order mark. Such a file is often valid UTF-8, so it would be
/// misread without an error. This serves only to refuse it with a message that names the cause.
pub fn is_utf16_without_mark(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(TELLING_BYTES)];
    if !start.contains(&0) || Encoding::for_bom(start).is_some() {
        return false;
    }
    reads_as_utf16(start, u16::from_le_bytes) || reads_as_utf16(start, u16::from_be_bytes)
}

/// Whether the bytes look like text when they are taken in pairs, in this byte order.
fn reads_as_utf16(bytes: &[u8], to_unit: fn([u8; 2]) -> u16) -> bool {
    let (pairs, _) = bytes.as_chunks::<2>();
    let mut ascii_units = 0;
    let mut blank_units = 0;
    for &pair in pairs {
        match u8::try_from(to_unit(pair)) {
            // Only binary data has two zeros together.
            Ok(0) => return false,
            Ok(letter @ b'\t'..=b'~') => {
                ascii_units += 1;
                blank_units += usize::from(is_space_or_newline(letter));
            }
            _ => {}
        }
    }
    let is_mostly_ascii = ascii_units * 4 > pairs.len() * 3;
    // Text in another script still has spaces and newlines, and in UTF-16 each has a zero beside it.
    let blank_bytes = bytes.iter().filter(|&&byte| is_space_or_newline(byte));
    is_mostly_ascii || blank_units * 2 > blank_bytes.count()
}

fn is_space_or_newline(byte: u8) -> bool {
    byte == b' ' || byte == b'\n'
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "// Сумма двух чисел\nint main() { return 0; } // ответ на задачу\n";

    fn little_endian(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    fn big_endian(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    }

    #[test]
    fn every_encoding_of_a_text_reads_the_same() {
        let marked = format!("\u{feff}{TEXT}");
        let legacy = encoding_rs::WINDOWS_1251.encode(TEXT).0.into_owned();
        for bytes in [
            TEXT.into(),
            marked.clone().into_bytes(),
            little_endian(&marked),
            big_endian(&marked),
            legacy,
        ] {
            assert_eq!(decode_file(Path::new("a.c"), &bytes).unwrap().text, TEXT);
        }
    }

    #[test]
    fn utf8_is_recognised_wherever_the_guess_stops_reading() {
        for padding in ["", "x"] {
            let text = format!("я{padding}{}", "я".repeat(GUESSED_BYTES));
            assert_eq!(decode(text.as_bytes()).text, text);
        }
    }

    #[test]
    fn utf16_without_a_mark_is_refused_with_its_cause() {
        let texts = ["5", "1 2\n", "Привет мир", "答案\n上面\n", TEXT];
        for bytes in [texts.map(little_endian), texts.map(big_endian)].concat() {
            let error = decode_file(Path::new("1.in"), &bytes).err().unwrap();
            assert_eq!(
                error.to_string(),
                "1.in: this seems to be UTF-16 without a byte order mark, which is not read; save it as UTF-8"
            );
        }
    }

    #[test]
    fn other_zeros_are_not_taken_for_utf16() {
        for bytes in [
            &b""[..],
            b"\0\0\0\0",
            b"one\0two\0",
            b"\x01\0\x02\0",
            b"int main() { /* a \0 */ }\n",
            b"\x7fELF\0\0 \0\n\0",
        ] {
            assert!(!is_utf16_without_mark(bytes), "{bytes:?}");
        }
    }
}
