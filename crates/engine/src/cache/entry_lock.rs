//! Keeps judges from removing the entries that other judges are using. A file system without locks does without.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use crate::workspace::remove_folder;

#[derive(PartialEq)]
pub enum Removal {
    Gone,
    InUse,
}

/// Holds an open entry, which is a file or a folder, until it is closed. Fails if it was removed before we got it.
pub fn hold(entry: File, path: &Path) -> io::Result<File> {
    let _ = entry.lock_shared();
    if !is_at(&entry, path) {
        return Err(ErrorKind::NotFound.into());
    }
    mark_as_used(&entry);
    Ok(entry)
}

/// Eviction goes by the time of the last change, since many file systems keep no time of access.
pub fn mark_as_used(entry: &File) {
    let _ = entry.set_modified(SystemTime::now());
}

/// Whether the path still leads to this open entry.
pub fn is_at(entry: &File, path: &Path) -> bool {
    match (entry.metadata(), fs::metadata(path)) {
        (Ok(opened), Ok(named)) => opened.ino() == named.ino(),
        _ => false,
    }
}

pub fn remove_unless_used(path: &Path) -> io::Result<Removal> {
    match lock_and_remove(path) {
        // Another judge has removed it first, or has already put a new entry in its place.
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::DirectoryNotEmpty
            ) =>
        {
            Ok(Removal::Gone)
        }
        outcome => outcome,
    }
}

fn lock_and_remove(path: &Path) -> io::Result<Removal> {
    let entry = File::open(path)?;
    if matches!(entry.try_lock(), Err(TryLockError::WouldBlock)) || !is_at(&entry, path) {
        return Ok(Removal::InUse);
    }
    if path.is_dir() {
        remove_folder(path)?;
    } else {
        fs::remove_file(path)?;
    }
    Ok(Removal::Gone)
}
