//! Starts a rejudge, and shows whose score it has moved.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use askama::Template;
use axum::response::Response;
use judge_model::score::Number;
use judge_model::verdict::Verdict;
use judge_report::wording::{judgement_message, score_or};

use crate::database::rejudges::{self, Rejudge, RejudgedSubmission};
use crate::database::submissions::{self, StoredSubmission};
use crate::database::{results, users};
use crate::failure::{Failure, Outcome};
use crate::gradebook::Gradebook;
use crate::live::Topic;
use crate::web::events::{LiveHandler, LivePart};
use crate::web::pages::{Frame, Link};
use crate::web::request::Request;
use crate::web::{paths, reply};

/// Of the submissions that changed. Every student whose grade moved is listed.
const MOST_LISTED: usize = 500;

#[derive(Template)]
#[template(path = "staff/rejudge.html")]
struct RejudgePage {
    frame: Frame,
    started_at: String,
    progress: Progress,
}

#[derive(Template)]
#[template(path = "staff/rejudge_progress.html")]
struct Progress {
    id: i64,
    submission_count: u32,
    left_count: u32,
    moved_grades: Vec<Change>,
    changed_count: usize,
    changed_submissions: Vec<Change>,
}

struct Change {
    link: Link,
    note: String,
    from: String,
    to: String,
}

pub const LIVE_PROGRESS: LiveHandler = LiveHandler {
    topic: |_| Ok(Topic::Grades),
    render: |request| {
        let progress = progress(request, &rejudge_in_path(request)?)?;
        Ok(LivePart {
            html: progress.render()?,
            is_final: progress.left_count == 0,
        })
    },
    pause: Duration::from_millis(500),
    refresh: Duration::from_secs(15),
};

pub fn queue_rejudge(request: &Request<'_>) -> Outcome<Rejudge> {
    let problem = request.problem()?.id();
    let what = format!("started a rejudge of {problem}");
    let rejudge = request.change(&what, |db| Ok(rejudges::start(db, problem, request.now)?))?;
    request.site.live.announce(Topic::Work);
    Ok(rejudge)
}

pub fn start(request: &Request<'_>) -> Outcome<Response> {
    Ok(reply::redirect(&format!(
        "/staff/rejudges/{}",
        queue_rejudge(request)?.id
    )))
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let rejudge = rejudge_in_path(request)?;
    reply::page(&RejudgePage {
        frame: Frame::new(request, format!("Rejudge of {}", rejudge.problem)),
        started_at: request.time(rejudge.started_at),
        progress: progress(request, &rejudge)?,
    })
}

fn rejudge_in_path(request: &Request<'_>) -> Outcome<Rejudge> {
    rejudges::with_id(&request.db, request.head.number("id")?)?.ok_or_else(Failure::not_found)
}

/// The changes are shown once it has ended, since a grade may move back and forth until then.
fn progress(request: &Request<'_>, rejudge: &Rejudge) -> Outcome<Progress> {
    // One that was running when the rejudge was started again is in the queue twice.
    let left_count = rejudges::count_left(&request.db, rejudge)?.min(rejudge.submission_count);
    let mut changed = Vec::new();
    if left_count == 0 {
        for result in rejudges::changed_by(&request.db, rejudge)? {
            changed.extend(
                submissions::with_id(&request.db, result.submission)?
                    .map(|stored| (stored, result)),
            );
        }
    }
    let listed = changed.iter().take(MOST_LISTED);
    Ok(Progress {
        id: rejudge.id,
        submission_count: rejudge.submission_count,
        left_count,
        moved_grades: moved_grades(request, rejudge, &changed)?,
        changed_count: changed.len(),
        changed_submissions: listed
            .map(|(stored, result)| change_of_submission(request, stored, result))
            .collect::<Outcome<_>>()?,
    })
}

fn change_of_submission(
    request: &Request<'_>,
    stored: &StoredSubmission,
    result: &RejudgedSubmission,
) -> Outcome<Change> {
    let in_words = |verdict: Verdict, score| {
        format!("{verdict} {}", score_or(score, ""))
            .trim_end()
            .to_owned()
    };
    let mut note = users::with_id(&request.db, stored.user)?.name;
    if result.score.is_none() && result.earlier_score.is_some() {
        let cause = judgement_message(&results::judgement(&request.db, result.result)?);
        note += &format!(". The earlier score stands, since the judge failed: {cause}");
    }
    Ok(Change {
        link: Link::new(
            format!("Submission {}", stored.id),
            paths::submission(stored.id),
        ),
        note,
        from: result
            .earlier_verdict
            .map_or("nothing".to_owned(), |verdict| {
                in_words(verdict, result.earlier_score)
            }),
        to: in_words(result.verdict, result.score),
    })
}

/// Each grade is worked out twice, from the submissions that there were at the start: without the new results, and with.
fn moved_grades(
    request: &Request<'_>,
    rejudge: &Rejudge,
    changed: &[(StoredSubmission, RejudgedSubmission)],
) -> Outcome<Vec<Change>> {
    let results: HashMap<i64, &RejudgedSubmission> = changed
        .iter()
        .map(|(stored, result)| (stored.id, result))
        .collect();
    let concerned: BTreeSet<_> = changed
        .iter()
        .map(|(stored, _)| (stored.assignment.as_deref(), stored.user))
        .collect();
    let mut moved = Vec::new();
    for (assignment, user) in concerned {
        let student = users::with_id(&request.db, user)?;
        let assignment = request.course.assignment_for(assignment, &rejudge.problem);
        let (Some(assignment), Some(served), false) = (
            assignment,
            request.course.problem(&rejudge.problem),
            student.is_staff(),
        ) else {
            continue;
        };
        let gradebook = Gradebook::open(&request.db, &request.course, assignment)?;
        let mut submissions = gradebook.submissions_of(&student, served)?;
        submissions.retain(|submission| submission.submitted_at <= rejudge.started_at);
        let grade_with = |score_of: fn(&RejudgedSubmission) -> (Verdict, Option<Number>)| {
            let mut then = submissions.clone();
            for submission in &mut then {
                if let (Some(result), Some(summary)) =
                    (results.get(&submission.id), &mut submission.on_all_tests)
                {
                    (summary.verdict, summary.score) = score_of(result);
                }
            }
            gradebook.score_without_marks(&student, served, &then)
        };
        let from = grade_with(RejudgedSubmission::before)?;
        let to = grade_with(RejudgedSubmission::after)?;
        if from != to {
            moved.push(Change {
                link: Link::new(&student.name, paths::student(&assignment.id, &student)),
                note: assignment.title.clone(),
                from: score_or(from, "ungraded"),
                to: score_or(to, "ungraded"),
            });
        }
    }
    Ok(moved)
}
