//! A file that values are only ever added to. A kill loses at most the last, and two judges can add to one file.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::sync::Arc;

use judge_model::digest::Digest;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checksummed;
use super::entry_lock::hold;
use super::store::{JOURNALS, Store};
use super::upkeep::BLOCK_BYTES;
use crate::Rereadable;

/// Its failures are ignored, since a value is then only worked out again next time.
pub struct Journal {
    file: Option<File>,
    store: Arc<Store>,
}

impl Journal {
    pub(super) fn open(store: &Arc<Store>, key: Digest) -> Self {
        let path = store.entry(JOURNALS, key);
        if !path.exists() {
            store.note_growth(BLOCK_BYTES);
        }
        let mut options = OpenOptions::new();
        options.read(true).append(true).create(true);
        Self {
            file: options.open(&path).and_then(|file| hold(file, &path)).ok(),
            store: store.clone(),
        }
    }

    /// All the values, oldest first. Damaged lines are passed over.
    pub fn read<T: DeserializeOwned>(&self) -> Vec<T> {
        let Some(file) = &self.file else {
            return Vec::new();
        };
        let bytes = file.head(usize::MAX).unwrap_or_default();
        bytes
            .split(|&byte| byte == b'\n')
            .filter_map(checksummed::read)
            .collect()
    }

    pub fn append(&self, value: &impl Serialize) {
        if let Some(mut file) = self.file.as_ref()
            && !self.store.has_lost_files()
        {
            let line = checksummed::line(value);
            let _ = file.write_all(&line);
            self.store.note_growth(line.len() as u64);
        }
    }
}
