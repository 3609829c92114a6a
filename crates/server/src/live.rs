//! What happens right now: the results of running jobs so far, and who wants to hear of a change. None of it is stored.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use jiff::SignedDuration;
use judge_model::judgement::TestResult;
use judge_model::workers::Fleet;
use tokio::sync::watch;

use crate::site::lock;

const WAITS_KEPT: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Submission(i64),
    /// Anything that could change a grade.
    Grades,
    /// There may be new work in the queue.
    Work,
}

#[derive(Clone)]
pub struct TestProgress {
    /// It is a skipped one until the test has run.
    pub result: TestResult,
    pub is_finished: bool,
}

#[derive(Default)]
pub struct Live {
    listeners: Mutex<HashMap<Topic, watch::Sender<()>>>,
    /// By submission. Each test has its index in the problem.
    running: Mutex<HashMap<i64, Vec<(usize, TestProgress)>>>,
    /// Nothing if this machine judges.
    fleet: Mutex<Option<Arc<Fleet>>>,
    /// How many seconds the latest live work has waited for its turn.
    waits: Mutex<VecDeque<f64>>,
}

/// In seconds.
pub struct RecentWaits {
    pub count: usize,
    pub median: f64,
    /// Nineteen of twenty were shorter.
    pub long: f64,
}

impl Live {
    pub fn listen(&self, topic: Topic) -> watch::Receiver<()> {
        lock(&self.listeners).entry(topic).or_default().subscribe()
    }

    pub fn announce(&self, topic: Topic) {
        if let Some(listeners) = lock(&self.listeners).get(&topic) {
            listeners.send_replace(());
        }
    }

    pub fn forget_unheard_topics(&self) {
        lock(&self.listeners).retain(|_, listeners| listeners.receiver_count() > 0);
    }

    pub fn begin(&self, submission: i64, tests: Vec<(usize, TestProgress)>) {
        lock(&self.running).insert(submission, tests);
        self.announce(Topic::Submission(submission));
    }

    pub fn finish_test(&self, submission: i64, index: usize, result: TestResult) {
        if let Some(tests) = lock(&self.running).get_mut(&submission)
            && let Some((_, progress)) = tests.iter_mut().find(|(own, _)| *own == index)
        {
            *progress = TestProgress {
                result,
                is_finished: true,
            };
        }
        self.announce(Topic::Submission(submission));
    }

    pub fn end(&self, submission: i64) {
        lock(&self.running).remove(&submission);
        self.announce(Topic::Submission(submission));
        self.announce(Topic::Grades);
    }

    pub fn set_fleet(&self, fleet: Fleet) {
        *lock(&self.fleet) = Some(Arc::new(fleet));
    }

    pub fn fleet(&self) -> Option<Arc<Fleet>> {
        lock(&self.fleet).clone()
    }

    pub fn note_wait(&self, wait: SignedDuration) {
        let mut waits = lock(&self.waits);
        waits.push_front(wait.as_secs_f64().max(0.0));
        waits.truncate(WAITS_KEPT);
    }

    /// Nothing until some work has had its turn.
    pub fn recent_waits(&self) -> Option<RecentWaits> {
        let mut waits = Vec::from(lock(&self.waits).clone());
        waits.sort_by(f64::total_cmp);
        Some(RecentWaits {
            count: waits.len(),
            median: *waits.get(waits.len() / 2)?,
            long: waits[waits.len() * 19 / 20],
        })
    }

    /// Empty unless the submission is running.
    pub fn progress_of(&self, submission: i64) -> Vec<TestProgress> {
        let running = lock(&self.running);
        let tests = running.get(&submission).into_iter().flatten();
        tests.map(|(_, progress)| progress.clone()).collect()
    }
}
