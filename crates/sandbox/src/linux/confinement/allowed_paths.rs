//! What a program may see under `landlock`, as lists of allowed paths.
//!
//! Landlock can allow a folder with everything in it, but cannot take anything back out. So a
//! folder that holds something hidden is not allowed itself; its other entries are, one by one.

use std::fs;
use std::path::{Path, PathBuf};

use super::system_paths::{SYSTEM_PATHS, hidden_inside, keep_outermost};
use crate::RunRequest;
use crate::linux::scratch::ScratchSpace;

/// Files that describe the machine's cores and memory.
const MACHINE_FACTS: [&str; 4] = [
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

#[derive(Default)]
pub struct AllowedPaths {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// Folders that hold something hidden. The broker still lets a program list the names in them.
    pub listable: Vec<PathBuf>,
}

impl AllowedPaths {
    pub fn new(request: &RunRequest, scratch: &ScratchSpace, hidden: &[PathBuf]) -> Self {
        let mut allowed = Self::default();
        for path in resolve_system_paths().iter().chain(&request.toolchain) {
            allowed.allow_reading(path, &hidden_inside(path, hidden));
        }
        allowed.readable.extend(MACHINE_FACTS.map(PathBuf::from));
        for share in &request.shares {
            if share.writable {
                allowed.writable.push(share.host.clone());
            } else {
                allowed.readable.push(share.host.clone());
            }
        }
        for folder in scratch.folders() {
            allowed.writable.push(folder.path.clone());
        }
        allowed
    }

    /// Allows everything at and below `path`, except what is `hidden`.
    fn allow_reading(&mut self, path: &Path, hidden: &[&Path]) {
        if hidden.contains(&path) {
            return;
        }
        let holds_something_hidden = hidden.iter().any(|secret| secret.starts_with(path));
        if !holds_something_hidden {
            self.readable.push(path.to_owned());
            return;
        }

        self.listable.push(path.to_owned());
        let Ok(entries) = fs::read_dir(path) else {
            return;
        };
        for entry in entries.flatten() {
            // A rule on a link would allow its target, wherever that is.
            if let Ok(file_type) = entry.file_type()
                && !file_type.is_symlink()
            {
                self.allow_reading(&entry.path(), hidden);
            }
        }
    }

    /// Whether `path` lies inside an allowed path, or is a folder on the way to one.
    pub fn overlaps(&self, path: &Path) -> bool {
        let mut all_allowed = self.readable.iter().chain(&self.writable);
        all_allowed.any(|allowed| path.starts_with(allowed) || allowed.starts_with(path))
    }

    /// The writable folder that `path` lies in. Links and `..` in the path are not resolved.
    pub fn writable_folder_of(&self, path: &Path) -> Option<&PathBuf> {
        self.writable.iter().find(|folder| path.starts_with(folder))
    }

    pub fn is_listable(&self, path: &Path) -> bool {
        self.listable.iter().any(|folder| folder == path)
    }
}

/// The canonical forms of the system paths that exist on this machine.
fn resolve_system_paths() -> Vec<PathBuf> {
    let mut resolved = Vec::new();
    for path in SYSTEM_PATHS {
        if let Ok(canonical) = fs::canonicalize(path) {
            resolved.push(canonical);
        }
    }
    keep_outermost(&mut resolved);
    resolved
}
