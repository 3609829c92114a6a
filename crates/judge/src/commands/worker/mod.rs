//! `judge worker`: judges what servers and gradings send through NATS.

mod shift;
mod unpacked_problem;

use std::time::Duration;

use judge_cluster::{IfUnreachable, Link, Worker};
use judge_engine::VERSION;
use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::text::escape_line;
use judge_model::workers::WorkerState;
use judge_report::progress::{Progress, print_error};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::SetOnce;

use self::shift::{Shift, ShiftSetup};
use crate::cli::args::{Global, IsolationChoice, WorkerArgs};
use crate::cli::{Exit, output};
use crate::remote::nats_options;
use crate::session::engine_options;

/// So that a core which becomes free has work waiting.
const PLACES_PER_CORE: usize = 2;
/// A new engine finds upgraded compilers, and lets go of all that the old one has remembered.
const SHIFT_LENGTH: Duration = Duration::from_secs(3600);
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

struct WorkerRun<'a> {
    worker: &'a Worker,
    setup: ShiftSetup<'a>,
    told_to_stop: &'a SetOnce<()>,
}

pub async fn command(global: &Global, args: &WorkerArgs) -> Result<Exit> {
    if matches!(global.isolation, IsolationChoice::None) {
        return Err(Error::input("a worker never runs with --isolation none, since any student could then read the tests and forge results")
            .help("leave the flag out; `judge doctor` shows which levels work here"));
    }
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::judge)?;
    let progress = Progress::without_bar();
    let events = progress.events();
    let nats = nats_options(&args.nats).ok_or_else(|| Error::input("a worker needs --nats"))?;
    let setup = ShiftSetup {
        options: engine_options(global),
        languages: &args.languages,
        secrets: nats.files(),
        events: events.clone(),
    };
    let name = escape_line(args.name.clone().unwrap_or_else(usual_name));
    let link = Link::open(&nats, IfUnreachable::KeepTrying, events.clone()).await?;
    let worker = Worker::new(
        link,
        &name,
        VERSION,
        setup.options.parallel_runs * PLACES_PER_CORE,
    )?;

    let told_to_stop = SetOnce::new();
    let second_signal = async {
        terminate.recv().await;
        events.note("finishing the jobs that are running; a second SIGTERM ends them");
        let _ = told_to_stop.set(());
        terminate.recv().await;
    };
    let run = WorkerRun {
        worker: &worker,
        setup,
        told_to_stop: &told_to_stop,
    };
    let exit = tokio::select! {
        biased;
        error = worker.keep_in_touch() => Err(error),
        () = second_signal => Ok(Exit::Terminated),
        outcome = run.work_until_stopped(global, &name) => outcome.map(|()| Exit::Success),
    };
    worker.say_goodbye().await;
    exit
}

fn usual_name() -> String {
    format!(
        "{}-{}",
        rustix::system::uname().nodename().to_string_lossy(),
        std::process::id()
    )
}

impl WorkerRun<'_> {
    /// Only the first self-test can end it. A machine that has worked may well work again.
    async fn work_until_stopped(&self, global: &Global, name: &str) -> Result<()> {
        self.events()
            .note("testing this machine's languages, which can take a minute");
        let Some(first) = self
            .unless_stopped(Shift::start(&self.setup))
            .await
            .transpose()?
        else {
            return Ok(());
        };
        announce(global, name, &first)?;
        let mut next = Ok(first);
        let mut pause = FIRST_PAUSE;
        loop {
            let state = match next {
                Ok(shift) => self.work_through(shift, &mut pause).await,
                Err(error) => {
                    print_error(&error);
                    WorkerState::Paused
                }
            };
            if state == WorkerState::Paused {
                self.rest(&mut pause).await;
            }
            match self.unless_stopped(Shift::start(&self.setup)).await {
                Some(shift) => next = shift,
                None => return Ok(()),
            }
        }
    }

    /// Returns the state that it has ended in.
    async fn work_through(&self, shift: Shift, pause: &mut Duration) -> WorkerState {
        self.worker
            .set_self_test_results(shift.tools.clone(), shift.fixed_work_ms);
        let end = async {
            tokio::select! {
                biased;
                _ = self.told_to_stop.wait() => WorkerState::Stopping,
                () = shift.too_many_faults.notified() => WorkerState::Paused,
                () = tokio::time::sleep(SHIFT_LENGTH) => WorkerState::SelfTesting,
            }
        };
        let state = self
            .worker
            .work(end, async |job| shift.judge(job).await)
            .await;
        if shift.has_had_success() {
            *pause = FIRST_PAUSE;
        }
        state
    }

    async fn rest(&self, pause: &mut Duration) {
        self.worker.set_state(WorkerState::Paused);
        self.events().warning(format!(
            "pausing for {} s after faults, and then testing this machine again",
            pause.as_secs()
        ));
        self.unless_stopped(tokio::time::sleep(*pause)).await;
        *pause = LONGEST_PAUSE.min(*pause * 2);
    }

    async fn unless_stopped<T>(&self, step: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            _ = self.told_to_stop.wait() => None,
            value = Box::pin(step) => Some(value),
        }
    }

    fn events(&self) -> &Events {
        &self.setup.events
    }
}

fn announce(global: &Global, name: &str, shift: &Shift) -> Result<()> {
    let started =
        json!({ "name": name, "tools": shift.tools, "fixed_work_ms": shift.fixed_work_ms });
    output::print(global, &started, |page| {
        let tools: Vec<&str> = shift.tools.iter().map(String::as_str).collect();
        page.line(format!(
            "{name} is ready. It runs the fixed program in {:.1} ms.",
            shift.fixed_work_ms
        ));
        page.line(format!("It takes {}.", tools.join(", ")));
    })
}
