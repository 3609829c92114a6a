//! The supervisor's main thread: take an order, run the program, reply, clean up, and repeat.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::Mode;
use rustix::process::{DumpableBehavior, getpid};

use super::confinement::Confinement;
use super::errors::IoContext;
use super::launcher::LaunchPlan;
use super::messages::{RunReply, SetupReply, StdoutMode, SupervisorOrder};
use super::monitor::{InputWatch, Monitor, OutputCapture};
use super::scratch;
use super::wire::{self, ReceivedMessage};
use crate::{RunOutcome, RunRequest, StopReason, SupervisorSetup};

/// Programs inherit this, so the modes of their files do not depend on who started the judge.
const UMASK: Mode = Mode::from_raw_mode(0o022);

/// Sets up the isolation level, and runs programs until the judge or the keeper has gone.
///
/// `keeper_pipe` reaches its end of file when the keeper dies. An error means that the setup
/// failed.
pub fn serve(setup: &SupervisorSetup, socket: &UnixStream, keeper_pipe: OwnedFd) -> io::Result<()> {
    let _ = rustix::thread::set_name(c"judge-supervise");
    rustix::process::setsid().context("leave the terminal's session")?;
    rustix::process::set_child_subreaper(Some(getpid())).context("become a subreaper")?;
    rustix::process::umask(UMASK);
    let confinement = Confinement::set_up(setup)?;
    // This keeps programs of the same user out of our memory and descriptors.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;

    let weaknesses = confinement.weaknesses();
    let descriptions = weaknesses.iter().map(ToString::to_string).collect();
    wire::send(socket, &SetupReply::Ok(descriptions))?;

    let mut supervisor = SupervisorLoop {
        confinement,
        socket,
        keeper_pipe,
    };
    // From here on, we answer any failure by ending. The judge then starts another supervisor,
    // which is safer than going on with one that could not be cleaned.
    let _ = supervisor.follow_orders();
    let _ = supervisor.shut_down();
    Ok(())
}

struct SupervisorLoop<'a> {
    confinement: Confinement,
    /// The connection to the judge.
    socket: &'a UnixStream,
    keeper_pipe: OwnedFd,
}

impl SupervisorLoop<'_> {
    fn follow_orders(&mut self) -> io::Result<()> {
        while let Some(order) = self.wait_for_order()? {
            let SupervisorOrder::Run {
                request,
                stdout_mode,
            } = order.message
            else {
                // The run ended before its cancellation arrived, so there is nothing to cancel.
                continue;
            };
            let outcome = self.run_program(&request, stdout_mode, order.descriptors);
            let reply: RunReply = outcome.map_err(|error| error.to_string());
            wire::send(self.socket, &reply)?;
            if reply.is_err() {
                break;
            }
            self.confinement.clean_up_after_run()?;
        }
        Ok(())
    }

    /// Returns `None` if the keeper has died.
    fn wait_for_order(&self) -> io::Result<Option<ReceivedMessage<SupervisorOrder>>> {
        let mut watched = [
            PollFd::new(self.socket, PollFlags::IN),
            PollFd::new(&self.keeper_pipe, PollFlags::IN),
        ];
        rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
        let [_socket, keeper_pipe] = watched;
        if !keeper_pipe.revents().is_empty() {
            return Ok(None);
        }
        Ok(Some(wire::receive(self.socket)?))
    }

    fn run_program(
        &mut self,
        request: &RunRequest,
        stdout_mode: StdoutMode,
        descriptors: Vec<OwnedFd>,
    ) -> io::Result<RunOutcome> {
        let mut descriptors = descriptors.into_iter();
        let Some(stdin) = descriptors.next() else {
            return Err(io::Error::other("standard input did not arrive"));
        };
        let settings = self.confinement.prepare_run(request)?;
        let stdout = descriptors.next();
        let output_limit = request.limits.output_bytes;
        let (capture, writers) = OutputCapture::new(stdout_mode, stdout, output_limit)?;
        let input_watch = InputWatch::if_requested(request, &stdin)?;
        let plan = LaunchPlan::new(request, settings, stdin, writers)?;
        let program = self.confinement.launcher.launch(plan)?;

        let monitor = Monitor::new(&self.confinement, request, capture, input_watch, program);
        let mut outcome = monitor.watch(self.socket.as_fd(), self.keeper_pipe.as_fd())?;
        outcome.disturbed |= self.confinement.broker_missed_a_call();
        self.check_run_was_fair(request, &outcome)?;
        scratch::keep_written_files(&self.confinement.scratch.work, request)?;
        Ok(outcome)
    }

    /// Fails if the outcome may be the fault of the sandbox or the machine, and not of the program.
    fn check_run_was_fair(&self, request: &RunRequest, outcome: &RunOutcome) -> io::Result<()> {
        if outcome.stop == Some(StopReason::Cancelled) && self.keeper_has_died()? {
            return Err(io::Error::other("the sandbox's keeper ended unexpectedly"));
        }
        // We look even after exit code 0, because few programs check that a write succeeded.
        if outcome.stop.is_none() {
            scratch::check_no_disk_is_full(&self.confinement.scratch, request, &outcome.stderr)?;
        }
        Ok(())
    }

    fn keeper_has_died(&self) -> io::Result<bool> {
        let mut watched = [PollFd::new(&self.keeper_pipe, PollFlags::IN)];
        let no_wait = Timespec::default();
        let ready_count = poll(&mut watched, Some(&no_wait))?;
        Ok(ready_count > 0)
    }

    fn shut_down(&mut self) -> io::Result<()> {
        self.confinement.tree.kill_all()?;
        self.confinement.clean_up_after_run()
    }
}
