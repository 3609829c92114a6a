//! One scratch folder, which must look the same to every program that starts in it.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;

use rustix::fs::{CWD, Dev, Gid, Mode, Stat, Timespec, Timestamps, Uid};

use super::folders;
use crate::linux::errors::IoContext;

/// A clean folder always shows this time, so that its times carry no message from one run to the
/// next.
const FIXED_TIME: Timespec = Timespec {
    tv_sec: 1_000_000_000,
    tv_nsec: 0,
};

pub struct ScratchFolder {
    /// The supervisor's path to the folder.
    pub path: PathBuf,
    pub fd: OwnedFd,
    /// The folder's metadata just after it was created or last reset.
    clean_stat: Stat,
}

impl ScratchFolder {
    /// `owner` is the id of the user and group to give the folder to, if programs do not run as us.
    pub fn create(path: PathBuf, owner: Option<u32>) -> io::Result<Self> {
        rustix::fs::mkdir(&path, Mode::RWXU).context(format_args!("create {}", path.display()))?;
        let fd = folders::open_folder(CWD, &path)?;
        if let Some(id) = owner {
            rustix::fs::fchown(&fd, Some(Uid::from_raw(id)), Some(Gid::from_raw(id)))?;
        }
        set_fixed_times(&fd)?;
        let clean_stat = rustix::fs::fstat(&fd)?;
        Ok(Self {
            path,
            fd,
            clean_stat,
        })
    }

    /// The device whose file system holds the folder.
    pub fn device(&self) -> Dev {
        self.clean_stat.st_dev
    }

    /// Whether the folder's permissions and times are as we left them.
    pub fn has_clean_metadata(&self) -> bool {
        let Ok(now) = rustix::fs::fstat(&self.fd) else {
            return false;
        };
        let clean = &self.clean_stat;
        now.st_mode == clean.st_mode
            && now.st_mtime == clean.st_mtime
            && now.st_mtime_nsec == clean.st_mtime_nsec
            && now.st_ctime == clean.st_ctime
            && now.st_ctime_nsec == clean.st_ctime_nsec
    }

    pub fn is_empty(&self) -> bool {
        folders::list_names(&self.fd).is_ok_and(|names| names.is_empty())
    }

    /// Empties the folder, and restores its permissions and times.
    pub fn reset(&mut self) -> io::Result<()> {
        rustix::fs::fchmod(&self.fd, Mode::RWXU)?;
        folders::remove_contents(self.fd.as_fd()).context("empty a scratch folder")?;
        set_fixed_times(&self.fd)?;
        self.clean_stat = rustix::fs::fstat(&self.fd)?;
        Ok(())
    }
}

fn set_fixed_times(folder: &OwnedFd) -> io::Result<()> {
    let times = Timestamps {
        last_access: FIXED_TIME,
        last_modification: FIXED_TIME,
    };
    Ok(rustix::fs::futimens(folder, &times)?)
}
