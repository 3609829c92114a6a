//! The judge's handle on a supervisor that is ready to run programs.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::net::Shutdown;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader, Interest};
use tokio::net::UnixStream;

use super::keeper_process::KeeperProcess;
use crate::linux::messages::{RunReply, SetupReply, StdoutMode, SupervisorOrder};
use crate::linux::wire;
use crate::{Error, RunOutcome, RunRequest, SupervisorSetup};

/// How long we wait for a reply after the run's own limits should have ended it.
const REPLY_TIMEOUT: Duration = Duration::from_secs(60);

/// Where a program's standard output goes.
#[derive(Clone, Copy)]
pub enum Stdout<'a> {
    /// Into this file, up to the output limit. A program that writes more is stopped.
    File(BorrowedFd<'a>),
    /// Like `File`, mixed with standard error.
    FileWithStderr(BorrowedFd<'a>),
    /// Straight into this pipe. Whoever reads the pipe must enforce the output limit.
    Pipe(BorrowedFd<'a>),
    /// Into [`RunOutcome::stderr`], mixed with standard error.
    WithStderr,
}

/// A process that runs one confined program at a time. Dropping this ends whatever is running.
pub struct Supervisor {
    socket: BufReader<UnixStream>,
    keeper: KeeperProcess,
    weaknesses: Vec<String>,
    /// While the supervisor owes us a reply, a program may still be running.
    awaits_reply: bool,
}

impl Supervisor {
    pub(super) async fn set_up(
        socket: UnixStream,
        keeper: KeeperProcess,
        setup: &SupervisorSetup,
    ) -> Result<Self, Error> {
        let mut supervisor = Self {
            socket: BufReader::new(socket),
            keeper,
            weaknesses: Vec::new(),
            awaits_reply: true,
        };
        supervisor.send(setup, &[]).await?;
        let reply: SetupReply = supervisor.receive().await?;
        supervisor.weaknesses = reply.map_err(Error::Setup)?;
        supervisor.awaits_reply = false;
        Ok(supervisor)
    }

    /// The promises of this isolation level that the running kernel cannot keep, worded for the
    /// user.
    pub fn weaknesses(&self) -> &[String] {
        &self.weaknesses
    }

    /// Runs one command until it exits, passes a limit, or `cancel` completes.
    ///
    /// A crash, a passed limit and a cancellation are all outcomes. An error means that the sandbox
    /// failed, and this supervisor must then be discarded.
    pub async fn run(
        &mut self,
        request: &RunRequest,
        stdin: BorrowedFd<'_>,
        stdout: Stdout<'_>,
        cancel: impl Future<Output = ()>,
    ) -> Result<RunOutcome, Error> {
        let wall = request.for_whole_run(request.limits.wall);
        let timeout = wall.saturating_add(request.limits.patience + REPLY_TIMEOUT);
        self.awaits_reply = true;
        self.send_run_order(request, stdin, stdout).await?;
        let reply = match tokio::time::timeout(timeout, self.receive_run_reply(cancel)).await {
            Ok(received) => received?,
            Err(timed_out) => return Err(Error::Lost(timed_out.into())),
        };
        self.awaits_reply = false;
        reply.map_err(Error::Run)
    }

    async fn send_run_order(
        &self,
        request: &RunRequest,
        stdin: BorrowedFd<'_>,
        stdout: Stdout<'_>,
    ) -> io::Result<()> {
        let (stdout_mode, descriptors) = match stdout {
            Stdout::File(file) => (StdoutMode::Counted, vec![stdin, file]),
            Stdout::FileWithStderr(file) => (StdoutMode::CountedWithStderr, vec![stdin, file]),
            Stdout::Pipe(pipe) => (StdoutMode::Direct, vec![stdin, pipe]),
            Stdout::WithStderr => (StdoutMode::Merged, vec![stdin]),
        };
        let order = SupervisorOrder::Run {
            request,
            stdout_mode,
        };
        self.send(&order, &descriptors).await
    }

    /// If `cancel` completes before the reply begins, asks the supervisor to stop the run first.
    async fn receive_run_reply(
        &mut self,
        cancel: impl Future<Output = ()>,
    ) -> io::Result<RunReply> {
        // The branch that loses is abandoned. That is safe while filling the buffer, but halfway
        // through reading a message it would lose bytes.
        // `biased` looks for the reply first, so a run that has already ended is not cancelled.
        tokio::select! {
            biased;
            filled = self.socket.fill_buf() => {
                filled?;
            }
            () = cancel => {
                self.send(&SupervisorOrder::<&RunRequest>::Cancel, &[]).await?;
            }
        }
        self.receive().await
    }

    async fn send(
        &self,
        message: &impl Serialize,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<()> {
        let frame = wire::encode_frame(message)?;
        // The descriptors go with the first part only.
        let mut sent = self.send_some(&frame, descriptors).await?;
        while sent < frame.len() {
            sent += self.send_some(&frame[sent..], &[]).await?;
        }
        Ok(())
    }

    async fn send_some(&self, bytes: &[u8], descriptors: &[BorrowedFd<'_>]) -> io::Result<usize> {
        let socket = self.socket.get_ref();
        socket
            .async_io(Interest::WRITABLE, || {
                wire::send_some(socket, bytes, descriptors)
            })
            .await
    }

    async fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let body_length = self.socket.read_u32_le().await?;
        let mut body = vec![0; body_length as usize];
        self.socket.read_exact(&mut body).await?;
        wire::decode_body(&body)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // The supervisor ends its program and itself when it sees the end of file.
        let _ = rustix::net::shutdown(self.socket.get_ref(), Shutdown::Both);
        if self.awaits_reply {
            self.keeper.wait_or_kill();
        }
    }
}
