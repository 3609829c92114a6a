//! The programs to stress: one submission, or everyone in a class who has full marks.

use std::collections::HashSet;

use futures_util::{StreamExt, stream};

use super::Request;
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;
use crate::session::problems_of;
use crate::upload;
use judge_course::class::{ProblemMatcher, read_class};
use judge_engine::BuiltProgram;
use judge_language::entry_points;
use judge_model::error::{Error, Result};
use judge_model::fault::BuildError;
use judge_model::job::AfterFailure;
use judge_model::submission::Submission;
use judge_model::verdict::Verdict;
use judge_report::wording::build_error;
use judge_report::wording::judgement_message;

pub struct Candidate {
    /// Everyone who handed in this very program.
    pub names: Vec<String>,
    pub program: BuiltProgram,
}

/// Also tells whether the path held a class.
pub async fn gather(
    session: &Session,
    engine: &CourseEngine,
    exam: &PreparedProblem,
    request: &Request<'_>,
) -> Result<(Vec<Candidate>, bool)> {
    let limits = session.course.settings.archives;
    if !request.as_class {
        let mut submission = upload::read(request.path, engine.languages(), limits)?.submission;
        submission.entry_names = exam.problem.names().cloned().collect();
        if !is_class(engine, &submission) {
            engine.first_plan(&submission)?;
            let program = engine
                .build_submission(&exam.problem, &submission)
                .await
                .map_err(|error| match &error {
                    BuildError::Judge(_) => Error::judge(build_error(&error, &submission.name)),
                    BuildError::Source(_) => Error::input(build_error(&error, &submission.name)),
                })?;
            return Ok((
                vec![Candidate {
                    names: vec![submission.name],
                    program,
                }],
                false,
            ));
        }
    }
    let problems = problems_of(&session.with_other_problems(std::slice::from_ref(&exam.package)));
    let matcher = ProblemMatcher::new(engine.languages(), &problems, Some(0));
    let students = read_class(request.path, engine.languages(), limits)?.students;
    let work = students.iter().filter_map(|student| {
        Some((
            student,
            matcher
                .sort(student.as_owner(), &student.files)
                .work
                .remove(&exam.problem.id)?,
        ))
    });
    let marked = stream::iter(work).map(|(student, submission)| async move {
        engine.events.planned(exam.problem.tests.len());
        let judgement = engine
            .judge(
                exam,
                &submission,
                &JobOptions {
                    after_failure: AfterFailure::Stop,
                    ..JobOptions::cached()
                },
            )
            .await;
        if judgement.verdict == Verdict::JudgeError {
            engine.events.warning(format!(
                "{} is left out: {}",
                student.name,
                judgement_message(&judgement)
            ));
        }
        if judgement.verdict != Verdict::Accepted {
            return None;
        }
        let program = engine
            .build_submission(&exam.problem, &submission)
            .await
            .ok()?;
        Some((student.name.clone(), judgement.source_hash, program))
    });
    let (mut candidates, mut sources) = (Vec::<Candidate>::new(), Vec::new());
    for (name, source, program) in marked
        .buffered(engine.jobs() * 2)
        .collect::<Vec<_>>()
        .await
        .into_iter()
        .flatten()
    {
        match sources.iter().position(|known| *known == source) {
            Some(index) => candidates[index].names.push(name),
            None => {
                sources.push(source);
                candidates.push(Candidate {
                    names: vec![name],
                    program,
                });
            }
        }
    }
    Ok((candidates, true))
}

/// Programs start in several folders side by side, or there are several and none stands out.
fn is_class(engine: &CourseEngine, submission: &Submission) -> bool {
    let entries = entry_points(engine.languages(), &submission.files);
    let folders: HashSet<_> = entries
        .iter()
        .filter_map(|start| Some(start.file.path.split_once('/')?.0))
        .collect();
    folders.len() > 1 || (entries.len() > 1 && engine.first_plan(submission).is_err())
}
