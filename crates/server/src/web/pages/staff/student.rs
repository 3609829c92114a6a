//! One student in one assignment: their work, and the forms for marks, overrides and an extension.

use askama::Template;
use axum::response::Response;
use judge_course::marks::MarkPlace;
use judge_course::site_decisions::SiteMark;
use judge_model::marks::{RubricItem, WorkVersion};

use super::decisions::{hash_of_marks, marks_on};
use crate::course::ServedProblem;
use crate::database::users::{self, User};
use crate::failure::Outcome;
use crate::gradebook::{Gradebook, ProblemStanding};
use crate::web::pages::history::HistoryTable;
use crate::web::pages::standing::StandingView;
use crate::web::pages::submission::{ShownSource, shown_sources};
use crate::web::pages::terms::Terms;
use crate::web::pages::{Frame, Link};
use crate::web::request::Request;
use crate::web::seen_submission::SeenSubmission;
use crate::web::{paths, reply};

const MOST_SUBMISSIONS: usize = 10;

#[derive(Template)]
#[template(path = "staff/student.html")]
struct StudentPage {
    frame: Frame,
    grid: Link,
    login: String,
    person_path: String,
    log_path: String,
    previous: Option<Link>,
    next: Option<Link>,
    terms: Terms,
    total: String,
    extension_due: String,
    extension_reason: String,
    problems: Vec<ProblemPart>,
}

struct ProblemPart {
    id: String,
    title: String,
    standing: StandingView,
    history: HistoryTable,
    more: Option<Link>,
    sources: Vec<ShownSource>,
    /// Nothing where there can be no marks.
    marks: Option<MarksForm>,
    override_score: String,
    override_reason: String,
}

struct MarksForm {
    /// Of the sources that the page shows.
    version: String,
    /// Of the marks that the page shows, so that one marker does not undo another's.
    basis: String,
    items: Vec<ItemField>,
    comment: String,
    comments_in_sheets: Vec<String>,
}

struct ItemField {
    item: RubricItem,
    points: String,
    comment: String,
    /// What the sheets say, and whether the work has changed.
    notes: Vec<String>,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let (gradebook, student) = (request.gradebook()?, request.student()?);
    let assignment = gradebook.assignment;
    let standing = gradebook.standing_of(&student)?;
    let mut problems = Vec::new();
    for (served, own) in assignment.problems.iter().zip(&standing.problems) {
        problems.push(problem_part(request, &gradebook, &student, served, own)?);
    }
    let class = users::students(&request.db)?;
    let place = class
        .iter()
        .position(|other| other.id == student.id)
        .unwrap_or_default();
    let neighbour = |index: usize| {
        class
            .get(index)
            .map(|other| Link::new(&other.name, paths::student(&assignment.id, other)))
    };
    let mut extensions = gradebook.rules.from_site.extensions.iter();
    let extension = extensions.find(|extension| extension.student == student.login);
    reply::page(&StudentPage {
        frame: Frame::new(request, &student.name),
        grid: Link::new(&assignment.title, paths::grid(&assignment.id)),
        person_path: format!("/staff/people/{}", paths::encode(&student.login)),
        log_path: paths::with_query(
            "/staff/log",
            &[("kind", Some("refusals")), ("find", Some(&student.login))],
        ),
        previous: place.checked_sub(1).and_then(neighbour),
        next: neighbour(place + 1),
        terms: Terms::new(request, &gradebook, &student),
        total: standing
            .total()
            .map_or("no total yet".to_owned(), |total| format!("total {total}")),
        extension_due: extension
            .map(|extension| extension.due.clone())
            .unwrap_or_default(),
        extension_reason: extension
            .map(|extension| extension.reason.clone())
            .unwrap_or_default(),
        login: student.login,
        problems,
    })
}

fn problem_part(
    request: &Request<'_>,
    gradebook: &Gradebook<'_>,
    student: &User,
    served: &ServedProblem,
    standing: &ProblemStanding,
) -> Outcome<ProblemPart> {
    let mut submissions = gradebook.submissions_of(student, served)?;
    let counted = standing.counted.as_ref().map(|counted| counted.id);
    let older = submissions.split_off(submissions.len().min(MOST_SUBMISSIONS));
    let mut more = None;
    if !older.is_empty() {
        let query = [
            ("user", Some(student.login.as_str())),
            ("problem", Some(served.id())),
        ];
        more = Some(Link::new(
            format!("All {} submissions", standing.submission_count),
            paths::with_query("/submissions", &query),
        ));
    }
    submissions.extend(
        older
            .into_iter()
            .find(|submission| Some(submission.id) == counted),
    );
    let mut overrides = gradebook.rules.from_site.overrides.iter();
    let decision = overrides.find(|one| one.student == student.login && one.problem == served.id());
    Ok(ProblemPart {
        id: served.id().to_owned(),
        title: served.problem.title.clone(),
        standing: StandingView::for_staff(gradebook, standing),
        history: HistoryTable::of_one_problem(
            request,
            &SeenSubmission::each(request, submissions)?,
        )?,
        more,
        sources: shown_sources(request, &standing.grade.files)?,
        marks: marks_form(gradebook, student, served, standing),
        override_score: decision
            .map(|decision| decision.score.to_string())
            .unwrap_or_default(),
        override_reason: decision
            .map(|decision| decision.reason.clone())
            .unwrap_or_default(),
    })
}

fn marks_form(
    gradebook: &Gradebook<'_>,
    student: &User,
    served: &ServedProblem,
    standing: &ProblemStanding,
) -> Option<MarksForm> {
    let all_marks = gradebook.rules.marks.as_ref()?;
    let own = marks_on(&gradebook.rules.from_site.marks, student, served.id());
    let on_item = |item: Option<&str>| own.iter().find(|mark| mark.item.as_deref() == item);
    let comment_of =
        |mark: Option<&SiteMark>| mark.map(|mark| mark.comment.clone()).unwrap_or_default();
    let comments_in_sheets = |item: Option<&str>| {
        let given = all_marks.on(&student.login, Some(served.id()), item);
        let mut comments = given
            .map(|given| given.comments.clone())
            .unwrap_or_default();
        comments.retain(|comment| *comment != comment_of(on_item(item)));
        comments
            .iter()
            .map(|comment| format!("A sheet says: {comment}"))
            .collect::<Vec<_>>()
    };
    let mut items = Vec::new();
    for item in &served.package.rubric {
        let name = Some(item.name.as_str());
        let mut notes = comments_in_sheets(name);
        let given = all_marks
            .on(&student.login, Some(served.id()), name)
            .and_then(|given| given.points.as_ref());
        if let Some(given) = given
            && matches!(given.place, MarkPlace::Sheet { .. })
        {
            notes.push(format!(
                "{} gives {} points. Points here count instead.",
                given.place, given.points
            ));
        }
        if standing
            .grade
            .marks
            .iter()
            .any(|mark| mark.item == item.name && mark.sources_changed)
        {
            notes.push("Other sources count now than were marked. The mark still holds; save it to confirm it.".to_owned());
        }
        items.push(ItemField {
            item: item.clone(),
            points: on_item(name)
                .and_then(|mark| mark.points)
                .map(|points| points.to_string())
                .unwrap_or_default(),
            comment: comment_of(on_item(name)),
            notes,
        });
    }
    Some(MarksForm {
        version: WorkVersion::of(&standing.grade.files).0,
        basis: hash_of_marks(&own),
        items,
        comment: comment_of(on_item(None)),
        comments_in_sheets: comments_in_sheets(None),
    })
}
