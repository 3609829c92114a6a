//! What a command reads once, at its start: the course, the options for the engine, and where to report progress.

use std::path::PathBuf;
use std::sync::Arc;

use judge_course::{Course, Listing};
use judge_engine::{EarlySupervisor, EngineOptions, EngineSetup};
use judge_model::error::Result;
use judge_model::event::Events;
use judge_model::isolation::IsolationLevel;
use judge_model::job::CourseLanguages;
use judge_model::package::ProblemPackage;
use judge_model::problem::Problem;
use judge_model::settings::{ArchiveLimits, KeptFiles};
use judge_report::progress::Progress;

use crate::cli::args::{Global, IsolationChoice};
use crate::course_engine::CourseEngine;

pub struct Session {
    pub course: Course,
    pub options: EngineOptions,
    pub events: Events,
    _progress: Progress,
}

impl Session {
    /// A `problem` that was given as a path helps to find the course.
    pub fn open(global: &Global, problem: Option<&String>) -> Result<Self> {
        let progress = Progress::start();
        Ok(Self {
            course: Course::find(problem.map(String::as_str))?,
            options: engine_options(global),
            events: progress.events(),
            _progress: progress,
        })
    }

    /// Clears the progress bar. Call this before printing a result.
    pub fn close(self) {}

    /// The problems of these names, or all if none is given. There is at least one.
    pub fn problems(&self, names: &[String]) -> Result<Vec<ProblemPackage>> {
        let packages = self.course.problems(names)?;
        if packages.is_empty() {
            return Err(self.course.no_problems());
        }
        Ok(packages)
    }

    /// These problems, and then the course's others, whose names tell which files are not meant for these.
    pub fn with_other_problems(&self, first: &[ProblemPackage]) -> Vec<ProblemPackage> {
        let mut packages = first.to_vec();
        for listing in self.course.discover().unwrap_or_default() {
            if first.iter().any(|package| package.problem.id == listing.id) {
                continue;
            }
            packages.push(match self.course.read(&listing) {
                Ok(package) => package,
                Err(_) => known_by_id_alone(listing),
            });
        }
        packages
    }

    /// How to unpack work on these problems.
    pub fn unpacking_for(&self, packages: &[ProblemPackage]) -> ArchiveLimits {
        let mut limits = self.course.settings.archives;
        if packages
            .iter()
            .any(|package| package.problem.has_shell_lines())
        {
            limits.kept_files = KeptFiles::DataAndProjectFiles;
        }
        limits
    }

    pub fn languages(&self) -> CourseLanguages {
        self.course.languages()
    }

    /// Starts the engine. No program will see the course, these problems wherever they lie, or the further `secrets`.
    pub async fn start_engine(
        &self,
        packages: &[ProblemPackage],
        secrets: Vec<PathBuf>,
    ) -> Result<CourseEngine> {
        CourseEngine::start(self.engine_setup(EarlySupervisor::spawn(), packages, secrets)).await
    }

    /// What `start_engine` starts from.
    pub fn engine_setup(
        &self,
        first_supervisor: EarlySupervisor,
        packages: &[ProblemPackage],
        mut secrets: Vec<PathBuf>,
    ) -> EngineSetup {
        secrets.push(self.course.root.clone());
        for package in packages {
            // The tests and the reference may be links to somewhere else.
            secrets.push(package.dir.clone());
            secrets.push(package.dir.join("tests"));
            if let Some(reference) = &package.reference {
                secrets.push(reference.path.clone());
            }
        }
        EngineSetup {
            options: self.options,
            secrets,
            events: self.events.clone(),
            first_supervisor,
            first_languages: Arc::new(self.languages()),
            first_source: None,
        }
    }
}

/// The parts of these packages that judging needs.
pub fn problems_of(packages: &[ProblemPackage]) -> Vec<Problem> {
    packages
        .iter()
        .map(|package| package.problem.clone())
        .collect()
}

pub fn engine_options(global: &Global) -> EngineOptions {
    let parallel_runs = match global.jobs {
        Some(jobs) => usize::from(jobs),
        None => std::thread::available_parallelism().map_or(1, usize::from),
    };
    let isolation = match global.isolation {
        IsolationChoice::Auto => None,
        IsolationChoice::Namespaces => Some(IsolationLevel::Namespaces),
        IsolationChoice::Landlock => Some(IsolationLevel::Landlock),
        IsolationChoice::None => Some(IsolationLevel::None),
    };
    EngineOptions {
        parallel_runs,
        isolation,
        use_cache: true,
    }
}

/// Stands in for a problem that cannot be read.
fn known_by_id_alone(listing: Listing) -> ProblemPackage {
    ProblemPackage {
        problem: Problem {
            id: listing.id,
            ..Problem::default()
        },
        dir: listing.dir,
        ..ProblemPackage::default()
    }
}
