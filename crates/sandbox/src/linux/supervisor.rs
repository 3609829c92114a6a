//! The supervisor's loop: take an order, run it, answer, clean up.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{DumpableBehavior, getpid};

use super::capture::Capture;
use super::confinement::Confinement;
use super::launcher::Launch;
use super::monitor::Monitor;
use super::{Step, wire};
use crate::protocol::{Order, Ready, Reply, StdoutMode};
use crate::{RunOutcome, RunRequest, StopReason, SupervisorSetup};

/// Returns when the judge or the keeper has gone. An error means that the setup failed.
pub fn serve(setup: &SupervisorSetup, socket: &UnixStream, lifeline: OwnedFd) -> io::Result<()> {
    let _ = rustix::thread::set_name(c"judge-supervise");
    rustix::process::setsid().step("leave the terminal's session")?;
    rustix::process::set_child_subreaper(Some(getpid())).step("become a subreaper")?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let mut confinement = Confinement::enter(setup)?;
    // Keeps programs of the same user out of our memory and descriptors.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    wire::send(socket, &Ready::Ok(confinement.weaknesses()))?;
    while let Ok(Some((order, fds))) = next_order(socket, &lifeline) {
        // A cancellation that crossed its run's reply has nothing left to cancel.
        let Order::Run(request, mode) = order else {
            continue;
        };
        let reply: Reply = run(&mut confinement, &request, mode, fds, socket, &lifeline)
            .map_err(|e| e.to_string());
        // What cannot be cleaned is discarded: the judge starts another supervisor.
        if wire::send(socket, &reply).is_err() || reply.is_err() || confinement.clean().is_err() {
            break;
        }
    }
    let _ = confinement
        .tree
        .end_all(|_| ())
        .and_then(|()| confinement.clean());
    Ok(())
}

fn next_order(
    socket: &UnixStream,
    lifeline: &OwnedFd,
) -> io::Result<Option<(Order, Vec<OwnedFd>)>> {
    let mut fds = [
        PollFd::new(socket, PollFlags::IN),
        PollFd::new(lifeline, PollFlags::IN),
    ];
    rustix::io::retry_on_intr(|| poll(&mut fds, None))?;
    if fds[1].revents().is_empty() {
        wire::receive(socket).map(Some)
    } else {
        Ok(None)
    }
}

fn has_ended(lifeline: &OwnedFd) -> io::Result<bool> {
    Ok(poll(
        &mut [PollFd::new(lifeline, PollFlags::IN)],
        Some(&Timespec::default()),
    )? > 0)
}

fn run(
    confinement: &mut Confinement,
    request: &RunRequest,
    mode: StdoutMode,
    fds: Vec<OwnedFd>,
    socket: &UnixStream,
    lifeline: &OwnedFd,
) -> io::Result<RunOutcome> {
    let mut fds = fds.into_iter();
    let stdin = fds
        .next()
        .ok_or_else(|| io::Error::other("standard input did not arrive"))?;
    let place = confinement.prepare(request)?;
    let (capture, [stdout, stderr]) = Capture::new(mode, fds.next(), request.limits.output_bytes)?;
    let child =
        confinement
            .launcher
            .launch(Launch::new(request, place, [stdin, stdout, stderr])?)?;
    let monitor = Monitor::new(confinement, request, capture, child);
    let mut outcome = monitor.watch([socket.as_fd(), lifeline.as_fd()])?;
    outcome.disturbed |= confinement.missed_a_call();
    if outcome.stop == Some(StopReason::Cancelled) && has_ended(lifeline)? {
        return Err(io::Error::other("the sandbox's keeper ended unexpectedly"));
    }
    // Even after exit code 0: few programs check that a write succeeded.
    if outcome.stop.is_none() {
        confinement
            .scratch
            .blame_full_disk(request, &outcome.stderr)?;
    }
    Ok(outcome)
}
