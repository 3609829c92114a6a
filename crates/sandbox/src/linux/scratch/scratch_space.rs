//! Creates the three scratch folders, on disk or in memory, and cleans them between runs.

use std::ffi::CString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rustix::mount::{MountFlags, mount, mount_remount};

use super::{HARD_CAP_SLACK_BYTES, MAX_ENTRIES, ScratchFolder};
use crate::linux::errors::IoContext;

const TMPFS_FLAGS: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);
/// The tmpfs has room for a few more entries than are allowed, so that we can see a program pass
/// the cap.
const TMPFS_INODES: u64 = MAX_ENTRIES + 64;
/// The three folders, and the one that holds them.
pub const OWN_ENTRIES: u64 = 4;

pub struct ScratchSpace {
    /// Holds the three folders. Programs can neither read nor write this one.
    pub dir: PathBuf,
    /// The program's working folder.
    pub work: ScratchFolder,
    /// The program's `/tmp`.
    pub tmp: ScratchFolder,
    /// The program's `/dev/shm`.
    pub shm: ScratchFolder,
    /// `None` if the folders are on disk.
    tmpfs: Option<ScratchTmpfs>,
}

/// A file system in memory that holds the three folders and nothing else.
struct ScratchTmpfs {
    /// The limit that its size is set for.
    limit_bytes: u64,
}

impl ScratchSpace {
    /// Creates `dir`, and the folders inside it.
    pub fn on_disk(dir: &Path) -> io::Result<Self> {
        fs::create_dir(dir).context(format_args!("create {}", dir.display()))?;
        Self::create_folders(dir, None)
    }

    /// Creates `dir`, mounts a tmpfs on it, and creates the folders there. Call `resize` before a
    /// run.
    pub fn in_memory(dir: &Path, owner: Option<u32>) -> io::Result<Self> {
        fs::create_dir(dir)?;
        let options = format!("size={HARD_CAP_SLACK_BYTES},nr_inodes={TMPFS_INODES}");
        let options = CString::new(options)?;
        mount("scratch", dir, "tmpfs", TMPFS_FLAGS, options.as_c_str())
            .context("mount scratch space")?;
        let mut scratch = Self::create_folders(dir, owner)?;
        scratch.tmpfs = Some(ScratchTmpfs { limit_bytes: 0 });
        Ok(scratch)
    }

    fn create_folders(dir: &Path, owner: Option<u32>) -> io::Result<Self> {
        Ok(Self {
            dir: dir.to_owned(),
            work: ScratchFolder::create(dir.join("work"), owner)?,
            tmp: ScratchFolder::create(dir.join("tmp"), owner)?,
            shm: ScratchFolder::create(dir.join("shm"), owner)?,
            tmpfs: None,
        })
    }

    pub fn folders(&self) -> [&ScratchFolder; 3] {
        [&self.work, &self.tmp, &self.shm]
    }

    pub fn is_on_disk(&self) -> bool {
        self.tmpfs.is_none()
    }

    /// Sizes the tmpfs, if there is one, for a run that may write `limit_bytes`.
    pub fn resize(&mut self, limit_bytes: u64) -> io::Result<()> {
        let Some(tmpfs) = &mut self.tmpfs else {
            return Ok(());
        };
        if tmpfs.limit_bytes == limit_bytes {
            return Ok(());
        }
        let options = format!("size={}", limit_bytes + HARD_CAP_SLACK_BYTES);
        mount_remount(&self.dir, TMPFS_FLAGS, options).context("resize scratch space")?;
        tmpfs.limit_bytes = limit_bytes;
        Ok(())
    }

    /// Resets each folder that the last program has touched.
    pub fn clean(&mut self) -> io::Result<()> {
        let all_are_empty = self.is_empty_tmpfs();
        for folder in [&mut self.work, &mut self.tmp, &mut self.shm] {
            // Unchanged times alone prove too little, because the clock ticks coarsely.
            let is_untouched = folder.has_clean_metadata() && (all_are_empty || folder.is_empty());
            if !is_untouched {
                folder.reset()?;
            }
        }
        Ok(())
    }

    /// A tmpfs counts its entries, which saves us from reading the folders.
    fn is_empty_tmpfs(&self) -> bool {
        if self.is_on_disk() {
            return false;
        }
        let Ok(space) = rustix::fs::fstatvfs(&self.work.fd) else {
            return false;
        };
        space.f_files - space.f_ffree == OWN_ENTRIES
    }
}
