//! `judge run`: one submission on one problem.

mod student_in_class;
mod test_choice;
mod watcher;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::slice;

use judge_engine::EarlySupervisor;
use judge_model::error::Result;
use judge_model::evidence::EvidenceSize;
use judge_model::job::{AfterFailure, TestSelection};
use judge_model::judgement::Judgement;
use judge_model::submission::{Entry, Submission};
use judge_model::verdict::Verdict;
use judge_report::progress::{Progress, print_error};
use judge_report::run::Verbosity;
use judge_report::{json, junit};

use self::watcher::Watcher;
use crate::cli::args::{Format, Global, RunArgs};
use crate::cli::{Exit, output};
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;
use crate::upload;

const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

pub async fn command(global: &Global, args: &RunArgs) -> Result<Exit> {
    if args.watch {
        return run_after_each_save(global, args).await;
    }
    run_once(global, args).await
}

/// Ends only with a signal. A file that is broken now may be mended by the next save.
async fn run_after_each_save(global: &Global, args: &RunArgs) -> Result<Exit> {
    let session = Session::open(global, Some(&args.problem))?;
    let problem_folder = session.course.problem(&args.problem)?.dir;
    session.close();
    let mut watcher = Watcher::new(vec![args.submission.clone(), problem_folder]);
    loop {
        if global.format == Format::Text && io::stdout().is_terminal() {
            output::raw(|out| out.write_all(CLEAR_SCREEN))?;
        }
        if let Err(error) = run_once(global, args).await {
            print_error(&error);
        }
        Progress::start()
            .events()
            .note("waiting for a change; Ctrl-C ends");
        watcher.wait_for_change().await;
    }
}

async fn run_once(global: &Global, args: &RunArgs) -> Result<Exit> {
    let supervisor = EarlySupervisor::spawn();
    let session = Session::open(global, Some(&args.problem))?;
    let judgement = judge(&session, supervisor, args).await?;
    session.close();
    let verbosity = if args.verbose {
        Verbosity::Full
    } else {
        Verbosity::Brief
    };
    output::print_tests(
        global,
        &json::judgement(&judgement),
        |page| {
            if args.whole {
                page.keep_lines_whole();
            }
            judge_report::run::show_judgement(page, &judgement, verbosity);
        },
        |out| junit::write_judgement(out, &judgement),
    )?;
    Ok(match judgement.verdict {
        Verdict::Accepted => Exit::Success,
        Verdict::JudgeError => Exit::Ungraded,
        _ => Exit::Failure,
    })
}

async fn judge(
    session: &Session,
    supervisor: EarlySupervisor,
    args: &RunArgs,
) -> Result<Judgement> {
    let package = session.course.problem(&args.problem)?;
    let secrets = with_its_folder(&args.submission);
    let mut setup = session.engine_setup(supervisor, slice::from_ref(&package), secrets);
    setup.first_source = Some(args.submission.clone());
    let engine = CourseEngine::start(setup).await?;

    let mut submission = match &args.student {
        Some(student) => {
            student_in_class::read(session, engine.languages(), &package, args, student)?
        }
        None => {
            let archive_limits = session.unpacking_for(slice::from_ref(&package));
            let upload = upload::read(&args.submission, engine.languages(), archive_limits)?;
            Submission {
                entry: Entry::likely_called(package.problem.names().cloned()),
                ..upload.submission
            }
        }
    };
    submission.language.clone_from(&args.language);
    let prepared = PreparedProblem::for_judging(&engine, package).await?;
    // In a class, files that make no program leave the work ungraded. Here they are for the user to put right.
    engine.check_has_program(&prepared.problem, &submission)?;

    let tests = test_choice::chosen_tests(&prepared.problem, args)?;
    session.events.planned(tests.len());
    let mut options = JobOptions {
        tests: TestSelection::Only(tests),
        ..JobOptions::default()
    };
    if args.whole {
        options.evidence = EvidenceSize::Whole;
    }
    if args.fail_fast {
        options.after_failure = AfterFailure::Stop;
    }
    Ok(engine.judge(&prepared, &submission, &options).await)
}

/// The submission and the folder around it, to be hidden from the program. Classmates' work is likely to lie there.
fn with_its_folder(submission: &Path) -> Vec<PathBuf> {
    let mut paths = vec![submission.to_owned()];
    if let Ok(real) = submission.canonicalize()
        && let Some(folder) = real.parent()
    {
        paths.push(folder.to_owned());
    }
    paths
}
