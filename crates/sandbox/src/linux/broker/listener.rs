//! The kernel's side of the broker: receiving calls, reading the caller's memory, answering.

use std::ffi::{OsString, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use rustix::io::Errno;

use crate::linux::check;

const SET_FLAGS: libc::Ioctl = 0x4008_2104;
const WAKE_ON_SAME_CORE: u64 = 1;
const MAX_PATH_BYTES: usize = 4096;
/// Divides every page size, so that no read crosses into a page that may be missing.
const READ_STEP: u64 = 256;

pub struct Listener(OwnedFd);

/// A thread that is waiting for our answer.
pub struct Caller<'a> {
    listener: &'a Listener,
    id: u64,
    pub thread: i32,
    pub number: i64,
    pub arguments: [u64; 6],
}

pub enum Answer {
    LetThrough,
    Value(i64),
    Descriptor { file: OwnedFd, close_on_exec: bool },
}

impl Listener {
    pub fn new(fd: OwnedFd) -> Self {
        // SAFETY: this request takes its argument by value. Before Linux 6.6 it fails, and calls are only slower.
        unsafe { libc::ioctl(fd.as_raw_fd(), SET_FLAGS, WAKE_ON_SAME_CORE) };
        Self(fd)
    }

    pub fn receive(&self) -> io::Result<Caller<'_>> {
        // SAFETY: the structure is plain integers, and the kernel requires it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in a `seccomp_notif`.
        check(unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut call,
            )
        })?;
        let (thread, number) = (call.pid as i32, call.data.nr.into());
        Ok(Caller {
            listener: self,
            id: call.id,
            thread,
            number,
            arguments: call.data.args,
        })
    }
}

impl Caller<'_> {
    pub fn answer(&self, answer: Result<Answer, Errno>) -> io::Result<()> {
        let listener = self.listener.0.as_raw_fd();
        let mut response = libc::seccomp_notif_resp {
            id: self.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match answer {
            Ok(Answer::LetThrough) => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32
            }
            Ok(Answer::Value(value)) => response.val = value,
            Err(errno) => response.error = -errno.raw_os_error(),
            Ok(Answer::Descriptor {
                file,
                close_on_exec,
            }) => {
                let gift = libc::seccomp_notif_addfd {
                    id: self.id,
                    flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
                    srcfd: file.as_raw_fd() as u32,
                    newfd: 0,
                    newfd_flags: if close_on_exec {
                        libc::O_CLOEXEC as u32
                    } else {
                        0
                    },
                };
                // SAFETY: this request reads a `seccomp_notif_addfd`.
                match check(unsafe {
                    libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift)
                }) {
                    Ok(_) => return Ok(()),
                    Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EMFILE),
                }
            }
        }
        // SAFETY: this request reads a `seccomp_notif_resp`.
        check(unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &response) }).map(drop)
    }

    /// Fails if the caller has died, in which case its id may be someone else's by now.
    pub fn confirm(&self) -> Result<(), Errno> {
        // SAFETY: this request reads a `u64`.
        let failed = unsafe {
            libc::ioctl(
                self.listener.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_ID_VALID,
                &self.id,
            )
        };
        if failed == 0 {
            Ok(())
        } else {
            Err(Errno::SRCH)
        }
    }

    pub fn read(&self, address: u64, buffer: &mut [u8]) -> Result<(), Errno> {
        let local = libc::iovec {
            iov_base: buffer.as_mut_ptr().cast(),
            iov_len: buffer.len(),
        };
        let remote = libc::iovec {
            iov_base: address as *mut c_void,
            iov_len: buffer.len(),
        };
        // SAFETY: `local` is our live buffer; the kernel checks `remote` against the other process.
        let copied = unsafe { libc::process_vm_readv(self.thread, &local, 1, &remote, 1, 0) };
        if copied == buffer.len() as isize {
            Ok(())
        } else {
            Err(Errno::FAULT)
        }
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Errno> {
        self.confirm()?;
        let local = libc::iovec {
            iov_base: bytes.as_ptr().cast_mut().cast(),
            iov_len: bytes.len(),
        };
        let remote = libc::iovec {
            iov_base: address as *mut c_void,
            iov_len: bytes.len(),
        };
        // SAFETY: `local` is our live buffer and is only read; the kernel checks `remote` against the other process.
        let copied = unsafe { libc::process_vm_writev(self.thread, &local, 1, &remote, 1, 0) };
        if copied == bytes.len() as isize {
            Ok(())
        } else {
            Err(Errno::FAULT)
        }
    }

    pub fn read_path(&self, mut address: u64) -> Result<PathBuf, Errno> {
        let mut path = Vec::new();
        while path.len() < MAX_PATH_BYTES {
            let mut buffer = [0; READ_STEP as usize];
            let piece = &mut buffer[..(READ_STEP - address % READ_STEP) as usize];
            self.read(address, piece)?;
            let end = piece.iter().position(|&byte| byte == 0);
            path.extend_from_slice(&piece[..end.unwrap_or(piece.len())]);
            if end.is_some() {
                return Ok(OsString::from_vec(path).into());
            }
            address += piece.len() as u64;
        }
        Err(Errno::NAMETOOLONG)
    }
}
