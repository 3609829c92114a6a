//! The class at a glance: what needs attention, the queue, the assignments, and the problems to rejudge.

use askama::Template;
use axum::response::Response;
use judge_model::text::count;

use super::AssignmentHeading;
use crate::database::rejudges::{self, Rejudge};
use crate::database::submissions::{self, SubmissionCount};
use crate::database::{queue, users};
use crate::failure::Outcome;
use crate::gradebook::Gradebook;
use crate::web::pages::{Frame, Link};
use crate::web::request::Request;
use crate::web::{paths, reply};

/// Listed for each problem.
const MOST_REJUDGES: u32 = 3;

#[derive(Template)]
#[template(path = "staff/overview.html")]
struct OverviewPage {
    frame: Frame,
    student_count: usize,
    queue: String,
    ungraded: Option<String>,
    warnings: Vec<String>,
    assignments: Vec<AssignmentRow>,
    problems: Vec<ProblemRow>,
}

struct AssignmentRow {
    heading: AssignmentHeading,
    submissions: String,
}

struct ProblemRow {
    link: Link,
    rejudge_path: String,
    outdated_count: u32,
    id: String,
    rejudges: Vec<Link>,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let (db, course) = (&request.db, &request.course);
    let counts = submissions::counts_by_problem(db)?;
    let mut assignments = Vec::new();
    for assignment in &course.assignments {
        let own = counts
            .iter()
            .filter(|one| one.assignment.as_deref() == assignment.stored_id());
        assignments.push(AssignmentRow {
            heading: AssignmentHeading::new(request, &Gradebook::open(db, course, assignment)?)?,
            submissions: count(own.map(|one| one.count as usize).sum(), "submission"),
        });
    }
    let mut warnings = super::workers::warnings(request)?;
    warnings.extend(course.warnings.clone());
    warnings.extend(
        counts
            .iter()
            .filter_map(|one| warning_if_homeless(request, one)),
    );
    let length = queue::length(db)?;
    let ungraded = submissions::count_ungraded(db)? as usize;
    reply::page(&OverviewPage {
        frame: Frame::new(request, "Class"),
        student_count: users::students(db)?.len(),
        queue: format!(
            "{} running, {} waiting, and {} to be judged again",
            length.running, length.live, length.rejudges
        ),
        ungraded: (ungraded > 0).then(|| count(ungraded, "submission")),
        warnings,
        assignments,
        problems: problem_rows(request)?,
    })
}

fn warning_if_homeless(request: &Request<'_>, one: &SubmissionCount) -> Option<String> {
    if request
        .course
        .assignment_for(one.assignment.as_deref(), &one.problem)
        .is_some()
    {
        return None;
    }
    let (submissions, problem) = (count(one.count as usize, "submission"), &one.problem);
    Some(match &one.assignment {
        Some(id) => format!(
            "No grade includes the {submissions} on {problem} for {id}, since judge.toml no longer has that assignment with that problem. Put it back to have them count."
        ),
        None => format!(
            "No grade includes the {submissions} on {problem} from when the course had no assignments, or had that problem."
        ),
    })
}

fn problem_rows(request: &Request<'_>) -> Outcome<Vec<ProblemRow>> {
    let mut rows = Vec::new();
    for served in &request.course.problems {
        let id = served.id();
        let latest = rejudges::latest_of(&request.db, id, MOST_REJUDGES)?;
        let link_to = |rejudge: &Rejudge| {
            Link::new(
                request.time(rejudge.started_at),
                format!("/staff/rejudges/{}", rejudge.id),
            )
        };
        rows.push(ProblemRow {
            link: Link::new(
                &served.problem.title,
                paths::with_query("/submissions", &[("problem", Some(id))]),
            ),
            rejudge_path: format!("/staff/problems/{}/rejudge", paths::encode(id)),
            outdated_count: submissions::count_outdated(&request.db, id, served.version)?,
            id: id.to_owned(),
            rejudges: latest.iter().map(link_to).collect(),
        });
    }
    Ok(rows)
}
