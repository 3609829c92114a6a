//! What each command does, apart from reading its arguments and printing its result.

pub mod add_test;
pub mod export;
pub mod generate;
pub mod grade;
pub mod import;
mod packages;
pub mod run;
pub mod scaffold;
pub mod show;
pub mod stress;
pub mod verify;
pub mod watch;

use std::path::PathBuf;

use crate::authoring_tools::AuthoringTools;
use judge_course::{Course, Listing};
use judge_engine::{EarlySupervisor, Engine, Exam, Options};
use judge_model::diagnosis::Diagnosis;
use judge_model::error::{Error, Result};
use judge_model::event::{Event, Events};
use judge_model::problem::{Expectation, Problem, Solution};

/// What every workflow that runs programs starts from.
pub struct Session {
    pub course: Course,
    pub options: Options,
    pub events: Events,
}

impl Session {
    /// No program will see these problems, wherever they lie, nor the further `secrets`.
    async fn engine(&self, problems: &[Problem], secrets: Vec<PathBuf>) -> Result<Engine> {
        self.engine_from(EarlySupervisor::now("".as_ref()), problems, secrets)
            .await
    }

    async fn engine_from(
        &self,
        early: EarlySupervisor,
        problems: &[Problem],
        mut secrets: Vec<PathBuf>,
    ) -> Result<Engine> {
        for problem in problems {
            secrets.extend([problem.dir.clone(), problem.dir.join("tests")]);
            secrets.extend(
                problem
                    .reference
                    .iter()
                    .map(|reference| reference.path.clone()),
            );
        }
        let file = judge_course::shorten(&self.course.root.join(judge_course::SETTINGS_FILE));
        Engine::start(
            early,
            (&self.course.root, &self.course.settings, &file),
            self.options,
            secrets,
            self.events.clone(),
        )
        .await
    }

    /// These problems, then the course's others: work on those is not stray. A broken one is known by its id alone.
    fn with_other_problems(&self, first: &[Problem]) -> Vec<Problem> {
        let listings = self.course.discover().unwrap_or_default();
        let others = listings
            .iter()
            .filter(|listing| first.iter().all(|problem| problem.id != listing.id));
        let named = |listing: &Listing| Problem {
            id: listing.id.clone(),
            dir: listing.dir.clone(),
            ..Problem::default()
        };
        first
            .iter()
            .cloned()
            .chain(
                others.map(|listing| self.course.read(listing).unwrap_or_else(|_| named(listing))),
            )
            .collect()
    }

    fn problems(&self, names: &[String]) -> Result<Vec<Problem>> {
        Some(self.course.problems(names)?)
            .filter(|problems| !problems.is_empty())
            .ok_or_else(|| self.course.no_problems())
    }
}

pub async fn doctor(session: &Session) -> Result<Diagnosis> {
    Ok(session.engine(&[], Vec::new()).await?.diagnose().await)
}

/// Makes a problem ready to judge with.
async fn prepare(engine: &Engine, problem: Problem) -> Result<Exam> {
    if problem.tests.is_empty() {
        return Err(Error::in_file(&problem.dir, "this problem has no tests")
            .help("add tests/1.in and tests/1.out"));
    }
    if problem.format != "native" {
        return Ok(Exam::new(
            Box::pin(packages::complete(engine, problem)).await?,
        ));
    }
    AuthoringTools {
        engine,
        problem: &problem,
    }
    .make_missing()
    .await?;
    Ok(Exam::new(problem))
}

/// Like `prepare`, for commands that judge somebody else's work. Tests never change under them unasked.
async fn open_exam(engine: &Engine, problem: Problem) -> Result<Exam> {
    let exam = prepare(engine, problem).await.map_err(Error::ours)?;
    let tools = AuthoringTools {
        engine,
        problem: &exam.problem,
    };
    if let Some(reason) = exam
        .problem
        .tests
        .iter()
        .find_map(|test| tools.outdated(test).ok()?)
    {
        (engine.events)(Event::Warning(reason));
    }
    Ok(exam)
}

/// The reference first, then the labelled ones.
fn solutions_of(problem: &Problem) -> Vec<Solution> {
    let is_labelled = |program: &_| {
        problem
            .solutions
            .iter()
            .any(|solution| solution.program == *program && solution.expectation.is_accepted())
    };
    let reference = problem
        .reference
        .clone()
        .filter(|program| !is_labelled(program));
    let reference = reference.map(|program| Solution {
        name: "reference".to_owned(),
        program,
        expectation: Expectation::accepted(),
    });
    reference
        .into_iter()
        .chain(problem.solutions.iter().cloned())
        .collect()
}
