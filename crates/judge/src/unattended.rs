//! What lets a server or a worker judge for days with nobody watching.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::Hash;
use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use judge_model::error::{Error, Result};

/// The jobs that have had a fault since the last that had none. One that is tried again counts once.
pub struct FaultsInRow<Job>(RefCell<HashSet<Job>>);

impl<Job: Eq + Hash> FaultsInRow<Job> {
    pub fn none() -> Self {
        Self(RefCell::default())
    }

    pub fn add(&self, job: Job) {
        self.0.borrow_mut().insert(job);
    }

    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }
}

/// One submission must not end the judging for everybody.
pub async fn unless_it_panics<T>(judging: impl Future<Output = T>) -> Result<T> {
    let outcome = AssertUnwindSafe(Box::pin(judging)).catch_unwind().await;
    outcome.map_err(|_| {
        Error::judge("the judge crashed on this submission")
            .help("report that, with the log of the server or the worker")
    })
}
