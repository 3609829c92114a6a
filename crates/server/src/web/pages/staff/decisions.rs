//! Takes staff's forms: marks, overrides, extensions, and the release of marks.

use axum::response::Response;
use judge_course::marks::read_points;
use judge_course::site_decisions::{SiteExtension, SiteMark, SiteOverride};
use judge_model::digest::Digest;
use judge_model::lateness::WrittenTime;
use judge_model::marks::{RubricItem, WorkVersion};
use judge_model::score::Number;
use judge_model::text::escape_line;

use crate::course::ServedProblem;
use crate::database::decisions;
use crate::database::users::User;
use crate::failure::{Failure, Outcome};
use crate::gradebook::Gradebook;
use crate::web::form::{Form, as_typed};
use crate::web::request::Request;
use crate::web::{paths, reply};

/// An override may give a bonus. Beyond this many times the maximum, it is taken for a slip of the finger.
const MOST_TIMES_THE_MAXIMUM: f64 = 2.0;

pub fn marks_on(all: &[SiteMark], student: &User, problem: &str) -> Vec<SiteMark> {
    let own = all
        .iter()
        .filter(|mark| mark.student == student.login && mark.problem == problem);
    own.cloned().collect()
}

pub fn hash_of_marks(marks: &[SiteMark]) -> String {
    Digest::of(&marks).to_string()
}

pub fn mark(request: &Request<'_>) -> Outcome<Response> {
    let (gradebook, student) = (request.gradebook()?, request.student()?);
    if gradebook.assignment.stated.is_none() {
        return Err(Failure::conflict("Marks need an assignment in judge.toml."));
    }
    let (index, served) = problem_in_form(request, &gradebook)?;
    let marks = marks_in_form(&request.form, &student, served)?;
    let (assignment, problem) = (gradebook.assignment, served.id());
    let given: Vec<String> = marks.iter().map(mark_in_words).collect();
    let what = format!(
        "set the marks of {} on {problem} in {} to: {}",
        student.login,
        assignment.id,
        given.join("; ")
    );
    request.change(&what, |db| {
        let present = marks_on(&decisions::marks(db, assignment.decisions_id())?, &student, problem);
        if hash_of_marks(&present) != request.form.trimmed("basis") {
            return Err(Failure::conflict(
                "Somebody has changed these marks since this page was made, so nothing was saved. Copy what you typed, and reload.",
            ));
        }
        Ok(decisions::set_marks(db, assignment.decisions_id(), &student, problem, &marks)?)
    })?;
    Ok(back_to(
        &gradebook,
        &student,
        &format!("problem-{}", index + 1),
    ))
}

/// Those that are blank are left out.
fn marks_in_form(form: &Form, student: &User, served: &ServedProblem) -> Outcome<Vec<SiteMark>> {
    let mark = |item: Option<&str>, points, comment: &str| SiteMark {
        student: student.login.clone(),
        problem: served.id().to_owned(),
        item: item.map(str::to_owned),
        points,
        comment: as_typed(comment.trim()),
        version: WorkVersion(escape_line(form.trimmed("version"))),
    };
    let mut marks = Vec::new();
    for ((name, points), comment) in form
        .all("item")
        .zip(form.all("points"))
        .zip(form.all("item-comment"))
    {
        let Some(item) = served.package.rubric.iter().find(|item| item.name == name) else {
            return Err(Failure::conflict(
                "The rubric has changed, so nothing was saved. Copy what you typed, and reload.",
            ));
        };
        marks.push(mark(Some(name), points_for(item, points.trim())?, comment));
    }
    marks.push(mark(None, None, form.trimmed("comment")));
    marks.retain(|mark| mark.points.is_some() || !mark.comment.is_empty());
    Ok(marks)
}

fn points_for(item: &RubricItem, typed: &str) -> Outcome<Option<Number>> {
    if typed.is_empty() {
        return Ok(None);
    }
    read_points(typed, item.max_score).map(Some).map_err(|_| {
        Failure::bad_request(format!(
            "Nothing was saved. Give {} a plain number from 0 to {}.",
            item.name, item.max_score
        ))
    })
}

fn mark_in_words(mark: &SiteMark) -> String {
    let mut words = mark.item.clone().unwrap_or("comment".to_owned());
    if let Some(points) = mark.points {
        words += &format!(" {points}");
    }
    if !mark.comment.is_empty() {
        words += &format!(" “{}”", mark.comment);
    }
    words
}

pub fn override_score(request: &Request<'_>) -> Outcome<Response> {
    let (gradebook, student) = (request.gradebook()?, request.student()?);
    let (index, served) = problem_in_form(request, &gradebook)?;
    let (assignment, problem) = (gradebook.assignment, served.id());
    let subject = format!("{} on {problem} in {}", student.login, assignment.id);
    let mut what = format!("took back the override of {subject}");
    let mut decision = None;
    if !request.form.trimmed("score").is_empty() {
        let max_score = gradebook.summary_of(served).max_score;
        let score = score_in_form(&request.form, max_score)?;
        let reason = request.form.trimmed("reason");
        if reason.is_empty() {
            return Err(Failure::bad_request(
                "Nothing was saved. Give a reason, which the student and the gradebook show.",
            ));
        }
        what = format!("set the score of {subject} to {score}: {reason}");
        decision = Some(SiteOverride {
            student: student.login.clone(),
            problem: problem.to_owned(),
            score,
            reason: reason.to_owned(),
        });
    }
    request.change(&what, |db| {
        Ok(decisions::set_override(
            db,
            assignment.decisions_id(),
            &student,
            problem,
            decision.as_ref(),
        )?)
    })?;
    Ok(back_to(
        &gradebook,
        &student,
        &format!("problem-{}", index + 1),
    ))
}

fn score_in_form(form: &Form, max_score: Number) -> Outcome<Number> {
    let most = Number(max_score.0 * MOST_TIMES_THE_MAXIMUM);
    let typed = form.trimmed("score");
    let limit = if typed.contains('/') { max_score } else { most };
    read_points(typed, limit).map_err(|_| {
        Failure::bad_request(format!("Nothing was saved. The problem is worth {max_score}; give a plain number from 0 to {most}."))
    })
}

pub fn extend(request: &Request<'_>) -> Outcome<Response> {
    let (gradebook, student) = (request.gradebook()?, request.student()?);
    let (assignment, due) = (gradebook.assignment, request.form.trimmed("due"));
    let mut what = format!(
        "took back the extension of {} in {}",
        student.login, assignment.id
    );
    let mut extension = None;
    if !due.is_empty() {
        check_extends(&gradebook, due)?;
        let reason = request.form.trimmed("reason");
        what = format!(
            "gave {} until {due} in {}: {reason}",
            student.login, assignment.id
        );
        extension = Some(SiteExtension {
            student: student.login.clone(),
            due: due.to_owned(),
            reason: reason.to_owned(),
        });
    }
    request.change(&what, |db| {
        Ok(decisions::set_extension(
            db,
            assignment.decisions_id(),
            &student,
            extension.as_ref(),
        )?)
    })?;
    Ok(back_to(&gradebook, &student, "extension"))
}

fn check_extends(gradebook: &Gradebook<'_>, due: &str) -> Outcome<()> {
    let rules = &gradebook.assignment.late_rules;
    let time: WrittenTime = due
        .parse()
        .map_err(|cause| Failure::bad_request(format!("Nothing was saved: {cause}")))?;
    match rules.due.or(rules.closes) {
        None => Err(Failure::conflict(
            "Nothing was saved: there is no deadline to extend.",
        )),
        Some(usual) if time.as_deadline(&rules.zone) <= usual => Err(Failure::bad_request(
            "Nothing was saved: that is no later than the class's deadline.",
        )),
        Some(_) => Ok(()),
    }
}

pub fn release(request: &Request<'_>) -> Outcome<Response> {
    let assignment = request.gradebook()?.assignment;
    let id = assignment.decisions_id();
    if request.form.trimmed("released") == "yes" {
        request.change(&format!("released the marks of {}", assignment.id), |db| {
            Ok(decisions::release(db, id)?)
        })?;
    } else {
        request.change(&format!("hid the marks of {}", assignment.id), |db| {
            Ok(decisions::withdraw_release(db, id)?)
        })?;
    }
    Ok(reply::redirect(&paths::grid(&assignment.id)))
}

fn problem_in_form<'a>(
    request: &Request<'_>,
    gradebook: &Gradebook<'a>,
) -> Outcome<(usize, &'a ServedProblem)> {
    let index = gradebook
        .assignment
        .index_of(request.form.trimmed("problem"))
        .ok_or_else(Failure::not_found)?;
    Ok((index, &gradebook.assignment.problems[index]))
}

fn back_to(gradebook: &Gradebook<'_>, student: &User, part: &str) -> Response {
    reply::redirect(&format!(
        "{}#{part}",
        paths::student(&gradebook.assignment.id, student)
    ))
}
