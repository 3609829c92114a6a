//! One job on a worker, and all that it says to the job's dispatcher.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::{Request, RequestErrorKind};
use base64::prelude::{BASE64_STANDARD, Engine};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::judgement::{Judgement, TestResult};
use tokio::io::AsyncWrite;
use tokio::sync::mpsc;

use super::Worker;
use crate::bucket::{Bucket, ObjectName};
use crate::order::Order;
use crate::protocol::{
    Company, FILES_BUCKET, JobMessage, LONGEST_SILENCE, News, RESULTS_BUCKET, Reply, Report,
    reports_subject, to_json,
};

/// NATS may be starting again. After this long, the dispatcher has given the job to another worker.
const TIME_FOR_TRIES: Duration = Duration::from_secs(20);
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(500);
const CONNECTION_CHECK_INTERVAL: Duration = Duration::from_millis(500);

pub struct TakenJob<'a> {
    worker: &'a Worker,
    dispatcher: String,
    number: u64,
    /// The number of the connection on which it came.
    connection: u64,
    order: Digest,
    /// By their own hashes, so a damaged one is never found.
    enclosed: HashMap<Digest, Arc<[u8]>>,
    progress: ProgressSender,
    is_abandoned: Cell<bool>,
}

/// Passes on each test's result, as soon as it is known.
#[derive(Clone)]
pub struct ProgressSender(mpsc::UnboundedSender<News>);

impl ProgressSender {
    pub fn send(&self, index: usize, mut result: TestResult) {
        // It may be large, and comes with the judgement.
        result.evidence = None;
        // The job may have ended.
        let _ = self.0.send(News::TestFinished(index, Box::new(result)));
    }
}

impl<'a> TakenJob<'a> {
    pub(super) fn new(
        worker: &'a Worker,
        message: JobMessage,
    ) -> (Self, mpsc::UnboundedReceiver<News>) {
        let contents = message
            .enclosed
            .iter()
            .filter_map(|text| BASE64_STANDARD.decode(text).ok());
        let (sender, progress) = mpsc::unbounded_channel();
        let job = Self {
            worker,
            dispatcher: message.dispatcher,
            number: message.job,
            connection: worker.link.connection_number(),
            order: message.order,
            enclosed: contents
                .map(|bytes| (Digest::of_bytes(&bytes), bytes.into()))
                .collect(),
            progress: ProgressSender(sender),
            is_abandoned: Cell::new(false),
        };
        (job, progress)
    }

    pub fn progress(&self) -> ProgressSender {
        self.progress.clone()
    }

    /// It is the same when the same work comes again.
    pub fn order_hash(&self) -> Digest {
        self.order
    }

    /// Whether it has turned out that nobody waits for it.
    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned.get()
    }

    fn abandon(&self) -> Setback {
        self.is_abandoned.set(true);
        Setback::Lasting(Error::judge("whoever sent the job no longer waits for it"))
    }

    pub async fn order(&self) -> Result<Order> {
        serde_json::from_slice(&self.read(self.order).await?).map_err(Error::judge)
    }

    /// One of the job's files, checked against its hash.
    pub async fn read(&self, hash: Digest) -> Result<Arc<[u8]>> {
        if let Some(bytes) = self.enclosed.get(&hash) {
            return Ok(bytes.clone());
        }
        let bytes = with_tries(async || {
            let mut bytes = Vec::new();
            self.download(hash, &mut bytes).await?;
            Ok(bytes)
        })
        .await?;
        check_hash(Digest::of_bytes(&bytes), hash)?;
        Ok(bytes.into())
    }

    /// The same for a file that may be large.
    pub async fn save(&self, hash: Digest, path: &Path) -> Result<()> {
        with_tries(async || {
            let file = tokio::fs::File::create(path).await.writing(path);
            self.download(hash, file.map_err(Setback::Lasting)?).await
        })
        .await?;
        let file = std::fs::File::open(path).reading(path)?;
        let hashing = tokio::task::spawn_blocking(|| Digest::of_reader(file)).await;
        check_hash(hashing.map_err(Error::judge)?.reading(path)?, hash)
    }

    async fn download(&self, hash: Digest, target: impl AsyncWrite + Unpin) -> Result<(), Setback> {
        loop {
            return match self.ask(self.report(News::NeedsFile(hash))).await? {
                Reply::NotYet => continue,
                Reply::Yes => Ok(self
                    .bucket(FILES_BUCKET)
                    .get(self.object(hash), target)
                    .await?),
                Reply::Failed(error) => Err(Setback::MayPass(error)),
                Reply::NotWanted | Reply::AskAgainWhenAlone => Err(self.abandon()),
            };
        }
    }

    /// Without an answer, the job is not started. If its dispatcher still lives, it publishes the job again.
    pub(super) async fn ask_to_start(&self, company: Company) -> Reply {
        let reply = self.ask(self.report(News::WantsToStart(company))).await;
        reply.unwrap_or(Reply::NotWanted)
    }

    pub(super) async fn tell(&self, news: News) {
        let report = self.report_of(news);
        self.worker
            .link
            .tell(reports_subject(&self.dispatcher), &report)
            .await;
    }

    pub(super) async fn hand_back(&self, judgement: Result<Judgement>) -> Result<()> {
        let whole = self.report(News::Judged(Box::new(judgement.clone())));
        with_tries(async || {
            let mut report = whole.clone();
            if report.len() > self.worker.link.client.max_payload() {
                report = self.report(News::JudgementStored(self.store(&judgement).await?));
            }
            match self.ask(report).await? {
                Reply::Failed(error) => Err(Setback::MayPass(error)),
                _ => Ok(()),
            }
        })
        .await
    }

    async fn store(&self, judgement: &Result<Judgement>) -> Result<Digest> {
        let json = to_json(judgement);
        let hash = Digest::of_bytes(&json);
        self.bucket(RESULTS_BUCKET)
            .put(self.object(hash), &json[..])
            .await?;
        Ok(hash)
    }

    async fn ask(&self, report: Vec<u8>) -> Result<Reply, Setback> {
        let link = &self.worker.link;
        let connection = link.connection_number();
        let request = Request::new()
            .payload(report.into())
            .timeout(Some(LONGEST_SILENCE));
        // A reply is lost with its connection.
        let connection_lost = async {
            while link.is_connected() && link.connection_number() == connection {
                tokio::time::sleep(CONNECTION_CHECK_INTERVAL).await;
            }
        };
        let answer = tokio::select! {
            biased;
            () = connection_lost => return Err(Error::judge("the connection to NATS was lost").into()),
            answer = link.client.send_request(reports_subject(&self.dispatcher), request) => answer,
        };
        match answer {
            Ok(reply) => Ok(serde_json::from_slice(&reply.payload).map_err(Error::judge)?),
            // After a restart of NATS, the dispatcher may only be slower than we are to come back.
            Err(error)
                if error.kind() == RequestErrorKind::NoResponders
                    && connection == self.connection =>
            {
                Err(self.abandon())
            }
            Err(error) => {
                Err(Error::judge(format!("whoever sent the job does not answer ({error})")).into())
            }
        }
    }

    fn report(&self, news: News) -> Vec<u8> {
        to_json(&self.report_of(news))
    }

    fn report_of(&self, news: News) -> Report {
        Report {
            job: self.number,
            worker: self.worker.id.clone(),
            news,
        }
    }

    fn object(&self, hash: Digest) -> ObjectName<'_> {
        ObjectName {
            dispatcher: &self.dispatcher,
            hash,
        }
    }

    fn bucket(&self, name: &'static str) -> Bucket<'_> {
        Bucket {
            link: &self.worker.link,
            name,
        }
    }
}

enum Setback {
    MayPass(Error),
    Lasting(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::MayPass(error)
    }
}

async fn with_tries<T>(step: impl AsyncFn() -> Result<T, Setback>) -> Result<T> {
    let mut first_failure = None;
    loop {
        match step().await {
            Ok(value) => return Ok(value),
            Err(Setback::MayPass(_))
                if first_failure.get_or_insert_with(Instant::now).elapsed() < TIME_FOR_TRIES =>
            {
                tokio::time::sleep(PAUSE_BETWEEN_TRIES).await;
            }
            Err(Setback::MayPass(error) | Setback::Lasting(error)) => return Err(error),
        }
    }
}

fn check_hash(found: Digest, wanted: Digest) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    Err(
        Error::judge(format!("the file {wanted} came with other contents"))
            .help("a test may have been edited meanwhile; judge it again"),
    )
}
