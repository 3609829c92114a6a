//! Sessions, API tokens and one-time links. Only their hashes are stored.

use jiff::{SignedDuration, Timestamp};
use judge_model::digest::Digest;
use rusqlite::{Connection, Result};
use serde::Serialize;

use super::columns::{Micros, Word};
use super::users::{self, User};
use super::{first, run};
use crate::accounts::random_text;
use crate::failure::Outcome;

pub const LINK_DAYS: i64 = 14;
pub const SESSION_DAYS: i64 = 30;
/// 200 bits.
const TOKEN_LETTERS: usize = 40;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TokenKind {
    Session,
    Api,
    /// It sets a password. One that has no user makes the first teacher.
    Link,
}

impl TokenKind {
    pub const ALL: [Self; 3] = [Self::Session, Self::Api, Self::Link];

    fn expiry(self, now: Timestamp) -> Option<Timestamp> {
        let days = match self {
            Self::Session => SESSION_DAYS,
            Self::Link => LINK_DAYS,
            Self::Api => return None,
        };
        Some(now + SignedDuration::from_hours(24 * days))
    }
}

fn hash_of(token: &str) -> Word<Digest> {
    Word(Digest::of_bytes(token.as_bytes()))
}

pub fn issue(
    db: &Connection,
    kind: TokenKind,
    user: Option<&User>,
    now: Timestamp,
) -> Outcome<String> {
    let token = random_text(TOKEN_LETTERS)?;
    run(
        db,
        "INSERT INTO tokens VALUES (?, ?, ?, ?)",
        (
            hash_of(&token),
            Word(kind),
            user.map(|user| user.id),
            kind.expiry(now).map(Micros),
        ),
    )?;
    Ok(token)
}

pub enum Holder {
    User(User),
    FirstTeacher,
}

/// Nothing for a token that is unknown or has expired, or whose user is disabled.
pub fn holder(
    db: &Connection,
    kind: TokenKind,
    token: &str,
    now: Timestamp,
) -> Result<Option<Holder>> {
    let user_id: Option<Option<i64>> = first(
        db,
        "SELECT user FROM tokens WHERE hash = ? AND kind = ? AND (expires_at IS NULL OR expires_at > ?)",
        (hash_of(token), Word(kind), Micros(now)),
        |row| row.get(0),
    )?;
    let holder = match user_id {
        None => return Ok(None),
        Some(None) => Holder::FirstTeacher,
        Some(Some(id)) => Holder::User(users::with_id(db, id)?),
    };
    let has_lapsed = match &holder {
        Holder::User(user) => user.is_disabled,
        Holder::FirstTeacher => users::has_teacher(db)?,
    };
    Ok((!has_lapsed).then_some(holder))
}

pub fn revoke(db: &Connection, token: &str) -> Result<()> {
    run(db, "DELETE FROM tokens WHERE hash = ?", [hash_of(token)]).map(drop)
}

/// Without a user, these are the links for a first teacher.
pub fn revoke_all(db: &Connection, user: Option<&User>, kinds: &[TokenKind]) -> Result<()> {
    for &kind in kinds {
        run(
            db,
            "DELETE FROM tokens WHERE user IS ? AND kind = ?",
            (user.map(|user| user.id), Word(kind)),
        )?;
    }
    Ok(())
}

pub fn remove_expired(db: &Connection, now: Timestamp) -> Result<()> {
    run(
        db,
        "DELETE FROM tokens WHERE expires_at <= ?",
        [Micros(now)],
    )
    .map(drop)
}
