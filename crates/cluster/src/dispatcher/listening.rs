//! Hears what workers say, and says who comes and goes.

use std::time::{Duration, Instant};

use async_nats::Message;
use futures_util::StreamExt;
use judge_model::error::{Error, Result};
use judge_model::text::escape_line;
use judge_model::workers::{WorkerState, WorkerStatus};
use serde::de::IgnoredAny;

use super::Dispatcher;
use super::attempt::Incoming;
use crate::protocol::{
    ALL_WORKERS, HEARTBEAT_INTERVAL, HEARTBEATS, Heartbeat, Reply, Report, ToWorker,
    reports_subject, worker_subject,
};

const UPKEEP_INTERVAL: Duration = Duration::from_millis(250);

impl Dispatcher {
    /// It ends only if the connection is closed for good.
    pub async fn listen(&self) -> Error {
        tokio::select! {
            ended = self.take_messages() => ended.err(),
            () = self.link.watch() => None,
            () = self.keep_roster_current() => None,
            () = self.keep_queue_set_up() => None,
        }
        .unwrap_or_else(|| Error::judge("the connection to NATS was closed"))
    }

    /// Silence counts from here. We hear nothing while NATS is away, or while our own process stands still.
    pub(super) fn listening_since(&self) -> Instant {
        let (looked_at, since) = self.listening.get();
        if looked_at.elapsed() > HEARTBEAT_INTERVAL || !self.link.is_connected() {
            return Instant::now();
        }
        since
    }

    pub(super) async fn note_trouble(&self, error: &Error) {
        if self.link.is_connected() && self.trouble.replace(Some(error.to_string())).is_none() {
            self.link.events.warning(error);
        }
        self.queue.doubt().await;
    }

    async fn take_messages(&self) -> Result<()> {
        let client = &self.link.client;
        let mut reports = client
            .subscribe(reports_subject(&self.id))
            .await
            .map_err(Error::judge)?;
        let mut heartbeats = client.subscribe(HEARTBEATS).await.map_err(Error::judge)?;
        loop {
            tokio::select! {
                Some(message) = reports.next() => self.pass_on(message).await,
                Some(message) = heartbeats.next() => self.take_heartbeat(&message.payload).await,
                else => return Ok(()),
            }
        }
    }

    async fn pass_on(&self, message: Message) {
        let report: Report = match serde_json::from_slice(&message.payload) {
            Ok(report) => report,
            Err(error) => {
                return self
                    .reply(message.reply, &Reply::Failed(Error::judge(error)))
                    .await;
            }
        };
        let mailbox = self.mailboxes.borrow().get(&report.job).cloned();
        match mailbox {
            // An attempt removes its mailbox before it stops reading.
            Some(mailbox) => drop(mailbox.send(Incoming {
                report,
                reply_to: message.reply,
            })),
            None => self.reply(message.reply, &Reply::NotWanted).await,
        }
    }

    async fn take_heartbeat(&self, json: &[u8]) {
        let Some(Heartbeat {
            id,
            version,
            status,
            ..
        }) = self.read_heartbeat(json)
        else {
            return;
        };
        let Some(status) = status else {
            self.roster.borrow_mut().remove(&id);
            return;
        };
        let (name, state) = (status.name.clone(), status.state.clone());
        if !self.roster.borrow_mut().hear(&id, &version, status) {
            return;
        }
        self.more_room.notify_waiters();
        match state {
            WorkerState::Refused(other) => {
                let own = &self.version;
                self.link.events.warning(format!("the worker {name} gets no work, since it is version {other} and this is {own}; give both the same build"));
                self.call_roll(&id).await;
            }
            WorkerState::Paused => self.link.events.warning(format!(
                "the worker {name} has paused, after several faults in a row"
            )),
            WorkerState::SelfTesting | WorkerState::Working | WorkerState::Stopping => {}
        }
    }

    /// Of another version's, only the fields that never change are read.
    fn read_heartbeat(&self, json: &[u8]) -> Option<Heartbeat> {
        let outside: Heartbeat<IgnoredAny> = serde_json::from_slice(json).ok()?;
        let mut status = outside.status.map(|_| WorkerStatus {
            state: WorkerState::Refused(escape_line(&outside.version)),
            ..WorkerStatus::default()
        });
        if outside.version == self.version {
            status = serde_json::from_slice::<Heartbeat>(json).ok()?.status;
        }
        if let Some(status) = &mut status {
            status.name = escape_line(&outside.name);
        }
        Some(Heartbeat {
            id: outside.id,
            name: outside.name,
            version: outside.version,
            status,
        })
    }

    async fn call_roll(&self, worker: &str) {
        let version = self.version.clone();
        self.link
            .tell(worker_subject(worker), &ToWorker::RollCall { version })
            .await;
    }

    async fn keep_roster_current(&self) {
        let mut last_connection = None;
        loop {
            // The subscriptions are made meanwhile, so that they hear the answers to the first roll call.
            tokio::task::yield_now().await;
            self.listening.set((Instant::now(), self.listening_since()));
            let connection = self
                .link
                .is_connected()
                .then(|| self.link.connection_number());
            if std::mem::replace(&mut last_connection, connection) != connection {
                self.listening.set((Instant::now(), Instant::now()));
                self.call_roll(ALL_WORKERS).await;
                self.more_room.notify_waiters();
            }
            let silent = self
                .roster
                .borrow_mut()
                .remove_silent(self.listening_since());
            for worker in silent {
                self.link.events.warning(format!(
                    "the worker {} has fallen silent",
                    worker.status.name
                ));
            }
            tokio::time::sleep(UPKEEP_INTERVAL).await;
        }
    }

    /// A worker can wait for jobs only once its pool has a consumer.
    async fn keep_queue_set_up(&self) {
        loop {
            tokio::time::sleep(UPKEEP_INTERVAL).await;
            if !self.link.is_connected() {
                continue;
            }
            let pools = self.roster.borrow().open_pool_names();
            match self.queue.set_up(&self.link, &pools).await {
                Ok(()) => drop(self.trouble.take()),
                Err(error) => self.note_trouble(&error).await,
            }
        }
    }
}
