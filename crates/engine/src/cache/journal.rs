//! A file that values are only ever added to. A kill loses at most the last, and two judges can add to one file.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checksummed;

pub struct Journal {
    path: PathBuf,
}

impl Journal {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path }
    }

    /// All the values, oldest first. Damaged lines are passed over.
    pub fn read<T: DeserializeOwned>(&self) -> Vec<T> {
        let bytes = fs::read(&self.path).unwrap_or_default();
        bytes
            .split(|&byte| byte == b'\n')
            .filter_map(checksummed::read)
            .collect()
    }

    /// Adds a value. A failure is ignored, since the value is then only worked out again next time.
    pub fn append(&self, value: &impl Serialize) {
        let opened = OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.path);
        if let Ok(mut file) = opened {
            let _ = file.write_all(&checksummed::line(value));
        }
    }
}
