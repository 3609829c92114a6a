//! Adds people and changes what they may do, for `judge user` and for the teacher's pages alike.

pub(crate) mod passwords;
mod roster_import;
pub(crate) mod throttle;

use jiff::Timestamp;
use judge_course::student_index::id_key;
use judge_model::error::{Error, Result};
use judge_model::names::suggest;
use judge_model::text::escape_line;
use rusqlite::Connection;

pub use self::roster_import::ImportedRoster;
use crate::database::settings::Setting;
use crate::database::tokens::{self, TokenKind};
use crate::database::users::{self, NewUser, Role, User};
use crate::database::{Database, Durability, log};
use crate::failure::{Failure, Outcome};

pub const DEFAULT_LISTEN: &str = "127.0.0.1:8080";
/// In bytes. A login is a folder's name in the download.
const LONGEST_LOGIN: usize = 120;
const LONGEST_NAME: usize = 300;
const LOGIN_PUNCTUATION: [char; 6] = ['.', '_', '-', '@', '+', '\''];
/// Thirty-two, without those that look like others.
const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

pub struct Accounts<'a> {
    pub database: &'a Database,
    /// Whom the log names.
    pub actor: &'a str,
    /// What links start with. Without it, that is where the server last listened.
    pub address: Option<&'a str>,
}

/// What somebody needs to get in. Neither can be looked up later.
pub struct Invitation {
    pub user: User,
    pub link: String,
    pub api_token: String,
}

impl Accounts<'_> {
    pub fn list(&self) -> Result<Vec<User>> {
        Ok(users::everyone(&*self.database.reader()?).map_err(Failure::from)?)
    }

    pub fn add(&self, login: &str, name: Option<&str>, role: Role) -> Result<Invitation> {
        self.change(|db| {
            let user = add_user(db, login, name.unwrap_or_default(), role)?;
            log::add_change(db, self.actor, &format!("added {} as {role}", user.login))?;
            self.invite(db, user)
        })
    }

    /// Takes away their password, sessions and tokens, and gives them a new link. It also undoes `disable`.
    pub fn reset(&self, login: &str) -> Result<Invitation> {
        self.change(|db| {
            let mut user = known_user(db, login)?;
            user.is_disabled = false;
            users::update(db, &user)?;
            lock_out(db, &user)?;
            log::add_change(
                db,
                self.actor,
                &format!("reset the sign-in of {}", user.login),
            )?;
            self.invite(db, user)
        })
    }

    /// Their work stays, and still counts.
    pub fn disable(&self, login: &str) -> Result<User> {
        self.change(|db| {
            let mut user = known_user(db, login)?;
            user.is_disabled = true;
            users::update(db, &user)?;
            lock_out(db, &user)?;
            log::add_change(db, self.actor, &format!("disabled {}", user.login))?;
            Ok(user)
        })
    }

    pub fn set_role(&self, login: &str, role: Role) -> Result<()> {
        self.change(|db| {
            let mut user = known_user(db, login)?;
            let change = format!(
                "changed the role of {} from {} to {role}",
                user.login, user.role
            );
            user.role = role;
            users::update(db, &user)?;
            Ok(log::add_change(db, self.actor, &change)?)
        })
    }

    /// A link that makes a teacher, if there is none. Earlier such links stop working.
    pub fn link_for_first_teacher(&self) -> Result<Option<String>> {
        self.change(|db| {
            if users::has_teacher(db)? {
                return Ok(None);
            }
            tokens::revoke_all(db, None, &[TokenKind::Link])?;
            self.new_link(db, None).map(Some)
        })
    }

    fn change<T>(&self, change: impl FnOnce(&Connection) -> Outcome<T>) -> Result<T> {
        Ok(self.database.write(Durability::Synced, change)?)
    }

    fn invite(&self, db: &Connection, user: User) -> Outcome<Invitation> {
        Ok(Invitation {
            link: self.new_link(db, Some(&user))?,
            api_token: tokens::issue(db, TokenKind::Api, Some(&user), Timestamp::now())?,
            user,
        })
    }

    fn new_link(&self, db: &Connection, user: Option<&User>) -> Outcome<String> {
        let address = match self.address {
            Some(address) => address.to_owned(),
            None => Setting::Address
                .get(db)?
                .unwrap_or(format!("http://{DEFAULT_LISTEN}")),
        };
        let token = tokens::issue(db, TokenKind::Link, user, Timestamp::now())?;
        Ok(format!("{address}/welcome/{token}"))
    }
}

/// Without a name, they go by their login.
pub(crate) fn add_user(db: &Connection, login: &str, name: &str, role: Role) -> Outcome<User> {
    let login = login.trim();
    check_login(login)?;
    if let Some(other) = user_known_as(db, login)? {
        let mut message = format!("the login `{}` is taken", other.login);
        if id_key(&other.login) != id_key(login) {
            message = format!("`{login}` is taken, as an id of {}", other.login);
        }
        return Err(Failure::conflict(format!(
            "{message}; choose another, or reset that account to get a new link"
        )));
    }
    let new = NewUser {
        login,
        name: &tidy_name(name, login)?,
        role,
        lasting_ids: &[],
    };
    Ok(users::insert(db, &new)?)
}

/// Whom marks and overrides for this id would reach. A new account with that login would take them away.
pub(crate) fn user_known_as(db: &Connection, id: &str) -> Outcome<Option<User>> {
    let key = id_key(id);
    let has_id = |user: &User| {
        user.login_and_lasting_ids()
            .iter()
            .any(|own| id_key(own) == key)
    };
    Ok(users::everyone(db)?.into_iter().find(has_id))
}

fn known_user(db: &Connection, login: &str) -> Outcome<User> {
    if let Some(user) = users::with_login(db, login)? {
        return Ok(user);
    }
    let everyone = users::everyone(db)?;
    let error = Error::input(format!("nobody has the login `{}`", escape_line(login)));
    if everyone.is_empty() {
        return Err(error.help("there are no users yet").into());
    }
    Err(error
        .help(suggest(
            login,
            everyone.iter().map(|user| user.login.as_str()),
        ))
        .into())
}

fn lock_out(db: &Connection, user: &User) -> rusqlite::Result<()> {
    users::set_password_hash(db, user, None)?;
    tokens::revoke_all(db, Some(user), &TokenKind::ALL)
}

fn may_be_in_login(letter: char) -> bool {
    letter.is_alphanumeric() || LOGIN_PUNCTUATION.contains(&letter)
}

fn check_login(login: &str) -> Outcome<()> {
    if !login.starts_with(char::is_alphanumeric) || !login.chars().all(may_be_in_login) {
        return Err(Failure::bad_request(format!(
            "`{}` cannot be a login; start with a letter or a digit, and use only those and . _ - @ + '",
            escape_line(login)
        )));
    }
    if login.len() > LONGEST_LOGIN {
        return Err(Failure::bad_request(format!(
            "a login can be {LONGEST_LOGIN} bytes long at most; choose a shorter one"
        )));
    }
    Ok(())
}

fn tidy_name(name: &str, login: &str) -> Outcome<String> {
    let words: Vec<&str> = name.split_whitespace().collect();
    if words.is_empty() {
        return Ok(login.to_owned());
    }
    if name.len() > LONGEST_NAME {
        return Err(Failure::bad_request(format!(
            "a name can be {LONGEST_NAME} bytes long at most; shorten it"
        )));
    }
    Ok(escape_line(words.join(" ")))
}

/// Each letter holds five random bits.
pub(crate) fn random_text(length: usize) -> Outcome<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(Failure::internal)?;
    let letter = |byte: &u8| char::from(LETTERS[usize::from(*byte) % LETTERS.len()]);
    Ok(bytes.iter().map(letter).collect())
}
