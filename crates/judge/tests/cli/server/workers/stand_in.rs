//! Workers that run no program, for the machines that a test cannot have: slow ones, dying ones, other versions.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use judge_cluster::{IfUnreachable, Link, NatsOptions, TakenJob, Worker};
use judge_engine::VERSION;
use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::isolation::IsolationLevel;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::problem::Test;
use judge_model::score::Number;
use judge_model::verdict::Verdict;
use judge_model::workers::Toolset;
use tokio::sync::Notify;

use super::nats::Nats;

#[derive(Clone, Copy)]
pub enum Behaviour {
    /// Every program runs just over its time limit.
    TimesOut,
    Fails,
    Hangs,
    /// It dies on a source that holds `poison`, with all its jobs, and is started again. It accepts others after a while.
    DiesOnPoison,
}

#[derive(Clone)]
pub struct StandIn {
    pub name: &'static str,
    pub version: &'static str,
    pub fixed_work_ms: f64,
    pub behaviour: Behaviour,
}

/// It stops when this is dropped.
pub struct RunningStandIn {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    stop: Notify,
    death: Notify,
    jobs: AtomicUsize,
}

impl StandIn {
    pub fn that(behaviour: Behaviour) -> Self {
        Self {
            name: "stand-in",
            version: VERSION,
            fixed_work_ms: 1.0,
            behaviour,
        }
    }

    pub fn start(self, nats: &Nats) -> RunningStandIn {
        let (shared, address) = (Arc::new(Shared::default()), nats.address());
        let own = shared.clone();
        let thread = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap();
            runtime.block_on(async {
                loop {
                    tokio::select! {
                        biased;
                        () = own.stop.notified() => return,
                        () = own.death.notified() => {}
                        () = self.live(&address, &own) => {}
                    }
                }
            });
        });
        RunningStandIn {
            shared,
            thread: Some(thread),
        }
    }

    async fn live(&self, address: &str, shared: &Shared) {
        let link = Link::open(
            &NatsOptions::at(address),
            IfUnreachable::Fail,
            Events::new(drop),
        )
        .await
        .unwrap();
        let worker = Worker::new(link, self.name, self.version, 4).unwrap();
        worker.set_self_test_results(
            Toolset::from(["python", "pytest", "unittest"].map(String::from)),
            self.fixed_work_ms,
        );
        tokio::join!(
            worker.keep_in_touch(),
            worker.work(pending(), async |job| self.judge(job, shared).await)
        );
    }

    async fn judge(&self, job: &TakenJob<'_>, shared: &Shared) -> Result<Judgement> {
        shared.jobs.fetch_add(1, Ordering::Relaxed);
        let submission = job.order().await?.submission;
        let mut judgement =
            Judgement::blank("sum", submission.digest(), IsolationLevel::Namespaces);
        (judgement.score, judgement.max_score) = (Some(Number(100.0)), Number(100.0));
        match self.behaviour {
            Behaviour::Fails => return Err(Error::judge("the disk is on fire")),
            Behaviour::Hangs => return pending().await,
            Behaviour::TimesOut => {
                (judgement.verdict, judgement.score) = (Verdict::TimeLimit, Some(Number(0.0)));
                judgement.tests.push(TestResult {
                    verdict: Verdict::TimeLimit,
                    cpu_ms: 1.1 * judgement.limits.time.as_millis(),
                    ..TestResult::skipped(&Test::default())
                });
            }
            Behaviour::DiesOnPoison => {
                tokio::time::sleep(Duration::from_millis(500)).await;
                if job
                    .read(submission.files[0].hash)
                    .await?
                    .starts_with(b"poison")
                {
                    shared.death.notify_one();
                    return pending().await;
                }
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
        Ok(judgement)
    }
}

impl RunningStandIn {
    /// How many it has started.
    pub fn jobs(&self) -> usize {
        self.shared.jobs.load(Ordering::Relaxed)
    }
}

impl Drop for RunningStandIn {
    fn drop(&mut self) {
        self.shared.stop.notify_one();
        self.thread.take().unwrap().join().unwrap();
    }
}
