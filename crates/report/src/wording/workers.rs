//! Workers' states and speeds.

use judge_model::workers::{Outlier, WorkerState};

use super::InWords;

pub const NO_WORKER: &str =
    "no worker takes jobs, so work waits; start one with `judge worker --nats URL`";

impl InWords for WorkerState {
    fn in_words(&self) -> String {
        match self {
            Self::SelfTesting => "testing itself".to_owned(),
            Self::Working => "working".to_owned(),
            Self::Paused => "paused after faults".to_owned(),
            Self::Stopping => "finishing its jobs".to_owned(),
            Self::Refused(version) => format!("refused, as version {version}"),
        }
    }
}

impl InWords for Outlier<'_> {
    fn in_words(&self) -> String {
        let (name, slowness) = (&self.worker.name, self.slowness);
        if slowness > 1.0 {
            return format!(
                "the worker {name} takes {slowness:.1} times as long as the usual one; its close timeouts are repeated on the fastest"
            );
        }
        format!(
            "the worker {name} is {:.1} times as fast as the usual one, so it passes programs that the time limits were not set for",
            1.0 / slowness
        )
    }
}
