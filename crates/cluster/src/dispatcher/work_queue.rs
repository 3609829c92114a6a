//! The stream of jobs, with a consumer for each pool. A dispatcher makes them, so that workers need no right to.

use std::collections::HashSet;

use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::stream::{Config, RetentionPolicy};
use judge_model::error::{Error, Result};
use tokio::sync::Mutex;

use crate::bucket::Bucket;
use crate::link::Link;
use crate::protocol::{
    FILES_BUCKET, JOBS_STREAM, JobMessage, LEFTOVERS_EXPIRE, LONGEST_SILENCE, RESULTS_BUCKET,
    jobs_subject, to_json,
};

/// NATS's own defaults would stop at 512 workers and 1,000 jobs.
const MOST_WORKERS_AND_JOBS: i64 = 1_000_000;

#[derive(Default)]
pub struct WorkQueue(Mutex<Made>);

/// What is known to be there, as of one connection.
#[derive(Default)]
struct Made {
    connection: Option<u64>,
    consumers: HashSet<String>,
}

impl WorkQueue {
    /// Makes whatever is missing of the stream, the buckets and these pools' consumers.
    pub async fn set_up(&self, link: &Link, pools: &[String]) -> Result<()> {
        let mut made = self.0.lock().await;
        let connection = Some(link.connection_number());
        if made.connection != connection {
            create_stream_and_buckets(link).await?;
            *made = Made {
                connection,
                consumers: HashSet::new(),
            };
        }
        for pool in pools {
            if !made.consumers.contains(pool) {
                create_consumer(link, pool).await?;
                made.consumers.insert(pool.clone());
            }
        }
        Ok(())
    }

    /// Something may have expired or been removed, so the next use looks again.
    pub async fn doubt(&self) {
        *self.0.lock().await = Made::default();
    }

    pub async fn publish(&self, link: &Link, pool: &str, job: &JobMessage) -> Result<()> {
        self.set_up(link, &[pool.to_owned()]).await?;
        let publishing = link
            .jetstream
            .publish(jobs_subject(pool), to_json(job).into());
        publishing.await.map_err(failed)?.await.map_err(failed)?;
        Ok(())
    }
}

async fn create_stream_and_buckets(link: &Link) -> Result<()> {
    let config = Config {
        name: JOBS_STREAM.to_owned(),
        subjects: vec![jobs_subject("*")],
        retention: RetentionPolicy::WorkQueue,
        max_age: LEFTOVERS_EXPIRE,
        ..Config::default()
    };
    link.jetstream
        .get_or_create_stream(config)
        .await
        .map_err(failed)?;
    for name in [FILES_BUCKET, RESULTS_BUCKET] {
        Bucket { link, name }.create().await?;
    }
    Ok(())
}

async fn create_consumer(link: &Link, pool: &str) -> Result<()> {
    let config = pull::Config {
        durable_name: Some(pool.to_owned()),
        filter_subject: jobs_subject(pool),
        ack_policy: AckPolicy::Explicit,
        ack_wait: LONGEST_SILENCE,
        max_waiting: MOST_WORKERS_AND_JOBS,
        max_ack_pending: MOST_WORKERS_AND_JOBS,
        inactive_threshold: LEFTOVERS_EXPIRE,
        ..pull::Config::default()
    };
    let stream = link
        .jetstream
        .get_stream_no_info(JOBS_STREAM)
        .await
        .map_err(failed)?;
    stream
        .get_or_create_consumer(pool, config)
        .await
        .map_err(failed)?;
    Ok(())
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::judge(format!("the work queue in NATS cannot be used: {error}"))
        .help("start NATS with JetStream, as in `nats-server -js`, and check its free space and the user's permissions")
}
