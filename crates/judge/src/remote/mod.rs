//! Judging on workers, for `serve` and `grade`. The worker's own end is `commands/worker`.

mod packed_problem;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use judge_cluster::{Dispatcher, IfUnreachable, Link, NatsOptions};
use judge_engine::VERSION;
use judge_model::error::Result;
use judge_model::event::Events;
use judge_model::workers::Fleet;
use judge_report::wording::{InWords, NO_WORKER};

pub use self::packed_problem::PackedProblem;
use crate::cli::args::NatsArgs;

const PASSWORD_VARIABLE: &str = "JUDGE_NATS_PASSWORD";
const LOOK_INTERVAL: Duration = Duration::from_millis(500);
/// Workers answer the roll call well within this time.
const TIME_TO_BE_HEARD: Duration = Duration::from_secs(3);

pub struct Workers {
    pub dispatcher: Dispatcher,
    events: Events,
}

/// Nothing without `--nats`.
pub fn nats_options(args: &NatsArgs) -> Option<NatsOptions> {
    Some(NatsOptions {
        url: args.nats.clone()?,
        password: std::env::var(PASSWORD_VARIABLE)
            .ok()
            .filter(|password| !password.is_empty()),
        authority: args.nats_ca.clone(),
        certificate_and_key: args.nats_cert.clone().zip(args.nats_key.clone()),
    })
}

impl Workers {
    pub async fn connect(
        args: &NatsArgs,
        if_unreachable: IfUnreachable,
        events: &Events,
    ) -> Result<Option<Self>> {
        let Some(options) = nats_options(args) else {
            return Ok(None);
        };
        let link = Link::open(&options, if_unreachable, events.clone()).await?;
        let dispatcher = Dispatcher::new(link, VERSION)?;
        if if_unreachable == IfUnreachable::Fail {
            dispatcher.check_work_queue().await?;
        }
        Ok(Some(Self {
            dispatcher,
            events: events.clone(),
        }))
    }

    /// Listens to the workers until `work` is done. `show` is given their state now and then.
    pub async fn during<T>(
        &self,
        work: impl Future<Output = Result<T>>,
        show: impl Fn(Fleet),
    ) -> Result<T> {
        let outcome = tokio::select! {
            outcome = work => outcome,
            error = self.dispatcher.listen() => Err(error),
            never = self.watch_fleet(show) => match never {},
        };
        self.dispatcher.flush().await;
        outcome
    }

    async fn watch_fleet(&self, show: impl Fn(Fleet)) -> std::convert::Infallible {
        let mut known_outliers = HashSet::new();
        let mut empty_since = Some(Instant::now());
        loop {
            let fleet = self.dispatcher.fleet();
            for outlier in fleet.outliers() {
                if known_outliers.insert(outlier.worker.name.clone()) {
                    self.events.warning(outlier.in_words());
                }
            }
            if self.dispatcher.load().places > 0 {
                empty_since = Some(Instant::now());
            } else if empty_since
                .take_if(|since| since.elapsed() > TIME_TO_BE_HEARD)
                .is_some()
            {
                self.events.note(NO_WORKER);
            }
            show(fleet);
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
    }
}
