//! The assignments that have opened, with one's own scores.

use askama::Template;
use axum::response::Response;
use judge_model::score::Number;
use judge_model::student_view::FeedbackPolicy;

use super::standing::StandingView;
use super::terms::Terms;
use super::words::out_of;
use super::{Frame, Link};
use crate::course::ServedAssignment;
use crate::failure::Outcome;
use crate::gradebook::{Gradebook, Standing};
use crate::web::request::Request;
use crate::web::{paths, reply};

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage {
    frame: Frame,
    assignments: Vec<AssignmentCard>,
    /// For staff: the problems that are in no assignment.
    unset: Vec<Link>,
}

struct AssignmentCard {
    title: String,
    terms: Terms,
    total: Option<String>,
    problems: Vec<ProblemRow>,
    comments: Vec<String>,
}

struct ProblemRow {
    link: Link,
    standing: StandingView,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let (user, course) = (request.user()?, &request.course);
    let mut assignments = Vec::new();
    for assignment in course.assignments_seen_by(user, request.now) {
        assignments.push(card(request, assignment)?);
    }
    assignments.sort_by_key(|card| card.terms.has_closed);
    let mut unset = Vec::new();
    for served in &course.problems {
        if user.is_staff()
            && !course
                .assignments
                .iter()
                .any(|assignment| assignment.holds(served.id()))
        {
            unset.push(Link::new(
                &served.problem.title,
                paths::problem(served.id()),
            ));
        }
    }
    reply::page(&HomePage {
        frame: Frame::new(request, "Problems"),
        assignments,
        unset,
    })
}

fn card(request: &Request<'_>, assignment: &ServedAssignment) -> Outcome<AssignmentCard> {
    let user = request.user()?;
    let gradebook = Gradebook::open(&request.db, &request.course, assignment)?;
    let standing = gradebook.standing_of(user)?;
    let policy = gradebook.policy_for(user, request.now);
    let mut problems = Vec::new();
    for (served, own) in assignment.problems.iter().zip(&standing.problems) {
        problems.push(ProblemRow {
            link: Link::new(
                &served.problem.title,
                paths::in_assignment(paths::problem(served.id()), assignment.stored_id()),
            ),
            standing: StandingView::for_its_owner(&gradebook, user, served, own, policy),
        });
    }
    Ok(AssignmentCard {
        title: assignment.title.clone(),
        terms: Terms::new(request, &gradebook, user),
        total: shown_total(&standing, policy),
        problems,
        comments: if gradebook.rules.is_released {
            standing.comments.clone()
        } else {
            Vec::new()
        },
    })
}

fn shown_total(standing: &Standing, policy: FeedbackPolicy) -> Option<String> {
    if policy == FeedbackPolicy::Samples {
        return None;
    }
    let grades = standing.problems.iter().map(|problem| &problem.shown_grade);
    let total = Number::sum(grades.clone().map(|grade| grade.score))?;
    Some(out_of(
        total,
        Number::sum(grades.map(|grade| Some(grade.max_score)))?,
    ))
}
