//! Reads the course, and makes every problem ready to judge with. Nothing is served until all of that has worked.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use judge_course::Course;
use judge_course::assignment::Assignment;
use judge_engine::VERSION;
use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::package::ProblemPackage;
use judge_server::{CourseParts, ServedCourse, ServedProblem};

use super::served_problem;
use crate::cli::args::{Global, NatsArgs};
use crate::course_engine::{CourseEngine, as_error};
use crate::prepared_problem::PreparedProblem;
use crate::session::Session;

pub struct CourseLoader<'a> {
    pub global: &'a Global,
    pub data: &'a Path,
    pub nats: &'a NatsArgs,
    pub events: Events,
}

/// An engine reads a problem's files once, so each version of the course has one of its own.
pub struct LoadedCourse {
    pub served: Arc<ServedCourse>,
    pub engine: CourseEngine,
    /// By id.
    pub problems: HashMap<String, PreparedProblem>,
    /// The ids of the problems whose work can be judged on this machine.
    working: HashSet<String>,
    /// It holds the problems that were unpacked from zips.
    _session: Session,
}

struct CourseContents {
    assignments: Vec<(Assignment, Vec<String>)>,
    packages: Vec<ProblemPackage>,
}

impl CourseLoader<'_> {
    /// `earlier` is the version that is being served.
    pub async fn load(&self, earlier: Option<&LoadedCourse>) -> Result<LoadedCourse> {
        let mut session = Session::open(self.global, None)?;
        session.events = self.events.clone();
        let warning_log = session.events.log_warnings();
        let contents = CourseContents::read(&session)?;
        let mut secrets = vec![self.data.to_owned()];
        secrets.extend(self.nats.nats_key.clone());
        secrets.extend(
            session
                .course
                .settings
                .server
                .tls_key
                .as_ref()
                .map(|key| session.course.root.join(key)),
        );
        let engine = session.start_engine(&contents.packages, secrets).await?;

        let (mut problems, mut served, mut working) = (HashMap::new(), Vec::new(), HashSet::new());
        for package in &contents.packages {
            let id = &package.problem.id;
            let (prepared, ready) = match prepare(&session, &engine, package).await {
                Ok(both) => both,
                Err(error) if contents.is_set(id) => {
                    return Err(session.course.error_naming_zips(error));
                }
                Err(error) => {
                    session.events.warning(left_out(id, &error));
                    continue;
                }
            };
            match self.check_can_judge(&engine, &prepared).await {
                Ok(()) => drop(working.insert(id.clone())),
                Err(error)
                    if contents.is_set(id)
                        && earlier.is_some_and(|earlier| earlier.working.contains(id)) =>
                {
                    return Err(error);
                }
                Err(error) => session.events.warning(format!(
                    "work on {id} is taken, but stays ungraded: {error}"
                )),
            }
            problems.insert(id.clone(), prepared);
            served.push(ready);
        }
        let parts = CourseParts {
            problems: served,
            assignments: contents.assignments,
            warnings: warning_log.so_far(),
            isolation: engine.inner.isolation(),
            judge_version: VERSION,
        };
        Ok(LoadedCourse {
            served: Arc::new(ServedCourse::new(&session.course, parts)?),
            engine,
            problems,
            working,
            _session: session,
        })
    }

    /// Building and packing the checkers now also keeps a later, broken edit of them out of this version.
    async fn check_can_judge(
        &self,
        engine: &CourseEngine,
        prepared: &PreparedProblem,
    ) -> Result<()> {
        if let Some(fault) = &prepared.suite_fault {
            return Err(as_error(fault.clone()));
        }
        if self.nats.nats.is_some() {
            prepared.packed(engine).await.map_err(as_error)?;
        }
        engine.build_checkers(&prepared.problem).await.map(drop)
    }
}

impl CourseContents {
    fn read(session: &Session) -> Result<Self> {
        let course = &session.course;
        let mut contents = Self {
            assignments: Vec::new(),
            packages: Vec::new(),
        };
        for assignment in Assignment::all(course)? {
            let packages = assignment.packages(course)?;
            let ids = packages
                .iter()
                .map(|package| package.problem.id.clone())
                .collect();
            contents.assignments.push((assignment, ids));
            for package in packages {
                contents.add(package)?;
            }
        }
        if contents.assignments.is_empty() {
            contents.packages = session.problems(&[])?;
        } else {
            contents.add_unset_problems(course, &session.events)?;
        }
        Ok(contents)
    }

    /// Staff can try them. One that is still being written holds nothing up.
    fn add_unset_problems(&mut self, course: &Course, events: &Events) -> Result<()> {
        for listing in course.discover()? {
            if self.with_id(&listing.id).is_some() {
                continue;
            }
            match course.read(&listing) {
                Ok(package) => self.packages.push(package),
                Err(error) => events.warning(left_out(&listing.id, &error)),
            }
        }
        Ok(())
    }

    fn add(&mut self, package: ProblemPackage) -> Result<()> {
        let place = |package: &ProblemPackage| {
            package
                .zip
                .as_ref()
                .unwrap_or(&package.dir)
                .canonicalize()
                .ok()
        };
        match self.with_id(&package.problem.id) {
            None => self.packages.push(package),
            Some(known) if place(known) == place(&package) => {}
            Some(known) => {
                let message = format!(
                    "{} and {} have the same id",
                    known.dir.display(),
                    package.dir.display()
                );
                return Err(Error::input(message).help(
                    "rename one of the folders, since the server knows a problem by its id",
                ));
            }
        }
        Ok(())
    }

    fn with_id(&self, id: &str) -> Option<&ProblemPackage> {
        self.packages
            .iter()
            .find(|package| package.problem.id == id)
    }

    /// Whether students get it.
    fn is_set(&self, id: &String) -> bool {
        self.assignments.is_empty() || self.assignments.iter().any(|(_, ids)| ids.contains(id))
    }
}

fn left_out(id: &str, error: &Error) -> String {
    format!("{id}, which is in no assignment, is left out: {error}")
}

async fn prepare(
    session: &Session,
    engine: &CourseEngine,
    package: &ProblemPackage,
) -> Result<(PreparedProblem, ServedProblem)> {
    let prepared = PreparedProblem::for_judging(engine, package.clone()).await?;
    let served = served_problem::of(session, engine, &prepared).await?;
    Ok((prepared, served))
}
