//! Watches one run until it exits or passes a limit, and then ends all that it started.

mod cpu_usage;
mod file_usage;
mod input_watch;
mod lap_clock;
mod memory_usage;
mod output_capture;
mod output_pipe;

use std::io;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use self::cpu_usage::CpuUsage;
use self::file_usage::FileUsage;
pub use self::input_watch::InputWatch;
use self::lap_clock::LapClock;
use self::memory_usage::MemoryUsage;
pub use self::output_capture::OutputCapture;
use super::confinement::Confinement;
use super::launcher::RunningProgram;
use super::processes::{LiveProcess, ReapedProcess, count_tasks, reap_finished_children};
use crate::{Ending, Lap, RunOutcome, RunRequest, StopReason};

/// After a slow measurement, we wait this many times as long as it took before we repeat it.
const SLOW_MEASUREMENT_SPACING: u32 = 30;
/// Files and the time spent waiting for a core are slow to measure, but are measured at least this
/// often.
const LONGEST_INTERVAL: Duration = Duration::from_millis(100);
/// The interval between samples once a process ignores SIGCHLD. The kernel keeps no record of the
/// time of its children, so we must see them while they live.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);

/// How long output is left unread at the start. A trivial program is done by then, and wakes us
/// once.
const FIRST_OUTPUT_DELAY: Duration = Duration::from_millis(3);
/// How long output is left unread after a small read. Waking us costs the writer CPU time, so a
/// program that writes a line at a time is read in batches.
const OUTPUT_DELAY: Duration = Duration::from_millis(1);
const SMALL_READ_BYTES: usize = 16 * 1024;

/// A sample that is this late means that the whole machine stood still.
const STALL_THRESHOLD: Duration = Duration::from_millis(500);
/// Even where the kernel enforces the cap on tasks, forks that are under way can pass it by a few.
const TASK_SLACK: u32 = 32;

pub struct Monitor<'a> {
    confinement: &'a Confinement,
    request: &'a RunRequest,
    output: OutputCapture,
    input_watch: Option<InputWatch>,
    program: RunningProgram,
    /// How the first process ended, once it has been reaped.
    ending: Option<Ending>,
    cpu: CpuUsage,
    memory: MemoryUsage,
    clock: LapClock,
    /// The longest that any one thread has waited for a core.
    longest_wait: Duration,
    machine_stalled: bool,
    /// While this is set, new output does not wake us, and we sleep for this long at most.
    output_delay: Option<Duration>,
    next_sample: Instant,
    next_file_sample: Instant,
    next_waiting_sample: Instant,
}

/// What ended the monitor's sleep.
enum Wakeup {
    ProgramExited,
    Cancelled,
    OutputOrTimeout,
}

impl<'a> Monitor<'a> {
    pub fn new(
        confinement: &'a Confinement,
        request: &'a RunRequest,
        mut output: OutputCapture,
        input_watch: Option<InputWatch>,
        program: RunningProgram,
    ) -> Self {
        output.watch_for_marks(request.laps);
        let started = program.started;
        Self {
            confinement,
            request,
            output,
            input_watch,
            program,
            ending: None,
            cpu: CpuUsage::default(),
            memory: MemoryUsage::new(request.limits.memory_bytes),
            clock: LapClock::new(request.laps, request.limits),
            longest_wait: Duration::ZERO,
            machine_stalled: false,
            output_delay: Some(FIRST_OUTPUT_DELAY),
            next_sample: started + request.limits.interval,
            next_file_sample: started,
            next_waiting_sample: started + LONGEST_INTERVAL,
        }
    }

    /// Returns when all the run's processes are dead. A message or an end of file on `judge_socket`
    /// or `keeper_pipe` cancels the run.
    pub fn watch(
        mut self,
        judge_socket: BorrowedFd<'_>,
        keeper_pipe: BorrowedFd<'_>,
    ) -> io::Result<RunOutcome> {
        // An error from this is returned only after the processes have been killed.
        let watched = self.watch_until_exit_or_stop(judge_socket, keeper_pipe);
        let wall = self.program.started.elapsed();
        self.kill_remaining_processes()?;
        let stderr = self.output.finish()?;
        let stop = match watched? {
            Some(reason) => Some(reason),
            None => self.limit_passed_at_exit(),
        };
        let Some(ending) = self.ending else {
            return Err(io::Error::other("the program's exit status was lost"));
        };
        Ok(RunOutcome {
            ending,
            stop,
            cpu: self.cpu.total(),
            wall,
            waiting: self.longest_wait,
            peak_memory_bytes: self.memory.peak_bytes(),
            output_bytes: self.output.stdout_bytes(),
            stderr,
            laps: self.clock.into_laps(),
            disturbed: self.machine_stalled,
            work_folder: self.confinement.work_folder_inside.clone(),
        })
    }

    /// Returns why the run must be stopped, or `None` if its first process has exited.
    fn watch_until_exit_or_stop(
        &mut self,
        judge_socket: BorrowedFd<'_>,
        keeper_pipe: BorrowedFd<'_>,
    ) -> io::Result<Option<StopReason>> {
        loop {
            match self.sleep(judge_socket, keeper_pipe)? {
                Wakeup::ProgramExited => return Ok(None),
                Wakeup::Cancelled => return Ok(Some(StopReason::Cancelled)),
                Wakeup::OutputOrTimeout => self.read_output()?,
            }
            if self.output.is_over_limit() {
                return Ok(Some(StopReason::Output));
            }
            if let Some(reason) = self.sample_if_due()? {
                return Ok(Some(reason));
            }
        }
    }

    /// Sleeps until something happens, or until the next sample is due.
    fn sleep(
        &self,
        judge_socket: BorrowedFd<'_>,
        keeper_pipe: BorrowedFd<'_>,
    ) -> io::Result<Wakeup> {
        let mut watched = vec![
            PollFd::new(&self.program.pidfd, PollFlags::IN),
            PollFd::new(&judge_socket, PollFlags::IN),
            PollFd::new(&keeper_pipe, PollFlags::IN),
        ];
        let mut timeout = self.next_sample.saturating_duration_since(Instant::now());
        match self.output_delay {
            Some(delay) => timeout = timeout.min(delay),
            None => self.output.add_open_pipes_to(&mut watched),
        }
        poll_with_timeout(&mut watched, timeout)?;

        let program_has_exited = is_ready(&watched[0]);
        let judge_has_cancelled = is_ready(&watched[1]);
        let keeper_has_died = is_ready(&watched[2]);
        if program_has_exited {
            return Ok(Wakeup::ProgramExited);
        }
        if judge_has_cancelled || keeper_has_died {
            return Ok(Wakeup::Cancelled);
        }
        Ok(Wakeup::OutputOrTimeout)
    }

    fn read_output(&mut self) -> io::Result<()> {
        let bytes_read = self.output.read_once()?;
        if let Some(mark) = self.output.take_mark() {
            self.start_lap(mark);
        }
        self.output_delay = if 0 < bytes_read && bytes_read < SMALL_READ_BYTES {
            Some(OUTPUT_DELAY)
        } else {
            None
        };
        Ok(())
    }

    fn start_lap(&mut self, mark: u8) {
        let processes = self.confinement.list_processes(self.program.pid);
        self.sample_cpu_and_memory(&processes);
        let lap = Lap {
            output_bytes: self.output.stdout_bytes(),
            cpu: self.cpu.total(),
            wall: self.program.started.elapsed(),
            peak_memory_bytes: self.memory.peak_bytes(),
        };
        self.clock.start_lap(mark, lap, self.longest_wait);
    }

    /// Returns the limit that the run has passed, if a sample was due and found one.
    fn sample_if_due(&mut self) -> io::Result<Option<StopReason>> {
        let now = Instant::now();
        if now < self.next_sample {
            return Ok(None);
        }
        if now - self.next_sample > STALL_THRESHOLD {
            self.machine_stalled = true;
        }

        reap_finished_children(|reaped| self.record_reaped(&reaped))?;
        let processes = self.confinement.list_processes(self.program.pid);
        self.sample_cpu_and_memory(&processes);
        self.sample_waiting_if_due(&processes);
        let passed_file_cap = self.sample_files_if_due(&processes);

        let interval = if self.cpu.may_miss_children() {
            SHORTEST_INTERVAL
        } else {
            self.request.limits.interval
        };
        self.next_sample = Instant::now() + interval;
        let passed_limit = self.first_limit_passed(&processes, passed_file_cap);
        match &self.input_watch {
            Some(watch) => watch.reason_to_stop(self.confinement, self.program.pid, passed_limit),
            None => Ok(passed_limit),
        }
    }

    fn record_reaped(&mut self, reaped: &ReapedProcess) {
        // A later process can reuse the first one's id, so only the first ending counts.
        if reaped.pid == self.program.pid.as_raw_pid() && self.ending.is_none() {
            self.ending = Some(reaped.ending);
        }
        self.cpu.record_reaped(reaped);
        self.memory.record_reaped(reaped);
    }

    fn sample_cpu_and_memory(&mut self, processes: &[LiveProcess]) {
        let proc = &self.confinement.tree.proc;
        self.cpu.sample(proc, processes);
        self.memory.sample(proc, processes);
    }

    /// This reads a file for each thread, and matters only at the wall limit. So it is done seldom
    /// until then.
    fn sample_waiting_if_due(&mut self, processes: &[LiveProcess]) {
        let wall_deadline = self.program.started + self.clock.wall_deadline(Duration::ZERO);
        if Instant::now() < self.next_waiting_sample.min(wall_deadline) {
            return;
        }
        let proc = &self.confinement.tree.proc;
        for &thread in processes.iter().flat_map(|process| &process.threads) {
            if let Some(waited) = proc.time_waiting_for_core(thread) {
                self.longest_wait = self.longest_wait.max(waited);
            }
        }
        self.next_waiting_sample = Instant::now() + LONGEST_INTERVAL;
    }

    fn sample_files_if_due(&mut self, processes: &[LiveProcess]) -> Option<StopReason> {
        let started = Instant::now();
        if started < self.next_file_sample {
            return None;
        }
        let passed_cap = self.file_cap_passed(processes);
        let pause = started.elapsed() * SLOW_MEASUREMENT_SPACING;
        self.next_file_sample = started + pause.min(LONGEST_INTERVAL);
        passed_cap
    }

    fn file_cap_passed(&self, processes: &[LiveProcess]) -> Option<StopReason> {
        let usage = FileUsage::measure(self.confinement, self.request, processes);
        usage.first_cap_passed(&self.request.limits)
    }

    /// If the run has passed several limits, the order here decides which one is reported.
    fn first_limit_passed(
        &self,
        processes: &[LiveProcess],
        passed_file_cap: Option<StopReason>,
    ) -> Option<StopReason> {
        let limits = &self.request.limits;
        if passed_file_cap.is_some() {
            return passed_file_cap;
        }
        if self.memory.peak_bytes() > limits.memory_bytes {
            return Some(StopReason::Memory);
        }
        if self.cpu.total() > self.clock.cpu_deadline() {
            return Some(StopReason::Cpu);
        }
        if count_tasks(processes) > limits.tasks + TASK_SLACK {
            return Some(StopReason::Tasks);
        }
        let wall_limit = self.clock.wall_deadline(self.longest_wait);
        if self.ending.is_none() && self.program.started.elapsed() > wall_limit {
            return Some(StopReason::Wall);
        }
        None
    }

    fn kill_remaining_processes(&mut self) -> io::Result<()> {
        let tree = &self.confinement.tree;
        // `wait4` reports all about a single process, but several need a last sample.
        if self.cpu.has_seen_several_processes() {
            self.sample_cpu_and_memory(&tree.descendants());
        }
        tree.kill_all_and_report(|reaped| self.record_reaped(&reaped))
    }

    /// The limit on output or files that a run passed, if it wrote too much and exited before we
    /// looked.
    fn limit_passed_at_exit(&self) -> Option<StopReason> {
        if self.output.is_over_limit() {
            return Some(StopReason::Output);
        }
        self.file_cap_passed(&[])
    }
}

/// A signal may end the wait early, which is no error.
fn poll_with_timeout(watched: &mut [PollFd<'_>], timeout: Duration) -> io::Result<()> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(watched, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(errno) => Err(errno.into()),
    }
}

fn is_ready(polled: &PollFd<'_>) -> bool {
    !polled.revents().is_empty()
}
