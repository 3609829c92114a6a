//! Small questions about bytes, which need not be valid UTF-8.

/// A character of UTF-8 has at most this many bytes.
pub const LONGEST_CHARACTER_BYTES: usize = 4;

/// White space as C's `isspace` has it, newlines included.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn is_word_byte(byte: u8) -> bool {
    !is_blank(byte)
}

/// Whether this is the second or a later byte of a character in UTF-8.
pub fn continues_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// How many bytes at the start pass `test`.
pub fn count_leading(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| test(byte)).count()
}

/// All before the first newline.
pub fn first_line(bytes: &[u8]) -> &[u8] {
    let end = memchr::memchr(b'\n', bytes).unwrap_or(bytes.len());
    &bytes[..end]
}
