//! A file or a folder that has been hashed, and that is used where it lies.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::fault::Fault;
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use crate::hash_file;
use crate::offload::offload_if_large;

pub struct WatchedPath {
    path: PathBuf,
    pub hash: Digest,
    /// The state in which it was last hashed, and the hash that it had then.
    last_seen: RefCell<(PathState, Digest)>,
}

/// Costs no reading, and changes with every edit of a file or of anything in a folder.
#[derive(Clone, PartialEq)]
pub struct PathState(Vec<EntryState>);

#[derive(Clone, PartialEq)]
struct EntryState {
    path: PathBuf,
    is_file: bool,
    inode: u64,
    length: u64,
    /// Seconds and nanoseconds. Unlike the time of modification, no tool can set this back.
    changed: (i64, i64),
}

impl WatchedPath {
    pub async fn new(path: &Path) -> Result<Self> {
        let state = PathState::of(path)?;
        let hash = state.hash(path).await?;
        Ok(Self {
            path: path.to_owned(),
            hash,
            last_seen: RefCell::new((state, hash)),
        })
    }

    /// Its present state, if it holds what it held at first. It is hashed again only if it has been touched.
    pub async fn confirm(&self) -> Result<PathState, Fault> {
        let state = PathState::of(&self.path)?;
        if state != self.last_seen.borrow().0 {
            let hash = state.hash(&self.path).await?;
            self.last_seen.replace((state.clone(), hash));
        }
        if self.last_seen.borrow().1 != self.hash {
            return Err(self.changed());
        }
        Ok(state)
    }

    pub fn check_is_in(&self, state: &PathState) -> Result<(), Fault> {
        if PathState::of(&self.path).as_ref() != Ok(state) {
            return Err(self.changed());
        }
        Ok(())
    }

    fn changed(&self) -> Fault {
        Fault::TestFileChanged {
            path: self.path.display().to_string(),
        }
    }
}

impl PathState {
    fn of(top: &Path) -> Result<Self> {
        let mut entries = Vec::new();
        for entry in WalkDir::new(top).follow_links(true).sort_by_file_name() {
            // Only the kind is kept, since the walker's own message would repeat the path.
            let (metadata, path) = entry
                .and_then(|entry| Ok((entry.metadata()?, entry.into_path())))
                .map_err(|error| io::Error::from(error).kind())
                .reading(top)?;
            entries.push(EntryState {
                path,
                is_file: metadata.is_file(),
                inode: metadata.ino(),
                length: metadata.len(),
                changed: (metadata.ctime(), metadata.ctime_nsec()),
            });
        }
        Ok(Self(entries))
    }

    /// A file's own hash, or for a folder a hash of its files' names and hashes.
    async fn hash(&self, top: &Path) -> Result<Digest> {
        let mut files = Vec::new();
        for entry in self.0.iter().filter(|entry| entry.is_file) {
            let path = entry.path.clone();
            let hash = offload_if_large(entry.length, move || hash_file(&path)).await?;
            if entry.path == top {
                return Ok(hash);
            }
            let name = entry.path.strip_prefix(top).unwrap_or(&entry.path);
            files.push((name.to_string_lossy(), hash));
        }
        Ok(Digest::of(&files))
    }
}
