//! The commands that bring problems in and hand them out.

use std::path::Path;

use serde_json::json;

use super::args::{ExportArgs, ExportFormat, Global};
use super::{Exit, output, session};
use crate::commands::export::{self, Destination, Target, autograde};
use crate::commands::import;
use crate::files::write_atomically;
use judge_model::error::{Error, Result};
use judge_model::transfer::TransferredProblem;
use judge_model::verdict::Verdict;
use judge_report::{self as report, gradescope, statement};

fn print(global: &Global, verb: &str, problems: &[TransferredProblem], next: &str) -> Result<Exit> {
    output::print(global, &json!({ "problems": problems }), |page| {
        report::transfer::written(page, verb, problems, next)
    })?;
    Ok(Exit::Success)
}

pub async fn import(global: &Global, source: &Path, id: Option<&str>) -> Result<Exit> {
    let (session, progress) = session(global, None)?;
    let problems = import::import(&session, source, id).await?;
    drop(progress);
    let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
    print(
        global,
        "Imported",
        &problems,
        &format!("judge verify {}", ids.join(" ")),
    )
}

pub async fn export(global: &Global, args: &ExportArgs) -> Result<Exit> {
    let (session, progress) = session(global, args.problems.first())?;
    let destination = Destination::new(&args.out, matches!(args.kind, ExportFormat::Gradescope));
    let out = destination.path.display();
    let (target, next) = match args.kind {
        ExportFormat::Student => (
            Target::Student(statement::page),
            format!("give {out} to your students"),
        ),
        ExportFormat::Icpc => (
            Target::Icpc,
            "check each package with problemtools' verifyproblem".to_owned(),
        ),
        ExportFormat::Gradescope => (
            Target::Gradescope,
            format!("upload {out} as the assignment's autograder"),
        ),
    };
    let problems = export::export(&session, &args.problems, target, &destination).await?;
    drop(progress);
    print(global, "Exported", &problems, &next)
}

pub async fn autograde(global: &Global, root: &Path) -> Result<Exit> {
    let (session, progress) = session(global, None)?;
    let graded = autograde::autograde(&session, root).await?;
    drop(progress);
    write_atomically(&root.join("results/results.json"), |out| {
        writeln!(out, "{:#}", gradescope::results(&graded))
    })?;
    // Only staff see what is printed here.
    let mut judgements = graded
        .attempts
        .iter()
        .filter_map(|attempt| attempt.judgement.as_ref());
    match judgements.find(|judged| judged.verdict == Verdict::JudgeError) {
        Some(judged) => Err(Error::judge(format!(
            "{}: {}",
            judged.problem, judged.message
        ))),
        None => Ok(Exit::Success),
    }
}
