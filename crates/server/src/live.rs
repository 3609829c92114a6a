//! What happens right now: the results of running jobs so far, and who wants to hear of a change. None of it is stored.

use std::collections::HashMap;
use std::sync::Mutex;

use judge_model::judgement::TestResult;
use tokio::sync::watch;

use crate::site::lock;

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

    /// Empty unless the submission is running.
    pub fn progress_of(&self, submission: i64) -> Vec<TestProgress> {
        let running = lock(&self.running);
        let tests = running.get(&submission).into_iter().flatten();
        tests.map(|(_, progress)| progress.clone()).collect()
    }
}
