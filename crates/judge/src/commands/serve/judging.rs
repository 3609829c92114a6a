//! Takes work from the server's queue, and gives it to the engine.

use std::cell::RefCell;
use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use judge_model::error::Error;
use judge_model::fault::Fault;
use judge_model::judgement::Judgement;
use judge_server::{Claim, Queue, WorkChoice};

use super::claimed_work::ClaimedWork;
use super::course_watch::CourseWatch;

/// After faults on this many submissions in a row, the machine may be at fault. Going on at full speed would use up the
/// tries of the whole queue.
const FAULTS_BEFORE_PAUSE: usize = 10;
const PAUSE_AFTER_FAULTS: Duration = Duration::from_secs(5);

struct LocalJudge<'a> {
    queue: &'a Queue,
    courses: &'a CourseWatch<'a>,
    /// The submissions that have had a fault since the last that had none.
    faulty_in_a_row: RefCell<HashSet<i64>>,
}

/// There are two jobs for each core, so that a core which becomes free has work waiting. One student, or a rejudge, can
/// fill only half of them.
pub async fn judge_forever<'a>(queue: &'a Queue, courses: &'a CourseWatch<'a>, cores: usize) {
    let judge = LocalJudge {
        queue,
        courses,
        faulty_in_a_row: RefCell::default(),
    };
    let choices = [WorkChoice::Any, WorkChoice::OfNewcomer].repeat(cores);
    join_all(choices.into_iter().map(|choice| judge.work(choice))).await;
}

impl LocalJudge<'_> {
    async fn work(&self, choice: WorkChoice) {
        loop {
            let claim = self.queue.claim(choice).await;
            let ticket = claim.ticket;
            tokio::select! {
                () = Box::pin(self.settle(claim)) => {}
                never = self.queue.keep_claimed(ticket) => match never {},
            }
            if self.faulty_in_a_row.borrow().len() >= FAULTS_BEFORE_PAUSE {
                tokio::time::sleep(PAUSE_AFTER_FAULTS).await;
                self.faulty_in_a_row.borrow_mut().clear();
            }
        }
    }

    async fn settle(&self, claim: Claim) {
        let Some(work) = ClaimedWork::new(self.queue, self.courses, claim).await else {
            return;
        };
        let (engine, options) = (&work.course.engine, work.begin(self.queue));
        let judging = engine.judge(work.judged_problem(), &work.claim.submission, &options);
        // One submission must not end the server for everybody.
        let Ok(judgement) = AssertUnwindSafe(judging).catch_unwind().await else {
            let error = Error::judge("the judge crashed on this submission")
                .help("report that, with the server's log");
            return self.queue.give_up(work.claim, error).await;
        };
        self.count_faults(&work.claim, &judgement);
        work.deliver(self.queue, judgement).await;
        engine.inner.cache.evict_if_full();
    }

    fn count_faults(&self, claim: &Claim, judgement: &Judgement) {
        let mut faulty = self.faulty_in_a_row.borrow_mut();
        if judgement.fault().is_some_and(Fault::may_pass) {
            faulty.insert(claim.ticket.submission);
        } else {
            faulty.clear();
        }
    }
}
