//! Watches one run until it exits or passes a limit, then ends all that it started.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::capture::Capture;
use super::confinement::Confinement;
use super::launcher::Child;
use super::usage::{SLOW_WORK_SPACING, Usage};
use crate::{RunOutcome, RunRequest, StopReason};

/// For what is slow to measure.
const LONGEST_INTERVAL: Duration = Duration::from_millis(100);
/// Children that the kernel reaps unasked leave no account of their time, so they are watched closely.
const CLOSE_SAMPLE_INTERVAL: Duration = Duration::from_millis(1);
/// Waking us costs the writer CPU time, so a program that writes a line at a time is read in batches.
const NAP: Duration = Duration::from_millis(1);
/// Long enough for a trivial program to finish, so that it wakes us once.
const FIRST_NAP: Duration = Duration::from_millis(3);
const TRICKLE_BYTES: usize = 16 * 1024;
/// A sample this late means that the whole machine stood still.
const STALL: Duration = Duration::from_millis(500);
/// Where the kernel enforces the cap on tasks, forks in flight can pass it by a few.
const TASK_SLACK: u32 = 32;

pub struct Monitor<'a> {
    confinement: &'a Confinement,
    request: &'a RunRequest,
    capture: Capture,
    child: Child,
    usage: Usage,
    next_scratch_check: Instant,
    next_waiting_check: Instant,
    stalled: bool,
}

impl<'a> Monitor<'a> {
    pub fn new(
        confinement: &'a Confinement,
        request: &'a RunRequest,
        capture: Capture,
        child: Child,
    ) -> Self {
        let usage = Usage::new(child.pid, request.limits.memory_bytes);
        let (next_scratch_check, next_waiting_check) =
            (child.started, child.started + LONGEST_INTERVAL);
        Self {
            confinement,
            request,
            capture,
            child,
            usage,
            next_scratch_check,
            next_waiting_check,
            stalled: false,
        }
    }

    /// Anything to read on `interrupts`, or their end of file, cancels the run.
    pub fn watch(mut self, interrupts: [BorrowedFd<'_>; 2]) -> io::Result<RunOutcome> {
        let stop = self.wait(interrupts);
        let wall = self.child.started.elapsed();
        let Confinement { tree, scratch, .. } = self.confinement;
        if self.usage.has_forked() {
            self.usage.sample(tree, &tree.descendants());
        }
        tree.end_all(|reaped| self.usage.record(reaped))?;
        let stderr = self.capture.finish()?;
        let stop = stop?
            .or_else(|| self.capture.over_limit().then_some(StopReason::Output))
            .or_else(|| scratch.cap_passed(self.request, 0, Vec::new));
        Ok(RunOutcome {
            ending: self
                .usage
                .ending
                .ok_or_else(|| io::Error::other("the program's exit status was lost"))?,
            stop,
            cpu: self.usage.cpu(),
            wall,
            waiting: self.usage.waiting,
            peak_memory_bytes: self.usage.peak_memory,
            output_bytes: self.capture.output_bytes,
            stderr,
            disturbed: self.stalled,
        })
    }

    fn wait(&mut self, interrupts: [BorrowedFd<'_>; 2]) -> io::Result<Option<StopReason>> {
        let mut next_sample = self.child.started + self.request.limits.interval;
        let mut nap = Some(FIRST_NAP);
        loop {
            let mut fds = vec![PollFd::new(&self.child.pidfd, PollFlags::IN)];
            fds.extend(interrupts.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
            let mut timeout = next_sample.saturating_duration_since(Instant::now());
            if let Some(nap) = nap {
                timeout = timeout.min(nap);
            } else {
                fds.extend(
                    self.capture
                        .open_pipes()
                        .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)),
                );
            }
            match poll(
                &mut fds,
                Some(&Timespec::try_from(timeout).map_err(io::Error::other)?),
            ) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(errno) => return Err(errno.into()),
            }
            if !fds[0].revents().is_empty() {
                return Ok(None);
            }
            if fds[1..3].iter().any(|fd| !fd.revents().is_empty()) {
                return Ok(Some(StopReason::Cancelled));
            }
            nap = (1..TRICKLE_BYTES)
                .contains(&self.capture.pump()?)
                .then_some(NAP);
            if self.capture.over_limit() {
                return Ok(Some(StopReason::Output));
            }
            let now = Instant::now();
            if now >= next_sample {
                self.stalled |= now - next_sample > STALL;
                if let Some(stop) = self.sample()? {
                    return Ok(Some(stop));
                }
                let interval = if self.usage.ignores_children {
                    CLOSE_SAMPLE_INTERVAL
                } else {
                    self.request.limits.interval
                };
                next_sample = Instant::now() + interval;
            }
        }
    }

    fn sample(&mut self) -> io::Result<Option<StopReason>> {
        let Confinement { tree, scratch, .. } = self.confinement;
        let limits = &self.request.limits;
        tree.reap_finished(|reaped| self.usage.record(reaped))?;
        let processes = self.confinement.processes(self.child.pid);
        self.usage.sample(tree, &processes);
        // It matters only at the wall limit, and takes a file for each thread.
        if Instant::now()
            >= self
                .next_waiting_check
                .min(self.child.started + limits.wall)
        {
            self.usage.sample_waiting(tree, &processes);
            self.next_waiting_check = Instant::now() + LONGEST_INTERVAL;
        }
        let now = Instant::now();
        let mut file_cap = None;
        if now >= self.next_scratch_check {
            file_cap = scratch.cap_passed(self.request, processes.len(), || {
                tree.open_files(&processes)
            });
            self.next_scratch_check =
                now + (now.elapsed() * SLOW_WORK_SPACING).min(LONGEST_INTERVAL);
        }
        let tasks: u32 = processes
            .iter()
            .map(|process| process.threads.len() as u32)
            .sum();
        let wall_limit = limits.wall + self.usage.waiting.min(limits.patience);
        let passed = [
            (
                self.usage.peak_memory > limits.memory_bytes,
                StopReason::Memory,
            ),
            (self.usage.cpu() > limits.cpu, StopReason::Cpu),
            (file_cap.is_some(), file_cap.unwrap_or(StopReason::Scratch)),
            (tasks > limits.tasks + TASK_SLACK, StopReason::Tasks),
            (
                self.usage.ending.is_none() && self.child.started.elapsed() > wall_limit,
                StopReason::Wall,
            ),
        ];
        Ok(passed
            .into_iter()
            .find_map(|(over, stop)| over.then_some(stop)))
    }
}
