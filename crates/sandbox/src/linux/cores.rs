//! A supervisor's threads stay on one core. Left to the scheduler, the short hand-overs between them and a quick
//! program pile two supervisors on one core while another idles. Programs get every core back.

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Moving to a core takes a while, which a command that runs one program would never win back.
const RUNS_BEFORE_SETTLING: usize = 2;

#[derive(Clone, Copy)]
pub struct Cores {
    all: CpuSet,
    own: CpuSet,
}

impl Cores {
    /// Supervisors with consecutive seats get different cores. Nothing if the kernel does not tell which there are.
    pub fn of_seat(core_index: usize) -> Option<Self> {
        let all = sched_getaffinity(None).ok()?;
        let mut own = CpuSet::new();
        own.set(
            (0..CpuSet::MAX_CPU)
                .filter(|&core| all.is_set(core))
                .nth(core_index.checked_rem(all.count() as usize)?)?,
        );
        Some(Self { all, own })
    }

    /// Each thread calls this with the number of runs so far. It is only slower if this fails.
    pub fn settle_at(&self, runs: usize) {
        if runs == RUNS_BEFORE_SETTLING {
            let _ = sched_setaffinity(None, &self.own);
        }
    }

    /// Fails only if all of them have been taken from us, and then the kernel has chosen others.
    pub fn release(&self) {
        let _ = sched_setaffinity(None, &self.all);
    }
}
