//! Workers that only wait, and then accept every program. `scripts/bench dispatch` measures a server with them.
//!
//! Usage: stand_ins URL ENGINE_VERSION WORKERS TESTS WAIT_MS

use std::future::pending;
use std::rc::Rc;
use std::time::Duration;

use futures_util::stream::{FuturesUnordered, StreamExt};
use judge_cluster::{IfUnreachable, Link, NatsOptions, TakenJob, Worker};
use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::isolation::IsolationLevel;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::problem::Test;
use judge_model::score::Number;
use judge_model::verdict::Verdict;
use judge_model::workers::Toolset;
use tokio::task::LocalSet;

const POINTS: Number = Number(100.0);
/// The fewest with which a worker takes any work, and keeps one place for students who have nothing running.
const PLACES: usize = 2;

struct StandIn {
    url: String,
    engine_version: String,
    test_count: usize,
    wait: Duration,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [url, engine_version, workers, tests, wait_ms] = &arguments[..] else {
        return Err(Error::input(
            "usage: stand_ins URL ENGINE_VERSION WORKERS TESTS WAIT_MS",
        ));
    };
    let number = |text: &str| text.parse::<usize>().map_err(Error::input);
    let stand_in = Rc::new(StandIn {
        url: url.clone(),
        engine_version: engine_version.clone(),
        test_count: number(tests)?,
        wait: Duration::from_millis(number(wait_ms)? as u64),
    });
    let tasks = LocalSet::new();
    let start = |number| tasks.spawn_local(stand_in.clone().run(number));
    let mut running: FuturesUnordered<_> = (0..number(workers)?).map(start).collect();
    // They end only if something is wrong.
    tasks
        .run_until(running.next())
        .await
        .map_or(Ok(()), |ended| ended.map_err(Error::judge)?)
}

impl StandIn {
    async fn run(self: Rc<Self>, number: usize) -> Result<()> {
        let link = Link::open(
            &NatsOptions::at(&self.url),
            IfUnreachable::KeepTrying,
            Events::new(drop),
        )
        .await?;
        let worker = Worker::new(
            link,
            &format!("stand-in-{number}"),
            &self.engine_version,
            PLACES,
        )?;
        worker.set_self_test_results(Toolset::from(["c".to_owned(), "python".to_owned()]), 1.0);
        tokio::select! {
            error = worker.keep_in_touch() => Err(error),
            _ = worker.work(pending(), async |job| self.accept(job).await) => Ok(()),
        }
    }

    async fn accept(&self, job: &TakenJob<'_>) -> Result<Judgement> {
        let order = job.order().await?;
        let mut judgement =
            Judgement::blank("sum", order.submission.digest(), IsolationLevel::Namespaces);
        (judgement.score, judgement.max_score) = (Some(POINTS), POINTS);
        for index in 0..self.test_count {
            let test = Test {
                name: index.to_string(),
                ..Test::default()
            };
            let result = TestResult {
                verdict: Verdict::Accepted,
                ..TestResult::skipped(&test)
            };
            job.progress().send(index, result.clone());
            judgement.tests.push(result);
        }
        tokio::time::sleep(self.wait).await;
        Ok(judgement)
    }
}
