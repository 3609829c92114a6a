//! Adds people and changes what they may do, for `judge user` and for the teacher's pages alike.

pub(crate) mod passwords;
pub(crate) mod throttle;

use std::collections::HashMap;

use jiff::Timestamp;
use judge_course::class::Roster;
use judge_model::error::{Error, Result};
use judge_model::names::suggest;
use judge_model::text::{count, escape_line};
use rusqlite::Connection;

use crate::database::settings::Setting;
use crate::database::tokens::{self, TokenKind};
use crate::database::users::{self, NewUser, Role, User, login_key};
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

pub struct ImportedRoster {
    pub added: Vec<Invitation>,
    /// The logins of those who had an account already.
    pub known: Vec<String>,
}

impl Accounts<'_> {
    pub fn list(&self) -> Result<Vec<User>> {
        Ok(users::everyone(&*self.database.reader()?).map_err(Failure::from)?)
    }

    pub fn add(&self, login: &str, name: Option<&str>, role: Role) -> Result<Invitation> {
        self.change(|db| {
            let user = add_user(db, login, name.unwrap_or_default(), role, &[])?;
            log::add_change(db, self.actor, &format!("added {} as {role}", user.login))?;
            self.invite(db, user)
        })
    }

    /// Adds all who are new, or nobody. The others keep their passwords and roles, and get the roster's names and ids.
    pub fn import(&self, roster: &Roster) -> Result<ImportedRoster> {
        self.change(|db| {
            let mut imported = ImportedRoster {
                added: Vec::new(),
                known: Vec::new(),
            };
            let mut lines_by_login = HashMap::new();
            for listed in roster.accounts() {
                let on_its_line =
                    |message: String| Error::at_line(roster.path(), listed.line, message);
                let login = login_from(&listed.login);
                if let Some(first_line) = lines_by_login.insert(login_key(&login), listed.line) {
                    let error = on_its_line(format!(
                        "the login `{login}` is also that of line {first_line}"
                    ));
                    return Err(error
                        .help("give each student an id or a login of their own")
                        .into());
                }
                let name = tidy_name(&listed.name, &login)
                    .map_err(|failure| on_its_line(failure.message))?;
                if let Some(mut known) = users::with_login(db, &login)? {
                    // A roster without names gives the login for one.
                    if listed.name != listed.login {
                        known.name = name;
                    }
                    known
                        .lasting_ids
                        .retain(|id| !listed.lasting_ids.contains(id));
                    known.lasting_ids.extend(listed.lasting_ids);
                    users::update(db, &known)?;
                    imported.known.push(known.login);
                    continue;
                }
                check_login(&login).map_err(|failure| on_its_line(failure.message))?;
                let user = add_user(db, &login, &name, Role::Student, &listed.lasting_ids)?;
                imported.added.push(self.invite(db, user)?);
            }
            let (added, known) = (
                count(imported.added.len(), "new student"),
                imported.known.len(),
            );
            log::add_change(
                db,
                self.actor,
                &format!("imported a roster: {added}, and {known} known"),
            )?;
            Ok(imported)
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
pub(crate) fn add_user(
    db: &Connection,
    login: &str,
    name: &str,
    role: Role,
    lasting_ids: &[String],
) -> Outcome<User> {
    let login = login.trim();
    check_login(login)?;
    if let Some(other) = users::with_login(db, login)? {
        return Err(Failure::conflict(format!(
            "the login `{}` is taken; choose another, or reset that account to get a new link",
            other.login
        )));
    }
    let new = NewUser {
        login,
        name: &tidy_name(name, login)?,
        role,
        lasting_ids,
    };
    Ok(users::insert(db, &new)?)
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
    tokens::revoke_all(
        db,
        Some(user),
        &[TokenKind::Session, TokenKind::Api, TokenKind::Link],
    )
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

/// A roster may have only names, or ids such as `2026/041`.
fn login_from(listed: &str) -> String {
    let mut words: Vec<&str> = listed.split(|letter| !may_be_in_login(letter)).collect();
    words.retain(|word| !word.is_empty());
    words.join(".")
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
