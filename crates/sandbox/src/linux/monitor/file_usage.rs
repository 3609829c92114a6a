//! Measures the files that a run has written and holds open, and compares them with the caps.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Dev, FileType, Stat};

use crate::linux::confinement::Confinement;
use crate::linux::processes::{LiveProcess, ProcessTree};
use crate::linux::scratch::{MAX_ENTRIES, OWN_ENTRIES, ScratchSpace, folders};
use crate::{RunLimits, RunRequest, StopReason};

/// The whole tree may hold this many times as many open files as one process. It needs a cap
/// because pipes and sockets hold memory that no sample sees.
const OPEN_FILES_TREE_FACTOR: u64 = 4;
/// The unit of `st_blocks`.
const BLOCK_BYTES: u64 = 512;

#[derive(Default)]
pub struct FileUsage {
    bytes: u64,
    /// Files, folders and links. The count stops soon after it has passed the cap.
    entries: u64,
    open_files: u64,
    /// The devices of the folders that we measured by walking through them.
    walked_devices: Vec<Dev>,
}

impl FileUsage {
    pub fn measure(
        confinement: &Confinement,
        request: &RunRequest,
        processes: &[LiveProcess],
    ) -> Self {
        let mut usage = Self::default();
        usage.add_scratch_space(&confinement.scratch);
        for share in &request.shares {
            if share.writable {
                usage.add_shared_folder(&share.host);
            }
        }
        usage.add_open_files(&confinement.tree, processes);
        usage
    }

    pub fn first_cap_passed(&self, limits: &RunLimits) -> Option<StopReason> {
        if self.bytes > limits.scratch_bytes {
            return Some(StopReason::Scratch);
        }
        if self.entries > MAX_ENTRIES {
            return Some(StopReason::Entries(MAX_ENTRIES));
        }
        let max_open_files = u64::from(limits.open_files) * OPEN_FILES_TREE_FACTOR;
        if self.open_files > max_open_files {
            return Some(StopReason::OpenFiles(max_open_files));
        }
        None
    }

    fn add_scratch_space(&mut self, scratch: &ScratchSpace) {
        if scratch.is_on_disk() {
            self.walked_devices.push(scratch.work.device());
            for folder in scratch.folders() {
                self.walk(folder.fd.as_fd(), 0);
            }
        } else if let Ok(tmpfs) = rustix::fs::fstatvfs(&scratch.work.fd) {
            self.bytes += (tmpfs.f_blocks - tmpfs.f_bfree) * tmpfs.f_frsize;
            self.entries += (tmpfs.f_files - tmpfs.f_ffree).saturating_sub(OWN_ENTRIES);
        }
    }

    fn add_shared_folder(&mut self, path: &Path) {
        let Ok(folder) = folders::open_folder(CWD, path) else {
            return;
        };
        self.walk(folder.as_fd(), 0);
        if let Ok(stat) = rustix::fs::fstat(&folder) {
            self.walked_devices.push(stat.st_dev);
        }
    }

    /// Adds what is in a folder. The program may be changing it, so what we cannot read is skipped.
    fn walk(&mut self, folder: BorrowedFd<'_>, depth: u32) {
        if depth > folders::MAX_DEPTH {
            // Nesting too deeply counts as having too many files.
            self.entries = self.entries.max(MAX_ENTRIES + 1);
        }
        for name in folders::list_names(folder).unwrap_or_default() {
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                return;
            }
            let Ok(stat) = rustix::fs::statat(folder, &name, AtFlags::SYMLINK_NOFOLLOW) else {
                continue;
            };
            if FileType::from_raw_mode(stat.st_mode) == FileType::Directory {
                if let Ok(inner_folder) = folders::open_folder(folder, &name) {
                    self.walk(inner_folder.as_fd(), depth + 1);
                }
            } else {
                // A file with several names is met once for each, so each name gets its part.
                let name_count = u64::max(stat.st_nlink as _, 1);
                self.bytes += allocated_bytes(&stat) / name_count;
            }
        }
    }

    /// Counts the open files, and adds the size of the deleted ones, which a walk cannot find.
    fn add_open_files(&mut self, tree: &ProcessTree, processes: &[LiveProcess]) {
        // The kernel holds each process to its own cap, so a few together cannot pass the tree's.
        let may_pass_cap = processes.len() as u64 > OPEN_FILES_TREE_FACTOR;
        if !may_pass_cap && self.walked_devices.is_empty() {
            return;
        }
        for file in tree.open_files(processes) {
            self.open_files += 1;
            // On any other device, a file without a name is the input, or the tmpfs has counted it.
            if file.st_nlink == 0 && self.walked_devices.contains(&file.st_dev) {
                self.bytes += allocated_bytes(&file);
            }
        }
    }
}

fn allocated_bytes(file: &Stat) -> u64 {
    file.st_blocks as u64 * BLOCK_BYTES
}
