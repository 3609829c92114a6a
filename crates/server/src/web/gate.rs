//! Finds out who is calling, and holds every request to its route's row in the table.

use axum::http::{Method, StatusCode, header};
use judge_model::digest::Digest;
use judge_model::text::escape_line;

use super::request::{Caller, Cookie, Head, Request};
use super::routes::{Access, Route};
use crate::database::tokens::{self, Holder, TokenKind};
use crate::database::users::{self, Role, User};
use crate::failure::{Failure, Outcome};
use crate::site::Site;

/// What a teacher may still send while viewing the site as a student.
const WAYS_OUT_OF_VIEWING: [&str; 2] = ["/view-as/stop", "/sign-out"];

pub fn admit<'a>(site: &'a Site, route: &Route, head: &'a Head) -> Outcome<Request<'a>> {
    let request = identify(site, head)?;
    if route.method != Method::GET && !head.is_for_api() {
        check_origin(&request)?;
    }
    if route.access == Access::Anyone {
        return Ok(request);
    }
    if request.caller.is_none()
        && let Some(login) = login_from_proxy(&request)
    {
        let message = format!(
            "You are signed in as {}, who is not in this course. Ask your teacher to add you.",
            escape_line(login)
        );
        return Err(Failure::forbidden(message));
    }
    let caller = request.caller()?;
    match (route.access, caller.user.role) {
        (Access::Staff | Access::Teacher, Role::Student) => return Err(Failure::not_found()),
        (Access::Teacher, Role::Assistant) => {
            return Err(Failure::forbidden("Only a teacher may do this."));
        }
        _ => {}
    }
    if caller.viewing_teacher.is_some()
        && route.method != Method::GET
        && !WAYS_OUT_OF_VIEWING.contains(&route.path)
    {
        return Err(Failure::forbidden(
            "You are only viewing the site as this student, and can change nothing.",
        ));
    }
    Ok(request)
}

/// Call it once the form has been read. The API needs no such token, since browsers never send its header by themselves.
pub fn check_form_token(request: &Request<'_>, route: &Route) -> Outcome<()> {
    if route.method == Method::GET || route.access == Access::Anyone || request.head.is_for_api() {
        return Ok(());
    }
    // Hashes are compared in constant time.
    if Digest::of(&request.form.trimmed("csrf")) == Digest::of(&form_token(request)) {
        return Ok(());
    }
    Err(Failure::forbidden(
        "This page is out of date, so nothing was sent. Reload it, and try again.",
    ))
}

/// Empty for nobody.
pub fn form_token(request: &Request<'_>) -> String {
    let Some(caller) = &request.caller else {
        return String::new();
    };
    let person = caller.viewing_teacher.as_ref().unwrap_or(&caller.user);
    Digest::of(&("form", &request.site.secret, person.id, &caller.session)).to_string()
}

pub fn not_signed_in(head: &Head) -> Failure {
    let message = if head.is_for_api() {
        "Send a valid token, as `Authorization: Bearer TOKEN`."
    } else {
        "You are not signed in, so nothing was sent. Sign in, and try again."
    };
    Failure::new(StatusCode::UNAUTHORIZED, message)
}

/// It refuses nobody.
pub fn identify<'a>(site: &'a Site, head: &'a Head) -> Outcome<Request<'a>> {
    let mut request = Request::new(site, head)?;
    request.caller = if head.is_for_api() {
        caller_of_api(&request)?
    } else {
        caller_of_page(&request)?
    };
    Ok(request)
}

fn caller_of_api(request: &Request<'_>) -> Outcome<Option<Caller>> {
    let authorization = request
        .head
        .header(header::AUTHORIZATION)
        .unwrap_or_default();
    let user = match authorization.split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
            user_with(request, TokenKind::Api, token.trim())?
        }
        _ => None,
    };
    Ok(user.map(|user| Caller {
        user,
        viewing_teacher: None,
        session: None,
    }))
}

fn caller_of_page(request: &Request<'_>) -> Outcome<Option<Caller>> {
    let (user, session) = match (login_from_proxy(request), request.cookie(Cookie::Session)) {
        (Some(login), _) => (
            users::with_login(&request.db, login)?.filter(|user| !user.is_disabled),
            None,
        ),
        (None, Some(token)) => (
            user_with(request, TokenKind::Session, token)?,
            Some(token.to_owned()),
        ),
        (None, None) => (None, None),
    };
    let Some(user) = user else {
        return Ok(None);
    };
    Ok(Some(match viewed_student(request, &user)? {
        Some(student) => Caller {
            user: student,
            viewing_teacher: Some(user),
            session,
        },
        None => Caller {
            user,
            viewing_teacher: None,
            session,
        },
    }))
}

fn user_with(request: &Request<'_>, kind: TokenKind, token: &str) -> Outcome<Option<User>> {
    match tokens::holder(&request.db, kind, token, request.now)? {
        Some(Holder::User(user)) => Ok(Some(user)),
        Some(Holder::FirstTeacher) | None => Ok(None),
    }
}

/// A header that comes twice may hold one value from the client, and is not believed.
fn login_from_proxy<'a>(request: &Request<'a>) -> Option<&'a str> {
    let name = request.course.settings.user_header.as_deref()?;
    if request.head.is_for_api()
        || !request.is_from_proxy()
        || request.head.headers.get_all(name).iter().count() != 1
    {
        return None;
    }
    request.head.header(name).filter(|login| !login.is_empty())
}

fn viewed_student(request: &Request<'_>, viewer: &User) -> Outcome<Option<User>> {
    if viewer.role != Role::Teacher {
        return Ok(None);
    }
    let Some(Ok(id)) = request.cookie(Cookie::ViewAs).map(str::parse) else {
        return Ok(None);
    };
    Ok(users::with_id(&request.db, id)
        .ok()
        .filter(|user| !user.is_staff()))
}

/// This also guards the forms that have no session to tie a token to. What sends neither header is no browser.
fn check_origin(request: &Request<'_>) -> Outcome<()> {
    let head = request.head;
    let is_ours = match (head.header("sec-fetch-site"), head.header(header::ORIGIN)) {
        (Some(site), _) if !matches!(site, "same-origin" | "none") => false,
        (Some(_), _) | (None, None) => true,
        (None, Some(origin)) => {
            let host = origin.split_once("://").map(|(_, host)| host);
            origin == request.address() || (host.is_some() && host == head.header(header::HOST))
        }
    };
    if !is_ours {
        return Err(Failure::forbidden(
            "This form was sent from another site, and was not taken.",
        ));
    }
    Ok(())
}
