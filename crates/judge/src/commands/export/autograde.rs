//! Grades one student's upload, inside an exported autograder.

use std::path::Path;

use crate::commands::{Session, open_exam};
use judge_course::class::{ProblemMatcher, read_submission};
use judge_engine::Plan;
use judge_model::error::Result;
use judge_model::transfer::{AutogradedProblem, AutogradedUpload};

/// `root` stands for Gradescope's `/autograder`.
pub async fn autograde(session: &Session, root: &Path) -> Result<AutogradedUpload> {
    let problems = session.problems(&[])?;
    let [upload, metadata, results] =
        ["submission", "submission_metadata.json", "results"].map(|name| root.join(name));
    let engine = session
        .engine(&problems, vec![upload.clone(), metadata.clone(), results])
        .await?;
    let handed_in = read_submission(&upload, &engine.languages, session.course.settings.archives);
    let (files, mut remarks) = match handed_in {
        Ok(submission) => (submission.files, submission.repairs),
        Err(error) if upload.is_dir() => (Vec::new(), vec![error.to_string()]),
        Err(error) => return Err(error),
    };
    let matcher = ProblemMatcher::new(
        &engine.languages,
        &problems,
        (problems.len() == 1).then_some(0),
    );
    let mut sorted = matcher.sort(&student_name(&metadata).unwrap_or_default(), &files);
    remarks.extend(
        sorted
            .unmatched
            .iter()
            .map(|stray| format!("{} {}", stray.file, stray.reason)),
    );
    let mut attempts = Vec::new();
    for problem in problems.iter().cloned() {
        attempts.push(match sorted.work.remove(&problem.id) {
            Some(work) => {
                remarks.extend(
                    engine
                        .languages
                        .prepare(&work)
                        .err()
                        .map(|error| error.message),
                );
                let exam = open_exam(&engine, problem).await?;
                let judgement = Some(engine.judge(&exam, &work, &Plan::default()).await);
                AutogradedProblem {
                    problem: exam.problem,
                    judgement,
                }
            }
            None => AutogradedProblem {
                problem,
                judgement: None,
            },
        });
    }
    Ok(AutogradedUpload { attempts, remarks })
}

/// Students put their own name into file names.
fn student_name(metadata: &Path) -> Option<String> {
    let metadata: serde_json::Value =
        serde_json::from_slice(&std::fs::read(metadata).ok()?).ok()?;
    Some(metadata.pointer("/users/0/name")?.as_str()?.to_owned())
}
