//! A problem: its statement and files, the editor, and one's own work on it.

use askama::Template;
use axum::response::Response;
use judge_model::handout::{Sample, markup};
use judge_report::rules::{LabelledRule, rules_of};
use judge_report::statement::{self, StatementLinks, media_type_of_picture};

use super::editor::Editor;
use super::history::HistoryTable;
use super::standing::StandingView;
use super::terms::Terms;
use super::{Frame, Link};
use crate::course::{FileBytes, PublicFile, ServedProblem};
use crate::database::submissions::{self, Filter};
use crate::failure::{Failure, Outcome};
use crate::gradebook::Gradebook;
use crate::web::request::Request;
use crate::web::seen_submission::SeenSubmission;
use crate::web::{paths, reply};

const RECENT_SUBMISSIONS: u32 = 5;

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    frame: Frame,
    /// Nothing for a problem that is in no assignment.
    own: Option<OwnWork>,
    statement_html: String,
    samples: &'a [Sample],
    rules: Vec<LabelledRule>,
    files: Vec<Link>,
    editor: Editor,
}

struct OwnWork {
    assignment: Option<String>,
    terms: Terms,
    standing: StandingView,
    history: HistoryTable,
    /// To the whole history, if this is not all of it.
    more: Option<Link>,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let served = request.problem()?;
    let gradebook = gradebook_to_show(request, served)?;
    let files_path = format!("{}/files", paths::problem(served.id()));
    let link_to = |file: PublicFile| {
        Link::new(
            &file.name,
            format!("{files_path}/{}", paths::encode_path(&file.name)),
        )
    };
    reply::page(&ProblemPage {
        frame: Frame::new(request, &served.problem.title),
        own: gradebook
            .as_ref()
            .map(|gradebook| own_work(request, gradebook, served))
            .transpose()?,
        statement_html: statement_html(served),
        samples: &served.handout.samples,
        rules: rules_of(&served.handout),
        files: given_files(served).into_iter().map(link_to).collect(),
        editor: Editor::new(request, served, gradebook.as_ref())?,
    })
}

/// That of the assignment in the query. Without one, it is the first that is open, or else the last.
fn gradebook_to_show<'a>(
    request: &'a Request<'_>,
    served: &ServedProblem,
) -> Outcome<Option<Gradebook<'a>>> {
    let user = request.user()?;
    let named = request.head.query.get("assignment");
    let mut last = None;
    for assignment in request.course.assignments_seen_by(user, request.now) {
        if !assignment.holds(served.id()) || named.is_some_and(|id| id != assignment.id) {
            continue;
        }
        let gradebook = Gradebook::open(&request.db, &request.course, assignment)?;
        if !gradebook.has_closed_for(user, request.now) {
            return Ok(Some(gradebook));
        }
        last = Some(gradebook);
    }
    if named.is_some() && last.is_none() {
        return Err(Failure::not_found());
    }
    Ok(last)
}

fn own_work(
    request: &Request<'_>,
    gradebook: &Gradebook<'_>,
    served: &ServedProblem,
) -> Outcome<OwnWork> {
    let (user, assignment) = (request.user()?, gradebook.assignment);
    let standing = gradebook.standing_of(user)?;
    let standing = &standing.problems[assignment
        .index_of(served.id())
        .ok_or_else(Failure::not_found)?];
    let policy = gradebook.policy_for(user, request.now);
    let filter = Filter {
        user: Some(user.id),
        problem: Some(served.id()),
        assignment: Some(assignment.stored_id()),
        limit: Some(RECENT_SUBMISSIONS),
        ..Filter::default()
    };
    let recent = SeenSubmission::each(request, submissions::list(&request.db, &filter)?)?;
    let mut more = None;
    if standing.submission_count > recent.len() {
        let query = [
            ("user", Some(user.login.as_str())),
            ("problem", filter.problem),
            ("assignment", assignment.stored_id()),
        ];
        more = Some(Link::new(
            format!("All {} submissions", standing.submission_count),
            paths::with_query("/submissions", &query),
        ));
    }
    Ok(OwnWork {
        assignment: assignment
            .stated
            .as_ref()
            .map(|stated| stated.title.clone()),
        terms: Terms::new(request, gradebook, user),
        standing: StandingView::for_its_owner(gradebook, user, served, standing, policy),
        history: HistoryTable::of_one_problem(request, &recent)?,
        more,
    })
}

fn statement_html(served: &ServedProblem) -> String {
    let address_here = |address: &str| {
        let path = markup::local_path(address)?;
        served
            .statement_files
            .iter()
            .find(|file| file.path == path)?;
        Some(format!(
            "{}/statement/{}",
            paths::problem(served.id()),
            paths::encode_path(&path)
        ))
    };
    let links = StatementLinks {
        picture: &address_here,
        file: &address_here,
    };
    let markdown =
        statement::without_title(served.handout.statement.as_deref().unwrap_or_default());
    // The pages' policy allows no style in an attribute.
    statement::to_html(markdown, &links)
        .replace("<th style=\"text-align: ", "<th class=\"align-")
        .replace("<td style=\"text-align: ", "<td class=\"align-")
}

fn given_files(served: &ServedProblem) -> Vec<PublicFile> {
    let mut files = Vec::new();
    for file in &served.starter {
        files.push(PublicFile {
            name: format!("starter/{}", file.path),
            bytes: FileBytes::Held(file.bytes.clone()),
        });
    }
    files.extend(served.other_files.iter().cloned());
    files
}

/// A name is only ever looked up among the files that were found fit for students, and never on the disk.
pub fn given_file(request: &Request<'_>) -> Outcome<Response> {
    let name = request.head.parameter("path");
    let files = given_files(request.problem()?);
    let file = files
        .iter()
        .find(|file| file.name == name)
        .ok_or_else(Failure::not_found)?;
    reply::download_bytes(name, &file.bytes)
}

pub fn statement_file(request: &Request<'_>) -> Outcome<Response> {
    let name = request.head.parameter("path");
    let mut files = request.problem()?.statement_files.iter();
    let file = files
        .find(|file| file.path == name)
        .ok_or_else(Failure::not_found)?;
    Ok(match media_type_of_picture(name) {
        Some(media_type) => reply::picture(&media_type, &file.bytes),
        None => reply::download(name, file.bytes.to_vec()),
    })
}
