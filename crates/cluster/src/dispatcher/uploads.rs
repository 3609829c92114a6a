//! Answers a worker's requests for the files of one job.

use std::cell::RefCell;
use std::collections::HashMap;
use std::pin::pin;

use async_nats::Subject;
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};
use tokio::time::timeout;

use super::{Dispatcher, Shipment};
use crate::bucket::ObjectName;
use crate::protocol::{FILES_BUCKET, HEARTBEAT_INTERVAL, Reply};

pub struct Uploads<'a> {
    dispatcher: &'a Dispatcher,
    shipment: &'a Shipment,
    /// Of uploads that failed after the worker was told to ask again. Its next request gets the error.
    late_failures: RefCell<HashMap<Digest, Error>>,
}

impl<'a> Uploads<'a> {
    pub fn new(dispatcher: &'a Dispatcher, shipment: &'a Shipment) -> Self {
        Self {
            dispatcher,
            shipment,
            late_failures: RefCell::default(),
        }
    }

    pub async fn answer(&self, hash: Digest, reply_to: Option<Subject>) {
        let late_failure = self.late_failures.borrow_mut().remove(&hash);
        if let Some(error) = late_failure {
            return self.dispatcher.reply(reply_to, &Reply::Failed(error)).await;
        }
        let mut uploading = pin!(self.upload(hash));
        let reply = match timeout(HEARTBEAT_INTERVAL, &mut uploading).await {
            Ok(Ok(())) => Reply::Yes,
            Ok(Err(error)) => Reply::Failed(error),
            Err(_) => Reply::NotYet,
        };
        self.dispatcher.reply(reply_to, &reply).await;
        if matches!(reply, Reply::NotYet)
            && let Err(error) = uploading.await
        {
            self.late_failures.borrow_mut().insert(hash, error);
        }
    }

    /// A worker gets only the files of the job that it asks for.
    async fn upload(&self, hash: Digest) -> Result<()> {
        let Self { dispatcher, .. } = self;
        let Some(source) = self.shipment.source_of(hash) else {
            return Err(Error::judge(format!("the job has no file {hash}")));
        };
        dispatcher.queue.set_up(&dispatcher.link, &[]).await?;
        let object = ObjectName {
            dispatcher: &dispatcher.id,
            hash,
        };
        let bucket = dispatcher.bucket(FILES_BUCKET);
        dispatcher.supply.upload(bucket, object, source).await
    }
}
