//! A module for each command. Each opens a `Session`, does its work, prints the result and returns its exit code.

mod add_test;
mod autograde;
mod backup;
mod cache;
mod check_toolchains;
mod doctor;
mod export;
mod generate;
mod grade;
mod gradebook;
mod import;
mod list;
mod manual;
mod marks;
mod run;
mod scaffold;
mod schema;
mod serve;
mod show;
mod similar;
mod stress;
mod submit;
mod user;
mod verify;
mod worker;

use judge_model::error::Result;

use crate::cli::Exit;
use crate::cli::args::{Command, Global};

pub async fn dispatch(command: &Command, global: &Global) -> Result<Exit> {
    match command {
        Command::AddTest(args) => add_test::command(global, args).await,
        Command::Autograde { root } => autograde::command(global, root).await,
        Command::Backup(args) => backup::backup_command(global, args),
        Command::Cache { action } => cache::command(global, *action),
        Command::CheckToolchains { versions } => check_toolchains::command(global, versions).await,
        Command::Completions { shell } => manual::completions_command(*shell),
        Command::Doctor => doctor::command(global).await,
        Command::Export(args) => export::command(global, args).await,
        Command::Gen { problems } => generate::command(global, problems).await,
        Command::Grade(args) => grade::command(global, args).await,
        Command::Gradebook(args) => gradebook::command(global, args),
        Command::Import { source, id } => import::command(global, source, id.as_deref()).await,
        Command::Init { dir } => scaffold::init_command(global, dir.as_deref()),
        Command::List => list::command(global),
        Command::Man { dir } => manual::man_command(dir),
        Command::Marks(args) => marks::command(global, args),
        Command::New(args) => scaffold::new_command(global, args),
        Command::Restore(args) => backup::restore_command(global, args),
        Command::Run(args) => run::command(global, args).await,
        Command::Schema { file } => schema::command(*file),
        Command::Serve(args) => serve::command(global, args).await,
        Command::Show { problem } => show::command(global, problem),
        Command::Similar(args) => similar::command(global, args),
        Command::Stress(args) => stress::command(global, args).await,
        Command::Submit(args) => submit::command(global, args).await,
        Command::User(args) => user::command(global, args),
        Command::Verify(args) => verify::command(global, args).await,
        Command::Worker(args) => worker::command(global, args).await,
    }
}
