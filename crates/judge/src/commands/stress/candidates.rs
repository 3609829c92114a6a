//! The programs to stress: one submission, or everyone in a class who has full marks.

use std::collections::HashSet;
use std::rc::Rc;

use futures_util::{StreamExt, stream};

use super::Request;
use crate::commands::Session;
use judge_course::class::{ProblemMatcher, read_class, read_submission};
use judge_engine::{BuildError, Built, Engine, Exam, Plan};
use judge_language::entry_points;
use judge_model::error::{Error, Result};
use judge_model::event::Event;
use judge_model::submission::Submission;
use judge_model::verdict::Verdict;

pub struct Candidate {
    /// Everyone who handed in this very program.
    pub names: Vec<String>,
    pub program: Rc<Built>,
}

/// Also tells whether the path held a class.
pub async fn gather(
    session: &Session,
    engine: &Engine,
    exam: &Exam,
    request: &Request<'_>,
) -> Result<(Vec<Candidate>, bool)> {
    let limits = session.course.settings.archives;
    if !request.as_class {
        let mut submission = read_submission(request.path, &engine.languages, limits)?;
        submission.entry_names = exam.problem.names().cloned().collect();
        if !is_class(engine, &submission) {
            engine.languages.prepare(&submission)?;
            let program = engine
                .build_for(&exam.problem, &submission)
                .await
                .map_err(|error| match &error {
                    BuildError::Judge(_) => Error::judge(error.explain(&submission.name)),
                    BuildError::Compile { .. } => Error::input(error.explain(&submission.name)),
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
    let problems = session.with_other_problems(std::slice::from_ref(&exam.problem));
    let matcher = ProblemMatcher::new(&engine.languages, &problems, Some(0));
    let students = read_class(request.path, &engine.languages, limits)?.students;
    let work = students.iter().filter_map(|student| {
        Some((
            student,
            matcher
                .sort(&student.name, &student.files)
                .work
                .remove(&exam.problem.id)?,
        ))
    });
    let marked = stream::iter(work).map(|(student, submission)| async move {
        (engine.events)(Event::Planned(exam.problem.tests.len()));
        let judgement = engine
            .judge(
                exam,
                &submission,
                &Plan {
                    remember: true,
                    fail_fast: true,
                    ..Plan::default()
                },
            )
            .await;
        if judgement.verdict == Verdict::JudgeError {
            (engine.events)(Event::Warning(format!(
                "{} is left out: {}",
                student.name, judgement.message
            )));
        }
        if judgement.verdict != Verdict::Accepted {
            return None;
        }
        let program = engine.build_for(&exam.problem, &submission).await.ok()?;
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
fn is_class(engine: &Engine, submission: &Submission) -> bool {
    let entries = entry_points(&engine.languages, &submission.files);
    let folders: HashSet<_> = entries
        .iter()
        .filter_map(|(_, file)| Some(file.path.split_once('/')?.0))
        .collect();
    folders.len() > 1 || (entries.len() > 1 && engine.languages.prepare(submission).is_err())
}
