//! What commands say while they work. Results are returned, not sent.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use crate::judgement::TestResult;

pub enum Event {
    /// This many more steps have become known.
    Planned(usize),
    /// This many steps are done.
    Finished(usize),
    /// What is going on now. It replaces the last activity, and an empty one clears it.
    Activity(String),
    Note(String),
    Warning(String),
    Timeout(Timeout),
    TestFinished(Box<FinishedTest>),
}

/// A result that may yet change: a job can build and test a submission in several ways.
pub struct FinishedTest {
    /// The job's.
    pub progress_id: i64,
    /// An index into the problem's tests.
    pub index: usize,
    pub result: TestResult,
}

/// A program has timed out on a test, of a problem that does not set `stop-after-timeouts`.
pub struct Timeout {
    /// The problem's id.
    pub problem: String,
    /// How much longer the run made the command: its time, divided by the number of programs that run at once.
    pub delay: Duration,
    /// How many of the program's tests are left that `Timeout::SUGGESTED_LIMIT` would skip.
    pub avoidable_tests: u32,
}

impl Timeout {
    /// The value of `stop-after-timeouts` that we suggest.
    pub const SUGGESTED_LIMIT: u32 = 3;
}

/// Sends events to whatever shows them, such as a progress bar.
#[derive(Clone)]
pub struct Events(Rc<dyn Fn(Event)>);

/// The warnings that were sent, for a result that repeats them.
#[derive(Clone, Default)]
pub struct WarningLog(Rc<RefCell<Vec<String>>>);

impl WarningLog {
    pub fn so_far(&self) -> Vec<String> {
        self.0.borrow().clone()
    }
}

impl Events {
    pub fn new(show: impl Fn(Event) + 'static) -> Self {
        Self(Rc::new(show))
    }

    /// From now on, each warning is also kept in the log that this returns.
    pub fn log_warnings(&mut self) -> WarningLog {
        let log = WarningLog::default();
        let (shown, kept) = (self.clone(), log.clone());
        *self = Self::new(move |event| {
            if let Event::Warning(text) = &event {
                kept.0.borrow_mut().push(text.clone());
            }
            shown.send(event);
        });
        log
    }

    pub fn planned(&self, steps: usize) {
        self.send(Event::Planned(steps));
    }

    pub fn finished(&self, steps: usize) {
        self.send(Event::Finished(steps));
    }

    pub fn activity(&self, text: impl Display) {
        self.send(Event::Activity(text.to_string()));
    }

    pub fn note(&self, text: impl Display) {
        self.send(Event::Note(text.to_string()));
    }

    pub fn warning(&self, text: impl Display) {
        self.send(Event::Warning(text.to_string()));
    }

    pub fn send(&self, event: Event) {
        (self.0)(event);
    }
}
