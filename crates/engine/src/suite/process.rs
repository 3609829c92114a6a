//! One process of a suite, as it ended: its events, and what it had used at each.

use std::time::Duration;

use judge_model::judgement::RepeatReason;
use judge_model::limits::Limits;
use judge_model::run::{RunFacts, RunFailure};
use judge_model::units::Size;
use judge_sandbox::Lap;

use super::readers::Event;
use crate::run::FinishedRun;

pub struct SuiteProcess {
    pub run: FinishedRun,
    pub events: Vec<Event>,
}

/// What a stretch of a process has used. The memory is the process's peak so far.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
}

impl Usage {
    pub fn since(self, start: Self) -> Self {
        Self {
            cpu: self.cpu.saturating_sub(start.cpu),
            wall: self.wall.saturating_sub(start.wall),
            memory: self.memory,
        }
    }
}

impl SuiteProcess {
    /// From its start to the event at this place in its output.
    pub fn usage_at(&self, offset: u64) -> Usage {
        let laps = &self.run.outcome.laps;
        let read_before = laps.partition_point(|lap| lap.output_bytes <= offset);
        match laps.get(read_before) {
            Some(&Lap {
                cpu,
                wall,
                peak_memory_bytes,
                ..
            }) => Usage {
                cpu,
                wall,
                memory: Size(peak_memory_bytes),
            },
            None => self.whole_usage(),
        }
    }

    pub fn whole_usage(&self) -> Usage {
        let facts = &self.run.facts;
        Usage {
            cpu: facts.cpu,
            wall: facts.wall,
            memory: facts.memory,
        }
    }

    /// Why its early end may be no fault of the work.
    pub fn reason_to_repeat(&self) -> Option<RepeatReason> {
        let outcome = &self.run.outcome;
        if self.run.was_starved() {
            return Some(RepeatReason::Starved);
        }
        (outcome.stop.is_none() && outcome.disturbed).then_some(RepeatReason::Disturbed)
    }

    /// What may have made its tests slow by the clock.
    pub fn why_held_up(&self) -> Option<RepeatReason> {
        if self.run.has_waited_long() {
            return Some(RepeatReason::Starved);
        }
        self.run
            .outcome
            .disturbed
            .then_some(RepeatReason::Disturbed)
    }

    /// Why it ended, if `usage` is charged to whatever was running then. Nothing if it just exited with 0.
    pub fn failure(&self, usage: Usage, limits: &Limits) -> Option<RunFailure> {
        let facts = RunFacts {
            cpu: usage.cpu,
            wall: usage.wall,
            ..self.run.facts.clone()
        };
        facts.failure(limits)
    }
}
