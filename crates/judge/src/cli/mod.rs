//! Reads the arguments, runs the command and picks the exit code.

pub mod args;
pub mod output;

use std::process::ExitCode;

use judge_model::error::{Blame, Error, FileContext, Result};
use judge_report::progress::print_error;
use rustix::process::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use self::args::{Cli, Color, Command};
use crate::commands;

/// Scripts rely on these codes.
#[derive(Clone, Copy)]
pub enum Exit {
    Success = 0,
    /// Not accepted, not verified, or a counterexample was found.
    Failure = 1,
    BadInput = 2,
    Ungraded = 3,
    /// As a shell reports SIGINT.
    Interrupted = 130,
    /// As a shell reports SIGTERM.
    Terminated = 143,
}

pub fn main() -> ExitCode {
    let cli = Cli::from_env();
    choose_colours(cli.global.color);
    let exit = match run(&cli) {
        Ok(exit) => exit,
        Err(error) => {
            print_error(&error);
            exit_for(error.blame)
        }
    };
    ExitCode::from(exit as u8)
}

fn choose_colours(when: Color) {
    let choice = match when {
        Color::Auto => anstream::ColorChoice::Auto,
        Color::Always => anstream::ColorChoice::Always,
        Color::Never => anstream::ColorChoice::Never,
    };
    choice.write_global();
}

fn exit_for(blame: Blame) -> Exit {
    match blame {
        Blame::Input => Exit::BadInput,
        Blame::Check => Exit::Failure,
        Blame::Judge => Exit::Ungraded,
    }
}

fn run(cli: &Cli) -> Result<Exit> {
    if let Some(directory) = &cli.global.directory {
        std::env::set_current_dir(directory).reading(directory)?;
    }
    raise_open_file_limit();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::judge)?;
    let exit = runtime.block_on(run_until_signal(cli));
    // A thread may still be waiting for the teacher to type.
    runtime.shutdown_background();
    exit
}

/// Each running test holds several descriptors, and desktops allow few by default.
fn raise_open_file_limit() {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    let _ = setrlimit(Resource::Nofile, limit);
}

/// Runs the command until it ends, or until SIGINT or SIGTERM comes. A signal drops the command's future, which ends
/// every program and removes every temporary file.
async fn run_until_signal(cli: &Cli) -> Result<Exit> {
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::judge)?;
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::judge)?;
    let heeds_termination_itself = matches!(cli.command, Command::Worker(_));
    tokio::select! {
        biased;
        _ = interrupt.recv() => Ok(Exit::Interrupted),
        _ = terminate.recv(), if !heeds_termination_itself => Ok(Exit::Terminated),
        exit = Box::pin(commands::dispatch(&cli.command, &cli.global)) => exit,
    }
}
