//! Append-only files of checksummed lines. A kill loses at most the last line, and two judges can add to one file.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

const CHECKSUM_DIGITS: usize = 32;

pub struct Journal {
    path: PathBuf,
}

/// Starts with a newline, which ends any line that an earlier writer left unfinished.
pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(value).unwrap_or_default();
    [
        b"\n",
        &blake3::hash(&json).to_hex().as_bytes()[..CHECKSUM_DIGITS],
        &json,
    ]
    .concat()
}

pub fn unseal<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (checksum, json) = line.trim_ascii_start().split_at_checked(CHECKSUM_DIGITS)?;
    (blake3::hash(json).to_hex().as_bytes().starts_with(checksum))
        .then(|| serde_json::from_slice(json).ok())?
}

impl Journal {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Vec<T> {
        fs::read(&self.path)
            .unwrap_or_default()
            .split(|&byte| byte == b'\n')
            .filter_map(unseal)
            .collect()
    }

    /// A line that cannot be stored is only computed again next time.
    pub fn append(&self, value: &impl Serialize) {
        let _ = OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.path)
            .and_then(|mut file| file.write_all(&seal(value)));
    }
}
