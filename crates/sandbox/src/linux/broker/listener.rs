//! Receives calls from the seccomp filter, and sends the kernel our answers.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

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

pub struct Listener {
    fd: OwnedFd,
}

impl Listener {
    pub fn new(fd: OwnedFd) -> Self {
        // Before Linux 6.6 this fails, and calls are only slower.
        // SAFETY: this request takes its argument by value.
        unsafe { libc::ioctl(fd.as_raw_fd(), SET_FLAGS, WAKE_ON_SAME_CORE) };
        Self { fd }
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
    pub fn answer(
        &self,
        caller: &Caller<'_>,
        answer: Result<BrokerAnswer, Errno>,
    ) -> io::Result<()> {
        let mut response = libc::seccomp_notif_resp {
            id: caller.call_id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match answer {
            Ok(BrokerAnswer::LetThrough) => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
            }
            Ok(BrokerAnswer::Return(value)) => response.val = value,
            Ok(BrokerAnswer::Opened { file, flags }) => {
                let Err(error) = self.answer_with_file(caller, file, flags) else {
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

    /// Gives the caller a descriptor for `file`, and makes that the result of its call.
    fn answer_with_file(
        &self,
        caller: &Caller<'_>,
        file: OwnedFd,
        open_flags: OFlags,
    ) -> io::Result<()> {
        let request = libc::seccomp_notif_addfd {
            id: caller.call_id,
            flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (open_flags & OFlags::CLOEXEC).bits(),
        };
        let fd = self.fd.as_raw_fd();
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        check_errno(unsafe { libc::ioctl(fd, SECCOMP_IOCTL_NOTIF_ADDFD, &request) })?;
        Ok(())
    }
}
