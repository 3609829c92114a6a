//! Adds up the CPU time of a process tree, from samples and from what `wait4` reports.

use std::collections::HashMap;
use std::time::Duration;

use crate::linux::processes::{LiveProcess, ProcFolder, ReapedProcess};

#[derive(Default)]
pub struct CpuUsage {
    /// The time of the processes that we have reaped. It is exact, but it lacks the children that
    /// the kernel reaped because their parent ignored SIGCHLD.
    reaped_total: Duration,
    /// Each process's own time when we last saw it. This includes those children too.
    last_seen: HashMap<ProcessIdentity, Duration>,
    /// The highest total that any sample has found.
    sampled_total: Duration,
    a_process_ignored_children: bool,
}

/// An id alone is not enough, because a later process can reuse it.
#[derive(PartialEq, Eq, Hash)]
struct ProcessIdentity {
    pid: i32,
    start_ticks: u64,
}

impl CpuUsage {
    pub fn total(&self) -> Duration {
        // Both figures can only be too low, so the larger one is the better.
        self.reaped_total.max(self.sampled_total)
    }

    pub fn has_seen_several_processes(&self) -> bool {
        self.last_seen.len() > 1
    }

    /// Whether a child that starts and ends between two samples could go uncounted.
    pub fn may_miss_children(&self) -> bool {
        self.a_process_ignored_children
    }

    pub fn record_reaped(&mut self, reaped: &ReapedProcess) {
        self.reaped_total += reaped.cpu;
    }

    /// Parents must come before their children in `processes`. A child that its parent reaps during
    /// the sample is then missed this once, and never counted twice.
    pub fn sample(&mut self, proc: &ProcFolder, processes: &[LiveProcess]) {
        let mut reaped_and_live = self.reaped_total;
        for process in processes {
            if let Some(time) = self.sample_process(proc, process.pid) {
                reaped_and_live += time;
            }
        }
        let all_ever_seen = self.last_seen.values().sum();
        self.sampled_total = self.sampled_total.max(reaped_and_live).max(all_ever_seen);
    }

    /// Returns the time of the process and of the children that it has reaped, or `None` if it has
    /// gone.
    fn sample_process(&mut self, proc: &ProcFolder, pid: i32) -> Option<Duration> {
        let (Some(status), Some(own_time)) = (proc.status_of(pid), read_cpu_clock(pid)) else {
            return None;
        };
        let identity = ProcessIdentity {
            pid,
            start_ticks: status.start_ticks,
        };
        self.last_seen.insert(identity, own_time);
        self.a_process_ignored_children |= status.ignores_children;
        Some(own_time + ticks_to_duration(status.reaped_children_ticks))
    }
}

fn ticks_to_duration(ticks: u64) -> Duration {
    let one_tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    one_tick * ticks as u32
}

/// The time that all the threads of a process have used.
fn read_cpu_clock(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: the pointer is to a live local.
    if unsafe { libc::clock_getcpuclockid(pid, &mut clock) } != 0 {
        return None;
    }
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the pointer is to a live local.
    if unsafe { libc::clock_gettime(clock, &mut time) } != 0 {
        return None;
    }
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
