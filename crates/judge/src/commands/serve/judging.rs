//! Takes work from the server's queue, and gives it to the engine.

use std::time::Duration;

use futures_util::future::join_all;
use judge_model::fault::Fault;
use judge_model::judgement::Judgement;
use judge_server::{Claim, Queue, WorkChoice};

use super::claimed_work::ClaimedWork;
use super::course_watch::CourseWatch;
use crate::unattended::{FaultsInRow, unless_it_panics};

/// After faults on this many submissions in a row, the machine may be at fault. Going on at full speed would use up the
/// tries of the whole queue.
const FAULTS_BEFORE_PAUSE: usize = 10;
const PAUSE_AFTER_FAULTS: Duration = Duration::from_secs(5);

struct LocalJudge<'a> {
    queue: &'a Queue,
    courses: &'a CourseWatch<'a>,
    /// By the submissions' ids.
    faults: FaultsInRow<i64>,
}

/// There are two jobs for each core, so that a core which becomes free has work waiting. One student, or a rejudge, can
/// fill only half of them.
pub async fn judge_forever<'a>(queue: &'a Queue, courses: &'a CourseWatch<'a>, cores: usize) {
    let judge = LocalJudge {
        queue,
        courses,
        faults: FaultsInRow::none(),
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
            if self.faults.count() >= FAULTS_BEFORE_PAUSE {
                tokio::time::sleep(PAUSE_AFTER_FAULTS).await;
                self.faults.clear();
            }
        }
    }

    async fn settle(&self, claim: Claim) {
        let Some(work) = ClaimedWork::new(self.queue, self.courses, claim).await else {
            return;
        };
        let (engine, options) = (&work.course.engine, work.begin(self.queue));
        let judging = engine.judge(work.judged_problem(), &work.claim.submission, &options);
        let judgement = match unless_it_panics(judging).await {
            Ok(judgement) => judgement,
            Err(error) => return self.queue.give_up(work.claim, error).await,
        };
        self.count_faults(&work.claim, &judgement);
        work.deliver(self.queue, judgement).await;
        engine.inner.cache.evict_if_full();
    }

    fn count_faults(&self, claim: &Claim, judgement: &Judgement) {
        if judgement.fault().is_some_and(Fault::may_pass) {
            self.faults.add(claim.ticket.submission);
        } else {
            self.faults.clear();
        }
    }
}
