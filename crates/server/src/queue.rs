//! How whoever judges takes work from the server, and brings its results back.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::fault::BuildError;
use judge_model::isolation::IsolationLevel;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::problem::{OwnInput, Problem};
use judge_model::submission::Submission;
use judge_model::verdict::Verdict;
use judge_model::workers::{Fleet, Toolset};
use judge_report::progress::print_error;
use rusqlite::Connection;
use tokio::runtime::Handle;

use crate::database::queue::{self, CLAIM_TIME, Ticket, WorkChoice};
use crate::database::results::NewResult;
use crate::database::submissions::{self, StoredSubmission, SubmissionKind};
use crate::database::{Durability, uploads};
use crate::failure::{Failure, Outcome};
use crate::live::{TestProgress, Topic};
use crate::site::Site;

/// A judging that has been claimed more often than this without a result may be what kills the judge.
const MOST_CLAIMS: u32 = 20;
/// Work that waits to be tried again makes no announcement when its time comes.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);
const RENEWALS_PER_CLAIM_TIME: u32 = 4;

#[derive(Clone)]
pub struct Queue {
    site: Arc<Site>,
    runtime: Handle,
}

pub struct Claim {
    pub ticket: Ticket,
    /// The problem's id.
    pub problem: String,
    pub submission: Submission,
    pub task: Task,
}

pub enum Task {
    AllTests,
    Samples,
    OwnInput(OwnInput),
}

impl Queue {
    pub(crate) fn new(site: Arc<Site>, runtime: Handle) -> Self {
        Self { site, runtime }
    }

    /// Waits for work whose turn it is.
    pub async fn claim(&self, choice: WorkChoice) -> Claim {
        loop {
            let more_work = self.more_work();
            match self.try_to_claim(choice, &[]).await {
                Some(claim) => return claim,
                None => more_work.await,
            }
        }
    }

    /// It ends when work may have come, at any time after this call.
    pub fn more_work(&self) -> impl Future<Output = ()> + use<> {
        let mut new_work = self.site.live.listen(Topic::Work);
        async move { drop(tokio::time::timeout(POLL_INTERVAL, new_work.changed()).await) }
    }

    /// Work that was set aside with one of the `unmet` needs is passed over.
    pub async fn try_to_claim(&self, choice: WorkChoice, unmet: &[Toolset]) -> Option<Claim> {
        loop {
            let unmet = unmet.to_vec();
            let claim = self
                .until_it_works(move |site| claim_next(site, choice, &unmet))
                .await?;
            if claim.ticket.claim_number <= MOST_CLAIMS {
                return Some(claim);
            }
            let error = Error::judge(format!(
                "the server stopped {MOST_CLAIMS} times while it judged this"
            ));
            self.give_up(
                claim,
                error.help("see that it has enough memory, and rejudge"),
            )
            .await;
        }
    }

    /// Gives back work that no worker has room for. It keeps its place in the queue.
    pub async fn set_aside(&self, ticket: Ticket, needs: Toolset) {
        let undo = move |site: &Site| {
            site.database.write(Durability::Repeatable, |db| {
                Ok(queue::set_aside(db, ticket, &needs)?)
            })
        };
        self.until_it_works(undo).await;
        self.site
            .live
            .announce(Topic::Submission(ticket.submission));
    }

    /// For the staff's page and the metrics.
    pub fn show_fleet(&self, fleet: Fleet) {
        self.site.live.set_fleet(fleet);
    }

    /// It never ends. Drop it once the work is done.
    pub async fn keep_claimed(&self, ticket: Ticket) -> std::convert::Infallible {
        loop {
            tokio::time::sleep(CLAIM_TIME.unsigned_abs() / RENEWALS_PER_CLAIM_TIME).await;
            let renew = move |db: &Connection| Ok(queue::renew(db, ticket, Timestamp::now())?);
            self.until_it_works(move |site| site.database.write(Durability::Repeatable, renew))
                .await;
        }
    }

    /// Says which of the problem's tests will be run, for those who watch.
    pub fn begin(&self, ticket: Ticket, problem: &Problem, tests: &[usize]) {
        if !ticket.is_rejudge {
            self.site
                .live
                .note_wait(Timestamp::now().duration_since(ticket.queued_at));
        }
        let waiting = |&index: &usize| {
            let progress = TestProgress {
                result: TestResult::skipped(&problem.tests[index]),
                is_finished: false,
            };
            (index, progress)
        };
        self.site
            .live
            .begin(ticket.submission, tests.iter().map(waiting).collect());
    }

    pub fn finish_test(&self, submission: i64, index: usize, result: TestResult) {
        self.site.live.finish_test(submission, index, result);
    }

    /// Returns once it is stored. A judge error is queued again a few times first.
    pub async fn deliver(
        &self,
        ticket: Ticket,
        judgement: Judgement,
        problem_version: Option<Digest>,
    ) {
        let judgement = Arc::new(judgement);
        let store = move |site: &Site| {
            let result = NewResult {
                judgement: &judgement,
                problem_version,
                judged_at: Timestamp::now(),
            };
            site.database.write(Durability::Repeatable, |db| {
                Ok(queue::deliver(db, ticket, &result)?)
            })
        };
        self.until_it_works(store).await;
        self.site.live.end(ticket.submission);
    }

    /// Delivers a judge error, for work that could not even be given to the engine.
    pub async fn give_up(&self, claim: Claim, error: Error) {
        let judgement = given_up(
            &claim.problem,
            &claim.submission,
            self.site.course().isolation,
            error,
        );
        self.deliver(claim.ticket, judgement, None).await;
    }

    /// Tries again after a failure, such as a full disk.
    async fn until_it_works<T: Send + 'static>(
        &self,
        step: impl Fn(&Site) -> Outcome<T> + Clone + Send + 'static,
    ) -> T {
        let mut was_failing = false;
        loop {
            match self.on_servers_thread(step.clone()).await {
                Ok(value) => return value,
                Err(error) if !was_failing => print_error(&error),
                Err(_) => {}
            }
            was_failing = true;
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
        }
    }

    /// A thread has the priority of the one that starts it. The caller's is low, and must not hold the database.
    async fn on_servers_thread<T: Send + 'static>(
        &self,
        step: impl FnOnce(&Site) -> Outcome<T> + Send + 'static,
    ) -> Result<T> {
        let site = self.site.clone();
        let task = self
            .runtime
            .spawn(async { tokio::task::spawn_blocking(move || step(&site)).await });
        Ok(task.await.flatten().map_err(Error::judge)??)
    }
}

fn claim_next(site: &Site, choice: WorkChoice, unmet: &[Toolset]) -> Outcome<Option<Claim>> {
    let now = Timestamp::now();
    let db = site.database.reader()?;
    if queue::next(&db, choice, unmet, now)?.is_none() {
        return Ok(None);
    }
    let claim = |db: &Connection| Ok(queue::claim(db, choice, unmet, now)?);
    let Some(ticket) = site.database.write(Durability::Repeatable, claim)? else {
        return Ok(None);
    };
    let stored = submissions::with_id(&db, ticket.submission)?.ok_or_else(Failure::not_found)?;
    match load_work(&db, ticket, &stored) {
        Ok(claim) => Ok(Some(claim)),
        Err(error) => {
            give_up_on_damaged(site, ticket, &stored, &error)?;
            Ok(None)
        }
    }
}

fn load_work(
    db: &Connection,
    ticket: Ticket,
    stored: &StoredSubmission,
) -> rusqlite::Result<Claim> {
    let upload = uploads::of_submission(db, stored.id)?;
    Ok(Claim {
        ticket,
        problem: stored.problem.clone(),
        submission: upload.unpacked.try_map(|file| uploads::load(db, file))?,
        task: match stored.kind {
            SubmissionKind::Full => Task::AllTests,
            SubmissionKind::Samples => Task::Samples,
            SubmissionKind::Input => Task::OwnInput(upload.own_input.unwrap_or_default()),
        },
    })
}

/// It would otherwise be claimed again for ever.
fn give_up_on_damaged(
    site: &Site,
    ticket: Ticket,
    stored: &StoredSubmission,
    cause: &rusqlite::Error,
) -> Outcome<()> {
    let error = Error::judge(format!(
        "its files cannot be read from the database ({cause})"
    ))
    .help("restore a backup, or have it handed in again");
    let result = NewResult {
        judgement: &given_up(
            &stored.problem,
            &Submission::default(),
            site.course().isolation,
            error,
        ),
        problem_version: None,
        judged_at: Timestamp::now(),
    };
    site.database.write(Durability::Repeatable, |db| {
        Ok(queue::deliver(db, ticket, &result)?)
    })?;
    site.live.end(stored.id);
    Ok(())
}

pub(crate) fn given_up(
    problem: &str,
    submission: &Submission,
    isolation: IsolationLevel,
    error: Error,
) -> Judgement {
    Judgement {
        verdict: Verdict::JudgeError,
        build_error: Some(BuildError::from(error)),
        ..Judgement::blank(problem, submission.digest(), isolation)
    }
}
