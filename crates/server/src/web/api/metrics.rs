//! Figures for Prometheus.

use axum::response::Response;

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
    let waited = queue.oldest_live.map_or(0.0, |since| {
        request.now.duration_since(since).as_secs_f64().max(0.0)
    });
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
            waited,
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
        text += &format!("# HELP {name} {help}\n# TYPE {name} gauge\n{name} {value}\n");
    }
    Ok(reply::text(text))
}
