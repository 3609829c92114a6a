//! The judge's handle on one supervisor process.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::net::Shutdown;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, BufReader, Interest};
use tokio::net::UnixStream;
use wait_timeout::ChildExt;

use super::{keeper, wire};
use crate::protocol::{Order, Ready, Reply, StdoutMode};
use crate::{Error, RunOutcome, RunRequest, SupervisorSetup};

const SHUTDOWN_DEADLINE: Duration = Duration::from_secs(5);
/// How long past a run's own limits a silent supervisor is given up on.
const SILENCE_DEADLINE: Duration = Duration::from_secs(60);

/// Where a program's standard output goes.
#[derive(Clone, Copy)]
pub enum Stdout<'a> {
    /// Into this file, counted against the output limit.
    File(BorrowedFd<'a>),
    /// Straight into this pipe; whoever reads it does the counting.
    Pipe(BorrowedFd<'a>),
    /// Captured together with standard error.
    WithStderr,
}

/// Dropping this ends whatever is running.
pub struct Supervisor {
    socket: BufReader<UnixStream>,
    keeper: Child,
    weaknesses: Vec<String>,
    /// A reply is owed, so something may still be running.
    busy: bool,
}

/// A process that will become a supervisor. It loads while the caller works out what to tell it, and ends by itself if
/// this is dropped.
pub struct SpawnedSupervisor {
    socket: std::os::unix::net::UnixStream,
    keeper: Child,
}

impl SpawnedSupervisor {
    /// Re-executes the current binary, whose `main` must call `become_supervisor_if_asked` first.
    pub fn spawn() -> Result<Self, Error> {
        let (socket, theirs) = std::os::unix::net::UnixStream::pair()?;
        // The link still works after an upgrade has replaced the file.
        let keeper = Command::new("/proc/self/exe")
            .arg0(keeper::PROGRAM_NAME)
            .env_clear()
            .current_dir("/")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            // Whoever reads the judge's errors from a pipe would otherwise wait for the namespaces to be dismantled.
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| Error::Setup(format!("cannot start the supervisor: {error}")))?;
        Ok(Self { socket, keeper })
    }

    pub async fn set_up(self, setup: &SupervisorSetup) -> Result<Supervisor, Error> {
        self.socket.set_nonblocking(true)?;
        let socket = BufReader::new(UnixStream::from_std(self.socket)?);
        let mut supervisor = Supervisor {
            socket,
            keeper: self.keeper,
            weaknesses: Vec::new(),
            busy: true,
        };
        supervisor.send(setup, &[]).await?;
        supervisor.weaknesses = supervisor.receive::<Ready>().await?.map_err(Error::Setup)?;
        supervisor.busy = false;
        Ok(supervisor)
    }
}

impl Supervisor {
    /// The promises of this isolation level that the running kernel cannot keep.
    pub fn weaknesses(&self) -> &[String] {
        &self.weaknesses
    }

    /// Runs one command to its end, or until `cancel` completes. After an error, discard the supervisor.
    pub async fn run(
        &mut self,
        request: &RunRequest,
        stdin: BorrowedFd<'_>,
        stdout: Stdout<'_>,
        cancel: impl Future<Output = ()>,
    ) -> Result<RunOutcome, Error> {
        let (mode, fds) = match stdout {
            Stdout::File(file) => (StdoutMode::Counted, vec![stdin, file]),
            Stdout::Pipe(pipe) => (StdoutMode::Direct, vec![stdin, pipe]),
            Stdout::WithStderr => (StdoutMode::Merged, vec![stdin]),
        };
        let deadline = request.limits.wall + request.limits.patience + SILENCE_DEADLINE;
        self.busy = true;
        self.send(&Order::Run(request, mode), &fds).await?;
        let reply = async {
            // Filling the buffer loses nothing when it is abandoned, unlike reading a whole message.
            tokio::select! {
                biased;
                filled = tokio::io::AsyncBufReadExt::fill_buf(&mut self.socket) => drop(filled?),
                () = cancel => self.send(&Order::<&RunRequest>::Cancel, &[]).await?,
            }
            self.receive::<Reply>().await
        };
        let reply = tokio::time::timeout(deadline, reply)
            .await
            .map_err(io::Error::from)??;
        self.busy = false;
        reply.map_err(Error::Run)
    }

    async fn send(&self, message: &impl Serialize, mut fds: &[BorrowedFd<'_>]) -> io::Result<()> {
        let frame = wire::encode(message)?;
        let socket = self.socket.get_ref();
        let mut sent = 0;
        while sent < frame.len() {
            sent += socket
                .async_io(Interest::WRITABLE, || {
                    wire::send_some(socket, &frame[sent..], fds)
                })
                .await?;
            fds = &[];
        }
        Ok(())
    }

    async fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut body = vec![0; self.socket.read_u32_le().await? as usize];
        self.socket.read_exact(&mut body).await?;
        wire::decode(&body)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = rustix::net::shutdown(self.socket.get_ref().as_fd(), Shutdown::Both);
        // An idle supervisor has nothing to end, and the kernel takes milliseconds to dismantle its namespaces.
        if self.busy && !matches!(self.keeper.wait_timeout(SHUTDOWN_DEADLINE), Ok(Some(_))) {
            let _ = self.keeper.kill();
            let _ = self.keeper.wait();
        }
    }
}
