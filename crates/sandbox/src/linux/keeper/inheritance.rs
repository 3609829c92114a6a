//! Gets rid of what the keeper has inherited from whatever started the judge.
//!
//! Descriptors and signal settings survive `exec`, so they would otherwise reach submissions.

use std::fs;
use std::os::fd::RawFd;

/// The first descriptor after standard input, output and error.
const FIRST_EXTRA_FD: RawFd = 3;

/// Closes all but the three standard descriptors. Call this before anything has opened a file.
pub fn close_descriptors() {
    // SAFETY: no Rust object owns one of these descriptors yet.
    let returned = unsafe { libc::syscall(libc::SYS_close_range, FIRST_EXTRA_FD, u32::MAX, 0) };
    if returned == 0 {
        return;
    }
    // Linux has `close_range` only from 5.9.
    for fd in list_open_descriptors() {
        if fd >= FIRST_EXTRA_FD {
            // SAFETY: no Rust object owns it. The descriptor that made the list is on it and is
            // closed already, which gives a harmless error.
            unsafe { libc::close(fd) };
        }
    }
}

fn list_open_descriptors() -> Vec<RawFd> {
    let Ok(entries) = fs::read_dir("/proc/self/fd") else {
        return Vec::new();
    };
    let mut descriptors = Vec::new();
    for entry in entries.flatten() {
        if let Ok(fd) = entry.file_name().to_string_lossy().parse() {
            descriptors.push(fd);
        }
    }
    descriptors
}

/// Unblocks every signal, and gives each its default action, except that SIGXFSZ is ignored.
///
/// Rust's own handlers go too. The first process of a PID namespace is safe from its children's
/// signals only while it has no handler for them.
pub fn reset_signals() {
    for signal in 1..=libc::SIGRTMAX() {
        // With SIGXFSZ ignored, an oversized file makes `write` fail, just as a full folder does.
        let action = if signal == libc::SIGXFSZ {
            libc::SIG_IGN
        } else {
            libc::SIG_DFL
        };
        // SAFETY: neither action runs code of ours.
        unsafe { libc::signal(signal, action) };
    }
    // SAFETY: a zeroed set is the empty set.
    let no_signals: libc::sigset_t = unsafe { std::mem::zeroed() };
    // SAFETY: the new set is a live local, and the pointer for the old set may be null.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &no_signals, std::ptr::null_mut()) };
}
