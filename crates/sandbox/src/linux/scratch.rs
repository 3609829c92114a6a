//! The folders that a program may write to. They are reused while untouched, and emptied otherwise.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FallocateFlags, Gid, Mode, OFlags, Stat, Timespec, Timestamps, Uid};
use rustix::io::Errno;
use rustix::mount::MountFlags;

use super::Step;
use super::folders::{self, Footprint};
use crate::{CapturedStream, RunRequest, StopReason};

/// Hard caps lie a little above the limit, so that passing the limit can be seen.
pub const HARD_CAP_SLACK: u64 = 1024 * 1024;
const MAX_ENTRIES: u64 = 20_000;
/// The three folders, and the one that holds them.
const OWN_ENTRIES: u64 = 4;
/// The whole tree may hold this many times what one process may. Pipes and sockets hold memory that no sample sees.
const OPEN_FILES_TREE_FACTOR: u64 = 4;
const NEARLY_FULL_BYTES: u64 = 256 * 1024;

pub struct Scratch {
    pub work: Folder,
    pub tmp: Folder,
    pub shm: Folder,
    /// The mount point and size, when all three lie in a tmpfs of their own.
    tmpfs: Option<(PathBuf, u64)>,
}

pub struct Folder {
    pub path: PathBuf,
    pub fd: OwnedFd,
    pristine: Stat,
}

impl Folder {
    fn create(path: PathBuf, owner: Option<u32>) -> io::Result<Self> {
        rustix::fs::mkdir(&path, Mode::RWXU).step(format_args!("create {}", path.display()))?;
        let fd = folders::open_folder(CWD, &path)?;
        if let Some(id) = owner {
            rustix::fs::fchown(&fd, Some(Uid::from_raw(id)), Some(Gid::from_raw(id)))?;
        }
        Ok(Self {
            path,
            pristine: stamp(&fd)?,
            fd,
        })
    }

    fn looks_pristine(&self) -> bool {
        let marks = |stat: &Stat| {
            (
                stat.st_mode,
                stat.st_mtime,
                stat.st_mtime_nsec,
                stat.st_ctime,
                stat.st_ctime_nsec,
            )
        };
        rustix::fs::fstat(&self.fd).is_ok_and(|now| marks(&now) == marks(&self.pristine))
    }

    fn clean(&mut self, known_empty: bool) -> io::Result<()> {
        // Clocks tick too coarsely to rely on the times alone.
        let is_empty =
            || known_empty || folders::names_in(&self.fd).is_ok_and(|names| names.is_empty());
        if !(self.looks_pristine() && is_empty()) {
            rustix::fs::fchmod(&self.fd, Mode::RWXU)?;
            folders::empty(self.fd.as_fd()).step("empty a scratch folder")?;
            self.pristine = stamp(&self.fd)?;
        }
        Ok(())
    }
}

/// Fixed times carry no message from one run to the next.
fn stamp(folder: &OwnedFd) -> io::Result<Stat> {
    let fixed = Timespec {
        tv_sec: 1_000_000_000,
        tv_nsec: 0,
    };
    rustix::fs::futimens(
        folder,
        &Timestamps {
            last_access: fixed,
            last_modification: fixed,
        },
    )?;
    Ok(rustix::fs::fstat(folder)?)
}

/// A quota does not show in the free space, and any program can claim to have met one.
fn quota_refuses(folder: &Path, bytes: u64) -> bool {
    let reserved = rustix::fs::open(
        folder,
        OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC,
        Mode::RUSR,
    )
    .and_then(|file| rustix::fs::fallocate(file, FallocateFlags::empty(), 0, bytes));
    // Where we cannot find out, as on NFS, the program gets the benefit of the doubt.
    matches!(
        reserved,
        Err(Errno::DQUOT | Errno::NOSPC | Errno::OPNOTSUPP)
    )
}

impl Scratch {
    pub fn on_disk(dir: &Path) -> io::Result<Self> {
        std::fs::create_dir(dir).step(format_args!("create {}", dir.display()))?;
        Self::create(dir, None)
    }

    pub fn in_memory(dir: &Path, owner: Option<u32>) -> io::Result<Self> {
        std::fs::create_dir(dir)?;
        let options = std::ffi::CString::new(format!(
            "size={HARD_CAP_SLACK},nr_inodes={}",
            MAX_ENTRIES + 64
        ))?;
        rustix::mount::mount(
            "scratch",
            dir,
            "tmpfs",
            MountFlags::NOSUID | MountFlags::NODEV,
            options.as_c_str(),
        )
        .step("mount scratch space")?;
        Ok(Self {
            tmpfs: Some((dir.to_owned(), 0)),
            ..Self::create(dir, owner)?
        })
    }

    fn create(dir: &Path, owner: Option<u32>) -> io::Result<Self> {
        let folder = |name| Folder::create(dir.join(name), owner);
        Ok(Self {
            work: folder("work")?,
            tmp: folder("tmp")?,
            shm: folder("shm")?,
            tmpfs: None,
        })
    }

    pub fn folders(&self) -> [&Folder; 3] {
        [&self.work, &self.tmp, &self.shm]
    }

    pub fn resize(&mut self, bytes: u64) -> io::Result<()> {
        if let Some((dir, size)) = self.tmpfs.as_mut().filter(|(_, size)| *size != bytes) {
            let options = format!("size={}", bytes + HARD_CAP_SLACK);
            rustix::mount::mount_remount(&*dir, MountFlags::NOSUID | MountFlags::NODEV, options)
                .step("resize scratch space")?;
            *size = bytes;
        }
        Ok(())
    }

    pub fn clean(&mut self) -> io::Result<()> {
        // A tmpfs counts every name, which saves reading the folders.
        let is_bare = |space: rustix::fs::StatVfs| space.f_files - space.f_ffree == OWN_ENTRIES;
        let known_empty =
            self.tmpfs.is_some() && rustix::fs::fstatvfs(&self.work.fd).is_ok_and(is_bare);
        [&mut self.work, &mut self.tmp, &mut self.shm]
            .into_iter()
            .try_for_each(|folder| folder.clean(known_empty))
    }

    pub fn cap_passed(
        &self,
        request: &RunRequest,
        processes: usize,
        open_files: impl FnOnce() -> Vec<Stat>,
    ) -> Option<StopReason> {
        let mut total = Footprint::default();
        // Where a walk does the counting. Elsewhere a nameless file is counted already, or is the input.
        let mut walked_devices = Vec::new();
        if self.tmpfs.is_none() {
            walked_devices.push(self.work.pristine.st_dev);
            self.folders()
                .iter()
                .for_each(|folder| folders::measure(folder.fd.as_fd(), &mut total, MAX_ENTRIES));
        } else if let Ok(space) = rustix::fs::fstatvfs(&self.work.fd) {
            total.bytes = (space.f_blocks - space.f_bfree) * space.f_frsize;
            total.entries = space.f_files - space.f_ffree;
        }
        for share in request.shares.iter().filter(|share| share.writable) {
            if let Ok(folder) = folders::open_folder(CWD, &share.host) {
                folders::measure(folder.as_fd(), &mut total, MAX_ENTRIES);
                walked_devices.extend(rustix::fs::fstat(&folder).map(|stat| stat.st_dev));
            }
        }
        // The kernel holds each process to its own cap, so a few together cannot pass the tree's.
        let may_matter = !walked_devices.is_empty() || processes as u64 > OPEN_FILES_TREE_FACTOR;
        let open_files = if may_matter { open_files() } else { Vec::new() };
        let nameless = open_files
            .iter()
            .filter(|file| file.st_nlink == 0 && walked_devices.contains(&file.st_dev));
        total.bytes += nameless
            .map(|file| file.st_blocks as u64 * 512)
            .sum::<u64>();
        let most_open = u64::from(request.limits.open_files) * OPEN_FILES_TREE_FACTOR;
        let caps = [
            (
                total.bytes > request.limits.scratch_bytes,
                StopReason::Scratch,
            ),
            (
                total.entries > MAX_ENTRIES,
                StopReason::Entries(MAX_ENTRIES),
            ),
            (
                open_files.len() as u64 > most_open,
                StopReason::OpenFiles(most_open),
            ),
        ];
        caps.into_iter()
            .find_map(|(passed, stop)| passed.then_some(stop))
    }

    /// Fails when a full disk may be why the program failed. A compiler removes its files before we look, so its
    /// complaint counts too, as long as the disk has less room than we promised it.
    pub fn blame_full_disk(&self, request: &RunRequest, stderr: &CapturedStream) -> io::Result<()> {
        let said =
            String::from_utf8_lossy(&[&stderr.head[..], &stderr.tail[..]].concat()).to_lowercase();
        let complained = said.contains("no space left on device");
        let needed = if complained {
            request.limits.scratch_bytes
        } else {
            NEARLY_FULL_BYTES
        };
        let shared = request
            .shares
            .iter()
            .filter(|share| share.writable)
            .map(|share| &share.host);
        for path in shared.chain(self.tmpfs.is_none().then_some(&self.work.path)) {
            let space = rustix::fs::statvfs(path)?;
            let no_inodes = space.f_files > 0 && space.f_favail == 0;
            let over_quota = said.contains("disk quota exceeded")
                && quota_refuses(path, request.limits.scratch_bytes);
            if space.f_bavail * space.f_frsize < needed || no_inodes || over_quota {
                return Err(io::Error::other(format!(
                    "the disk that holds {} is full",
                    path.display()
                )));
            }
        }
        Ok(())
    }
}
