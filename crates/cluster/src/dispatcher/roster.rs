//! The workers that have been heard lately, and how full each pool of them is.

use std::collections::HashMap;
use std::time::Instant;

use judge_model::workers::{Toolset, WorkerState, WorkerStatus};

use crate::protocol::{LONGEST_SILENCE, pool_name};

#[derive(Default)]
pub struct Roster {
    /// By id.
    workers: HashMap<String, KnownWorker>,
    /// By name.
    pools: HashMap<String, Pool>,
}

pub struct KnownWorker {
    pub id: String,
    pub status: WorkerStatus,
    pub pool: String,
    heard_at: Instant,
}

#[derive(Default)]
struct Pool {
    tools: Toolset,
    load: Load,
}

#[derive(Clone, Copy, Default)]
pub struct Load {
    /// Of the workers that take jobs now.
    pub places: usize,
    /// By this dispatcher's jobs.
    pub taken: usize,
}

impl KnownWorker {
    fn open_places(&self) -> usize {
        match self.status.state {
            WorkerState::Working => self.status.places,
            _ => 0,
        }
    }
}

impl Roster {
    /// Returns whether the worker is new, or in another state than before.
    pub fn hear(&mut self, id: &str, version: &str, status: WorkerStatus) -> bool {
        let has_changed = self
            .remove(id)
            .is_none_or(|earlier| earlier.status.state != status.state);
        let worker = KnownWorker {
            id: id.to_owned(),
            pool: pool_name(version, &status.tools),
            status,
            heard_at: Instant::now(),
        };
        let pool = self
            .pools
            .entry(worker.pool.clone())
            .or_insert_with(|| Pool {
                tools: worker.status.tools.clone(),
                load: Load::default(),
            });
        pool.load.places += worker.open_places();
        self.workers.insert(id.to_owned(), worker);
        has_changed
    }

    pub fn remove(&mut self, id: &str) -> Option<KnownWorker> {
        let worker = self.workers.remove(id)?;
        self.load_of(&worker.pool).places -= worker.open_places();
        Some(worker)
    }

    /// Silence from before `listening_since` was our own deafness.
    pub fn remove_silent(&mut self, listening_since: Instant) -> Vec<KnownWorker> {
        let is_silent = |worker: &&KnownWorker| {
            worker.heard_at.max(listening_since).elapsed() > LONGEST_SILENCE
        };
        let silent: Vec<String> = self
            .workers()
            .filter(is_silent)
            .map(|worker| worker.id.clone())
            .collect();
        silent.iter().filter_map(|id| self.remove(id)).collect()
    }

    pub fn workers(&self) -> impl Iterator<Item = &KnownWorker> {
        self.workers.values()
    }

    pub fn worker(&self, id: &str) -> Option<&KnownWorker> {
        self.workers.get(id)
    }

    /// Of the pools that can take such a job, the one that is least full.
    pub fn emptiest_pool(&self, needs: &Toolset) -> Option<(&str, Load)> {
        let fullness = |pool: &Pool| pool.load.taken as f64 / pool.load.places as f64;
        let able = self
            .open_pools()
            .filter(|(_, pool)| needs.is_subset(&pool.tools));
        let (name, pool) =
            able.min_by(|(_, one), (_, other)| fullness(one).total_cmp(&fullness(other)))?;
        Some((name, pool.load))
    }

    pub fn open_pool_names(&self) -> Vec<String> {
        self.open_pools().map(|(name, _)| name.clone()).collect()
    }

    fn open_pools(&self) -> impl Iterator<Item = (&String, &Pool)> {
        self.pools.iter().filter(|(_, pool)| pool.load.places > 0)
    }

    pub fn total_load(&self) -> Load {
        let mut total = Load::default();
        for (_, pool) in self.open_pools() {
            total.places += pool.load.places;
            total.taken += pool.load.taken;
        }
        total
    }

    pub fn load_of(&mut self, pool: &str) -> &mut Load {
        &mut self
            .pools
            .get_mut(pool)
            .expect("a pool is never removed")
            .load
    }

    pub fn has_idle_worker(&self, pool: &str) -> bool {
        self.workers()
            .any(|worker| worker.pool == pool && worker.status.running < worker.open_places())
    }
}
