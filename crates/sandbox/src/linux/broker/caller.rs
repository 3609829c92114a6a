//! A program's thread that is waiting for the broker, and our access to its memory.

use std::ffi::{OsString, c_void};
use std::os::fd::{OwnedFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::net::SocketFlags;

use super::listener::Listener;
use super::{BrokerAnswer, SUCCESS};

const MAX_PATH_BYTES: usize = 4096;
/// Paths are read in pieces that end at a multiple of this. It divides every page size, so no piece
/// crosses into a page that may be missing.
const PATH_PIECE_BYTES: usize = 256;

pub struct Caller<'a> {
    listener: &'a Listener,
    /// The kernel's id for this one call.
    pub call_id: u64,
    pub thread: i32,
    /// Which system call it is, as in `libc::SYS_openat`.
    pub call_number: i64,
    pub arguments: [u64; 6],
}

impl<'a> Caller<'a> {
    pub fn new(listener: &'a Listener, call: &libc::seccomp_notif) -> Self {
        Self {
            listener,
            call_id: call.id,
            thread: call.pid as i32,
            call_number: call.data.nr.into(),
            arguments: call.data.args,
        }
    }

    /// The caller's own folder in `/proc`.
    pub fn proc_folder(&self) -> PathBuf {
        self.listener.proc_folder.join(self.thread.to_string())
    }

    /// Fails if the caller has died, in which case its thread id may belong to someone else.
    pub fn check_still_waiting(&self) -> Result<(), Errno> {
        if self.listener.is_waiting(self.call_id) {
            Ok(())
        } else {
            Err(Errno::SRCH)
        }
    }

    /// Gives the caller a descriptor for `socket`, and returns its number.
    pub fn add_descriptor(&self, socket: &OwnedFd, flags: SocketFlags) -> Result<RawFd, Errno> {
        // Linux gives both kinds of flags the same bits.
        let flags = OFlags::from_bits_retain(flags.bits());
        let added = self.listener.add_descriptor(self.call_id, socket, flags);
        added.map_err(|error| Errno::from_io_error(&error).unwrap_or(Errno::MFILE))
    }

    /// For a call that may take long to carry out, while the broker must go on answering others.
    pub fn answer_from_new_thread(
        &self,
        carry_out: impl FnOnce() -> Result<(), Errno> + Send + 'static,
    ) -> Result<BrokerAnswer, Errno> {
        let listener = self.listener.clone();
        let call_id = self.call_id;
        let started = std::thread::Builder::new().spawn(move || {
            // This fails only if the caller no longer waits.
            let _ = listener.answer(call_id, carry_out().and(Ok(SUCCESS)));
        });
        match started {
            Ok(_thread) => Ok(BrokerAnswer::Later),
            Err(_) => Err(Errno::AGAIN),
        }
    }

    pub fn read_memory(&self, address: u64, buffer: &mut [u8]) -> Result<(), Errno> {
        let local = memory_range(buffer.as_mut_ptr().cast(), buffer.len());
        let remote = memory_range(address as *mut c_void, buffer.len());
        // SAFETY: `local` is our live buffer. The kernel checks `remote` against the other process.
        let copied = unsafe { libc::process_vm_readv(self.thread, &local, 1, &remote, 1, 0) };
        check_all_copied(copied, buffer.len())
    }

    pub fn write_memory(&self, address: u64, bytes: &[u8]) -> Result<(), Errno> {
        self.check_still_waiting()?;
        let local = memory_range(bytes.as_ptr().cast_mut().cast(), bytes.len());
        let remote = memory_range(address as *mut c_void, bytes.len());
        // SAFETY: `local` is our live buffer, and is only read. The kernel checks `remote` against
        // the other process.
        let copied = unsafe { libc::process_vm_writev(self.thread, &local, 1, &remote, 1, 0) };
        check_all_copied(copied, bytes.len())
    }

    /// Reads a path that ends in NUL.
    pub fn read_path(&self, mut address: u64) -> Result<PathBuf, Errno> {
        let mut path = Vec::new();
        let mut buffer = [0; PATH_PIECE_BYTES];
        while path.len() < MAX_PATH_BYTES {
            let piece_length = PATH_PIECE_BYTES - address as usize % PATH_PIECE_BYTES;
            let piece = &mut buffer[..piece_length];
            self.read_memory(address, piece)?;
            if let Some(end) = piece.iter().position(|&byte| byte == 0) {
                path.extend_from_slice(&piece[..end]);
                return Ok(OsString::from_vec(path).into());
            }
            path.extend_from_slice(piece);
            address += piece_length as u64;
        }
        Err(Errno::NAMETOOLONG)
    }
}

fn memory_range(start: *mut c_void, length: usize) -> libc::iovec {
    libc::iovec {
        iov_base: start,
        iov_len: length,
    }
}

fn check_all_copied(copied: isize, wanted: usize) -> Result<(), Errno> {
    if copied == wanted as isize {
        Ok(())
    } else {
        Err(Errno::FAULT)
    }
}
