//! The form in which the cache stores a value: one line of JSON, after a checksum.

use serde::Serialize;
use serde::de::DeserializeOwned;

const CHECKSUM_DIGITS: usize = 32;

/// Encodes a value as a line. The newline comes first, to end any line that an earlier writer left unfinished.
pub fn line(value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(value).unwrap_or_default();
    let checksum = blake3::hash(&json).to_hex();
    [b"\n", &checksum.as_bytes()[..CHECKSUM_DIGITS], &json].concat()
}

/// The value in a line, or `None` if the line is damaged or holds another kind of value.
pub fn read<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (checksum, json) = line.trim_ascii_start().split_at_checked(CHECKSUM_DIGITS)?;
    if !blake3::hash(json).to_hex().as_bytes().starts_with(checksum) {
        return None;
    }
    serde_json::from_slice(json).ok()
}
