//! Notices when a full disk may have spoiled a run, so that the program is not blamed for it.

use std::io;
use std::path::Path;

use rustix::fs::{FallocateFlags, Mode, OFlags};
use rustix::io::Errno;

use super::ScratchSpace;
use crate::{CapturedStream, RunRequest};

/// A disk with less room than this counts as full, whatever the program said.
const NEARLY_FULL_BYTES: u64 = 256 * 1024;

/// The errors about disk space that a program has printed.
///
/// A compiler removes its files before we look, so the disk may have some room again. We therefore
/// believe a complaint, as long as the disk has less room than we promised to the program.
struct DiskComplaints {
    no_space: bool,
    over_quota: bool,
}

/// Fails if a disk that the program could write to is full.
pub fn check_no_disk_is_full(
    scratch: &ScratchSpace,
    request: &RunRequest,
    stderr: &CapturedStream,
) -> io::Result<()> {
    let complaints = find_complaints(stderr);
    let promised_bytes = request.limits.scratch_bytes;
    for share in &request.shares {
        if share.writable {
            check_disk_of(&share.host, &complaints, promised_bytes)?;
        }
    }
    if scratch.is_on_disk() {
        check_disk_of(&scratch.work.path, &complaints, promised_bytes)?;
    }
    Ok(())
}

fn find_complaints(stderr: &CapturedStream) -> DiskComplaints {
    let bytes = [stderr.head.as_slice(), stderr.tail.as_slice()].concat();
    let text = String::from_utf8_lossy(&bytes).to_lowercase();
    // These are the C library's words for ENOSPC and EDQUOT.
    DiskComplaints {
        no_space: text.contains("no space left on device"),
        over_quota: text.contains("disk quota exceeded"),
    }
}

fn check_disk_of(
    folder: &Path,
    complaints: &DiskComplaints,
    promised_bytes: u64,
) -> io::Result<()> {
    let needed_bytes = if complaints.no_space {
        promised_bytes
    } else {
        NEARLY_FULL_BYTES
    };
    let space = rustix::fs::statvfs(folder)?;
    let lacks_bytes = space.f_bavail * space.f_frsize < needed_bytes;
    // A file system without a fixed number of inodes reports a total of zero.
    let lacks_inodes = space.f_files > 0 && space.f_favail == 0;
    let lacks_quota = complaints.over_quota && quota_may_refuse(folder, promised_bytes);
    if lacks_bytes || lacks_inodes || lacks_quota {
        let message = format!("the disk that holds {} is full", folder.display());
        return Err(io::Error::other(message));
    }
    Ok(())
}

/// A quota does not show in the free space, and any program can claim to have met one. So we try to
/// reserve the space ourselves.
fn quota_may_refuse(folder: &Path, bytes: u64) -> bool {
    match reserve_briefly(folder, bytes) {
        Err(Errno::DQUOT | Errno::NOSPC) => true,
        // Where we cannot find out, as on NFS, the program gets the benefit of the doubt.
        Err(Errno::OPNOTSUPP) => true,
        Ok(()) | Err(_) => false,
    }
}

/// Reserves space in a file without a name, which is gone again when this returns.
fn reserve_briefly(folder: &Path, bytes: u64) -> Result<(), Errno> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = rustix::fs::open(folder, flags, Mode::RUSR)?;
    rustix::fs::fallocate(file, FallocateFlags::empty(), 0, bytes)
}
