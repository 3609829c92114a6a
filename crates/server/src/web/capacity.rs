//! How much the server takes on at once. These limits bound its memory.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::failure::{Failure, Outcome};
use crate::site::lock;

/// Beyond the limit, so many more connections are told why they are refused.
const REFUSED_AT_ONCE: usize = 1000;
/// Uploads, forms and live pages.
const OPEN_FOR_EACH_USER: usize = 64;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Requests wait only behind others of their own kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    /// It reads a few rows, on the connection's own thread, and takes no turn.
    Quick,
    Form,
    Upload,
    /// It hashes one.
    Password,
    /// It reads a whole class.
    Report,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Admission {
    Served,
    Refused,
    Dropped,
}

pub struct Capacity {
    served: AtomicUsize,
    refused: AtomicUsize,
    open_by_user: Arc<Mutex<HashMap<i64, usize>>>,
    forms: Arc<Semaphore>,
    uploads: Arc<Semaphore>,
    passwords: Arc<Semaphore>,
    reports: Arc<Semaphore>,
}

pub struct CountedConnection<'a>(&'a AtomicUsize);

pub struct UsersSlot {
    user: i64,
    open_by_user: Arc<Mutex<HashMap<i64, usize>>>,
}

impl Default for Capacity {
    fn default() -> Self {
        let places = |count| Arc::new(Semaphore::new(count));
        Self {
            served: AtomicUsize::new(0),
            refused: AtomicUsize::new(0),
            open_by_user: Arc::default(),
            forms: places(8),
            uploads: places(3),
            passwords: places(1),
            reports: places(2),
        }
    }
}

impl Capacity {
    pub fn connect(&self, most: usize) -> (Admission, CountedConnection<'_>) {
        let served = CountedConnection(&self.served);
        if self.served.fetch_add(1, Ordering::Relaxed) < most {
            return (Admission::Served, served);
        }
        let refused = CountedConnection(&self.refused);
        if self.refused.fetch_add(1, Ordering::Relaxed) < REFUSED_AT_ONCE {
            return (Admission::Refused, refused);
        }
        (Admission::Dropped, refused)
    }

    pub fn connection_count(&self) -> usize {
        self.served.load(Ordering::Relaxed)
    }

    pub fn slot_for(&self, user: i64) -> Outcome<UsersSlot> {
        let mut open_by_user = lock(&self.open_by_user);
        let open = open_by_user.entry(user).or_default();
        if *open >= OPEN_FOR_EACH_USER {
            return Err(Failure::too_many(
                "You have too many uploads and pages open. Close some, and try again.",
                5,
            ));
        }
        *open += 1;
        Ok(UsersSlot {
            user,
            open_by_user: self.open_by_user.clone(),
        })
    }

    pub async fn turn_in(&self, lane: Lane) -> Outcome<OwnedSemaphorePermit> {
        let places = match lane {
            Lane::Quick | Lane::Form => &self.forms,
            Lane::Upload => &self.uploads,
            Lane::Password => &self.passwords,
            Lane::Report => &self.reports,
        };
        match tokio::time::timeout(LONGEST_WAIT, places.clone().acquire_owned()).await {
            Ok(Ok(place)) => Ok(place),
            _ => Err(Failure::busy()),
        }
    }
}

impl Drop for CountedConnection<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Drop for UsersSlot {
    fn drop(&mut self) {
        if let Some(open) = lock(&self.open_by_user).get_mut(&self.user) {
            *open -= 1;
        }
    }
}
