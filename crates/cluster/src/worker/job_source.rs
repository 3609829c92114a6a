//! Pulls jobs from a pool's consumer, one at a time, since NATS starts each one's clock as it delivers it.

use std::time::Duration;

use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use tokio::time::{sleep, timeout};

use crate::link::Link;
use crate::protocol::JOBS_STREAM;

/// A pull is lost with its connection, so it is kept short.
const PULL_TIME: Duration = Duration::from_secs(3);
const TIME_FOR_ANSWER: Duration = Duration::from_secs(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(250);

pub struct JobSource<'a> {
    link: &'a Link,
    pool: String,
    /// Nothing until a dispatcher has made it.
    consumer: Option<PullConsumer>,
}

impl<'a> JobSource<'a> {
    pub fn new(link: &'a Link, pool: String) -> Self {
        Self {
            link,
            pool,
            consumer: None,
        }
    }

    pub async fn next(&mut self) -> Message {
        loop {
            match timeout(PULL_TIME + TIME_FOR_ANSWER, self.pull()).await {
                Ok(Ok(Some(message))) => return message,
                Ok(Ok(None)) => {}
                Ok(Err(_)) | Err(_) => {
                    self.consumer = None;
                    sleep(PAUSE_AFTER_FAILURE).await;
                }
            }
        }
    }

    async fn pull(&mut self) -> Result<Option<Message>, async_nats::Error> {
        if !self.link.is_connected() {
            return Err("not connected".into());
        }
        let consumer = match &self.consumer {
            Some(consumer) => consumer,
            None => self.consumer.insert(
                self.link
                    .jetstream
                    .get_consumer_from_stream(&self.pool, JOBS_STREAM)
                    .await?,
            ),
        };
        let mut batch = consumer
            .batch()
            .max_messages(1)
            .expires(PULL_TIME)
            .messages()
            .await?;
        batch.next().await.transpose()
    }
}
