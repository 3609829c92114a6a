//! The commands that read problems and judge programs.

use std::io::IsTerminal;

use serde_json::json;

use super::args::{Format, Global, RunArgs};
use super::{Exit, output, session};
use crate::commands::watch::Watcher;
use crate::commands::{self, run::Selection};
use judge_engine::EarlySupervisor;
use judge_model::error::Result;
use judge_model::event::Event;
use judge_model::verdict::Verdict;
use judge_model::verification::VerificationStatus;
use judge_report::progress::{Progress, print_error};
use judge_report::{self as report, junit};

pub fn list(global: &Global) -> Result<Exit> {
    let (session, _) = session(global, None)?;
    let problems = commands::show::list(&session)?;
    output::print(global, &json!({ "problems": problems }), |page| {
        report::problems::list(page, &problems)
    })?;
    Ok(Exit::Success)
}

pub fn show(global: &Global, problem: &String) -> Result<Exit> {
    let (session, _) = session(global, Some(problem))?;
    let handout = commands::show::handout(&session.course, &session.course.problem(problem)?)?;
    output::print(global, &handout, |page| {
        report::problems::show(page, &handout)
    })?;
    Ok(Exit::Success)
}

pub async fn doctor(global: &Global) -> Result<Exit> {
    let (session, progress) = session(global, None)?;
    let diagnosis = commands::doctor(&session).await?;
    drop(progress);
    output::print(global, &diagnosis, |page| {
        report::doctor::diagnosis(page, &diagnosis)
    })?;
    Ok(Exit::Success)
}

/// Ends only with a signal. A file that is broken now may be mended by the next save.
pub async fn watch(global: &Global, args: &RunArgs) -> Result<Exit> {
    let problem = session(global, Some(&args.problem))?
        .0
        .course
        .problem(&args.problem)?;
    let mut watcher = Watcher::new(vec![args.submission.clone(), problem.dir]);
    loop {
        if global.format == Format::Text && std::io::stdout().is_terminal() {
            output::raw(|out| out.write_all(b"\x1b[H\x1b[2J"))?;
        }
        run(global, args).await.err().iter().for_each(print_error);
        Progress::new().events()(Event::Note("waiting for a change; Ctrl-C ends".to_owned()));
        watcher.changed().await;
    }
}

pub async fn run(global: &Global, args: &RunArgs) -> Result<Exit> {
    let early = EarlySupervisor::now(&args.submission);
    let (session, progress) = session(global, Some(&args.problem))?;
    let selection = Selection {
        patterns: args.tests.clone(),
        samples: args.samples,
        fail_fast: args.fail_fast,
    };
    let judgement = commands::run::run(
        &session,
        early,
        &args.problem,
        &args.submission,
        args.language.as_deref(),
        &selection,
    )
    .await?;
    drop(progress);
    let render = |page: &mut _| report::run::judgement(page, &judgement, args.verbose);
    output::print_tests(global, &judgement, render, |out| {
        junit::judgement(out, &judgement)
    })?;
    Ok(match judgement.verdict {
        Verdict::Accepted => Exit::Success,
        Verdict::JudgeError => Exit::Ungraded,
        _ => Exit::Failure,
    })
}

pub async fn verify(global: &Global, problems: &[String]) -> Result<Exit> {
    let (session, progress) = session(global, problems.first())?;
    let reports = commands::verify::verify(&session, problems).await?;
    drop(progress);
    let status = reports
        .iter()
        .map(|report| report.status)
        .max()
        .unwrap_or_default();
    let json = json!({ "verified": status == VerificationStatus::Verified, "problems": reports });
    output::print_tests(
        global,
        &json,
        |page| report::verify::verifications(page, &reports),
        |out| junit::verifications(out, &reports),
    )?;
    Ok(match status {
        VerificationStatus::Verified => Exit::Success,
        VerificationStatus::Failed => Exit::Failure,
        VerificationStatus::Incomplete => Exit::Ungraded,
    })
}
