//! Keeps a supervisor's threads on one core, while its programs may use every core.
//!
//! A supervisor's threads and a quick program take very short turns. Left to itself, the scheduler
//! then piles two supervisors on one core while another core idles.

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Moving to a core takes a while, which a command that runs one program would never win back.
const RUNS_BEFORE_PINNING: usize = 2;

#[derive(Clone, Copy)]
pub struct CoreAffinity {
    all_cores: CpuSet,
    own_core: CpuSet,
}

impl CoreAffinity {
    /// Consecutive indexes get different cores. Returns `None` if the kernel does not list the
    /// cores.
    pub fn choose(core_index: usize) -> Option<Self> {
        let all_cores = sched_getaffinity(None).ok()?;
        let position = core_index.checked_rem(all_cores.count() as usize)?;
        let mut core_numbers = (0..CpuSet::MAX_CPU).filter(|&core| all_cores.is_set(core));
        let mut own_core = CpuSet::new();
        own_core.set(core_numbers.nth(position)?);
        Some(Self {
            all_cores,
            own_core,
        })
    }

    /// Moves the calling thread to the supervisor's core, once there have been enough runs.
    pub fn pin_thread_if_due(&self, runs_so_far: usize) {
        if runs_so_far == RUNS_BEFORE_PINNING {
            // If this fails, runs are only slower.
            let _ = sched_setaffinity(None, &self.own_core);
        }
    }

    /// Lets the calling thread use every core again.
    pub fn unpin_thread(&self) {
        // This fails only if all these cores have been taken from us. The kernel has then chosen
        // others.
        let _ = sched_setaffinity(None, &self.all_cores);
    }
}
