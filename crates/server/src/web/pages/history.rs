//! Lists of submissions.

use askama::Template;
use axum::response::Response;
use judge_model::lateness::Lateness;
use judge_model::student_view::FeedbackPolicy;

use super::words::{Tone, name_of_result, out_of};
use super::{Frame, Link};
use crate::database::submissions::Status;
use crate::failure::Outcome;
use crate::web::request::Request;
use crate::web::seen_submission::SeenSubmission;
use crate::web::{paths, reply};

const PAGE_LENGTH: u32 = 25;
const FILTERS: [&str; 4] = ["user", "problem", "assignment", "status"];

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryPage {
    frame: Frame,
    /// What the list is narrowed to.
    filters: Vec<String>,
    table: HistoryTable,
    older: Option<String>,
}

#[derive(Template)]
#[template(path = "history_table.html")]
pub struct HistoryTable {
    rows: Vec<HistoryRow>,
    shows_problems: bool,
    shows_people: bool,
}

struct HistoryRow {
    id: i64,
    time: String,
    person: Link,
    problem: String,
    verdict: String,
    tone: Tone,
    score: String,
    lateness: Option<String>,
    counts: bool,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let list = SeenSubmission::list(request, PAGE_LENGTH)?;
    let mut query = FILTERS
        .map(|name| (name, request.head.query.get(name)))
        .to_vec();
    let filters = query
        .iter()
        .filter_map(|(name, value)| Some(format!("{name} {}", (*value)?)))
        .collect();
    let before = list.next_before.map(|before| before.to_string());
    query.push(("before", before.as_deref()));
    reply::page(&HistoryPage {
        frame: Frame::new(request, "Submissions"),
        filters,
        table: HistoryTable {
            shows_problems: true,
            shows_people: request.user()?.is_staff(),
            ..HistoryTable::of_one_problem(request, &list.submissions)?
        },
        older: before
            .is_some()
            .then(|| paths::with_query("/submissions", &query)),
    })
}

impl HistoryTable {
    pub fn of_one_problem(request: &Request<'_>, submissions: &[SeenSubmission]) -> Outcome<Self> {
        Ok(Self {
            rows: submissions
                .iter()
                .map(|seen| HistoryRow::new(request, seen))
                .collect::<Outcome<_>>()?,
            shows_problems: false,
            shows_people: false,
        })
    }
}

impl HistoryRow {
    fn new(request: &Request<'_>, seen: &SeenSubmission) -> Outcome<Self> {
        let stored = &seen.stored;
        let (verdict, tone) = match (seen.summary(), stored.status) {
            (Some(summary), _) => (
                name_of_result(summary.verdict, seen.policy),
                Tone::of_verdict(summary.verdict),
            ),
            (None, Status::Running) => ("Running".to_owned(), Tone::Open),
            (None, _) => ("Queued".to_owned(), Tone::Open),
        };
        let served = request.course.problem(&stored.problem);
        let mut row = Self {
            id: stored.id,
            time: request.time_to_the_second(stored.submitted_at),
            person: Link::new(
                &seen.owner.name,
                paths::with_query("/submissions", &[("user", Some(&seen.owner.login))]),
            ),
            problem: served
                .map_or(&stored.problem, |served| &served.problem.title)
                .clone(),
            verdict,
            tone,
            score: score_in_words(seen),
            lateness: None,
            counts: false,
        };
        let Some(gradebook) = seen.gradebook(request)? else {
            return Ok(row);
        };
        let hand_in = gradebook.hand_in_of(&seen.owner, stored);
        row.lateness = match (
            &hand_in.lateness,
            seen.score_after_lateness(&gradebook, &hand_in),
        ) {
            (Lateness::AfterClosing(_), _) => Some("after closing".to_owned()),
            (Lateness::Late(_), Some(left)) if left.0 > 0.0 => Some(format!("late, leaves {left}")),
            (Lateness::Late(_), _) => Some("late".to_owned()),
            _ => None,
        };
        if seen.policy != FeedbackPolicy::Samples && !seen.owner.is_staff() {
            let standing = gradebook.standing_of(&seen.owner)?;
            let mut counted = standing
                .problems
                .iter()
                .filter_map(|problem| problem.counted.as_ref());
            row.counts = tone != Tone::Open && counted.any(|counted| counted.id == stored.id);
        }
        Ok(row)
    }
}

/// Empty if it has none.
pub fn score_in_words(seen: &SeenSubmission) -> String {
    match seen
        .summary()
        .map(|summary| (summary.score, summary.max_score))
    {
        Some((Some(passed), all)) if seen.policy == FeedbackPolicy::Samples => {
            format!("{passed} of {all} samples")
        }
        Some((Some(score), max_score)) => out_of(score, max_score),
        _ => String::new(),
    }
}
