//! The re-executed binary's first process. It forks the supervisor, into new namespaces if asked, and cleans up
//! after it should it die; the supervisor does the same for the keeper.

use std::fs;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, WaitOptions, getegid, geteuid, getpid};

use super::tree::Tree;
use super::{Step, check, supervisor, wire};
use crate::protocol::Ready;
use crate::{Isolation, SupervisorSetup};

pub const PROGRAM_NAME: &str = "judge-supervisor";

/// The launcher adds the network's.
const NAMESPACES: i32 =
    libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWIPC;

/// Serves as a supervisor and exits, if this process was started as one. Call it first in `main`, before any thread.
pub fn become_supervisor_if_asked() {
    if std::env::args_os()
        .next()
        .is_none_or(|name| name != PROGRAM_NAME)
    {
        return;
    }
    let _ = rustix::thread::set_name(c"judge-keeper");
    forget_inheritance();
    // SAFETY: the client passes its socket as descriptor 0, and nothing else in this process uses standard input.
    let socket = UnixStream::from(unsafe { OwnedFd::from_raw_fd(0) });
    if let Err(error) = keep(&socket) {
        let _ = wire::send(&socket, &Ready::Err(error.to_string()));
    }
    std::process::exit(0);
}

/// Descriptors and signal settings survive `exec`, so whatever started the judge would reach submissions.
fn forget_inheritance() {
    // SAFETY: no Rust object owns a descriptor above 2 yet.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } != 0 {
        let names = fs::read_dir("/proc/self/fd")
            .into_iter()
            .flatten()
            .flatten();
        let open: Vec<i32> = names
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect();
        for fd in open.into_iter().filter(|&fd| fd > 2) {
            // SAFETY: as above; the listing's own descriptor is closed already, which is a harmless error.
            unsafe { libc::close(fd) };
        }
    }
    for signal in 1..=libc::SIGRTMAX() {
        // With SIGXFSZ ignored, an oversized file is an error from `write`, as a full folder is.
        let action = if signal == libc::SIGXFSZ {
            libc::SIG_IGN
        } else {
            libc::SIG_DFL
        };
        // SAFETY: neither action runs code of ours. A namespace's first process ignores its children's signals only
        // while it has no handler for them, so Rust's handlers must go too.
        unsafe { libc::signal(signal, action) };
    }
    // SAFETY: a zeroed set is the empty set.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut()) };
}

fn keep(socket: &UnixStream) -> io::Result<()> {
    let (setup, _): (SupervisorSetup, _) = wire::receive(socket)?;
    rustix::process::set_child_subreaper(Some(getpid())).step("become a subreaper")?;
    // One byte on this pipe lets the supervisor start; its end of file tells it that the keeper has died.
    let (lifeline, lifeline_writer) = pipe_with(PipeFlags::CLOEXEC)?;
    let in_namespaces = setup.isolation == Isolation::Namespaces;
    let forked = if in_namespaces {
        fork(NAMESPACES).step("create user namespaces")
    } else {
        fork(0).step("fork")
    };
    let Some(child) = forked? else {
        drop(lifeline_writer);
        if rustix::io::read(&lifeline, &mut [0])? == 1 {
            supervisor::serve(&setup, socket, lifeline)?;
        }
        return Ok(());
    };
    if in_namespaces {
        map_ids(child).step("map ids in the user namespace")?;
    }
    rustix::io::write(&lifeline_writer, &[0])?;
    rustix::process::waitpid(Some(child), WaitOptions::empty())?;
    Tree::open("/proc".as_ref())?.end_all(|_| ())
}

/// Returns the child's id in the parent and nothing in the child.
fn fork(flags: i32) -> io::Result<Option<Pid>> {
    // SAFETY: without a stack or CLONE_VM this is `fork`. The process has one thread, so no lock is held in the copy.
    let id = check(unsafe { libc::syscall(libc::SYS_clone, flags | libc::SIGCHLD, 0, 0, 0, 0) })?;
    Ok(Pid::from_raw(id as i32))
}

/// Root maps every id, so that programs can run as another user; anyone else can only map their own.
fn map_ids(child: Pid) -> io::Result<()> {
    let file = |name: &str| format!("/proc/{}/{name}", child.as_raw_nonzero());
    for (name, own) in [
        ("uid_map", geteuid().as_raw()),
        ("gid_map", getegid().as_raw()),
    ] {
        if geteuid().is_root() && fs::write(file(name), identity_map(name)?).is_ok() {
            continue;
        }
        if name == "gid_map" {
            fs::write(file("setgroups"), "deny")?;
        }
        fs::write(file(name), format!("{own} {own} 1"))?;
    }
    Ok(())
}

fn identity_map(name: &str) -> io::Result<String> {
    let ours = fs::read_to_string(format!("/proc/self/{name}"))?;
    let ranges =
        ours.lines().filter_map(
            |line| match line.split_whitespace().collect::<Vec<_>>()[..] {
                [first, _, count] => Some(format!("{first} {first} {count}\n")),
                _ => None,
            },
        );
    Ok(ranges.collect())
}
