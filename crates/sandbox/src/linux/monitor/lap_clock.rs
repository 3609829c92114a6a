//! Says when a run's time is up, whether it is one lap or many.

use std::time::Duration;

use crate::{Lap, LapRule, RunLimits, RunRequest};

/// Later marks start no lap, which keeps the outcome small.
const MOST_LAPS: usize = 10_000;

pub struct LapClock {
    rule: Option<LapRule>,
    limits: RunLimits,
    laps: Vec<Lap>,
    /// What the present lap gets on top of the limits.
    extra: Duration,
    /// How long the run had waited for a core when that lap began.
    waited_before: Duration,
}

impl LapClock {
    pub fn new(rule: Option<LapRule>, limits: RunLimits) -> Self {
        Self {
            rule,
            limits,
            laps: Vec::new(),
            extra: rule.map_or(Duration::ZERO, |rule| rule.extra),
            waited_before: Duration::ZERO,
        }
    }

    /// `mark` is the last one that was read.
    pub fn start_lap(&mut self, mark: u8, lap: Lap, waited: Duration) {
        let Some(rule) = self.rule else {
            return;
        };
        if self.laps.len() == MOST_LAPS {
            return;
        }
        self.extra = if mark == rule.mark {
            Duration::ZERO
        } else {
            rule.extra
        };
        self.waited_before = waited;
        self.laps.push(lap);
    }

    /// The CPU time, from the start of the run, at which it is to be stopped.
    pub fn cpu_deadline(&self) -> Duration {
        self.deadline(self.present_lap().cpu, self.limits.cpu)
    }

    /// The same on the clock, for a run that has waited so long for a core.
    pub fn wall_deadline(&self, waited: Duration) -> Duration {
        let excused = waited
            .saturating_sub(self.waited_before)
            .min(self.limits.patience);
        self.deadline(self.present_lap().wall, self.limits.wall) + excused
    }

    fn deadline(&self, lap_start: Duration, limit: Duration) -> Duration {
        let Some(rule) = self.rule else {
            return limit;
        };
        (lap_start + limit + self.extra).min(rule.for_whole_run(limit))
    }

    fn present_lap(&self) -> Lap {
        self.laps.last().copied().unwrap_or_default()
    }

    pub fn into_laps(self) -> Vec<Lap> {
        self.laps
    }
}

impl RunRequest {
    /// What a limit on time comes to in all. With laps, it holds for each of them.
    pub(crate) fn for_whole_run(&self, limit: Duration) -> Duration {
        self.laps.map_or(limit, |rule| rule.for_whole_run(limit))
    }
}

impl LapRule {
    /// The time that all laps together may take.
    fn for_whole_run(&self, limit_of_lap: Duration) -> Duration {
        (limit_of_lap + self.extra).saturating_mul(self.most)
    }

    pub(super) fn last_mark_in(&self, output: &[u8]) -> Option<u8> {
        let mut bytes = output.iter().copied();
        bytes.rfind(|&byte| byte == self.mark || Some(byte) == self.long_mark)
    }
}
