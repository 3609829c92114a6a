//! Changes the permissions, times or length of a file for a caller, if the file is in its own
//! folders.

use std::path::Path;

use rustix::fs::{self, AtFlags, CWD, Mode, OFlags, Timespec, Timestamps, UTIME_NOW};
use rustix::io::Errno;

use super::brokered_call::{FileChange, FinalLink, NULL_ADDRESS};
use super::caller::Caller;
use super::{BrokerAnswer, SUCCESS};
use crate::linux::confinement::AllowedPaths;
use crate::linux::processes::path_of_descriptor;

const PERMISSION_BITS: u32 = 0o777;

const NOW: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: UTIME_NOW,
};

pub fn change_own_file(
    allowed: &AllowedPaths,
    caller: &Caller<'_>,
    path: &Path,
    change: FileChange,
) -> Result<BrokerAnswer, Errno> {
    let link = match change {
        FileChange::Times { link, .. } => link,
        FileChange::Mode(_) | FileChange::Length(_) => FinalLink::Follow,
    };
    let flags = link.flags_for_handle() | OFlags::CLOEXEC;
    let handle = fs::open(path, flags, Mode::empty())?;

    // We check and change the file that we hold, wherever the path went on its way there.
    let held_file = path_of_descriptor(&handle);
    let real_path = std::fs::read_link(&held_file).or(Err(Errno::PERM))?;
    if allowed.writable_folder_of(&real_path).is_none() {
        return Err(Errno::PERM);
    }
    caller.check_still_waiting()?;
    apply_change(caller, &held_file, change)?;
    Ok(SUCCESS)
}

fn apply_change(caller: &Caller<'_>, path: &str, change: FileChange) -> Result<(), Errno> {
    match change {
        FileChange::Mode(mode) => fs::chmod(path, plain_permissions(mode)),
        FileChange::Times { address, .. } => {
            let times = read_times(caller, address)?;
            fs::utimensat(CWD, path, &times, AtFlags::empty())
        }
        FileChange::Length(length) => {
            let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = fs::open(path, flags, Mode::empty())?;
            fs::ftruncate(file, length)
        }
    }
}

/// Leaves out set-user-id and the other special bits, because we may be root.
pub fn plain_permissions(mode: u32) -> Mode {
    Mode::from_raw_mode(mode & PERMISSION_BITS)
}

/// Reads the two `struct timespec` that `utimensat` takes. A null pointer means the current time.
fn read_times(caller: &Caller<'_>, address: u64) -> Result<Timestamps, Errno> {
    if address == NULL_ADDRESS {
        return Ok(Timestamps {
            last_access: NOW,
            last_modification: NOW,
        });
    }
    let mut words = [[0; size_of::<i64>()]; 4];
    caller.read_memory(address, words.as_flattened_mut())?;
    let [accessed, accessed_nanos, modified, modified_nanos] = words.map(i64::from_ne_bytes);
    Ok(Timestamps {
        last_access: Timespec {
            tv_sec: accessed,
            tv_nsec: accessed_nanos,
        },
        last_modification: Timespec {
            tv_sec: modified,
            tv_nsec: modified_nanos,
        },
    })
}
