//! Slows down the guessing of passwords. It goes by login and never by address, since a whole class may share one.

use std::collections::HashMap;
use std::sync::Mutex;

use jiff::{SignedDuration, Timestamp};
use judge_model::digest::Digest;
use serde::Serialize;

use crate::database::users::login_key;
use crate::failure::{Failure, Outcome};
use crate::site::lock;

const HOUR: SignedDuration = SignedDuration::from_hours(1);
/// So many wrong passwords are allowed in so much time.
const ALLOWANCES: [(usize, SignedDuration); 2] = [(5, SignedDuration::from_mins(1)), (30, HOUR)];

/// The times of the wrong passwords, latest first, by the hash of the login.
#[derive(Default)]
pub struct SignInThrottle(Mutex<HashMap<Digest, Vec<Timestamp>>>);

/// Each has allowances of its own, so that a classmate's guesses cannot lock anybody out before a deadline.
#[derive(Clone, Copy, Serialize)]
pub enum Origin {
    /// Somebody has signed in with this login there before.
    KnownBrowser,
    Elsewhere,
}

fn key(login: &str, origin: Origin) -> Digest {
    Digest::of(&(login_key(login), origin))
}

impl SignInThrottle {
    pub fn check(&self, login: &str, origin: Origin, now: Timestamp) -> Outcome<()> {
        let failures = lock(&self.0);
        let times = failures
            .get(&key(login, origin))
            .map_or(&[][..], Vec::as_slice);
        let waits = ALLOWANCES.map(|(most, period)| seconds_to_wait(times, most, period, now));
        match waits.into_iter().flatten().max() {
            Some(seconds) => Err(Failure::too_many(
                format!(
                    "There were too many wrong passwords for this login. Try again in {seconds} s."
                ),
                seconds,
            )),
            None => Ok(()),
        }
    }

    pub fn note_failure(&self, login: &str, origin: Origin, now: Timestamp) {
        let mut failures = lock(&self.0);
        let times = failures.entry(key(login, origin)).or_default();
        times.retain(|&time| now < time + HOUR);
        times.insert(0, now);
    }

    pub fn forget(&self, login: &str, origin: Origin) {
        lock(&self.0).remove(&key(login, origin));
    }

    pub fn forget_old(&self, now: Timestamp) {
        lock(&self.0).retain(|_, times| now < times[0] + HOUR);
    }
}

/// Nothing if fewer than `most` of the times lie in the last period. The latest comes first.
pub fn seconds_to_wait(
    times: &[Timestamp],
    most: usize,
    period: SignedDuration,
    now: Timestamp,
) -> Option<u64> {
    let free_again = *times.get(most - 1)? + period;
    if free_again <= now {
        return None;
    }
    Some(free_again.duration_since(now).as_secs_f64().ceil() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patient_guessing_meets_the_hourly_allowance_and_it_passes() {
        let throttle = SignInThrottle::default();
        let minute = |number: i64| Timestamp::UNIX_EPOCH + SignedDuration::from_mins(number);
        for number in 0..30 {
            assert!(
                throttle
                    .check("ada", Origin::Elsewhere, minute(number))
                    .is_ok()
            );
            throttle.note_failure("Ada ", Origin::Elsewhere, minute(number));
        }
        let refusal = throttle
            .check("ada", Origin::Elsewhere, minute(40))
            .unwrap_err();
        assert_eq!(refusal.retry_after_seconds, Some(20 * 60));
        assert!(throttle.check("bo", Origin::Elsewhere, minute(40)).is_ok());
        assert!(throttle.check("ada", Origin::Elsewhere, minute(60)).is_ok());
    }
}
