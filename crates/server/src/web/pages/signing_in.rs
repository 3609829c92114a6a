//! The ways in: a password, a one-time link, or the course's code.

use askama::Template;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use judge_model::digest::Digest;
use judge_model::names::simplify_name;
use rusqlite::Connection;

use super::Frame;
use super::words::sentence;
use crate::accounts::passwords::{self, FEWEST_CHARACTERS};
use crate::accounts::throttle::Origin;
use crate::accounts::{add_user, user_known_as};
use crate::database::settings::Setting;
use crate::database::tokens::{self, Holder, LINK_DAYS, TokenKind};
use crate::database::users::{self, Role, User, login_key};
use crate::database::{Durability, log};
use crate::failure::{Failure, Outcome};
use crate::web::reply;
use crate::web::request::{Cookie, Request};

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    frame: Frame,
    error: Option<String>,
    login: &'a str,
    next: &'a str,
    is_enrolment_open: bool,
}

#[derive(Template)]
#[template(path = "new_account.html")]
struct NewAccountPage<'a> {
    frame: Frame,
    error: Option<String>,
    way_in: WayIn,
    login: &'a str,
    name: &'a str,
    code: &'a str,
    fewest_characters: usize,
}

enum WayIn {
    /// With their login.
    Invited(String),
    FirstTeacher,
    CourseCode,
}

pub fn sign_in_page(request: &Request<'_>) -> Outcome<Response> {
    if request.caller.is_some() {
        return Ok(reply::redirect(local_path(
            request.head.query.trimmed("next"),
        )));
    }
    sign_in_form(request, None)
}

pub fn sign_in(request: &Request<'_>) -> Outcome<Response> {
    let signing_in = || {
        let login = request.form.trimmed("login");
        let user = user_with_password(
            request,
            login,
            request.form.get("password").unwrap_or_default(),
        )?;
        start_session(request, local_path(request.form.trimmed("next")), |_| {
            Ok(user)
        })
    };
    or_form_again(signing_in(), |error| sign_in_form(request, error))
}

fn sign_in_form(request: &Request<'_>, error: Option<String>) -> Outcome<Response> {
    reply::page(&SignInPage {
        frame: Frame::new(request, "Sign in"),
        error,
        login: request.form.trimmed("login"),
        next: request
            .form
            .get("next")
            .unwrap_or(request.head.query.trimmed("next")),
        is_enrolment_open: Setting::CourseCode.get(&request.db)?.is_some(),
    })
}

pub fn user_with_password(request: &Request<'_>, login: &str, password: &str) -> Outcome<User> {
    let throttle = &request.site.throttle;
    let origin = match request.cookie(Cookie::KnownBrowser) {
        Some(mark) if mark == mark_of_browser(request, login) => Origin::KnownBrowser,
        _ => Origin::Elsewhere,
    };
    throttle.check(login, origin, request.now)?;
    let user = users::with_login(&request.db, login)?.filter(|user| !user.is_disabled);
    let stored = user
        .as_ref()
        .map(|user| users::password_hash(&request.db, user))
        .transpose()?
        .flatten();
    if passwords::is_right(password, stored.as_deref())?
        && let Some(user) = user
    {
        throttle.forget(login, origin);
        return Ok(user);
    }
    throttle.note_failure(login, origin, request.now);
    Err(Failure::forbidden("The login or the password is wrong."))
}

/// It lets nobody in.
fn mark_of_browser(request: &Request<'_>, login: &str) -> String {
    Digest::of(&("browser", &request.site.secret, login_key(login))).to_string()
}

/// Opening it uses nothing up, since mail programs open links by themselves.
pub fn welcome_page(request: &Request<'_>) -> Outcome<Response> {
    welcome_form(request, None)
}

pub fn set_first_password(request: &Request<'_>) -> Outcome<Response> {
    let setting = || {
        link_holder(request, &request.db)?;
        let hash = passwords::hash_new(request.form.get("password").unwrap_or_default())?;
        start_session(request, "/", |db| {
            let user = match link_holder(request, db)? {
                Holder::User(user) => user,
                Holder::FirstTeacher => {
                    add_from_form(request, db, Role::Teacher, "became the first teacher")?
                }
            };
            tokens::revoke(db, request.head.parameter("token"))?;
            users::set_password_hash(db, &user, Some(&hash))?;
            request.site.throttle.forget(&user.login, Origin::Elsewhere);
            Ok(user)
        })
    };
    or_form_again(setting(), |error| welcome_form(request, error))
}

fn link_holder(request: &Request<'_>, db: &Connection) -> Outcome<Holder> {
    let holder = tokens::holder(
        db,
        TokenKind::Link,
        request.head.parameter("token"),
        request.now,
    )?;
    holder.ok_or_else(|| {
        let message = format!(
            "A link works once, and for {LINK_DAYS} days. If you have chosen a password, sign in with it. Otherwise ask your teacher for a new link."
        );
        Failure::new(StatusCode::GONE, message)
    })
}

fn welcome_form(request: &Request<'_>, error: Option<String>) -> Outcome<Response> {
    match link_holder(request, &request.db)? {
        Holder::User(user) => new_account_form(
            request,
            &format!("Welcome, {}", user.name),
            WayIn::Invited(user.login),
            error,
        ),
        Holder::FirstTeacher => new_account_form(
            request,
            "Make your teacher's account",
            WayIn::FirstTeacher,
            error,
        ),
    }
}

pub fn join_page(request: &Request<'_>) -> Outcome<Response> {
    join_form(request, None)
}

pub fn join(request: &Request<'_>) -> Outcome<Response> {
    let joining = || {
        let hash_of_code = |code: &str| Digest::of(&simplify_name(code));
        if hash_of_code(request.form.trimmed("code")) != hash_of_code(&course_code(request)?) {
            return Err(Failure::forbidden("That is not the course's code."));
        }
        let hash = passwords::hash_new(request.form.get("password").unwrap_or_default())?;
        start_session(request, "/", |db| {
            let user = add_from_form(request, db, Role::Student, "joined with the course's code")?;
            users::set_password_hash(db, &user, Some(&hash))?;
            Ok(user)
        })
    };
    or_form_again(joining(), |error| join_form(request, error))
}

fn course_code(request: &Request<'_>) -> Outcome<String> {
    let code = Setting::CourseCode.get(&request.db)?;
    code.ok_or_else(|| {
        Failure::forbidden("Enrolment is closed. Ask your teacher for a sign-in link.")
    })
}

fn join_form(request: &Request<'_>, error: Option<String>) -> Outcome<Response> {
    course_code(request)?;
    new_account_form(request, "Join the course", WayIn::CourseCode, error)
}

fn new_account_form(
    request: &Request<'_>,
    title: &str,
    way_in: WayIn,
    error: Option<String>,
) -> Outcome<Response> {
    reply::page(&NewAccountPage {
        frame: Frame::new(request, title),
        error,
        way_in,
        login: request.form.trimmed("login"),
        name: request.form.trimmed("name"),
        code: request
            .form
            .get("code")
            .unwrap_or(request.head.query.trimmed("code")),
        fewest_characters: FEWEST_CHARACTERS,
    })
}

fn add_from_form(request: &Request<'_>, db: &Connection, role: Role, what: &str) -> Outcome<User> {
    let login = request.form.trimmed("login");
    if user_known_as(db, login)?.is_some() {
        return Err(Failure::conflict(
            "This login is taken. If it is yours, sign in, or ask your teacher for a link.",
        ));
    }
    let user = add_user(db, login, request.form.trimmed("name"), role)?;
    log::add_change(db, &user.login, what)?;
    Ok(user)
}

/// `settle_user` runs in the transaction that stores the session.
pub fn start_session(
    request: &Request<'_>,
    next: &str,
    settle_user: impl FnOnce(&Connection) -> Outcome<User>,
) -> Outcome<Response> {
    let (token, user) = request.site.database.write(Durability::Synced, |db| {
        let user = settle_user(db)?;
        Ok((
            tokens::issue(db, TokenKind::Session, Some(&user), request.now)?,
            user,
        ))
    })?;
    let mut response = reply::redirect(next);
    reply::set_cookie(&mut response, request, Cookie::Session, Some(&token))?;
    let mark = mark_of_browser(request, &user.login);
    reply::set_cookie(&mut response, request, Cookie::KnownBrowser, Some(&mark))?;
    if request.cookie(Cookie::ViewAs).is_some() {
        reply::set_cookie(&mut response, request, Cookie::ViewAs, None)?;
    }
    Ok(response)
}

pub fn sign_out(request: &Request<'_>) -> Outcome<Response> {
    if let Some(token) = &request.caller()?.session {
        request
            .site
            .database
            .write(Durability::Synced, |db| Ok(tokens::revoke(db, token)?))?;
    }
    let mut response = reply::redirect("/sign-in");
    reply::set_cookie(&mut response, request, Cookie::Session, None)?;
    reply::set_cookie(&mut response, request, Cookie::ViewAs, None)?;
    Ok(response)
}

/// Shows the form again with what was typed, if the mistake is the sender's.
fn or_form_again(
    outcome: Outcome<Response>,
    form: impl FnOnce(Option<String>) -> Outcome<Response>,
) -> Outcome<Response> {
    let failure = match outcome {
        Err(failure) if failure.status.is_client_error() => failure,
        outcome => return outcome,
    };
    let mut response = form(Some(sentence(&failure.message)))?;
    *response.status_mut() = failure.status;
    if let Some(seconds) = failure.retry_after_seconds {
        response
            .headers_mut()
            .insert(header::RETRY_AFTER, HeaderValue::from(seconds));
    }
    Ok(response)
}

/// A link must not lead from our sign-in to another site. Browsers take `//host` and `/\host` for one.
fn local_path(next: &str) -> &str {
    let is_plain = next
        .chars()
        .all(|letter| letter.is_ascii_graphic() && letter != '\\');
    if is_plain && next.starts_with('/') && !next.starts_with("//") {
        return next;
    }
    "/"
}
