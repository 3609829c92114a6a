//! Who is in the course, and how they get in.

use askama::Template;
use axum::response::Response;
use judge_course::class::ColumnChoice;
use judge_report::spreadsheet::{text_cell, write_rows};

use super::{csv_as_address, roster_in_form};
use crate::accounts::{ImportedRoster, Invitation, random_text};
use crate::database::settings::Setting;
use crate::database::tokens::LINK_DAYS;
use crate::database::users::{self, Role, User};
use crate::failure::{Failure, Outcome};
use crate::web::pages::Frame;
use crate::web::request::{Cookie, Request};
use crate::web::{paths, reply};

const PAGE: &str = "/staff/people";
/// Sixty bits, which nobody can guess, in groups that can be read out.
const CODE_GROUPS: usize = 3;
const CODE_GROUP_LETTERS: usize = 4;

#[derive(Template)]
#[template(path = "staff/people.html")]
struct PeoplePage {
    frame: Frame,
    people: Vec<Person>,
    roles: [Role; 3],
    /// Only teachers are shown it.
    course_code: Option<String>,
    address: String,
}

struct Person {
    user: User,
    path: String,
    submissions_path: String,
    is_oneself: bool,
}

#[derive(Template)]
#[template(path = "staff/invitations.html")]
struct InvitationsPage {
    frame: Frame,
    accounts: ImportedRoster,
    csv_address: String,
    days: i64,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    let viewer = request.user()?;
    let mut everyone = users::everyone(&request.db)?;
    everyone.sort_by_key(|user| std::cmp::Reverse(user.role));
    let person = |user: User| Person {
        path: format!("{PAGE}/{}", paths::encode(&user.login)),
        submissions_path: paths::with_query("/submissions", &[("user", Some(&user.login))]),
        is_oneself: user.id == viewer.id,
        user,
    };
    reply::page(&PeoplePage {
        frame: Frame::new(request, "People"),
        people: everyone.into_iter().map(person).collect(),
        roles: Role::ALL,
        course_code: Setting::CourseCode.get(&request.db)?,
        address: request.address(),
    })
}

pub fn add(request: &Request<'_>) -> Outcome<Response> {
    let (form, role) = (&request.form, role_in_form(request)?);
    let invitation = request
        .with_accounts(|accounts| accounts.add(form.trimmed("login"), form.get("name"), role))?;
    one_invitation_page(request, invitation)
}

pub fn import(request: &Request<'_>) -> Outcome<Response> {
    let roster = roster_in_form(request, ColumnChoice::Unstated)?;
    let imported = request.with_accounts(|accounts| accounts.import(&roster))?;
    invitations_page(request, imported)
}

pub fn reset(request: &Request<'_>) -> Outcome<Response> {
    let login = somebody_else(request)?;
    one_invitation_page(
        request,
        request.with_accounts(|accounts| accounts.reset(&login))?,
    )
}

pub fn disable(request: &Request<'_>) -> Outcome<Response> {
    let login = somebody_else(request)?;
    request.with_accounts(|accounts| accounts.disable(&login))?;
    Ok(reply::redirect(PAGE))
}

pub fn set_role(request: &Request<'_>) -> Outcome<Response> {
    let (login, role) = (somebody_else(request)?, role_in_form(request)?);
    request.with_accounts(|accounts| accounts.set_role(&login, role))?;
    Ok(reply::redirect(PAGE))
}

pub fn set_enrolment(request: &Request<'_>) -> Outcome<Response> {
    if request.form.trimmed("open") == "yes" {
        let groups: Vec<String> = (0..CODE_GROUPS)
            .map(|_| random_text(CODE_GROUP_LETTERS))
            .collect::<Outcome<_>>()?;
        request.change("opened enrolment, with a new code", |db| {
            Ok(Setting::CourseCode.set(db, &groups.join("-"))?)
        })?;
    } else {
        request.change("closed enrolment", |db| Ok(Setting::CourseCode.remove(db)?))?;
    }
    Ok(reply::redirect(PAGE))
}

pub fn view_as(request: &Request<'_>) -> Outcome<Response> {
    let student = request.student()?;
    request.change(&format!("viewed the site as {}", student.login), |_| Ok(()))?;
    let mut response = reply::redirect("/");
    reply::set_cookie(
        &mut response,
        request,
        Cookie::ViewAs,
        Some(&student.id.to_string()),
    )?;
    Ok(response)
}

pub fn stop_viewing(request: &Request<'_>) -> Outcome<Response> {
    let was_viewing = request.caller()?.viewing_teacher.is_some();
    let mut response = reply::redirect(if was_viewing { "/staff" } else { "/" });
    reply::set_cookie(&mut response, request, Cookie::ViewAs, None)?;
    Ok(response)
}

/// The login in the path. A teacher cannot lock themself out, so the course always has one.
fn somebody_else(request: &Request<'_>) -> Outcome<String> {
    let user = users::with_login(&request.db, request.head.parameter("login"))?
        .ok_or_else(Failure::not_found)?;
    if user.id == request.user()?.id {
        return Err(Failure::conflict(
            "You cannot do this to your own account. Ask another teacher.",
        ));
    }
    Ok(user.login)
}

fn role_in_form(request: &Request<'_>) -> Outcome<Role> {
    let role = Role::ALL
        .into_iter()
        .find(|role| role.to_string() == request.form.trimmed("role"));
    role.ok_or_else(|| Failure::bad_request("Choose a role."))
}

fn one_invitation_page(request: &Request<'_>, invitation: Invitation) -> Outcome<Response> {
    let accounts = ImportedRoster {
        added: vec![invitation],
        ..ImportedRoster::default()
    };
    invitations_page(request, accounts)
}

fn invitations_page(request: &Request<'_>, accounts: ImportedRoster) -> Outcome<Response> {
    let mut rows = vec![["login", "name", "link"].map(String::from).to_vec()];
    for Invitation { user, link, .. } in &accounts.added {
        rows.push(vec![
            text_cell(&user.login),
            text_cell(&user.name),
            link.clone(),
        ]);
    }
    let mut csv = Vec::new();
    write_rows(&mut csv, rows)?;
    reply::page(&InvitationsPage {
        frame: Frame::new(request, "Sign-in links"),
        accounts,
        csv_address: csv_as_address(&csv),
        days: LINK_DAYS,
    })
}
