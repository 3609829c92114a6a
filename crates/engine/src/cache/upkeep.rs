//! Measures the cache and removes entries: all of them, or those that have gone unused for longest.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use judge_model::error::{FileContext, Result};
use judge_model::units::Size;
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use super::entry_lock::{Removal, remove_unless_used};
use super::store::{FACTS, FOLDERS, JOURNALS, STAGING, Store};
use crate::Workspace;

/// What the smallest file usually takes.
pub(super) const BLOCK_BYTES: u64 = 4096;
/// The unit in which Linux reports a file's space.
const SECTOR_BYTES: u64 = 512;
/// Eviction frees this part of the cap as well, so that the next commands need not measure the cache again.
const HEADROOM_PART: u64 = 10;

struct MeasuredEntry {
    path: PathBuf,
    last_used: Option<SystemTime>,
    bytes: u64,
}

pub fn cache_size(dir: &Path) -> Size {
    Size(entries(dir).iter().map(|path| size_on_disk(path)).sum())
}

/// Removes every entry but those that running judges are using, and returns how many those are.
pub fn clear_cache(dir: &Path) -> Result<usize> {
    Workspace::remove_abandoned(&dir.join(STAGING));
    let mut in_use = 0;
    for path in entries(dir) {
        if remove_unless_used(&path).writing(&path)? == Removal::InUse {
            in_use += 1;
        }
    }
    Ok(in_use)
}

pub(super) fn evict_if_full(store: &Store, max_size: Size) {
    if let Some(size) = store.update_recorded_size()
        && size <= max_size
    {
        return;
    }
    let entries = least_recently_used_first(&store.root);
    let mut bytes: u64 = entries.iter().map(|entry| entry.bytes).sum();
    let goal = max_size.0 - max_size.0 / HEADROOM_PART;
    for entry in entries {
        if bytes <= goal {
            break;
        }
        if matches!(remove_unless_used(&entry.path), Ok(Removal::Gone)) {
            bytes -= entry.bytes;
        }
    }
    store.record_size(Size(bytes));
}

fn least_recently_used_first(dir: &Path) -> Vec<MeasuredEntry> {
    let mut measured = Vec::new();
    for path in entries(dir) {
        measured.push(MeasuredEntry {
            last_used: path.metadata().and_then(|entry| entry.modified()).ok(),
            bytes: size_on_disk(&path),
            path,
        });
    }
    measured.sort_by_key(|entry| entry.last_used);
    measured
}

/// Only what we put there, since the folder may have been chosen carelessly.
fn entries(dir: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for section in [FACTS, FOLDERS, JOURNALS] {
        let Ok(entries) = fs::read_dir(dir.join(section)) else {
            continue;
        };
        for entry in entries.flatten() {
            if blake3::Hash::from_hex(entry.file_name().as_encoded_bytes()).is_ok() {
                paths.push(entry.path());
            }
        }
    }
    paths
}

/// Of a file, or of a folder with all that it holds.
pub(super) fn size_on_disk(path: &Path) -> u64 {
    let mut bytes = 0;
    for entry in WalkDir::new(path).into_iter().flatten() {
        if let Ok(metadata) = entry.metadata() {
            // Some file systems count a new file's space only once it has been written out.
            bytes += metadata.len().max(metadata.blocks() * SECTOR_BYTES);
        }
    }
    bytes
}
