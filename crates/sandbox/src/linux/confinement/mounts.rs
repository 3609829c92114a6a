//! The mount calls from which the root folder is built, with their forms for older kernels.

use std::ffi::CString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::{AT_FDCWD, AT_RECURSIVE, SYS_mount_setattr};
use rustix::io::Errno;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use crate::linux::errors::{IoContext, check_errno};

const NO_SETUID_OR_DEVICES: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// The position of the mount point in a line of `/proc/self/mountinfo`, from 0.
const MOUNT_POINT_FIELD: usize = 4;
/// How `/proc/self/mountinfo` writes a space in a path.
const ESCAPED_SPACE: &str = "\\040";

/// Keeps our mounts from showing on the host, and the host's new mounts from showing here.
pub fn make_all_private() -> io::Result<()> {
    let flags = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", flags).context("make mounts private")
}

pub fn mount_tmpfs(target: &Path) -> Result<(), Errno> {
    let flags = NO_SETUID_OR_DEVICES;
    mount::mount("skeleton", target, "tmpfs", flags, c"mode=755")
}

/// Mounts a `/proc` in which programs cannot see the supervisor.
pub fn mount_proc(target: &Path) -> io::Result<()> {
    let flags = NO_SETUID_OR_DEVICES | MountFlags::NOEXEC | MountFlags::RDONLY;
    if mount::mount("proc", target, "proc", flags, c"hidepid=ptraceable").is_ok() {
        return Ok(());
    }
    // Linux before 5.8 has only this option, which hides nothing from root's group.
    mount::mount("proc", target, "proc", flags, c"hidepid=2").context("mount /proc")
}

/// Shows `source`, with the mounts below it, at `target`.
pub fn bind(source: &Path, target: &Path) -> io::Result<()> {
    mount::mount_bind_recursive(source, target).context(format_args!("mount {}", source.display()))
}

pub fn bind_read_only(source: &Path, target: &Path) -> io::Result<()> {
    bind(source, target)?;
    make_read_only(target).context(format_args!("make {} read-only", source.display()))
}

/// Takes the mount points in the order in which they were mounted, and unmounts the last one first.
pub fn unmount_all(targets: impl DoubleEndedIterator<Item = PathBuf>) -> io::Result<()> {
    for target in targets.rev() {
        mount::unmount(&target, UnmountFlags::DETACH).context("unmount a folder")?;
    }
    Ok(())
}

/// Makes the mount at `target`, and every mount below it, read-only and without set-user-id.
fn make_read_only(target: &Path) -> io::Result<()> {
    match make_read_only_in_one_call(target) {
        // Linux has `mount_setattr` only from 5.12.
        Err(error) if error.raw_os_error() == Some(libc::ENOSYS) => remount_each_read_only(target),
        result => result,
    }
}

fn make_read_only_in_one_call(target: &Path) -> io::Result<()> {
    let target = CString::new(target.as_os_str().as_bytes())?;
    let path = target.as_ptr();
    let attr = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let size = size_of_val(&attr);
    // SAFETY: the path is live and ends in NUL, and `size` is the size of the live `attr`.
    let returned =
        unsafe { libc::syscall(SYS_mount_setattr, AT_FDCWD, path, AT_RECURSIVE, &attr, size) };
    check_errno(returned)?;
    Ok(())
}

fn remount_each_read_only(target: &Path) -> io::Result<()> {
    let mount_table = fs::read_to_string("/proc/self/mountinfo")?;
    for mount_point in mount_table.lines().filter_map(parse_mount_point) {
        if mount_point.starts_with(target) {
            remount_read_only(&mount_point)?;
        }
    }
    Ok(())
}

fn parse_mount_point(line: &str) -> Option<PathBuf> {
    let escaped = line.split(' ').nth(MOUNT_POINT_FIELD)?;
    Some(PathBuf::from(escaped.replace(ESCAPED_SPACE, " ")))
}

fn remount_read_only(mount_point: &Path) -> io::Result<()> {
    let current_bits = rustix::fs::statvfs(mount_point)?.f_flag.bits();
    let current = MountFlags::from_bits_truncate(current_bits as u32);
    // The host's flags are locked in our namespace, so a remount must repeat them.
    let locked = current & (MountFlags::NODEV | MountFlags::NOEXEC);
    let flags = locked | MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
    Ok(mount::mount_remount(mount_point, flags, "")?)
}
