//! `judge user`: the server's accounts. It works whether or not the server runs.

use std::path::Path;

use judge_course::Course;
use judge_course::class::{ColumnChoice, Roster};
use judge_model::error::{Error, Result};
use judge_model::text::count;
use judge_report::progress::Progress;
use judge_server::accounts::{Accounts, Invitation};
use judge_server::{Database, Role, User};
use serde_json::{Value, json};

use super::serve::data_folder;
use crate::cli::args::{Global, RoleChoice, UserAction, UserArgs};
use crate::cli::{Exit, output};

/// Whom the server's log names. No login has a space.
const ACTOR: &str = "judge user";

pub fn command(global: &Global, args: &UserArgs) -> Result<Exit> {
    let Some(database) = open_database(args)? else {
        print_list(global, &[])?;
        return Ok(Exit::Success);
    };
    // Settings that are broken must not keep a teacher from getting back in.
    let address = Course::find(None)
        .ok()
        .and_then(|course| course.settings.server.url);
    let accounts = Accounts {
        database: &database,
        actor: ACTOR,
        address: address.as_deref(),
    };
    match &args.action {
        UserAction::Add { login, name, role } => print_invitation(
            global,
            &accounts.add(login, name.as_deref(), role_of(*role))?,
        ),
        UserAction::Import { roster } => import(global, &accounts, roster),
        UserAction::List => print_list(global, &accounts.list()?),
        UserAction::Reset { login } => print_invitation(global, &accounts.reset(login)?),
        UserAction::Disable { login } => {
            let user = accounts.disable(login)?;
            output::print(global, &user_as_json(&user), |page| {
                page.line(format!(
                    "{} can no longer get in. `judge user reset` undoes that.",
                    user.login
                ));
            })
        }
    }?;
    Ok(Exit::Success)
}

/// Nothing if a list is asked for before there are any data.
fn open_database(args: &UserArgs) -> Result<Option<Database>> {
    let folder = data_folder(&args.data)?;
    if matches!(
        args.action,
        UserAction::Reset { .. } | UserAction::Disable { .. }
    ) {
        return Database::open(&folder).map(Some);
    }
    // Accounts that were made in the wrong folder would look right, and never work.
    let is_in_no_course = || Course::find(None).is_ok_and(|course| !course.is_set_up());
    if args.data.data.is_none() && !folder.is_dir() && is_in_no_course() {
        return Err(Error::input("there is no course here")
            .help("go to the course's folder, or name the data's folder with --data"));
    }
    if matches!(args.action, UserAction::List) && !folder.is_dir() {
        return Ok(None);
    }
    Database::open_or_create(&folder).map(Some)
}

fn role_of(choice: RoleChoice) -> Role {
    match choice {
        RoleChoice::Student => Role::Student,
        RoleChoice::Assistant => Role::Assistant,
        RoleChoice::Teacher => Role::Teacher,
    }
}

fn print_invitation(global: &Global, invitation: &Invitation) -> Result<()> {
    output::print(global, &invitation_as_json(invitation), |page| {
        let User { login, role, .. } = &invitation.user;
        page.line(format!(
            "This link sets the password of {login} ({role}), and works once:"
        ));
        page.line(&invitation.link);
    })
}

fn import(global: &Global, accounts: &Accounts<'_>, roster: &Path) -> Result<()> {
    let imported = accounts.import(&Roster::read(roster, ColumnChoice::Unstated)?)?;
    let events = Progress::without_bar().events();
    for warning in &imported.warnings {
        events.warning(format!("{}, {warning}", roster.display()));
    }
    let added: Vec<Value> = imported.added.iter().map(invitation_as_json).collect();
    output::print(
        global,
        &json!({ "users": added, "known": imported.known, "warnings": imported.warnings }),
        |page| {
            let row = |invitation: &Invitation| {
                vec![
                    invitation.user.login.clone(),
                    invitation.user.name.clone(),
                    invitation.link.clone(),
                ]
            };
            page.columns_of(imported.added.iter().map(row));
            let (added, known) = (count(imported.added.len(), "student"), imported.known.len());
            page.line(format!("Added {added}; {known} had an account already. Each link sets a password, and works once."));
        },
    )
}

fn print_list(global: &Global, users: &[User]) -> Result<()> {
    let listed: Vec<Value> = users.iter().map(user_as_json).collect();
    output::print(global, &json!({ "users": listed }), |page| {
        let row = |user: &User| {
            vec![
                user.login.clone(),
                user.name.clone(),
                user.role.to_string(),
                state_of(user).to_owned(),
            ]
        };
        page.columns_of(users.iter().map(row));
        page.line(count(users.len(), "user"));
    })
}

fn state_of(user: &User) -> &'static str {
    match (user.is_disabled, user.has_password) {
        (true, _) => "disabled",
        (false, false) => "no password yet",
        (false, true) => "",
    }
}

fn user_as_json(user: &User) -> Value {
    json!({
        "login": user.login,
        "name": user.name,
        "role": user.role,
        "has_password": user.has_password,
        "disabled": user.is_disabled,
    })
}

fn invitation_as_json(invitation: &Invitation) -> Value {
    let user = &invitation.user;
    json!({
        "login": user.login,
        "name": user.name,
        "role": user.role,
        "link": invitation.link,
        "token": invitation.api_token,
    })
}
