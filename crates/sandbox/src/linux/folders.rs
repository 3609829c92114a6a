//! Measures and empties folders that a program has had its way with: links, locked folders and deep nesting.

use std::ffi::{CStr, CString};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};
use rustix::io::Errno;

const MAX_DEPTH: u32 = 64;

#[derive(Default)]
pub struct Footprint {
    pub bytes: u64,
    pub entries: u64,
}

/// Opens a folder for reading without following a link, unlocking it if its owner has locked it.
pub fn open_folder(parent: impl AsFd, name: impl rustix::path::Arg) -> Result<OwnedFd, Errno> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let handle = rustix::fs::openat(parent, name, flags | OFlags::PATH, Mode::empty())?;
    if rustix::fs::fstat(&handle)?.st_mode & 0o700 != 0o700 {
        // By descriptor: the name could have become a link to someone else's file by now.
        rustix::fs::chmod(format!("/proc/self/fd/{}", handle.as_raw_fd()), Mode::RWXU)?;
    }
    rustix::fs::openat(&handle, c".", flags, Mode::empty())
}

pub fn names_in(folder: impl AsFd) -> Result<Vec<CString>, Errno> {
    let mut names = Vec::new();
    for entry in Dir::read_from(folder)? {
        let entry = entry?;
        if entry.file_name() != c"." && entry.file_name() != c".." {
            names.push(entry.file_name().to_owned());
        }
    }
    Ok(names)
}

/// Adds up what is in a folder while it may be changing, and stops early at `max_entries`.
pub fn measure(folder: BorrowedFd<'_>, total: &mut Footprint, max_entries: u64) {
    measure_below(folder, total, max_entries, 0);
}

fn measure_below(folder: BorrowedFd<'_>, total: &mut Footprint, max_entries: u64, depth: u32) {
    if depth > MAX_DEPTH {
        total.entries = total.entries.max(max_entries + 1);
    }
    for name in names_in(folder).unwrap_or_default() {
        total.entries += 1;
        if total.entries > max_entries {
            return;
        }
        let Ok(stat) = rustix::fs::statat(folder, &name, AtFlags::SYMLINK_NOFOLLOW) else {
            continue;
        };
        if FileType::from_raw_mode(stat.st_mode) != FileType::Directory {
            total.bytes += stat.st_blocks as u64 * 512 / u64::max(stat.st_nlink as _, 1);
        } else if let Ok(inner) = open_folder(folder, &name) {
            measure_below(inner.as_fd(), total, max_entries, depth + 1);
        }
    }
}

pub fn empty(folder: BorrowedFd<'_>) -> Result<(), Errno> {
    let mut lifted = 0;
    loop {
        let names = names_in(folder)?;
        if names.is_empty() {
            return Ok(());
        }
        for name in names {
            remove(folder, folder, &name, 0, &mut lifted)?;
        }
    }
}

/// What lies too deep to hold open is moved up to `top`, for another round.
fn remove(
    top: BorrowedFd<'_>,
    parent: BorrowedFd<'_>,
    name: &CStr,
    depth: u32,
    lifted: &mut u64,
) -> Result<(), Errno> {
    match rustix::fs::unlinkat(parent, name, AtFlags::empty()) {
        Err(Errno::ISDIR) => {}
        Err(Errno::NOENT) => return Ok(()),
        result => return result,
    }
    let folder = open_folder(parent, name)?;
    if depth == MAX_DEPTH {
        loop {
            *lifted += 1;
            match rustix::fs::renameat(parent, name, top, format!("lifted-{lifted}")) {
                Err(Errno::EXIST | Errno::NOTEMPTY | Errno::NOTDIR | Errno::INVAL) => {}
                result => return result,
            }
        }
    }
    for inner in names_in(&folder)? {
        remove(top, folder.as_fd(), &inner, depth + 1, lifted)?;
    }
    rustix::fs::unlinkat(parent, name, AtFlags::REMOVEDIR)
}
