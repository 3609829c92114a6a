//! What each command does, apart from reading its arguments and printing its result.

pub mod grade;
pub mod run;
pub mod show;
pub mod verify;

use std::path::PathBuf;

use crate::course::Course;
use crate::engine::{Engine, Exam, Options};
use crate::model::diagnosis::Diagnosis;
use crate::model::error::{Error, Result};
use crate::model::event::Events;
use crate::model::problem::Problem;

/// What every workflow that runs programs starts from.
pub struct Session {
    pub course: Course,
    pub options: Options,
    pub events: Events,
}

impl Session {
    /// No program will see these problems, wherever they lie, nor the further `secrets`.
    async fn engine(&self, problems: &[Problem], mut secrets: Vec<PathBuf>) -> Result<Engine> {
        for problem in problems {
            secrets.extend([problem.dir.clone(), problem.dir.join("tests")]);
            secrets.extend(problem.reference.iter().map(|reference| reference.path.clone()));
        }
        Engine::start(&self.course, self.options, secrets, self.events.clone()).await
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
async fn open_exam(_engine: &Engine, problem: Problem) -> Result<Exam> {
    if problem.tests.is_empty() {
        return Err(Error::in_file(&problem.dir, "this problem has no tests").help("add tests/1.in and tests/1.out"));
    }
    Ok(Exam::new(problem))
}
