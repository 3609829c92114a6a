//! Starts the process that becomes a supervisor.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use super::Supervisor;
use super::keeper_process::KeeperProcess;
use crate::linux::keeper;
use crate::{Error, SupervisorSetup};

/// A process that has been started, and waits to be told what kind of supervisor to be.
///
/// Spawn it early, so that it loads while you work out its setup. If this is dropped, the process
/// ends by itself.
pub struct SpawnedSupervisor {
    socket: UnixStream,
    keeper: KeeperProcess,
}

impl SpawnedSupervisor {
    /// Executes the current binary again. Its `main` must call `become_supervisor_if_asked` first.
    pub fn spawn() -> Result<Self, Error> {
        let (socket, keeper_socket) = UnixStream::pair()?;
        // This link still works after an upgrade has replaced the binary's file.
        let keeper = Command::new("/proc/self/exe")
            .arg0(keeper::PROGRAM_NAME)
            .env_clear()
            // Each fork copies every mapping, and the C library would otherwise add two for each thread.
            .env("MALLOC_ARENA_MAX", "1")
            .current_dir("/")
            .stdin(OwnedFd::from(keeper_socket))
            .stdout(Stdio::null())
            // If the keeper held the judge's standard error, whoever reads that from a pipe would
            // have to wait until the kernel has taken the namespaces down.
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| Error::Setup(format!("cannot start the supervisor: {error}")))?;
        let keeper = KeeperProcess::new(keeper);
        Ok(Self { socket, keeper })
    }

    /// Has the process set up its isolation level, and waits until it is ready to run programs.
    ///
    /// Fails with [`Error::Setup`] if this machine does not allow that level.
    pub async fn set_up(self, setup: &SupervisorSetup) -> Result<Supervisor, Error> {
        self.socket.set_nonblocking(true)?;
        let socket = tokio::net::UnixStream::from_std(self.socket)?;
        Supervisor::set_up(socket, self.keeper, setup).await
    }
}
