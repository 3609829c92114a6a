//! The machines that judge for a server or a grading.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A worker is an outlier if it takes this many times as long as the usual one, or the usual one as it.
const OUTLIER_FACTOR: f64 = 1.5;

/// The names of languages and test frameworks.
pub type Toolset = BTreeSet<String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkerStatus {
    pub name: String,
    pub state: WorkerState,
    /// Those that have passed its self-test.
    pub tools: Toolset,
    /// How many jobs it takes at once.
    pub places: usize,
    pub running: usize,
    /// The CPU time that it needs for a fixed program. Nothing until it has tested itself.
    pub fixed_work_ms: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum WorkerState {
    #[default]
    SelfTesting,
    Working,
    /// After several faults in a row.
    Paused,
    /// It finishes its jobs, and takes no more.
    Stopping,
    /// It gets no work, since it is this other version of the judge.
    Refused(String),
}

/// All that a dispatcher knows of its workers.
#[derive(Clone, Default)]
pub struct Fleet {
    /// Why NATS cannot be used just now.
    pub trouble: Option<String>,
    /// In the order of their names.
    pub workers: Vec<WorkerStatus>,
}

pub struct Outlier<'a> {
    pub worker: &'a WorkerStatus,
    /// Its time for the fixed program, over the usual worker's.
    pub slowness: f64,
}

impl WorkerStatus {
    pub fn can_take(&self, needs: &Toolset) -> bool {
        self.state == WorkerState::Working && needs.is_subset(&self.tools)
    }

    /// Also while it tests itself again, as it does every hour.
    pub fn can_take_soon(&self, needs: &Toolset) -> bool {
        let is_tested_again =
            self.state == WorkerState::SelfTesting && self.fixed_work_ms.is_some();
        self.can_take(needs) || (is_tested_again && needs.is_subset(&self.tools))
    }
}

impl Fleet {
    /// The median. Of two in the middle, it is the faster.
    pub fn usual_fixed_work_ms(&self) -> Option<f64> {
        let mut times: Vec<f64> = self
            .workers
            .iter()
            .filter_map(|worker| worker.fixed_work_ms)
            .collect();
        times.sort_by(f64::total_cmp);
        times.get(times.len().checked_sub(1)? / 2).copied()
    }

    pub fn outliers(&self) -> Vec<Outlier<'_>> {
        let Some(usual) = self.usual_fixed_work_ms() else {
            return Vec::new();
        };
        let mut outliers = Vec::new();
        for worker in &self.workers {
            let slowness = worker.fixed_work_ms.unwrap_or(usual) / usual;
            if slowness.max(1.0 / slowness) >= OUTLIER_FACTOR {
                outliers.push(Outlier { worker, slowness });
            }
        }
        outliers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_is_far_from_the_median_on_either_side() {
        for (times, expected) in [
            (&[][..], &[][..]),
            (&[10.0, 14.0], &[]),
            (&[20.0, 10.0], &[2.0]),
            (&[5.0, 10.0, 11.0], &[0.5]),
        ] {
            let worker = |&time: &f64| WorkerStatus {
                fixed_work_ms: Some(time),
                ..WorkerStatus::default()
            };
            let fleet = Fleet {
                trouble: None,
                workers: times.iter().map(worker).collect(),
            };
            let found: Vec<f64> = fleet
                .outliers()
                .iter()
                .map(|outlier| outlier.slowness)
                .collect();
            assert_eq!(found, expected);
        }
    }
}
