//! Takes jobs from dispatchers. Whoever starts it does the judging.

mod fixed_work;
mod job_source;
mod taken_job;

use std::cell::RefCell;
use std::collections::HashSet;
use std::pin::pin;

use async_nats::jetstream::message::{AckKind, Acker};
use futures_util::stream::{self, FuturesUnordered, StreamExt};
use judge_model::error::{Error, Result};
use judge_model::judgement::Judgement;
use judge_model::text::escape_line;
use judge_model::workers::{Toolset, WorkerState, WorkerStatus};
use tokio::sync::{Mutex, Notify, RwLock, mpsc};

pub use self::fixed_work::time_fixed_work;
use self::job_source::JobSource;
pub use self::taken_job::{ProgressSender, TakenJob};
use crate::link::Link;
use crate::protocol::{
    self, ALL_WORKERS, Company, HEARTBEAT_INTERVAL, HEARTBEATS, Heartbeat, JobMessage, News, Reply,
    ToWorker, worker_subject,
};

/// Dispatchers know of it only while `keep_in_touch` is running.
pub struct Worker {
    link: Link,
    id: String,
    version: String,
    status: RefCell<WorkerStatus>,
    has_news: Notify,
    /// Every job holds it, and one that must run alone holds all of it.
    company: RwLock<()>,
    /// The jobs that were sent to this very worker.
    own_jobs: (
        mpsc::UnboundedSender<JobMessage>,
        Mutex<mpsc::UnboundedReceiver<JobMessage>>,
    ),
}

impl Worker {
    pub fn new(link: Link, name: &str, engine_version: &str, places: usize) -> Result<Self> {
        let (sender, receiver) = mpsc::unbounded_channel();
        Ok(Self {
            link,
            id: protocol::new_id()?,
            version: protocol::version(engine_version),
            status: RefCell::new(WorkerStatus {
                name: name.to_owned(),
                places,
                ..WorkerStatus::default()
            }),
            has_news: Notify::new(),
            company: RwLock::new(()),
            own_jobs: (sender, Mutex::new(receiver)),
        })
    }

    pub fn set_state(&self, state: WorkerState) {
        self.status.borrow_mut().state = state;
        self.has_news.notify_one();
    }

    pub fn set_self_test_results(&self, tools: Toolset, fixed_work_ms: f64) {
        let mut status = self.status.borrow_mut();
        (status.tools, status.fixed_work_ms) = (tools, Some(fixed_work_ms));
    }

    /// It ends only if the connection is closed for good.
    pub async fn keep_in_touch(&self) -> Error {
        tokio::select! {
            biased;
            ended = self.take_messages() => ended.err(),
            () = self.link.watch() => None,
            () = self.send_heartbeats() => None,
        }
        .unwrap_or_else(|| Error::judge("the connection to NATS was closed"))
    }

    /// Takes jobs until `until` gives the worker's next state, and then finishes those that it has. Returns that state.
    pub async fn work(
        &self,
        until: impl Future<Output = WorkerState>,
        judge: impl AsyncFn(&TakenJob<'_>) -> Result<Judgement>,
    ) -> WorkerState {
        self.set_state(WorkerState::Working);
        let mut running = FuturesUnordered::new();
        let next_state = {
            let WorkerStatus { tools, places, .. } = self.status.borrow().clone();
            let source = JobSource::new(&self.link, protocol::pool_name(&self.version, &tools));
            // As a stream, a pull goes on when another branch wins.
            let mut pulls = pin!(stream::unfold(source, async |mut source| Some((
                source.next().await,
                source
            ))));
            let mut own_jobs = self.own_jobs.1.lock().await;
            let mut until = pin!(until);
            loop {
                self.status.borrow_mut().running = running.len();
                tokio::select! {
                    biased;
                    state = &mut until => break state,
                    Some(()) = running.next() => {}
                    Some(job) = own_jobs.recv(), if running.len() < places => running.push(self.carry_out(Some(job), None, &judge)),
                    Some(pulled) = pulls.next(), if running.len() < places => {
                        let (message, acker) = pulled.split();
                        running.push(self.carry_out(serde_json::from_slice(&message.payload).ok(), Some(acker), &judge));
                    }
                }
            }
        };
        self.set_state(next_state.clone());
        while running.next().await.is_some() {
            self.status.borrow_mut().running = running.len();
        }
        next_state
    }

    /// Dispatchers would otherwise wait for it, and then warn that it has fallen silent.
    pub async fn say_goodbye(&self) {
        self.send_heartbeat(None).await;
        self.link.flush().await;
    }

    async fn send_heartbeats(&self) {
        loop {
            let status = self.status.borrow().clone();
            self.send_heartbeat(Some(status)).await;
            // Either way it is time for the next.
            let _ = tokio::time::timeout(HEARTBEAT_INTERVAL, self.has_news.notified()).await;
        }
    }

    async fn send_heartbeat(&self, status: Option<WorkerStatus>) {
        let heartbeat = Heartbeat {
            id: self.id.clone(),
            name: self.status.borrow().name.clone(),
            version: self.version.clone(),
            status,
        };
        self.link.tell(HEARTBEATS.to_owned(), &heartbeat).await;
    }

    async fn take_messages(&self) -> Result<()> {
        let subscribe = async |worker| {
            self.link
                .client
                .subscribe(worker_subject(worker))
                .await
                .map_err(Error::judge)
        };
        let mut messages =
            stream::select(subscribe(&self.id).await?, subscribe(ALL_WORKERS).await?);
        let mut other_versions = HashSet::new();
        while let Some(message) = messages.next().await {
            match serde_json::from_slice(&message.payload) {
                Ok(ToWorker::RollCall { version }) => {
                    self.has_news.notify_one();
                    if version != self.version && other_versions.insert(version.clone()) {
                        self.warn_of_other_version(&version);
                    }
                }
                Ok(ToWorker::Job(job)) if self.status.borrow().state == WorkerState::Working => {
                    drop(self.own_jobs.0.send(job))
                }
                Ok(ToWorker::Job(_)) | Err(_) => {}
            }
        }
        Ok(())
    }

    fn warn_of_other_version(&self, other: &str) {
        let (other, own) = (escape_line(other), &self.version);
        self.link.events.warning(format!(
            "a server or a grading of version {other} gives this worker no work, since it is {own}; give both the same build"
        ));
    }

    /// A job that cannot be read is acknowledged too, since nobody else could read it.
    async fn carry_out(
        &self,
        message: Option<JobMessage>,
        acker: Option<Acker>,
        judge: &impl AsyncFn(&TakenJob<'_>) -> Result<Judgement>,
    ) {
        if let Some(message) = message {
            let (job, progress) = TakenJob::new(self, message);
            tokio::select! {
                biased;
                () = keep_alive(&job, acker.as_ref(), progress) => {}
                () = self.judge_if_wanted(&job, judge) => {}
            }
        }
        acknowledge(acker.as_ref(), AckKind::Ack).await;
    }

    async fn judge_if_wanted(
        &self,
        job: &TakenJob<'_>,
        judge: &impl AsyncFn(&TakenJob<'_>) -> Result<Judgement>,
    ) {
        let beside_others = self.company.read().await;
        let mut reply = job.ask_to_start(Company::BesideOthers).await;
        let _alone;
        if matches!(reply, Reply::AskAgainWhenAlone) {
            drop(beside_others);
            _alone = self.company.write().await;
            reply = job.ask_to_start(Company::Alone).await;
        }
        if !matches!(reply, Reply::Yes) {
            return;
        }
        if let Err(error) = job.hand_back(judge(job).await).await {
            self.link.events.warning(format!(
                "a result could not be handed back: {}",
                error.message
            ));
        }
    }
}

/// Tells both NATS and the dispatcher that the job is not lost. It never ends.
async fn keep_alive(
    job: &TakenJob<'_>,
    acker: Option<&Acker>,
    mut progress: mpsc::UnboundedReceiver<News>,
) {
    let start = tokio::time::Instant::now() + HEARTBEAT_INTERVAL;
    let mut beats = tokio::time::interval_at(start, HEARTBEAT_INTERVAL);
    beats.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            Some(news) = progress.recv() => job.tell(news).await,
            _ = beats.tick() => {
                job.tell(News::StillRunning).await;
                acknowledge(acker, AckKind::Progress).await;
            }
        }
    }
}

/// If this is lost, the job is delivered again, and its dispatcher says that it is not wanted.
async fn acknowledge(acker: Option<&Acker>, kind: AckKind) {
    if let Some(acker) = acker {
        let _ = acker.ack_with(kind).await;
    }
}
