//! Adds up a process tree's CPU time and memory, from samples and from what `wait4` reports.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::tree::{Process, Reaped, Tree};
use crate::Ending;

const KCMP_VM: i32 = 1;
/// A slow measurement is not repeated for this many times as long as it took.
pub const SLOW_WORK_SPACING: u32 = 30;

#[derive(Default)]
pub struct Usage {
    main: i32,
    pub ending: Option<Ending>,
    /// Exact, but blind to children that the kernel reaps because their parent ignores SIGCHLD.
    reaped_cpu: Duration,
    /// Each process's own time when last seen, by id and start time. This sees those children too.
    seen_cpu: HashMap<(i32, u64), Duration>,
    sampled_cpu: Duration,
    pub peak_memory: u64,
    memory_limit: u64,
    next_weighing: Option<Instant>,
    pub waiting: Duration,
    pub ignores_children: bool,
}

impl Usage {
    pub fn new(main: Pid, memory_limit: u64) -> Self {
        Self {
            main: main.as_raw_pid(),
            memory_limit,
            ..Self::default()
        }
    }

    /// Both figures can only be too low, so the larger is the better.
    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.sampled_cpu)
    }

    pub fn has_forked(&self) -> bool {
        self.seen_cpu.len() > 1
    }

    pub fn record(&mut self, reaped: Reaped) {
        if reaped.pid == self.main {
            self.ending.get_or_insert(reaped.ending);
        }
        self.reaped_cpu += reaped.cpu;
        // The kernel's own high-water mark catches a spike between two samples.
        self.peak_memory = self.peak_memory.max(reaped.peak_memory);
    }

    pub fn sample(&mut self, tree: &Tree, processes: &[Process]) {
        let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
        let mut accounted = self.reaped_cpu;
        // Parents are read first, so a child that is waited for meanwhile is missed once, never counted twice.
        for process in processes {
            let (Some(status), Some(own)) = (tree.status(process.pid), cpu_clock(process.pid))
            else {
                continue;
            };
            accounted += own + tick * status.reaped_children_ticks as u32;
            self.seen_cpu.insert((process.pid, status.start_ticks), own);
            self.ignores_children |= status.ignores_children;
        }
        self.sampled_cpu = self
            .sampled_cpu
            .max(accounted)
            .max(self.seen_cpu.values().sum());
        self.sample_memory(tree, processes);
    }

    pub fn sample_waiting(&mut self, tree: &Tree, processes: &[Process]) {
        let threads = processes.iter().flat_map(|process| &process.threads);
        self.waiting = threads
            .filter_map(|&thread| run_queue_delay(tree, thread))
            .fold(self.waiting, Duration::max);
    }

    fn sample_memory(&mut self, tree: &Tree, processes: &[Process]) {
        let mut total: u64 = processes
            .iter()
            .map(|process| resident(tree, process))
            .sum();
        if processes.len() > 1 && total > self.peak_memory {
            // Within the limit this only refines the figure that is reported, and it walks every page.
            let started = Instant::now();
            if total <= self.memory_limit && self.next_weighing.is_some_and(|next| started < next) {
                return;
            }
            // Forked processes share pages, which must count once. A fork or exit in the middle of one reading
            // would inflate it, so take the lower of two.
            let shared_once = || {
                let owners = processes
                    .iter()
                    .filter(|process| !shares_address_space(process.pid, process.parent));
                owners
                    .map(|process| {
                        proportional(tree, process).unwrap_or_else(|| resident(tree, process))
                    })
                    .sum()
            };
            total = total.min(shared_once());
            if total > self.peak_memory {
                total = total.min(shared_once());
            }
            self.next_weighing = Some(started + started.elapsed() * SLOW_WORK_SPACING);
        }
        self.peak_memory = self.peak_memory.max(total);
    }
}

fn cpu_clock(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: both pointers are to live locals.
    let read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn run_queue_delay(tree: &Tree, thread: i32) -> Option<Duration> {
    let nanoseconds = tree
        .read(&format!("{thread}/schedstat"))?
        .split_whitespace()
        .nth(1)?
        .parse()
        .ok()?;
    Some(Duration::from_nanos(nanoseconds))
}

/// Asks each thread in turn, since a main thread that has exited reports no memory.
fn resident(tree: &Tree, process: &Process) -> u64 {
    let pages = |thread| {
        tree.read(&format!("{thread}/statm"))?
            .split_whitespace()
            .nth(1)?
            .parse::<u64>()
            .ok()
    };
    process
        .threads
        .iter()
        .filter_map(pages)
        .find(|&pages| pages > 0)
        .unwrap_or(0)
        * rustix::param::page_size() as u64
}

fn proportional(tree: &Tree, process: &Process) -> Option<u64> {
    let rollup = tree.read(&format!("{}/smaps_rollup", process.pid))?;
    let kibibytes = rollup
        .lines()
        .find_map(|line| line.strip_prefix("Pss:"))?
        .split_whitespace()
        .next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

/// True between `vfork` and `exec`.
fn shares_address_space(first: i32, second: i32) -> bool {
    // SAFETY: the call takes integers and touches no memory.
    unsafe { libc::syscall(libc::SYS_kcmp, first, second, KCMP_VM, 0, 0) == 0 }
}
