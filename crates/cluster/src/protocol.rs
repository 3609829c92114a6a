//! The subjects, the messages and their times. `docs/workers.md` has the permissions that follow from the subjects.

use std::time::Duration;

use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::workers::{Toolset, WorkerStatus};
use serde::{Deserialize, Serialize};

pub const JOBS_STREAM: &str = "judge-jobs";
/// Dispatchers write to this bucket, and workers read it.
pub const FILES_BUCKET: &str = "judge-files";
/// For the judgements that are too large for a message.
pub const RESULTS_BUCKET: &str = "judge-results";
pub const HEARTBEATS: &str = "judge.heartbeats";
/// In place of a worker's id.
pub const ALL_WORKERS: &str = "all";

/// A worker speaks this often, of itself and of each of its jobs.
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(2);
/// A worker or a job that is silent for this long is lost.
pub const LONGEST_SILENCE: Duration = Duration::from_secs(8);
/// What a killed dispatcher or worker leaves in NATS expires after this time.
pub const LEFTOVERS_EXPIRE: Duration = Duration::from_secs(3600);

const ID_BYTES: usize = 10;
const HASH_DIGITS: usize = 12;

pub fn jobs_subject(pool: &str) -> String {
    format!("judge.jobs.{pool}")
}

pub fn reports_subject(dispatcher: &str) -> String {
    format!("judge.reports.{dispatcher}")
}

pub fn worker_subject(worker: &str) -> String {
    format!("judge.workers.{worker}")
}

/// All versions read each other's heartbeats, so these fields never change.
#[derive(Serialize, Deserialize)]
pub struct Heartbeat<Status = WorkerStatus> {
    pub id: String,
    pub name: String,
    pub version: String,
    /// Only the same version reads it. Nothing once the worker has stopped.
    pub status: Option<Status>,
}

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    /// It asks for a heartbeat now. All versions read this, so it never changes.
    RollCall { version: String },
    /// A job that this very worker is to take.
    Job(JobMessage),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct JobMessage {
    pub dispatcher: String,
    pub job: u64,
    pub order: Digest,
    /// The contents of the job's small files, in Base64, which saves asking for them.
    pub enclosed: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub job: u64,
    pub worker: String,
    pub news: News,
}

/// The first four get a `Reply`.
#[derive(Serialize, Deserialize)]
pub enum News {
    WantsToStart(Company),
    NeedsFile(Digest),
    /// An error if the worker could not get the job's files.
    Judged(Box<Result<Judgement>>),
    /// The judgement is the object with this hash, in the bucket of results.
    JudgementStored(Digest),
    StillRunning,
    TestFinished(usize, Box<TestResult>),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Company {
    BesideOthers,
    /// The worker runs nothing else meanwhile.
    Alone,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Yes,
    /// The job is done, or another worker has it.
    NotWanted,
    /// The job may be what kills workers, and must not take others with it.
    AskAgainWhenAlone,
    /// A large file is still being uploaded. Ask again.
    NotYet,
    Failed(Error),
}

/// `engine_version` covers the model, and all that can change a result. This adds the messages themselves.
pub fn version(engine_version: &str) -> String {
    let messages = Digest::of(&[include_str!("protocol.rs"), include_str!("order.rs")]);
    format!("{engine_version}.{}", &messages.to_string()[..HASH_DIGITS])
}

/// It names a consumer and its subject.
pub fn pool_name(version: &str, tools: &Toolset) -> String {
    Digest::of(&(version, tools)).to_string()[..HASH_DIGITS].to_owned()
}

/// Each process has a new one, so nothing that is meant for an earlier process reaches it.
pub fn new_id() -> Result<String> {
    let mut bytes = [0; ID_BYTES];
    getrandom::fill(&mut bytes).map_err(Error::judge)?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

pub fn to_json(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages hold no paths and no maps with non-text keys")
}
