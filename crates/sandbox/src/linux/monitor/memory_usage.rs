//! Tracks the peak memory of a process tree, from samples and from what `wait4` reports.

use std::time::Instant;

use super::SLOW_MEASUREMENT_SPACING;
use crate::linux::processes::{LiveProcess, ProcFolder, ReapedProcess};

/// Asks `kcmp` to compare address spaces.
const KCMP_VM: i32 = 1;

pub struct MemoryUsage {
    peak_bytes: u64,
    limit_bytes: u64,
    /// When we may next take the slow measurement that counts shared pages once.
    next_slow_sample: Option<Instant>,
}

impl MemoryUsage {
    pub fn new(limit_bytes: u64) -> Self {
        Self {
            peak_bytes: 0,
            limit_bytes,
            next_slow_sample: None,
        }
    }

    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes
    }

    /// The kernel's own peak for the process catches a spike between two samples.
    pub fn record_reaped(&mut self, reaped: &ReapedProcess) {
        self.peak_bytes = self.peak_bytes.max(reaped.peak_memory_bytes);
    }

    pub fn sample(&mut self, proc: &ProcFolder, processes: &[LiveProcess]) {
        let mut resident_total = 0;
        for process in processes {
            resident_total += resident_bytes(proc, process);
        }
        if resident_total <= self.peak_bytes {
            return;
        }
        if processes.len() == 1 {
            self.peak_bytes = resident_total;
        } else {
            // Forked processes share pages, which that total counts once for each of them.
            self.sample_counting_shared_pages_once(proc, processes, resident_total);
        }
    }

    fn sample_counting_shared_pages_once(
        &mut self,
        proc: &ProcFolder,
        processes: &[LiveProcess],
        upper_bound: u64,
    ) {
        let started = Instant::now();
        // This walks every page. Within the limit it only refines the figure that we report, so it
        // can wait.
        let is_too_soon = self.next_slow_sample.is_some_and(|next| started < next);
        if upper_bound <= self.limit_bytes && is_too_soon {
            return;
        }
        let mut total = upper_bound.min(proportional_total(proc, processes));
        if total > self.peak_bytes {
            // A fork or an exit in the middle of a reading inflates it, so we take the lower of
            // two.
            total = total.min(proportional_total(proc, processes));
        }
        self.next_slow_sample = Some(started + started.elapsed() * SLOW_MEASUREMENT_SPACING);
        self.peak_bytes = self.peak_bytes.max(total);
    }
}

/// The resident memory of all the processes, with each shared page counted once.
fn proportional_total(proc: &ProcFolder, processes: &[LiveProcess]) -> u64 {
    let mut total = 0;
    for process in processes {
        if uses_memory_of_parent(process) {
            continue;
        }
        total += match proc.proportional_bytes(process.pid) {
            Some(bytes) => bytes,
            None => resident_bytes(proc, process),
        };
    }
    total
}

fn resident_bytes(proc: &ProcFolder, process: &LiveProcess) -> u64 {
    // We ask each thread in turn, because a main thread that has exited reports no memory.
    for &thread in &process.threads {
        let pages = proc.resident_pages(thread).unwrap_or(0);
        if pages > 0 {
            return pages * rustix::param::page_size() as u64;
        }
    }
    0
}

/// Whether the process shares its parent's address space, as it does between `vfork` and `exec`.
fn uses_memory_of_parent(process: &LiveProcess) -> bool {
    // SAFETY: the call takes integers and touches no memory.
    let order =
        unsafe { libc::syscall(libc::SYS_kcmp, process.pid, process.parent, KCMP_VM, 0, 0) };
    order == 0
}
