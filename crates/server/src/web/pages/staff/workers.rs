//! The queue, its waiting times, and the machines that judge.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use judge_model::text::count;
use judge_model::workers::{Fleet, Toolset, WorkerState, WorkerStatus};
use judge_report::wording::{InWords, NO_WORKER};

use crate::database::queue::{self, QueueLength};
use crate::failure::Outcome;
use crate::live::Topic;
use crate::web::events::{LiveHandler, LivePart};
use crate::web::pages::Frame;
use crate::web::pages::words::{Tone, sentence};
use crate::web::reply;
use crate::web::request::Request;

#[derive(Template)]
#[template(path = "staff/workers.html")]
struct WorkersPage {
    frame: Frame,
    state: QueueAndWorkers,
}

#[derive(Template)]
#[template(path = "staff/workers_state.html")]
struct QueueAndWorkers {
    warnings: Vec<String>,
    length: QueueLength,
    waits: Vec<String>,
    /// Nothing if this machine judges.
    workers: Option<Vec<WorkerRow>>,
}

struct WorkerRow {
    name: String,
    state: String,
    tone: Tone,
    /// Empty until it has tested itself.
    details: String,
    load: String,
}

pub const LIVE_STATE: LiveHandler = LiveHandler {
    topic: |_| Ok(Topic::Grades),
    render: |request| {
        Ok(LivePart {
            html: QueueAndWorkers::new(request)?.render()?,
            is_final: false,
        })
    },
    pause: Duration::from_secs(1),
    refresh: Duration::from_secs(1),
};

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    reply::page(&WorkersPage {
        frame: Frame::new(request, "Queue and workers"),
        state: QueueAndWorkers::new(request)?,
    })
}

/// Empty if this machine judges.
pub fn warnings(request: &Request<'_>) -> Outcome<Vec<String>> {
    let Some(fleet) = request.site.live.fleet() else {
        return Ok(Vec::new());
    };
    let mut warnings = Vec::from_iter(fleet.trouble.clone());
    if !has_worker_for(&fleet, &Toolset::new()) {
        warnings.push(NO_WORKER.to_owned());
    }
    for (needs, waiting) in queue::waiting_by_needs(&request.db)? {
        if !has_worker_for(&fleet, &needs) {
            let submissions = count(waiting as usize, "submission");
            warnings.push(format!(
                "no worker has {}, which holds up {submissions}",
                Vec::from_iter(needs).join(" and ")
            ));
        }
    }
    warnings.extend(fleet.outliers().iter().map(InWords::in_words));
    Ok(warnings.iter().map(|warning| sentence(warning)).collect())
}

fn has_worker_for(fleet: &Fleet, needs: &Toolset) -> bool {
    fleet.workers.iter().any(|worker| worker.can_take(needs))
}

impl QueueAndWorkers {
    fn new(request: &Request<'_>) -> Outcome<Self> {
        let length = queue::length(&request.db)?;
        let mut waits = Vec::new();
        if length.oldest_live.is_some() {
            waits.push(format!(
                "The oldest has waited for {:.0} s.",
                length.longest_wait_seconds(request.now)
            ));
        }
        if let Some(recent) = request.site.live.recent_waits() {
            waits.push(format!(
                "Of the last {}, half had their turn within {:.1} s, and 95% within {:.1} s.",
                count(recent.count, "submission"),
                recent.median,
                recent.long
            ));
        }
        let fleet = request.site.live.fleet();
        Ok(Self {
            warnings: warnings(request)?,
            length,
            waits,
            workers: fleet.map(|fleet| fleet.workers.iter().map(WorkerRow::new).collect()),
        })
    }
}

impl WorkerRow {
    fn new(worker: &WorkerStatus) -> Self {
        let tools: Vec<&str> = worker.tools.iter().map(String::as_str).collect();
        let details = worker.fixed_work_ms.map(|time| {
            format!(
                "The fixed program takes {time:.1} ms · {}",
                tools.join(", ")
            )
        });
        Self {
            name: worker.name.clone(),
            state: worker.state.in_words(),
            tone: match worker.state {
                WorkerState::Working => Tone::Good,
                WorkerState::SelfTesting | WorkerState::Stopping => Tone::Open,
                WorkerState::Paused | WorkerState::Refused(_) => Tone::Bad,
            },
            details: details.unwrap_or_default(),
            load: format!("{} of {} jobs", worker.running, worker.places),
        }
    }
}
