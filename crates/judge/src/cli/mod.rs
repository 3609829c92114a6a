//! Reads the arguments, runs a workflow, prints its result and picks the exit code.

mod args;
mod authoring;
mod grading;
mod judging;
mod manual;
mod output;
mod transfer;

use std::process::ExitCode;

use tokio::signal::unix::{SignalKind, signal};

use self::args::{Cli, Color, Command, Global, Isolation};
use crate::commands::Session;
use judge_course::Course;
use judge_engine::{IsolationLevel, Options};
use judge_model::error::{Blame, Error, FileContext, Result};
use judge_report::progress::{Progress, print_error};

#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    /// Not accepted, not verified, or a counterexample was found.
    Failure = 1,
    BadInput = 2,
    Ungraded = 3,
}

pub fn main() -> ExitCode {
    let cli = Cli::from_env();
    match cli.global.color {
        Color::Auto => anstream::ColorChoice::Auto,
        Color::Always => anstream::ColorChoice::Always,
        Color::Never => anstream::ColorChoice::Never,
    }
    .write_global();
    let code = start(&cli).unwrap_or_else(|error| {
        print_error(&error);
        match error.blame {
            Blame::Input => Exit::BadInput as u8,
            Blame::Check => Exit::Failure as u8,
            Blame::Judge => Exit::Ungraded as u8,
        }
    });
    ExitCode::from(code)
}

fn start(cli: &Cli) -> Result<u8> {
    if let Some(directory) = &cli.global.directory {
        std::env::set_current_dir(directory).reading(directory)?;
    }
    // Each running test holds several descriptors, and desktops allow few by default.
    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    let _ = rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit {
            current: files.maximum,
            ..files
        },
    );
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::judge)?;
    let code = runtime.block_on(async {
        let listen = |kind| signal(kind).map_err(Error::judge);
        let (mut interrupt, mut terminate) = (
            listen(SignalKind::interrupt())?,
            listen(SignalKind::terminate())?,
        );
        // A signal drops the command's future, which ends every program and removes every temporary file.
        tokio::select! {
            biased;
            _ = interrupt.recv() => Ok(130),
            _ = terminate.recv() => Ok(143),
            exit = Box::pin(dispatch(&cli.command, &cli.global)) => exit.map(|exit| exit as u8),
        }
    });
    runtime.shutdown_background();
    code
}

async fn dispatch(command: &Command, global: &Global) -> Result<Exit> {
    match command {
        Command::Init { dir } => authoring::init(global, dir.as_deref()),
        Command::New { id } => authoring::new(global, id),
        Command::Gen { problems } => authoring::generate(global, problems).await,
        Command::AddTest(args) => authoring::add_test(global, args).await,
        Command::Stress(args) => authoring::stress(global, args).await,
        Command::Import { source, id } => transfer::import(global, source, id.as_deref()).await,
        Command::Export(args) => transfer::export(global, args).await,
        Command::Autograde { root } => transfer::autograde(global, root).await,
        Command::Schema { file } => authoring::schema(*file),
        Command::Run(args) if args.watch => judging::watch(global, args).await,
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man { dir } => manual::man_pages(dir),
        Command::List => judging::list(global),
        Command::Show { problem } => judging::show(global, problem),
        Command::Doctor => judging::doctor(global).await,
        Command::Run(args) => judging::run(global, args).await,
        Command::Grade(args) => grading::grade(global, args).await,
        Command::Cache { action } => grading::cache(global, *action == args::CacheAction::Clear),
        Command::Verify { problems } => judging::verify(global, problems).await,
    }
}

/// Drop the progress bar before printing a result. `problem` helps to find the course.
fn session(global: &Global, problem: Option<&String>) -> Result<(Session, Progress)> {
    let options = Options {
        jobs: global.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        ),
        isolation: match global.isolation {
            Isolation::Auto => None,
            Isolation::Namespaces => Some(IsolationLevel::Namespaces),
            Isolation::Landlock => Some(IsolationLevel::Landlock),
            Isolation::None => Some(IsolationLevel::None),
        },
        use_cache: true,
    };
    let progress = Progress::new();
    Ok((
        Session {
            course: Course::find(problem.map(String::as_str))?,
            options,
            events: progress.events(),
        },
        progress,
    ))
}
