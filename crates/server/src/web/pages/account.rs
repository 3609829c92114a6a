//! One's own password and API token.

use askama::Template;
use axum::response::Response;

use super::Frame;
use super::signing_in::{start_session, user_with_password};
use crate::accounts::passwords::{self, FEWEST_CHARACTERS};
use crate::database::Durability;
use crate::database::tokens::{self, TokenKind};
use crate::database::users::{self, User};
use crate::failure::Outcome;
use crate::web::reply;
use crate::web::request::Request;

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage<'a> {
    frame: Frame,
    user: &'a User,
    address: String,
    new_token: Option<String>,
    has_new_password: bool,
    fewest_characters: usize,
}

pub fn page(request: &Request<'_>) -> Outcome<Response> {
    account_page(request, None)
}

/// It ends all other sessions and every token, in case the old password was stolen.
pub fn change_password(request: &Request<'_>) -> Outcome<Response> {
    let field = |name| request.form.get(name).unwrap_or_default();
    let user = user_with_password(request, &request.user()?.login, field("old"))?;
    let hash = passwords::hash_new(field("password"))?;
    start_session(request, "/account?changed", |db| {
        users::set_password_hash(db, &user, Some(&hash))?;
        tokens::revoke_all(db, Some(&user), &TokenKind::ALL)?;
        Ok(user)
    })
}

pub fn new_api_token(request: &Request<'_>) -> Outcome<Response> {
    let user = request.user()?;
    let token = request.site.database.write(Durability::Synced, |db| {
        tokens::revoke_all(db, Some(user), &[TokenKind::Api])?;
        tokens::issue(db, TokenKind::Api, Some(user), request.now)
    })?;
    account_page(request, Some(token))
}

fn account_page(request: &Request<'_>, new_token: Option<String>) -> Outcome<Response> {
    reply::page(&AccountPage {
        frame: Frame::new(request, "Your account"),
        user: request.user()?,
        address: request.address(),
        new_token,
        has_new_password: request.head.query.get("changed").is_some(),
        fewest_characters: FEWEST_CHARACTERS,
    })
}
