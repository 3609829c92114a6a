//! Gives everybody on a roster an account, and never gives one person's ids to another's.

use std::cmp::Reverse;
use std::collections::HashMap;

use judge_course::class::{ListedAccount, Roster};
use judge_course::student_index::id_key;
use judge_model::error::{Error, Result};
use judge_model::names::{spellings_of, words_of_name};
use judge_model::text::{count, escape_line};
use rusqlite::Connection;

use super::{Accounts, Invitation, check_login, may_be_in_login, tidy_name};
use crate::database::log;
use crate::database::users::{self, NewUser, Role, User, login_key};
use crate::failure::{Failure, Outcome};

#[derive(Default)]
pub struct ImportedRoster {
    pub added: Vec<Invitation>,
    /// The logins of those who had an account already.
    pub known: Vec<String>,
    pub warnings: Vec<String>,
}

/// The accounts from before the import, by the `id_key` of their logins and of their lasting ids.
struct EarlierAccounts(HashMap<String, Vec<User>>);

impl Accounts<'_> {
    /// After an error, nobody is added. Those who have an account keep their password and role, and get the roster's
    /// name and ids.
    pub fn import(&self, roster: &Roster) -> Result<ImportedRoster> {
        let rows = checked_rows(roster)?;
        self.change(|db| {
            let earlier = EarlierAccounts::read(db)?;
            let mut imported = ImportedRoster::default();
            for row in rows {
                self.import_row(db, row, &earlier, &mut imported)?;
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

    fn import_row(
        &self,
        db: &Connection,
        row: ListedAccount,
        earlier: &EarlierAccounts,
        imported: &mut ImportedRoster,
    ) -> Outcome<()> {
        let same_login = users::with_login(db, &row.login)?;
        if let Some(other) = same_login
            .as_ref()
            .filter(|user| !may_own_login(user, &row))
        {
            imported.warnings.push(format!(
                "line {}: {} is left out, since {} uses the login `{}`; if they are one person, reset that account and import again, or else add this student under another login",
                row.line, row.name, other.name, other.login
            ));
            return Ok(());
        }
        let own = same_login.or_else(|| earlier.under_another_login(&row));
        imported
            .warnings
            .extend(earlier.clashes(&row, own.as_ref()));
        if let Some(mut user) = own {
            imported.warnings.extend(warning_of_new_name(&user, &row));
            take_name_and_ids(&mut user, row);
            users::update(db, &user)?;
            imported.known.push(user.login);
            return Ok(());
        }
        let new = NewUser {
            login: &row.login,
            name: &row.name,
            role: Role::Student,
            lasting_ids: &row.lasting_ids,
        };
        imported
            .added
            .push(self.invite(db, users::insert(db, &new)?)?);
        Ok(())
    }
}

impl EarlierAccounts {
    fn read(db: &Connection) -> Outcome<Self> {
        let mut by_id: HashMap<String, Vec<User>> = HashMap::new();
        for user in users::everyone(db)? {
            for id in user.login_and_lasting_ids() {
                by_id.entry(id_key(&id)).or_default().push(user.clone());
            }
        }
        Ok(Self(by_id))
    }

    fn with_id(&self, id: &str) -> &[User] {
        self.0.get(&id_key(id)).map_or(&[], Vec::as_slice)
    }

    /// A later roster may have other columns. Numbers of two kinds may be equal by chance, so the whole name must fit too.
    fn under_another_login(&self, row: &ListedAccount) -> Option<User> {
        let is_namesake = |user: &&User| is_same_name(&user.name, &row.name);
        let mut sharing_an_id = row.lasting_ids.iter().flat_map(|id| self.with_id(id));
        sharing_an_id.find(is_namesake).cloned()
    }

    fn clashes(&self, row: &ListedAccount, own: Option<&User>) -> Vec<String> {
        let mut warnings = Vec::new();
        for id in &row.lasting_ids {
            let mut owners = self.with_id(id).iter();
            if let Some(other) = owners.find(|user| Some(user.id) != own.map(|own| own.id)) {
                warnings.push(format!(
                    "line {}: `{}` is an id of {}, and also of the account {}; name both by their logins in marks and overrides",
                    row.line, escape_line(id), row.name, other.login
                ));
            }
        }
        warnings
    }
}

/// Each has a login that can be used, and a tidy name.
fn checked_rows(roster: &Roster) -> Result<Vec<ListedAccount>> {
    let mut rows = roster.accounts();
    let mut lines_by_login = HashMap::new();
    for row in &mut rows {
        let on_its_line = |message: String| Error::at_line(roster.path(), row.line, message);
        let located = |failure: Failure| on_its_line(failure.message);
        let login = login_from(&row.login);
        if let Some(first_line) = lines_by_login.insert(login_key(&login), row.line) {
            let error = on_its_line(format!(
                "the login `{login}` is also that of line {first_line}"
            ));
            return Err(error.help("give each student an id or a login of their own"));
        }
        check_login(&login).map_err(located)?;
        row.name = tidy_name(&row.name, &login).map_err(located)?;
        row.login = login;
    }
    Ok(rows)
}

/// A roster may have only names, or ids such as `2026/041`.
fn login_from(listed: &str) -> String {
    let mut words: Vec<&str> = listed.split(|letter| !may_be_in_login(letter)).collect();
    words.retain(|word| !word.is_empty());
    words.join(".")
}

/// Somebody who joined with the course's code may have chosen a classmate's login.
fn may_own_login(user: &User, row: &ListedAccount) -> bool {
    let is_from_a_roster = user
        .lasting_ids
        .iter()
        .any(|id| row.lasting_ids.contains(id));
    !user.has_password
        || is_from_a_roster
        || user.name == user.login
        || !has_name(row)
        || names_agree(&user.name, &row.name)
}

/// A roster without names gives an id for one.
fn has_name(row: &ListedAccount) -> bool {
    row.name != row.login && !row.lasting_ids.contains(&row.name)
}

/// Two sections' rosters may both number their students from 1.
fn warning_of_new_name(user: &User, row: &ListedAccount) -> Option<String> {
    let is_named = user.name != user.login && !user.lasting_ids.contains(&user.name);
    if !is_named || !has_name(row) || names_agree(&user.name, &row.name) {
        return None;
    }
    Some(format!(
        "line {}: the account `{}` is renamed from {} to {}; if they are two people, give this student an id and a login of their own, and import both again",
        row.line, user.login, user.name, row.name
    ))
}

fn is_same_name(one: &str, other: &str) -> bool {
    let others = spellings_of(other);
    spellings_of(one)
        .iter()
        .any(|spelling| others.contains(spelling))
}

/// `Cy S.` agrees with `Specimen, Cy`, but `Dee Example` does not with `Dee Sample`. Initials alone are not enough.
fn names_agree(one: &str, other: &str) -> bool {
    if is_same_name(one, other) {
        return true;
    }
    let (one, other) = (words_of(one), words_of(other));
    let share_a_word = one
        .iter()
        .any(|word| word.chars().count() > 1 && other.contains(word));
    share_a_word && (is_short_for(&one, &other) || is_short_for(&other, &one))
}

/// The longest comes first, so that an initial does not take the word that a whole name needs.
fn words_of(name: &str) -> Vec<String> {
    let mut words = words_of_name(name, &[' ', ',', '-', '.']);
    words.sort_by_key(|word| Reverse(word.len()));
    words
}

/// Whether each word of `short` starts a different word of `full`.
fn is_short_for(short: &[String], full: &[String]) -> bool {
    let mut unused = full.to_vec();
    for start in short {
        let Some(index) = unused.iter().position(|word| word.starts_with(start)) else {
            return false;
        };
        unused.remove(index);
    }
    true
}

fn take_name_and_ids(user: &mut User, row: ListedAccount) {
    if has_name(&row) {
        user.name = row.name;
    }
    user.lasting_ids.retain(|id| !row.lasting_ids.contains(id));
    user.lasting_ids.extend(row.lasting_ids);
}
