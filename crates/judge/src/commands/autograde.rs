//! `judge autograde`: grades one student's upload, inside an exported Gradescope autograder.

use std::fs;
use std::path::Path;

use judge_course::class::{self, FileOwner, HandedInFiles, ProblemMatcher, Upload, UploadError};
use judge_model::error::{Error, Result};
use judge_model::packaging::{PackagingRepair, UnreadableReason};
use judge_model::problem::Problem;
use judge_model::settings::ArchiveLimits;
use judge_model::transfer::{AutogradedProblem, AutogradedUpload};
use judge_model::verdict::Verdict;
use judge_report::gradescope;
use judge_report::wording::{InWords, judgement_message};

use crate::cli::Exit;
use crate::cli::args::Global;
use crate::course_engine::{CourseEngine, JobOptions};
use crate::files::write_atomically;
use crate::prepared_problem::PreparedProblem;
use crate::session::{Session, problems_of};
use crate::upload::as_error;

/// `root` stands for Gradescope's `/autograder`.
pub async fn command(global: &Global, root: &Path) -> Result<Exit> {
    let session = Session::open(global, None)?;
    let graded = grade_upload(&session, root).await?;
    session.close();
    write_atomically(&root.join("results/results.json"), |out| {
        writeln!(out, "{:#}", gradescope::results(&graded))
    })?;
    // Only staff see what is printed here.
    for problem in &graded.problems {
        if let Some(judgement) = &problem.judgement
            && judgement.verdict == Verdict::JudgeError
        {
            let message = judgement_message(judgement);
            return Err(Error::judge(format!("{}: {message}", judgement.problem)));
        }
    }
    Ok(Exit::Success)
}

async fn grade_upload(session: &Session, root: &Path) -> Result<AutogradedUpload> {
    let packages = session.problems(&[])?;
    let upload = root.join("submission");
    let metadata = root.join("submission_metadata.json");
    let secrets = vec![upload.clone(), metadata.clone(), root.join("results")];
    let engine = session.start_engine(&packages, secrets).await?;

    let mut remarks = Vec::new();
    let handed_in = read_upload(
        session.unpacking_for(&packages),
        &engine,
        &upload,
        &mut remarks,
    )?;
    let problems = problems_of(&packages);
    let only_problem = if problems.len() == 1 { Some(0) } else { None };
    let matcher = ProblemMatcher::new(engine.languages(), &problems, only_problem);
    let owner = FileOwner {
        name: &student_name(&metadata).unwrap_or_default(),
        guessed_encodings: &handed_in.guessed_encodings,
    };
    let files = HandedInFiles {
        sources: handed_in.submission.files,
        beside: handed_in.submission.beside,
        earlier: Vec::new(),
    };
    let mut matched = matcher.sort(owner, &files, &[]);
    if !matched.unused.is_empty() {
        let paths = matched.unused;
        remarks.push(PackagingRepair::LeftOutOfEveryProgram { paths }.in_words());
    }
    remarks.extend(matched.unmatched.iter().map(InWords::in_words));

    let mut graded = Vec::new();
    for package in packages {
        let Some(work) = matched.work.remove(&package.problem.id) else {
            graded.push(AutogradedProblem {
                problem: package.problem,
                judgement: None,
            });
            continue;
        };
        let prepared = PreparedProblem::for_judging(&engine, package).await?;
        let judgement = engine.judge(&prepared, &work, &JobOptions::default()).await;
        graded.push(AutogradedProblem {
            problem: Problem::clone(&prepared.problem),
            judgement: Some(judgement),
        });
    }
    Ok(AutogradedUpload {
        problems: graded,
        remarks,
    })
}

/// What is wrong with the upload is for the student to hear, and goes into `remarks`. A failure to read is our error.
fn read_upload(
    limits: ArchiveLimits,
    engine: &CourseEngine,
    upload: &Path,
    remarks: &mut Vec<String>,
) -> Result<Upload> {
    match class::read_upload(upload, engine.languages(), limits) {
        Ok(handed_in) => {
            remarks.extend(handed_in.submission.repairs.iter().map(InWords::in_words));
            Ok(handed_in)
        }
        Err(error) if upload.is_dir() && !is_our_failure(&error) => {
            remarks.push(as_error(upload, error).to_string());
            Ok(Upload::default())
        }
        Err(error) => Err(as_error(upload, error)),
    }
}

fn is_our_failure(error: &UploadError) -> bool {
    // The second is a failure of our temporary file. A damaged archive in the folder is an unreadable part.
    matches!(
        error,
        UploadError::Io(_) | UploadError::Unreadable(UnreadableReason::ReadFailed { .. })
    )
}

/// Students put their own name into file names.
fn student_name(metadata: &Path) -> Option<String> {
    let metadata: serde_json::Value = serde_json::from_slice(&fs::read(metadata).ok()?).ok()?;
    Some(metadata.pointer("/users/0/name")?.as_str()?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_we_cannot_read_is_no_fault_of_the_students() {
        let ours = UploadError::Io(Error::input("cannot read submission"));
        let theirs = UploadError::Unreadable(UnreadableReason::NotASource);

        assert!(is_our_failure(&ours));
        assert!(!is_our_failure(&theirs));
    }
}
