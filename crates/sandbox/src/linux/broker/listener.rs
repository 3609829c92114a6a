//! Receives calls from the seccomp filter, and sends the kernel our answers.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use libc::{
    SECCOMP_IOCTL_NOTIF_ADDFD, SECCOMP_IOCTL_NOTIF_ID_VALID, SECCOMP_IOCTL_NOTIF_RECV,
    SECCOMP_IOCTL_NOTIF_SEND,
};
use rustix::fs::OFlags;
use rustix::io::Errno;

use super::BrokerAnswer;
use super::caller::Caller;
use crate::linux::errors::check_errno;

/// The kernel's `SECCOMP_IOCTL_NOTIF_SET_FLAGS`.
const SET_FLAGS: libc::Ioctl = 0x4008_2104;
/// The kernel's `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`.
const WAKE_ON_SAME_CORE: u64 = 1;

#[derive(Clone)]
pub struct Listener {
    fd: Arc<OwnedFd>,
    /// The `/proc` that knows callers by the ids that we are given.
    pub proc_folder: PathBuf,
}

impl Listener {
    pub fn new(fd: OwnedFd, proc_folder: &Path) -> Self {
        // Before Linux 6.6 this fails, and calls are only slower.
        // SAFETY: this request takes its argument by value.
        unsafe { libc::ioctl(fd.as_raw_fd(), SET_FLAGS, WAKE_ON_SAME_CORE) };
        Self {
            fd: Arc::new(fd),
            proc_folder: proc_folder.to_owned(),
        }
    }

    /// Waits for the next call.
    pub fn receive(&self) -> io::Result<Caller<'_>> {
        let fd = self.fd.as_raw_fd();
        // SAFETY: the structure is made of plain integers. The kernel requires it to be zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in a `seccomp_notif`.
        check_errno(unsafe { libc::ioctl(fd, SECCOMP_IOCTL_NOTIF_RECV, &mut call) })?;
        Ok(Caller::new(self, &call))
    }

    /// Whether the thread that made this call still waits for its answer.
    pub fn is_waiting(&self, call_id: u64) -> bool {
        let fd = self.fd.as_raw_fd();
        // SAFETY: this request reads a `u64`.
        unsafe { libc::ioctl(fd, SECCOMP_IOCTL_NOTIF_ID_VALID, &call_id) == 0 }
    }

    /// Lets the caller go on. If `answer` is an errno, its call fails with that.
    pub fn answer(&self, call_id: u64, answer: Result<BrokerAnswer, Errno>) -> io::Result<()> {
        let mut response = libc::seccomp_notif_resp {
            id: call_id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match answer {
            Ok(BrokerAnswer::LetThrough) => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
            }
            Ok(BrokerAnswer::Later) => return Ok(()),
            Ok(BrokerAnswer::Return(value)) => response.val = value,
            Ok(BrokerAnswer::Opened { file, flags }) => {
                let and_answer = libc::SECCOMP_ADDFD_FLAG_SEND as u32;
                let Err(error) = self.add_with_options(call_id, &file, flags, and_answer) else {
                    return Ok(());
                };
                // The caller is still waiting, and learns why it could not be given the file.
                response.error = -error.raw_os_error().unwrap_or(libc::EMFILE);
            }
            Err(errno) => response.error = -errno.raw_os_error(),
        }
        let fd = self.fd.as_raw_fd();
        // SAFETY: this request reads a `seccomp_notif_resp`.
        check_errno(unsafe { libc::ioctl(fd, SECCOMP_IOCTL_NOTIF_SEND, &response) })?;
        Ok(())
    }

    /// Gives the caller a descriptor for `file`, and returns its number. The call goes on waiting.
    pub fn add_descriptor(&self, call_id: u64, file: &OwnedFd, flags: OFlags) -> io::Result<RawFd> {
        self.add_with_options(call_id, file, flags, 0)
    }

    /// Of the `open_flags`, only `CLOEXEC` matters.
    fn add_with_options(
        &self,
        call_id: u64,
        file: &OwnedFd,
        open_flags: OFlags,
        options: u32,
    ) -> io::Result<RawFd> {
        let request = libc::seccomp_notif_addfd {
            id: call_id,
            flags: options,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (open_flags & OFlags::CLOEXEC).bits(),
        };
        let fd = self.fd.as_raw_fd();
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        let added = check_errno(unsafe { libc::ioctl(fd, SECCOMP_IOCTL_NOTIF_ADDFD, &request) })?;
        Ok(added as RawFd)
    }
}
