//! Takes work from the server's queue, and gives it to the engine.

use std::cell::RefCell;
use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use judge_model::error::Error;
use judge_model::evidence::EvidenceSize;
use judge_model::fault::Fault;
use judge_model::job::TestSelection;
use judge_model::judgement::Judgement;
use judge_server::{Claim, Queue, Task, WorkChoice};

use super::course_watch::CourseWatch;
use super::loaded_course::LoadedCourse;
use crate::course_engine::JobOptions;
use crate::prepared_problem::PreparedProblem;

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
        let course = self.courses.as_of(claim.ticket.queued_at).await;
        let (Some(prepared), Some(served)) = (
            course.problems.get(&claim.problem),
            course.served.problem(&claim.problem),
        ) else {
            let error = Error::judge(format!(
                "the course no longer has the problem {}",
                claim.problem
            ));
            return self
                .queue
                .give_up(claim, error.help("put it back, and rejudge"))
                .await;
        };
        // One submission must not end the server for everybody.
        let judging = AssertUnwindSafe(self.judge(&course, prepared, &claim)).catch_unwind();
        let Ok(judgement) = judging.await else {
            let error = Error::judge("the judge crashed on this submission")
                .help("report that, with the server's log");
            return self.queue.give_up(claim, error).await;
        };
        self.count_faults(&claim, &judgement);
        self.queue
            .deliver(claim.ticket, judgement, Some(served.version))
            .await;
        course.engine.inner.cache.evict_if_full();
    }

    async fn judge(
        &self,
        course: &LoadedCourse,
        prepared: &PreparedProblem,
        claim: &Claim,
    ) -> Judgement {
        let with_own_input;
        let (prepared, mut options) = match &claim.task {
            Task::AllTests | Task::Samples => (prepared, JobOptions::cached()),
            Task::OwnInput(input) => {
                with_own_input = prepared.with_own_input(input);
                let options = JobOptions {
                    evidence: EvidenceSize::WithOutput,
                    ..JobOptions::default()
                };
                (&with_own_input, options)
            }
        };
        let problem = &prepared.problem;
        let mut tests: Vec<usize> = (0..problem.tests.len()).collect();
        if matches!(claim.task, Task::Samples) {
            tests.retain(|&index| problem.tests[index].sample);
        }
        self.queue.begin(claim.ticket, problem, &tests);
        options.tests = TestSelection::Only(tests);
        options.progress_id = Some(claim.ticket.submission);
        course
            .engine
            .judge(prepared, &claim.submission, &options)
            .await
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
