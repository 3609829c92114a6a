//! Follows one job until some worker has judged it. It publishes the job again whenever it may have been lost.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use async_nats::Subject;
use futures_util::stream::{self, StreamExt};
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::fault::Fault;
use judge_model::judgement::{Judgement, TestResult};
use tokio::sync::mpsc;

use super::second_opinion::Author;
use super::supply::Lease;
use super::tool_watch::ToolWatch;
use super::uploads::Uploads;
use super::{Dispatcher, Place, Shipment};
use crate::bucket::ObjectName;
use crate::protocol::{
    Company, FILES_BUCKET, JobMessage, LONGEST_SILENCE, News, RESULTS_BUCKET, Reply, Report,
    ToWorker, worker_subject,
};

const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// After this many of its workers were lost, a job runs alone, so that any further loss is its own.
const LOSSES_BEFORE_ALONE: u32 = 2;
const MOST_LOSSES: u32 = 4;
/// For one chosen worker to start the job. It may have other repeats to do first.
const LONGEST_WAIT_FOR_TARGET: Duration = Duration::from_secs(900);
const REMOVALS_AT_ONCE: usize = 16;

pub struct Incoming {
    pub report: Report,
    pub reply_to: Option<Subject>,
}

/// What all attempts at one job share.
pub struct JobState<'a> {
    pub shipment: &'a Shipment,
    pub place: Place<'a>,
    pub on_test: &'a dyn Fn(usize, TestResult),
    pub losses: u32,
    pub leases: HashMap<Digest, Lease>,
}

pub enum Target {
    AnyInPool,
    /// With its id.
    Worker(String),
}

pub enum Ending {
    Judged(Box<Result<Judgement>>, Author),
    /// The chosen worker no longer takes jobs.
    TargetGone,
}

enum Stage {
    Unsent,
    Sent { at: Instant, connection: u64 },
    Running { worker: String, heard_at: Instant },
}

pub struct Attempt<'a, 'job> {
    dispatcher: &'a Dispatcher,
    job: &'a mut JobState<'job>,
    target: Target,
    message: JobMessage,
    reports: mpsc::UnboundedReceiver<Incoming>,
    began_at: Instant,
    stage: Stage,
    tool_watch: ToolWatch,
    /// All who have started it. One that was taken for lost may still bring a judgement.
    authors: Vec<Author>,
}

impl<'a, 'job> Attempt<'a, 'job> {
    pub fn new(dispatcher: &'a Dispatcher, job: &'a mut JobState<'job>, target: Target) -> Self {
        let (number, reports) = dispatcher.open_mailbox();
        Self {
            message: job.shipment.as_message(&dispatcher.id, number),
            dispatcher,
            job,
            target,
            reports,
            began_at: Instant::now(),
            stage: Stage::Unsent,
            tool_watch: ToolWatch::default(),
            authors: Vec::new(),
        }
    }

    /// It fails if the job keeps losing its workers.
    pub async fn run(mut self) -> Result<Ending, Fault> {
        let uploads = Uploads::new(self.dispatcher, self.job.shipment);
        let (wanted_files, mut requests) = mpsc::unbounded_channel();
        // Uploads hold locks that `follow` waits for, so they must go on while it does.
        let uploading = stream::poll_fn(|context| requests.poll_recv(context))
            .for_each_concurrent(None, |(hash, reply_to)| uploads.answer(hash, reply_to));
        tokio::select! {
            ending = self.follow(&wanted_files) => ending,
            () = uploading => unreachable!("`wanted_files` keeps the channel open"),
        }
    }

    async fn follow(
        &mut self,
        wanted_files: &mpsc::UnboundedSender<(Digest, Option<Subject>)>,
    ) -> Result<Ending, Fault> {
        let mut checks = tokio::time::interval(CHECK_INTERVAL);
        checks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            let incoming = tokio::select! {
                // What has been heard comes before any verdict on silence.
                biased;
                incoming = self.reports.recv() => incoming,
                _ = checks.tick() => None,
            };
            let ending = match incoming {
                Some(Incoming {
                    report:
                        Report {
                            news: News::NeedsFile(hash),
                            ..
                        },
                    reply_to,
                }) => {
                    let lease = || self.dispatcher.supply.lease(hash);
                    self.job.leases.entry(hash).or_insert_with(lease);
                    wanted_files.send((hash, reply_to)).map_err(Error::judge)?;
                    None
                }
                Some(Incoming { report, reply_to }) => self.take_report(report, reply_to).await,
                None => self.check().await?,
            };
            if let Some(ending) = ending {
                return Ok(ending);
            }
        }
    }

    async fn take_report(&mut self, report: Report, reply_to: Option<Subject>) -> Option<Ending> {
        let is_from_holder = self.note_sign_of_life(&report.worker);
        let judgement = match report.news {
            News::WantsToStart(company) => {
                let reply = self.let_start(&report.worker, company);
                self.dispatcher.reply(reply_to, &reply).await;
                return None;
            }
            News::TestFinished(index, result) if is_from_holder => {
                (self.job.on_test)(index, *result);
                return None;
            }
            News::Judged(judgement) => Ok(judgement),
            News::JudgementStored(hash) => stored_judgement(self.dispatcher, hash).await,
            News::TestFinished(..) | News::StillRunning | News::NeedsFile(_) => return None,
        };
        let author = self
            .authors
            .iter()
            .find(|author| author.id == report.worker);
        let (reply, ending) = match (judgement, author) {
            (Ok(judgement), Some(author)) => {
                (Reply::Yes, Some(Ending::Judged(judgement, author.clone())))
            }
            (Err(error), _) => (Reply::Failed(error), None),
            (Ok(_), None) => (Reply::NotWanted, None),
        };
        self.dispatcher.reply(reply_to, &reply).await;
        ending
    }

    /// Returns whether this worker is the one that runs the job.
    fn note_sign_of_life(&mut self, id: &str) -> bool {
        match &mut self.stage {
            Stage::Running { worker, heard_at } if worker == id => {
                *heard_at = Instant::now();
                true
            }
            _ => false,
        }
    }

    fn let_start(&mut self, id: &str, company: Company) -> Reply {
        let roster = self.dispatcher.roster.borrow();
        let (Stage::Unsent | Stage::Sent { .. }, Some(worker)) = (&self.stage, roster.worker(id))
        else {
            return Reply::NotWanted;
        };
        if self.job.losses >= LOSSES_BEFORE_ALONE && company != Company::Alone {
            return Reply::AskAgainWhenAlone;
        }
        self.authors.push(Author::of(worker));
        self.stage = Stage::Running {
            worker: id.to_owned(),
            heard_at: Instant::now(),
        };
        Reply::Yes
    }

    async fn check(&mut self) -> Result<Option<Ending>, Fault> {
        if !self.dispatcher.link.is_connected() {
            return Ok(None);
        }
        if let Stage::Running { heard_at, .. } = self.stage {
            if heard_at.max(self.dispatcher.listening_since()).elapsed() <= LONGEST_SILENCE {
                return Ok(None);
            }
            self.count_loss()?;
        }
        match &self.target {
            Target::AnyInPool => {
                self.tool_watch
                    .check(self.dispatcher, &self.job.shipment.needs)?;
                self.send_to_pool().await;
            }
            Target::Worker(id) if self.can_wait_for(id) => self.send_to_worker(id.clone()).await,
            Target::Worker(_) => return Ok(Some(Ending::TargetGone)),
        }
        Ok(None)
    }

    fn count_loss(&mut self) -> Result<(), Fault> {
        self.stage = Stage::Unsent;
        self.job.losses += 1;
        if self.job.losses < MOST_LOSSES {
            return Ok(());
        }
        let last = self.authors.last().map(|author| author.name.clone());
        Err(Fault::WorkersLost {
            count: MOST_LOSSES,
            last: last.unwrap_or_default(),
        })
    }

    fn can_wait_for(&self, id: &str) -> bool {
        let roster = self.dispatcher.roster.borrow();
        let is_able = roster
            .worker(id)
            .is_some_and(|worker| worker.status.can_take_soon(&self.job.shipment.needs));
        is_able && self.began_at.elapsed() < LONGEST_WAIT_FOR_TARGET
    }

    async fn send_to_worker(&mut self, id: String) {
        if matches!(self.stage, Stage::Sent { at, .. } if at.elapsed() < LONGEST_SILENCE) {
            return;
        }
        self.dispatcher
            .link
            .tell(worker_subject(&id), &ToWorker::Job(self.message.clone()))
            .await;
        self.note_sent();
    }

    async fn send_to_pool(&mut self) {
        let Dispatcher { link, queue, .. } = self.dispatcher;
        if !self.job.place.is_in_open_pool() {
            self.stage = Stage::Unsent;
        }
        if !self.may_be_missing_from_queue()
            || !self.job.place.move_if_closed(&self.job.shipment.needs)
        {
            return;
        }
        if matches!(self.stage, Stage::Sent { .. }) {
            queue.doubt().await;
        }
        match queue
            .publish(link, self.job.place.pool(), &self.message)
            .await
        {
            Ok(()) => self.note_sent(),
            Err(error) => self.dispatcher.note_trouble(&error).await,
        }
    }

    /// A job that waits though a worker has room is not in the queue, or is stuck with a worker that never started it.
    fn may_be_missing_from_queue(&self) -> bool {
        let Stage::Sent { at, connection } = self.stage else {
            return true;
        };
        connection != self.dispatcher.link.connection_number()
            || (at.elapsed() > LONGEST_SILENCE
                && self
                    .dispatcher
                    .roster
                    .borrow()
                    .has_idle_worker(self.job.place.pool()))
    }

    fn note_sent(&mut self) {
        self.stage = Stage::Sent {
            at: Instant::now(),
            connection: self.dispatcher.link.connection_number(),
        };
    }
}

impl Drop for Attempt<'_, '_> {
    fn drop(&mut self) {
        self.dispatcher
            .mailboxes
            .borrow_mut()
            .remove(&self.message.job);
    }
}

impl JobState<'_> {
    /// Gives up its place first, since removing many objects takes time.
    pub async fn end(self, dispatcher: &Dispatcher) {
        drop(self.place);
        let release = |lease| {
            dispatcher
                .supply
                .release(dispatcher.bucket(FILES_BUCKET), &dispatcher.id, lease)
        };
        stream::iter(self.leases.into_values())
            .for_each_concurrent(REMOVALS_AT_ONCE, release)
            .await;
    }
}

async fn stored_judgement(dispatcher: &Dispatcher, hash: Digest) -> Result<Box<Result<Judgement>>> {
    let (bucket, object) = (
        dispatcher.bucket(RESULTS_BUCKET),
        ObjectName {
            dispatcher: &dispatcher.id,
            hash,
        },
    );
    let mut json = Vec::new();
    bucket.get(object, &mut json).await?;
    // What cannot be removed now expires.
    let _ = bucket.remove(object).await;
    serde_json::from_slice(&json).map_err(Error::judge)
}
