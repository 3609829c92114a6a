//! Tells the teacher, early in a grading, that programs which keep timing out are going to make it long.

use std::cell::RefCell;
use std::time::Duration;

use judge_model::event::{Event, Events, Timeout};

/// A delay shorter than this is not worth a note.
const LONG_DELAY: Duration = Duration::from_secs(10);

#[derive(Default)]
struct TimeoutWatch {
    /// What all timeouts have cost so far.
    delay: Duration,
    has_spoken: bool,
}

/// Passes all events on to `events`, and adds a note, once, if timeouts call for it.
pub fn watching(events: Events) -> Events {
    let watch = RefCell::new(TimeoutWatch::default());
    Events::new(move |event| {
        if let Event::Timeout(timeout) = &event
            && let Some(note) = watch.borrow_mut().add(timeout)
        {
            events.note(note);
        }
        events.send(event);
    })
}

impl TimeoutWatch {
    /// Returns the note if it is now due: the setting would spare this program some tests, and with those the delay is
    /// long.
    fn add(&mut self, timeout: &Timeout) -> Option<String> {
        self.delay += timeout.delay;
        let expected_delay = self.delay + timeout.delay * timeout.avoidable_tests;
        if self.has_spoken || timeout.avoidable_tests == 0 || expected_delay < LONG_DELAY {
            return None;
        }
        self.has_spoken = true;
        let limit = Timeout::SUGGESTED_LIMIT;
        Some(format!(
            "this grading may take long, since a program on {} times out on test after test. \
             Timeouts will have added about {} s when it is done, and each such program adds more. \
             To skip the rest of a group after {limit} timeouts in a row, \
             set `stop-after-timeouts = {limit}` under [defaults] in judge.toml",
            timeout.problem,
            expected_delay.as_secs()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_second(avoidable_tests: u32) -> Timeout {
        Timeout {
            problem: "sum".to_owned(),
            delay: Duration::from_secs(1),
            avoidable_tests,
        }
    }

    #[test]
    fn short_delays_add_up_to_one_note() {
        let mut watch = TimeoutWatch::default();
        let spoke: Vec<bool> = (0..10)
            .map(|_| watch.add(&one_second(2)).is_some())
            .collect();
        assert_eq!(spoke.iter().position(|&spoke| spoke), Some(7));
        assert_eq!(spoke[8..], [false, false]);
    }

    #[test]
    fn timeouts_that_the_setting_would_not_spare_get_no_note() {
        let mut watch = TimeoutWatch::default();
        assert!((0..100).all(|_| watch.add(&one_second(0)).is_none()));
    }
}
