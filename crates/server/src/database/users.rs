//! Students and staff.

use std::fmt::{self, Display};

use judge_model::names::natural_order;
use rusqlite::{Connection, Result, Row};
use serde::{Deserialize, Serialize};

use super::columns::{Json, Word};
use super::settings::raise_revision;
use super::{all, first, one, run};

/// Each may do all that the one before may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Assistant,
    Teacher,
}

#[derive(Clone)]
pub struct User {
    pub(crate) id: i64,
    pub login: String,
    pub name: String,
    pub role: Role,
    pub(crate) lasting_ids: Vec<String>,
    pub has_password: bool,
    pub is_disabled: bool,
    /// Grows with each change to their submissions.
    pub(crate) activity: i64,
}

pub struct NewUser<'a> {
    pub login: &'a str,
    pub name: &'a str,
    pub role: Role,
    pub lasting_ids: &'a [String],
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Student, Self::Assistant, Self::Teacher];
}

impl Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Student => "student",
            Self::Assistant => "assistant",
            Self::Teacher => "teacher",
        })
    }
}

impl User {
    pub(crate) fn is_staff(&self) -> bool {
        self.role >= Role::Assistant
    }

    /// All by which a teacher's files may name them.
    pub(crate) fn login_and_lasting_ids(&self) -> Vec<String> {
        let mut ids = self.lasting_ids.clone();
        if !ids.contains(&self.login) {
            ids.insert(0, self.login.clone());
        }
        ids
    }
}

const SELECT: &str = "SELECT id, login, name, role, lasting_ids, password_hash IS NOT NULL, is_disabled, activity FROM users";

fn read(row: &Row<'_>) -> Result<User> {
    let (Word(role), Json(lasting_ids)) = (row.get(3)?, row.get(4)?);
    Ok(User {
        id: row.get(0)?,
        login: row.get(1)?,
        name: row.get(2)?,
        role,
        lasting_ids,
        has_password: row.get(5)?,
        is_disabled: row.get(6)?,
        activity: row.get(7)?,
    })
}

/// The same for logins that differ only in case.
pub fn login_key(login: &str) -> String {
    login.trim().to_lowercase()
}

pub fn with_id(db: &Connection, id: i64) -> Result<User> {
    db.prepare_cached(&format!("{SELECT} WHERE id = ?"))?
        .query_row([id], read)
}

pub fn with_login(db: &Connection, login: &str) -> Result<Option<User>> {
    first(
        db,
        &format!("{SELECT} WHERE login_key = ?"),
        [login_key(login)],
        read,
    )
}

/// In the order of their names.
pub fn everyone(db: &Connection) -> Result<Vec<User>> {
    let mut users = all(db, &format!("{SELECT} ORDER BY login_key"), (), read)?;
    users.sort_by(|one, other| natural_order(&one.name.to_lowercase(), &other.name.to_lowercase()));
    Ok(users)
}

/// Those who are disabled too, since their work still counts.
pub fn students(db: &Connection) -> Result<Vec<User>> {
    let mut users = everyone(db)?;
    users.retain(|user| user.role == Role::Student);
    Ok(users)
}

pub fn has_teacher(db: &Connection) -> Result<bool> {
    one(
        db,
        "SELECT EXISTS (SELECT 1 FROM users WHERE role = ? AND NOT is_disabled)",
        [Word(Role::Teacher)],
    )
}

pub fn insert(db: &Connection, new: &NewUser<'_>) -> Result<User> {
    run(
        db,
        "INSERT INTO users (login, login_key, name, role, lasting_ids) VALUES (?, ?, ?, ?, ?)",
        (
            new.login,
            login_key(new.login),
            new.name,
            Word(new.role),
            Json(new.lasting_ids),
        ),
    )?;
    let user = with_id(db, db.last_insert_rowid())?;
    raise_revision(db)?;
    Ok(user)
}

/// Stores their name, role and ids, and whether they are disabled.
pub fn update(db: &Connection, user: &User) -> Result<()> {
    run(
        db,
        "UPDATE users SET name = ?, role = ?, lasting_ids = ?, is_disabled = ? WHERE id = ?",
        (
            &user.name,
            Word(user.role),
            Json(&user.lasting_ids),
            user.is_disabled,
            user.id,
        ),
    )?;
    raise_revision(db)
}

pub fn password_hash(db: &Connection, user: &User) -> Result<Option<String>> {
    one(
        db,
        "SELECT password_hash FROM users WHERE id = ?",
        [user.id],
    )
}

pub fn set_password_hash(db: &Connection, user: &User, hash: Option<&str>) -> Result<()> {
    run(
        db,
        "UPDATE users SET password_hash = ? WHERE id = ?",
        (hash, user.id),
    )
    .map(drop)
}
