//! The pages. Each is a struct of plain words, which a template in `templates` lays out. They work without scripts.

pub mod account;
mod editor;
pub mod history;
pub mod home;
pub mod problem;
mod result;
pub mod signing_in;
pub mod staff;
mod standing;
pub mod submission;
pub mod submitting;
mod terms;
mod test_row;
mod words;

use askama::Template;
use axum::http::StatusCode;
use axum::response::Response;

use super::request::Request;
use super::{assets, gate, reply};
use crate::database::users::Role;
use crate::failure::{Failure, Outcome};

/// What every page has around its own part.
pub struct Frame {
    title: String,
    course: String,
    /// The name of whoever is signed in.
    name: Option<String>,
    is_staff: bool,
    is_teacher: bool,
    is_viewing_as_student: bool,
    /// For staff: why the course's files as they are now cannot be served.
    course_error: Option<String>,
    csrf: String,
    /// Starts the names of this user's drafts in the browser.
    draft_prefix: String,
    path: String,
    clock: String,
    asset_version: &'static str,
}

pub struct Link {
    text: String,
    path: String,
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct RefusalPage<'a> {
    frame: Frame,
    message: String,
    typed_sources: &'a [String],
}

impl Frame {
    fn new(request: &Request<'_>, title: impl Into<String>) -> Self {
        let user = request.caller.as_ref().map(|caller| &caller.user);
        let is_staff = user.is_some_and(|user| user.is_staff());
        let course_error = if is_staff {
            request.site.course_error()
        } else {
            None
        };
        Self {
            title: title.into(),
            course: request.course.title.clone(),
            name: user.map(|user| user.name.clone()),
            is_staff,
            is_teacher: user.is_some_and(|user| user.role == Role::Teacher),
            is_viewing_as_student: request
                .caller
                .as_ref()
                .is_some_and(|caller| caller.viewing_teacher.is_some()),
            course_error: course_error.map(|error| error.to_string()),
            csrf: gate::form_token(request),
            draft_prefix: format!(
                "draft/{}/{}/",
                request.site_id(),
                user.map_or(0, |user| user.id)
            ),
            path: request.head.uri.path().to_owned(),
            clock: request.time(request.now),
            asset_version: &assets::VERSION,
        }
    }
}

impl Link {
    fn new(text: impl Into<String>, path: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            path: path.into(),
        }
    }
}

pub fn refusal(request: &Request<'_>, failure: &Failure) -> Outcome<Response> {
    let title = match failure.status {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::GONE => "This link does not work",
        StatusCode::UNAUTHORIZED => "Not signed in",
        status if status.is_server_error() => "The server has a problem",
        _ => "That did not go through",
    };
    reply::page(&RefusalPage {
        frame: Frame::new(request, title),
        message: words::sentence(&failure.message),
        typed_sources: &failure.typed_sources,
    })
}
