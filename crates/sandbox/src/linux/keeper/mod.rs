//! The keeper: the process that the judge starts, and that forks the supervisor.
//!
//! If the supervisor dies, the keeper ends its programs. If the keeper dies, the supervisor does.

mod inheritance;
mod relocated_pages;

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, WaitOptions, getpid};

use super::errors::{IoContext, check_errno};
use super::messages::SetupReply;
use super::processes::ProcessTree;
use super::{id_maps, supervisor_loop, wire};
use crate::{Isolation, SupervisorSetup};

/// The `argv[0]` that tells the judge's binary to be a keeper.
pub const PROGRAM_NAME: &str = "judge-supervisor";

/// The network namespace is missing here because the launcher thread creates it.
const NEW_NAMESPACES: i32 =
    libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWIPC;

/// Which of the two processes a fork has returned in.
enum ForkSide {
    Parent { child: Pid },
    Child,
}

/// If [`SpawnedSupervisor::spawn`](crate::SpawnedSupervisor::spawn) started this process, serves as
/// a supervisor and never returns. Otherwise does nothing.
///
/// Call it first in `main`, before any thread is started or any file is opened.
pub fn become_supervisor_if_asked() {
    let program_name = std::env::args_os().next().unwrap_or_default();
    if program_name != PROGRAM_NAME {
        return;
    }
    let _ = rustix::thread::set_name(c"judge-keeper");
    inheritance::close_descriptors();
    inheritance::reset_signals();
    relocated_pages::keep_out_of_forks();
    // SAFETY: the client passes its socket as standard input, which nothing else in this process
    // uses.
    let socket = UnixStream::from(unsafe { OwnedFd::from_raw_fd(libc::STDIN_FILENO) });
    if let Err(error) = run_keeper_and_supervisor(&socket) {
        let _ = wire::send(&socket, &SetupReply::Err(error.to_string()));
    }
    std::process::exit(0);
}

/// Forks, and so returns twice: in the supervisor and in the keeper, when each has done its work.
fn run_keeper_and_supervisor(socket: &UnixStream) -> io::Result<()> {
    let setup: SupervisorSetup = wire::receive(socket)?.message;
    rustix::process::set_child_subreaper(Some(getpid())).context("become a subreaper")?;
    // One byte on this pipe lets the supervisor start. An end of file tells it that the keeper has
    // died. The keeper holds on to the reading end too, so that its write cannot raise SIGPIPE.
    let (pipe_reader, pipe_writer) = pipe_with(PipeFlags::CLOEXEC)?;
    match fork_supervisor(setup.isolation)? {
        ForkSide::Parent { child } => run_keeper(child, setup.isolation, &pipe_writer),
        ForkSide::Child => {
            drop(pipe_writer);
            run_supervisor(&setup, socket, pipe_reader)
        }
    }
}

/// Lets the supervisor start, waits for it to end, and kills whatever it leaves behind.
fn run_keeper(supervisor: Pid, isolation: Isolation, pipe_writer: &OwnedFd) -> io::Result<()> {
    if isolation == Isolation::Namespaces {
        id_maps::write_maps(supervisor).context("map ids in the user namespace")?;
    }
    rustix::io::write(pipe_writer, &[0])?;
    rustix::process::waitpid(Some(supervisor), WaitOptions::empty())?;
    ProcessTree::open(Path::new("/proc"))?.kill_all()
}

fn run_supervisor(
    setup: &SupervisorSetup,
    socket: &UnixStream,
    keeper_pipe: OwnedFd,
) -> io::Result<()> {
    let keeper_has_died = rustix::io::read(&keeper_pipe, &mut [0])? == 0;
    if keeper_has_died {
        return Ok(());
    }
    supervisor_loop::serve(setup, socket, keeper_pipe)
}

fn fork_supervisor(isolation: Isolation) -> io::Result<ForkSide> {
    match isolation {
        Isolation::Namespaces => fork(NEW_NAMESPACES).context("create user namespaces"),
        Isolation::Landlock | Isolation::None => fork(0).context("fork"),
    }
}

fn fork(namespace_flags: i32) -> io::Result<ForkSide> {
    let flags = namespace_flags | libc::SIGCHLD;
    // SAFETY: without a stack or CLONE_VM, `clone` is `fork`. This process has one thread, so no
    // lock is held in the copy.
    let returned = check_errno(unsafe { libc::syscall(libc::SYS_clone, flags, 0, 0, 0, 0) })?;
    match Pid::from_raw(returned as i32) {
        Some(child) => Ok(ForkSide::Parent { child }),
        None => Ok(ForkSide::Child),
    }
}
