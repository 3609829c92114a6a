//! The file system that programs see under `namespaces`: a read-only skeleton with the view mounted into it.

use std::ffi::CString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::scratch::Scratch;
use super::view::{DEVICES, SYSTEM, hidden_inside};
use super::{Step, check};
use crate::protocol::SHARE_ROOT;
use crate::{Isolation, RunRequest, SharedFolder};

const HARMLESS: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);
/// Covered in our mount namespace alone. A folder of our own would do, but is slow to remove while it is a mount point.
const UNUSED_FOLDER: &str = "/sys";
const DEVICE_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

pub struct Root {
    /// The skeleton as we edit it, and as programs see it.
    skeleton: PathBuf,
    root: PathBuf,
    hidden: Vec<PathBuf>,
    toolchain: Vec<PathBuf>,
    shares: Vec<SharedFolder>,
    /// Mounts for the toolchain and for the shares, in the order made. Each costs a pause to remove, so they stay
    /// until a request needs others.
    toolchain_mounts: Vec<PathBuf>,
    share_mounts: Vec<PathBuf>,
}

fn below(base: &Path, absolute: &Path) -> PathBuf {
    base.join(absolute.strip_prefix("/").unwrap_or(absolute))
}

fn in_scratch(inside: &Path) -> bool {
    inside.starts_with("/tmp") || inside.starts_with("/dev/shm")
}

impl Root {
    /// With nothing in it yet.
    pub fn bare(own_dir: &Path, hidden: &[PathBuf]) -> io::Result<Self> {
        mount::mount_change(
            "/",
            MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
        )
        .step("make mounts private")?;
        let mount_on = |dir: &Path| mount::mount("skeleton", dir, "tmpfs", HARMLESS, c"mode=755");
        let mut dir = Path::new(UNUSED_FOLDER);
        if mount_on(dir).is_err() {
            dir = own_dir;
            fs::create_dir(dir)
                .and_then(|()| Ok(mount_on(dir)?))
                .step("mount a tmpfs")?;
        }
        let [skeleton, root] = ["skeleton", "root"].map(|name| dir.join(name));
        [&skeleton, &root]
            .into_iter()
            .try_for_each(fs::create_dir)?;
        bind(&skeleton, &root, false)?;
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

    /// Adds what every program gets.
    pub fn furnish(&self, owner: Option<u32>) -> io::Result<Scratch> {
        self.add_system()?;
        let scratch = Scratch::in_memory(&self.root.with_file_name("scratch"), owner)?;
        let places = [
            Path::new(SHARE_ROOT).join("work"),
            "/tmp".into(),
            "/dev/shm".into(),
        ];
        for (folder, inside) in scratch.folders().iter().zip(places) {
            mount::mount_bind(&folder.path, self.mount_point(&inside, true)?)
                .step("mount a scratch folder")?;
        }
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    fn add_system(&self) -> io::Result<()> {
        for path in SYSTEM.iter().chain(&DEVICES).map(Path::new) {
            match fs::read_link(path) {
                Ok(target) if path.parent() == Some(Path::new("/")) => {
                    symlink(target, below(&self.skeleton, path))?
                }
                _ if path.exists() => self.expose(path, &mut Vec::new())?,
                _ => {}
            }
        }
        for (link, target) in DEVICE_LINKS {
            symlink(target, below(&self.skeleton, link.as_ref()))?;
        }
        let proc = self.mount_point("/proc".as_ref(), true)?;
        let flags = HARMLESS | MountFlags::NOEXEC | MountFlags::RDONLY;
        // Hides the supervisor. The better option is from Linux 5.8; the older one exempts root's group.
        mount::mount("proc", &proc, "proc", flags, c"hidepid=ptraceable")
            .or_else(|_| mount::mount("proc", &proc, "proc", flags, c"hidepid=2"))
            .step("mount /proc")
    }

    /// Makes sure that something exists to mount on, and returns our path to it.
    fn mount_point(&self, inside: &Path, is_folder: bool) -> io::Result<PathBuf> {
        let target = below(&self.root, inside);
        if target.exists() {
            return Ok(target);
        }
        let in_mounted_scratch = inside.parent().is_some_and(in_scratch);
        let editable = if in_mounted_scratch {
            target.clone()
        } else {
            below(&self.skeleton, inside)
        };
        create(&editable, is_folder)
            .step(format_args!("make a mount point for {}", inside.display()))?;
        Ok(target)
    }

    fn expose(&self, path: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
        let target = self.mount_point(path, path.is_dir())?;
        bind(path, &target, false)?;
        made.push(target);
        for secret in hidden_inside(path, &self.hidden) {
            self.cover(secret, made)?;
        }
        Ok(())
    }

    /// Covers a folder with its counterpart in the skeleton, which holds only the mount points of what is exposed
    /// inside it.
    fn cover(&self, secret: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
        let target = below(&self.root, secret);
        if !target.exists() {
            return Ok(());
        }
        let blank = below(&self.skeleton, secret);
        create(&blank, target.is_dir())?;
        bind(&blank, &target, false)?;
        made.push(target);
        Ok(())
    }

    pub fn show(&mut self, request: &RunRequest, scratch: &mut Scratch) -> io::Result<()> {
        scratch.resize(request.limits.scratch_bytes)?;
        if self.toolchain != request.toolchain {
            unmount(&mut self.toolchain_mounts)?;
            let (mut paths, mut made) = (request.toolchain.clone(), Vec::new());
            paths.sort();
            // What the system's folders already show needs no mount, unless it lies in something hidden.
            for path in paths
                .iter()
                .filter(|path| in_scratch(path) || !self.shows(path))
                .collect::<Vec<_>>()
            {
                self.expose(path, &mut made)?;
            }
            (self.toolchain, self.toolchain_mounts) = (request.toolchain.clone(), made);
        }
        if self.shares != request.shares {
            let kept = self
                .shares
                .iter()
                .zip(&request.shares)
                .take_while(|(shown, wanted)| shown == wanted)
                .count();
            unmount(&mut self.share_mounts.split_off(kept))?;
            for share in &request.shares[kept..] {
                let target = self.mount_point(&share.path_inside(Isolation::Namespaces), true)?;
                bind(&share.host, &target, share.writable)?;
                self.share_mounts.push(target);
            }
            self.shares = request.shares.clone();
        }
        Ok(())
    }

    fn shows(&self, path: &Path) -> bool {
        let system = SYSTEM
            .iter()
            .map(Path::new)
            .find(|system| path.starts_with(system));
        system.is_some_and(|system| {
            hidden_inside(system, &self.hidden)
                .iter()
                .all(|secret| !path.starts_with(secret))
        })
    }

    /// A toolchain that lives under `/tmp` is mounted inside scratch space, and is in the way of emptying it.
    pub fn release_scratch(&mut self) -> io::Result<()> {
        if self.toolchain.iter().any(|path| in_scratch(path)) {
            unmount(&mut self.toolchain_mounts)?;
            self.toolchain.clear();
        }
        Ok(())
    }
}

fn create(path: &Path, is_folder: bool) -> io::Result<()> {
    if is_folder {
        return fs::create_dir_all(path);
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, "")
}

fn unmount(mounts: &mut Vec<PathBuf>) -> io::Result<()> {
    mounts.drain(..).rev().try_for_each(|target| {
        mount::unmount(&target, UnmountFlags::DETACH).step("unmount a folder")
    })
}

fn bind(source: &Path, target: &Path, writable: bool) -> io::Result<()> {
    mount::mount_bind_recursive(source, target).step(format_args!("mount {}", source.display()))?;
    if writable {
        return Ok(());
    }
    match make_tree_read_only(target) {
        Err(error) if error.raw_os_error() == Some(libc::ENOSYS) => remount_read_only(target),
        result => result,
    }
    .step(format_args!("make {} read-only", source.display()))
}

fn make_tree_read_only(target: &Path) -> io::Result<()> {
    let path = CString::new(target.as_os_str().as_bytes())?;
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    let change = libc::mount_attr {
        attr_set,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let (flags, size) = (libc::AT_RECURSIVE, size_of_val(&change));
    // SAFETY: the path ends in NUL, and `size` is the size of the live structure passed with it.
    check(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            flags,
            &change,
            size,
        )
    })
    .map(drop)
}

/// Before Linux 5.12: one mount at a time, repeating the flags that the host has locked.
fn remount_read_only(target: &Path) -> io::Result<()> {
    let table = fs::read_to_string("/proc/self/mountinfo")?;
    let points = table
        .lines()
        .filter_map(|line| line.split(' ').nth(4))
        .map(|point| point.replace("\\040", " "));
    for point in points.filter(|point| Path::new(point).starts_with(target)) {
        let locked =
            MountFlags::from_bits_truncate(rustix::fs::statvfs(&point)?.f_flag.bits() as u32)
                & (MountFlags::NODEV | MountFlags::NOEXEC);
        mount::mount_remount(
            &point,
            locked | MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID,
            "",
        )?;
    }
    Ok(())
}
