//! The file system that programs see under `namespaces`.
//!
//! It starts as the skeleton: a folder in a tmpfs that holds only links and empty mount points. A
//! read-only mount of the skeleton is the programs' root, and all that they may see is mounted
//! there.
//!
//! A parameter called `inside` is a path as programs see it. A system or toolchain path is the same
//! inside as on the host.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::found_share::{FoundShare, find_shares};
use super::mounts;
use super::system_paths::{DEVICES, SYSTEM_PATHS, hidden_inside};
use crate::linux::errors::IoContext;
use crate::linux::program_user::ProgramUser;
use crate::linux::scratch::{SHM_FOLDER, ScratchFolder, ScratchSpace, TMP_FOLDER};
use crate::protocol::SHARE_ROOT;
use crate::{Isolation, SharedFolder};

/// A folder that the supervisor has no use for. Mounting over it affects our mount namespace alone.
const UNUSED_FOLDER: &str = "/sys";

pub struct RootFolder {
    /// Our writable path to the skeleton.
    skeleton: PathBuf,
    /// Our path to the programs' root.
    root: PathBuf,
    hidden: Vec<PathBuf>,
    /// What is mounted for the last request. Each unmount makes the kernel pause, so these stay
    /// until a request needs others.
    toolchain: Vec<PathBuf>,
    shares: Vec<FoundShare>,
    /// The mount points made for `toolchain`, oldest first.
    toolchain_mounts: Vec<PathBuf>,
    /// The mount point of each of `shares`.
    share_mounts: Vec<PathBuf>,
}

/// A folder can be mounted only on a folder, and a file only on a file.
#[derive(Clone, Copy)]
enum MountPointKind {
    Folder,
    File,
}

/// The working folder, as programs see it.
pub fn work_folder() -> PathBuf {
    Path::new(SHARE_ROOT).join("work")
}

/// Each scratch folder, with the path at which programs see it.
pub fn scratch_mounts(scratch: &ScratchSpace) -> [(PathBuf, &ScratchFolder); 3] {
    [
        (work_folder(), &scratch.work),
        (TMP_FOLDER.into(), &scratch.tmp),
        (SHM_FOLDER.into(), &scratch.shm),
    ]
}

impl RootFolder {
    pub fn create_empty(supervisor_dir: &Path, hidden: &[PathBuf]) -> io::Result<Self> {
        mounts::make_all_private()?;
        let tmpfs = mount_tmpfs_for_skeleton(supervisor_dir).context("mount a tmpfs")?;
        let skeleton = tmpfs.join("skeleton");
        let root = tmpfs.join("root");
        fs::create_dir(&skeleton)?;
        fs::create_dir(&root)?;
        mounts::bind_read_only(&skeleton, &root)?;
        Ok(Self {
            skeleton,
            root,
            hidden: hidden.to_vec(),
            toolchain: Vec::new(),
            shares: Vec::new(),
            toolchain_mounts: Vec::new(),
            share_mounts: Vec::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    pub fn path_from_outside(&self, inside: &Path) -> PathBuf {
        path_below(&self.root, inside)
    }

    /// Our path to the `/proc` that shows the PID namespace.
    pub fn proc_folder(&self) -> PathBuf {
        self.root.join("proc")
    }

    pub fn add_user_database(&self, user: ProgramUser) -> io::Result<()> {
        let etc = self.skeleton.join("etc");
        fs::create_dir_all(&etc)?;
        user.write_database(&etc, Path::new(TMP_FOLDER))
    }

    /// Adds the system's folders, the devices and `/proc`, which every program gets.
    pub fn mount_system(&self) -> io::Result<()> {
        for path in SYSTEM_PATHS.iter().chain(&DEVICES) {
            self.add_system_path(Path::new(path))?;
        }
        self.add_link("/proc/self/fd", "/dev/fd")?;
        self.add_link("/proc/self/fd/0", "/dev/stdin")?;
        self.add_link("/proc/self/fd/1", "/dev/stdout")?;
        self.add_link("/proc/self/fd/2", "/dev/stderr")?;
        let target = self.make_mount_point(Path::new("/proc"), MountPointKind::Folder)?;
        mounts::mount_proc(&target)
    }

    fn add_system_path(&self, path: &Path) -> io::Result<()> {
        // A link at the top, such as `/bin` to `usr/bin`, stays a link.
        if let Ok(link_target) = fs::read_link(path)
            && path.parent() == Some(Path::new("/"))
        {
            return self.add_link(link_target, path);
        }
        if path.exists() {
            // These mounts are never removed, so the list of them is not kept.
            self.mount_host_path(path)?;
        }
        Ok(())
    }

    fn add_link(&self, link_target: impl AsRef<Path>, inside: impl AsRef<Path>) -> io::Result<()> {
        symlink(link_target, path_below(&self.skeleton, inside.as_ref()))
    }

    /// Creates scratch space in memory, and mounts its three folders where programs expect them.
    pub fn mount_scratch(&self, owner: Option<u32>) -> io::Result<ScratchSpace> {
        let scratch = ScratchSpace::in_memory(&self.root.with_file_name("scratch"), owner)?;
        for (inside, folder) in scratch_mounts(&scratch) {
            self.mount_scratch_folder(folder, &inside)?;
        }
        Ok(scratch)
    }

    fn mount_scratch_folder(&self, folder: &ScratchFolder, inside: &Path) -> io::Result<()> {
        let target = self.make_mount_point(inside, MountPointKind::Folder)?;
        rustix::mount::mount_bind(&folder.path, target).context("mount a scratch folder")
    }

    /// Replaces the mounted toolchain, unless it is the same.
    pub fn mount_toolchain(&mut self, toolchain: &[PathBuf]) -> io::Result<()> {
        if self.toolchain == toolchain {
            return Ok(());
        }
        mounts::unmount_all(self.toolchain_mounts.drain(..))?;

        // Sorting puts each folder before the paths inside it.
        let mut paths = toolchain.to_vec();
        paths.sort();
        let mut new_mounts = Vec::new();
        for path in &paths {
            if is_in_scratch(path) || !self.is_visible_in_system_folder(path) {
                new_mounts.extend(self.mount_host_path(path)?);
            }
        }
        self.toolchain = toolchain.to_vec();
        self.toolchain_mounts = new_mounts;
        Ok(())
    }

    /// Whether `path` lies in one of the system's folders, and not in a hidden part of it.
    fn is_visible_in_system_folder(&self, path: &Path) -> bool {
        let Some(folder) = SYSTEM_PATHS.iter().find(|folder| path.starts_with(folder)) else {
            return false;
        };
        let hidden = hidden_inside(Path::new(folder), &self.hidden);
        !hidden.iter().any(|secret| path.starts_with(secret))
    }

    /// A toolchain that is installed under `/tmp` is mounted inside scratch space, which then
    /// cannot be emptied.
    pub fn unmount_toolchain_if_in_scratch(&mut self) -> io::Result<()> {
        if self.toolchain.iter().any(|path| is_in_scratch(path)) {
            mounts::unmount_all(self.toolchain_mounts.drain(..))?;
            self.toolchain.clear();
        }
        Ok(())
    }

    /// Replaces the mounted shared folders, from the first one that differs.
    pub fn mount_shares(&mut self, shares: &[SharedFolder]) -> io::Result<()> {
        let shares = find_shares(shares);
        if self.shares == shares {
            return Ok(());
        }
        let unchanged = std::iter::zip(&self.shares, &shares)
            .take_while(|(mounted, wanted)| mounted == wanted)
            .count();
        mounts::unmount_all(self.share_mounts.drain(unchanged..))?;
        for FoundShare { folder: share, .. } in &shares[unchanged..] {
            let inside = share.path_inside(Isolation::Namespaces);
            let target = self.make_mount_point(&inside, MountPointKind::Folder)?;
            if share.writable {
                mounts::bind(&share.host, &target)?;
            } else {
                mounts::bind_read_only(&share.host, &target)?;
            }
            self.share_mounts.push(target);
        }
        self.shares = shares;
        Ok(())
    }

    /// Mounts a path of the host read-only, and covers what is hidden inside it. Returns the mount
    /// points, oldest first.
    fn mount_host_path(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        let target = self.make_mount_point(path, mount_point_kind_for(path))?;
        mounts::bind_read_only(path, &target)?;
        let mut mount_points = vec![target];
        for secret in hidden_inside(path, &self.hidden) {
            let exposed_secret = path_below(&self.root, secret);
            if exposed_secret.exists() {
                self.cover_hidden_path(secret, &exposed_secret)?;
                mount_points.push(exposed_secret);
            }
        }
        Ok(mount_points)
    }

    /// Covers a hidden path, which we reach at `target`, with the same path of the skeleton. That
    /// cover is empty, except for the mount points of any toolchain inside the hidden path.
    fn cover_hidden_path(&self, inside: &Path, target: &Path) -> io::Result<()> {
        let cover = path_below(&self.skeleton, inside);
        create_with_parents(&cover, mount_point_kind_for(target))?;
        mounts::bind_read_only(&cover, target)
    }

    /// Makes sure that there is something to mount on at `inside`, and returns our path to it.
    fn make_mount_point(&self, inside: &Path, kind: MountPointKind) -> io::Result<PathBuf> {
        let target = path_below(&self.root, inside);
        if target.exists() {
            return Ok(target);
        }
        // The root is read-only, so we write to the skeleton, except where a scratch folder covers
        // it.
        let writable_path = if inside.parent().is_some_and(is_in_scratch) {
            target.clone()
        } else {
            path_below(&self.skeleton, inside)
        };
        create_with_parents(&writable_path, kind)
            .context(format_args!("make a mount point for {}", inside.display()))?;
        Ok(target)
    }
}

/// Returns where it mounted the tmpfs. The supervisor's own folder is the second choice, because a
/// folder is slow to remove while it is a mount point.
fn mount_tmpfs_for_skeleton(supervisor_dir: &Path) -> io::Result<&Path> {
    let unused_folder = Path::new(UNUSED_FOLDER);
    if mounts::mount_tmpfs(unused_folder).is_ok() {
        return Ok(unused_folder);
    }
    fs::create_dir(supervisor_dir)?;
    mounts::mount_tmpfs(supervisor_dir)?;
    Ok(supervisor_dir)
}

/// Where the absolute path `inside` lies if `base` is taken as the root.
fn path_below(base: &Path, inside: &Path) -> PathBuf {
    base.join(inside.strip_prefix("/").unwrap_or(inside))
}

fn is_in_scratch(inside: &Path) -> bool {
    inside.starts_with(TMP_FOLDER) || inside.starts_with(SHM_FOLDER)
}

fn mount_point_kind_for(path: &Path) -> MountPointKind {
    if path.is_dir() {
        MountPointKind::Folder
    } else {
        MountPointKind::File
    }
}

fn create_with_parents(path: &Path, kind: MountPointKind) -> io::Result<()> {
    match kind {
        MountPointKind::Folder => fs::create_dir_all(path),
        MountPointKind::File => {
            if let Some(parent) = path.parent() {
                fs::create_dir_all(parent)?;
            }
            fs::write(path, "")
        }
    }
}
