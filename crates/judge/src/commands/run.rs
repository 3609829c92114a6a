//! One submission on one problem.

use std::path::Path;

use globset::Glob;

use super::{Session, open_exam};
use judge_course::class::read_submission;
use judge_engine::{EarlySupervisor, Plan};
use judge_model::error::{Error, Result};
use judge_model::event::Event;
use judge_model::judgement::Judgement;
use judge_model::names::suggest;
use judge_model::problem::Problem;

#[derive(Default)]
pub struct Selection {
    pub patterns: Vec<String>,
    pub samples: bool,
    pub fail_fast: bool,
}

pub async fn run(
    session: &Session,
    early: EarlySupervisor,
    problem: &str,
    path: &Path,
    language: Option<&str>,
    selection: &Selection,
) -> Result<Judgement> {
    let problem = session.course.problem(problem)?;
    // Classmates' work is likely to lie beside it.
    let neighbours = path
        .canonicalize()
        .ok()
        .and_then(|real| Some(real.parent()?.to_owned()));
    let engine = session
        .engine_from(
            early,
            std::slice::from_ref(&problem),
            [path.to_owned()].into_iter().chain(neighbours).collect(),
        )
        .await?;
    let mut submission =
        read_submission(path, &engine.languages, session.course.settings.archives)?;
    submission.language = language.map(str::to_owned);
    submission.entry_names = problem.names().cloned().collect();
    // In a class this leaves the work ungraded; here it is for the user to put right.
    engine.languages.prepare(&submission)?;
    let exam = open_exam(&engine, problem).await?;
    let only = select(&exam.problem, selection)?;
    (session.events)(Event::Planned(only.len()));
    Ok(engine
        .judge(
            &exam,
            &submission,
            &Plan {
                only: Some(only),
                fail_fast: selection.fail_fast,
                ..Plan::default()
            },
        )
        .await)
}

/// A pattern matches a test's whole name, its group, or the last part of its name.
fn select(problem: &Problem, selection: &Selection) -> Result<Vec<usize>> {
    let mut chosen: Vec<bool> = vec![selection.patterns.is_empty(); problem.tests.len()];
    for pattern in &selection.patterns {
        let glob = Glob::new(pattern.trim_end_matches('/'))
            .map_err(|error| Error::input(format!("--test: {error}")))?
            .compile_matcher();
        let matching = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..chosen.len())
                .filter(|&index| fits(&problem.tests[index].name))
                .collect()
        };
        let mut found =
            matching(&|name| Path::new(name).ancestors().any(|part| glob.is_match(part)));
        if found.is_empty() {
            found = matching(&|name| glob.is_match(judge_model::submission::file_name(name)));
        }
        if found.is_empty() {
            return Err(
                Error::input(format!("no test of {} matches `{pattern}`", problem.id)).help(
                    suggest(pattern, problem.tests.iter().map(|test| test.name.as_str())),
                ),
            );
        }
        found.into_iter().for_each(|index| chosen[index] = true);
    }
    let only: Vec<usize> = (0..chosen.len())
        .filter(|&index| chosen[index] && (problem.tests[index].sample || !selection.samples))
        .collect();
    if only.is_empty() {
        return Err(Error::input(format!("{} has no such samples", problem.id))
            .help("samples lie in tests/sample; leave out --samples to run the other tests"));
    }
    Ok(only)
}
