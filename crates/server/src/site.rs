//! All that requests share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use judge_model::error::Error;

use crate::accounts::throttle::SignInThrottle;
use crate::course::ServedCourse;
use crate::database::Database;
use crate::live::{Live, Topic};
use crate::web::capacity::Capacity;

pub struct Site {
    pub database: Database,
    pub live: Live,
    pub throttle: SignInThrottle,
    pub capacity: Capacity,
    pub secret: String,
    course: Mutex<CourseState>,
}

struct CourseState {
    last_good: Arc<ServedCourse>,
    /// Why the files as they are now cannot be served.
    error: Option<Error>,
}

impl Site {
    pub fn new(database: Database, course: Arc<ServedCourse>, secret: String) -> Self {
        Self {
            database,
            live: Live::default(),
            throttle: SignInThrottle::default(),
            capacity: Capacity::default(),
            secret,
            course: Mutex::new(CourseState {
                last_good: course,
                error: None,
            }),
        }
    }

    pub fn course(&self) -> Arc<ServedCourse> {
        lock(&self.course).last_good.clone()
    }

    pub fn course_error(&self) -> Option<Error> {
        lock(&self.course).error.clone()
    }

    pub fn set_course(&self, course: Result<Arc<ServedCourse>, Error>) {
        let mut state = lock(&self.course);
        match course {
            Ok(last_good) => {
                *state = CourseState {
                    last_good,
                    error: None,
                }
            }
            Err(error) => state.error = Some(error),
        }
        self.live.announce(Topic::Grades);
    }
}

/// One request's panic must not fail all later ones. Nothing is left half changed under these locks, and a transaction
/// is rolled back.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
