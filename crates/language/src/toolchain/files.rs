//! Small questions about the files of an installed toolchain.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use judge_model::names::natural_order;
use serde::{Deserialize, Serialize};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
const ANY_EXECUTE_BIT: u32 = 0o111;

/// Changes when a file is edited or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileStamp {
    inode: u64,
    length: u64,
    modified_seconds: i64,
    modified_nanoseconds: i64,
}

impl FileStamp {
    /// Nothing if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            inode: metadata.ino(),
            length: metadata.len(),
            modified_seconds: metadata.mtime(),
            modified_nanoseconds: metadata.mtime_nsec(),
        })
    }
}

pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn is_executable(path: &Path) -> bool {
    match fs::metadata(path) {
        Ok(metadata) => metadata.is_file() && metadata.mode() & ANY_EXECUTE_BIT != 0,
        Err(_) => false,
    }
}

/// The paths in a folder. One that cannot be read has none.
pub fn folder_entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// Resolves the links among a path's folders, but keeps its last part.
pub fn in_canonical_folder(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// A path and the target of each link that follows from it, all in canonical folders.
pub fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    std::iter::successors(in_canonical_folder(path), |link| link_target(link)).take(MOST_LINKS)
}

fn link_target(link: &Path) -> Option<PathBuf> {
    let target = fs::read_link(link).ok()?;
    in_canonical_folder(&link.parent()?.join(target))
}

/// The files under `folder` that match. A part of `pattern` may start with `*`: as the last part it takes every
/// match, and as a folder the newest version that has the rest.
pub fn glob(folder: &Path, pattern: &str) -> Vec<String> {
    let Some((first_part, rest)) = pattern.split_once('/') else {
        return entries_matching(folder, pattern);
    };
    for inner_folder in entries_matching(folder, first_part).iter().rev() {
        let found = glob(inner_folder.as_ref(), rest);
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// With the oldest version first.
fn entries_matching(folder: &Path, part: &str) -> Vec<String> {
    let mut paths = Vec::new();
    match part.strip_prefix('*') {
        Some(ending) => {
            paths.extend(folder_entries(folder).iter().map(|path| path_text(path)));
            paths.retain(|path| path.ends_with(ending));
            paths.sort_by(|left, right| natural_order(left, right));
        }
        None => paths.push(path_text(&folder.join(part))),
    }
    paths.retain(|path| Path::new(path).exists());
    paths
}
