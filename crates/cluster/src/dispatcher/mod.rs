//! Hands jobs to workers. A server has one of these, and so has a grading. Several can share the same workers.

mod attempt;
mod listening;
mod place;
mod roster;
mod second_opinion;
mod shipment;
mod supply;
mod tool_watch;
mod uploads;
mod work_queue;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Instant;

use async_nats::Subject;
use judge_model::error::{Error, Result};
use judge_model::fault::Fault;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::names::natural_order;
use judge_model::workers::{Fleet, Toolset};
use tokio::sync::{Notify, mpsc};

use self::attempt::{Attempt, Ending, Incoming, JobState, Target};
pub use self::place::Place;
pub use self::roster::Load;
use self::roster::Roster;
use self::second_opinion::{SecondOpinion, second_opinion};
pub use self::shipment::Shipment;
use self::supply::Supply;
pub use self::supply::{FileSource, FileSources};
use self::tool_watch::ToolWatch;
use self::work_queue::WorkQueue;
use crate::bucket::Bucket;
use crate::link::Link;
use crate::protocol::{self, Reply, to_json};

/// How often one job is judged, with its repeats on other workers.
const MOST_ATTEMPTS: usize = 4;

/// Nothing happens unless `listen` is running.
pub struct Dispatcher {
    link: Link,
    id: String,
    version: String,
    roster: RefCell<Roster>,
    more_room: Notify,
    queue: WorkQueue,
    supply: Supply,
    /// By the job's number. Each attempt has a new one.
    mailboxes: RefCell<HashMap<u64, mpsc::UnboundedSender<Incoming>>>,
    last_number: Cell<u64>,
    /// When `listen` last looked at the clock, and since when it has been able to hear all that workers say.
    listening: Cell<(Instant, Instant)>,
    /// Why the work queue cannot be used.
    trouble: RefCell<Option<String>>,
}

impl Dispatcher {
    pub fn new(link: Link, engine_version: &str) -> Result<Self> {
        Ok(Self {
            link,
            id: protocol::new_id()?,
            version: protocol::version(engine_version),
            roster: RefCell::default(),
            more_room: Notify::new(),
            queue: WorkQueue::default(),
            supply: Supply::default(),
            mailboxes: RefCell::default(),
            last_number: Cell::new(0),
            listening: Cell::new((Instant::now(), Instant::now())),
            trouble: RefCell::default(),
        })
    }

    /// Fails if NATS has no JetStream, or does not let us use it.
    pub async fn check_work_queue(&self) -> Result<()> {
        self.queue.set_up(&self.link, &[]).await
    }

    /// Call it before the process ends, so that the last worker hears that its result has arrived.
    pub async fn flush(&self) {
        self.link.flush().await;
    }

    pub fn fleet(&self) -> Fleet {
        let mut workers: Vec<_> = self
            .roster
            .borrow()
            .workers()
            .map(|worker| worker.status.clone())
            .collect();
        workers.sort_by(|one, other| natural_order(&one.name, &other.name));
        let mut trouble = self.trouble.borrow().clone();
        if !self.link.is_connected() {
            trouble = Some(format!("NATS at {} cannot be reached", self.link.address));
        }
        Fleet { trouble, workers }
    }

    pub fn load(&self) -> Load {
        self.roster.borrow().total_load()
    }

    pub fn has_room_for(&self, needs: &Toolset) -> bool {
        self.pool_with_room(needs).is_some()
    }

    /// It fails if there are workers, and none of them has these tools.
    pub async fn wait_for_place(&self, needs: &Toolset) -> Result<Place<'_>> {
        let mut tool_watch = ToolWatch::default();
        loop {
            let more_room = self.more_room();
            if let Some(place) = self.reserve(needs) {
                return Ok(place);
            }
            tool_watch.check(self, needs)?;
            // Either way it is time to look again.
            let _ = tokio::time::timeout(protocol::HEARTBEAT_INTERVAL, more_room).await;
        }
    }

    pub fn reserve(&self, needs: &Toolset) -> Option<Place<'_>> {
        Some(Place::take(self, self.pool_with_room(needs)?))
    }

    /// It ends when a place is freed or a worker has come, at any time after this call.
    pub fn more_room(&self) -> impl Future<Output = ()> {
        self.more_room.notified()
    }

    /// It waits for as long as there is no worker. `on_test` hears of each test, if the order asks for that.
    pub async fn judge(
        &self,
        place: Place<'_>,
        shipment: &Shipment,
        on_test: &dyn Fn(usize, TestResult),
    ) -> Result<Judgement, Fault> {
        let mut job = JobState {
            shipment,
            place,
            on_test,
            losses: 0,
            leases: HashMap::new(),
        };
        let judgement = self.judge_until_sure(&mut job).await;
        job.end(self).await;
        judgement
    }

    async fn judge_until_sure(&self, job: &mut JobState<'_>) -> Result<Judgement, Fault> {
        let mut authors = Vec::new();
        let mut target = Target::AnyInPool;
        for attempts_left in (0..MOST_ATTEMPTS).rev() {
            let Ending::Judged(mut judgement, author) =
                Attempt::new(self, job, target).run().await?
            else {
                target = Target::AnyInPool;
                continue;
            };
            match &mut *judgement {
                Ok(judgement) => judgement.worker = Some(author.name.clone()),
                Err(error) => {
                    error.message = format!("on the worker {}, {}", author.name, error.message)
                }
            }
            authors.push(author);
            target = match second_opinion(
                &judgement,
                &authors,
                &job.shipment.needs,
                &self.roster.borrow(),
            ) {
                SecondOpinion::AfterFault(worker) if attempts_left > 0 => Target::Worker(worker),
                SecondOpinion::OnFastest(worker) => Target::Worker(worker),
                SecondOpinion::AfterFault(_) | SecondOpinion::NotNeeded => {
                    return Ok((*judgement)?);
                }
            };
        }
        Err(
            Error::judge("one worker's result needed a repeat on another, which could not be had")
                .help("look at the workers' messages, and judge it again")
                .into(),
        )
    }

    fn pool_with_room(&self, needs: &Toolset) -> Option<String> {
        let (pool, load) = self.emptiest_pool(needs)?;
        (load.taken < load.places && self.link.is_connected()).then_some(pool)
    }

    fn emptiest_pool(&self, needs: &Toolset) -> Option<(String, Load)> {
        let roster = self.roster.borrow();
        let (pool, load) = roster.emptiest_pool(needs)?;
        Some((pool.to_owned(), load))
    }

    fn open_mailbox(&self) -> (u64, mpsc::UnboundedReceiver<Incoming>) {
        let number = self.last_number.get() + 1;
        self.last_number.set(number);
        let (sender, receiver) = mpsc::unbounded_channel();
        self.mailboxes.borrow_mut().insert(number, sender);
        (number, receiver)
    }

    async fn reply(&self, to: Option<Subject>, reply: &Reply) {
        if let Some(subject) = to {
            // A worker that gets no reply asks again, or lets the job go.
            let _ = self
                .link
                .client
                .publish(subject, to_json(reply).into())
                .await;
        }
    }

    fn bucket(&self, name: &'static str) -> Bucket<'_> {
        Bucket {
            link: &self.link,
            name,
        }
    }
}
