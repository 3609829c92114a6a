//! Figures for Prometheus.

use axum::response::Response;
use judge_model::workers::{Fleet, WorkerState, WorkerStatus};

use super::openapi::{Answer, Operation};
use crate::database::{queue, submissions};
use crate::failure::Outcome;
use crate::web::reply;
use crate::web::request::Request;

pub static SHOW: Operation = Operation {
    id: "getMetrics",
    summary: "Gives teachers the server's figures, as Prometheus text",
    answer: Answer::Text,
    ..Operation::PLAIN
};

pub fn show(request: &Request<'_>) -> Outcome<Response> {
    let queue = queue::length(&request.db)?;
    let gauges = [
        (
            "judge_queue_live",
            "Submissions and trials that wait.",
            f64::from(queue.live),
        ),
        (
            "judge_queue_rejudges",
            "Submissions that wait to be judged again.",
            f64::from(queue.rejudges),
        ),
        (
            "judge_queue_running",
            "Submissions and trials that are being judged.",
            f64::from(queue.running),
        ),
        (
            "judge_queue_longest_wait_seconds",
            "How long the oldest live work has waited.",
            queue.longest_wait_seconds(request.now),
        ),
        (
            "judge_submissions",
            "Submissions that were handed in.",
            f64::from(submissions::count_handed_in(&request.db)?),
        ),
        (
            "judge_submissions_ungraded",
            "Submissions whose result is a judge error.",
            f64::from(submissions::count_ungraded(&request.db)?),
        ),
        (
            "judge_connections",
            "Connections that are open.",
            request.site.capacity.connection_count() as f64,
        ),
        (
            "judge_course_broken",
            "1 while an edit keeps the course's files from being served.",
            f64::from(request.site.course_error().is_some()),
        ),
    ];
    let mut text = String::new();
    for (name, help, value) in gauges {
        text += &gauge(name, help, [(String::new(), value)]);
    }
    let waits = request.site.live.recent_waits();
    let quantiles = waits
        .iter()
        .flat_map(|waits| [("0.5", waits.median), ("0.95", waits.long)]);
    text += &gauge(
        "judge_queue_recent_wait_seconds",
        "How long the latest live work waited for its turn.",
        quantiles.map(|(share, seconds)| (label("share", share), seconds)),
    );
    if let Some(fleet) = request.site.live.fleet() {
        text += &fleet_gauges(&fleet);
    }
    Ok(reply::text(text))
}

fn fleet_gauges(fleet: &Fleet) -> String {
    let is_working = |worker: &WorkerStatus| worker.state == WorkerState::Working;
    let working_count = fleet
        .workers
        .iter()
        .filter(|worker| is_working(worker))
        .count();
    let of_all = |name, help, value: f64| gauge(name, help, [(String::new(), value)]);
    // Prometheus refuses a page on which two lines have the same labels.
    let mut workers: Vec<&WorkerStatus> = fleet.workers.iter().collect();
    workers.dedup_by_key(|worker| &worker.name);
    let of_each = |name, help, value: &dyn Fn(&WorkerStatus) -> Option<f64>| {
        let samples = workers
            .iter()
            .filter_map(|worker| Some((label("worker", &worker.name), value(worker)?)));
        gauge(name, help, samples)
    };
    [
        of_all(
            "judge_nats_usable",
            "1 while jobs can be sent through NATS.",
            fleet.trouble.is_none().into(),
        ),
        of_all(
            "judge_workers",
            "Workers that take jobs.",
            working_count as f64,
        ),
        of_all(
            "judge_workers_outliers",
            "Workers that are much slower or faster than the usual one.",
            fleet.outliers().len() as f64,
        ),
        of_each(
            "judge_worker_working",
            "1 unless it is testing itself, paused, stopping or refused.",
            &|worker| Some(is_working(worker).into()),
        ),
        of_each(
            "judge_worker_places",
            "How many jobs it takes at once.",
            &|worker| Some(worker.places as f64),
        ),
        of_each("judge_worker_running", "How many jobs it has.", &|worker| {
            Some(worker.running as f64)
        }),
        of_each(
            "judge_worker_fixed_work_seconds",
            "Its CPU time for a fixed program.",
            &|worker| Some(worker.fixed_work_ms? / 1e3),
        ),
    ]
    .concat()
}

/// Each sample has its labels, in their braces.
fn gauge(name: &str, help: &str, samples: impl IntoIterator<Item = (String, f64)>) -> String {
    let mut text = format!("# HELP {name} {help}\n# TYPE {name} gauge\n");
    for (labels, value) in samples {
        text += &format!("{name}{labels} {value}\n");
    }
    text
}

/// `value` is one line.
fn label(name: &str, value: &str) -> String {
    let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
    format!("{{{name}=\"{escaped}\"}}")
}
