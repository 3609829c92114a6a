//! Puts the engine's parts together.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use judge_model::error::Result;
use judge_model::event::Events;
use judge_model::fault::Fault;
use judge_model::isolation::IsolationLevel;
use judge_model::job::{CourseLanguages, FileContents, Job};
use judge_model::judgement::Judgement;
use judge_model::suite::SuiteListing;

use crate::build::{Builder, LanguageSet, Toolchains};
use crate::run::{Runner, Supervisors, hidden_paths};
use crate::{
    Cache, EarlySupervisor, HelperRunner, OutputChecker, Snapshots, TestRunner, Workspace, judging,
    suite,
};

#[derive(Clone, Copy, Debug)]
pub struct EngineOptions {
    /// How many programs may run at once.
    pub parallel_runs: usize,
    /// `None` asks for the strongest level that works.
    pub isolation: Option<IsolationLevel>,
    pub use_cache: bool,
}

pub struct EngineSetup {
    pub options: EngineOptions,
    /// Paths that no program may see, such as problems, submissions and rosters.
    pub secrets: Vec<PathBuf>,
    pub events: Events,
    pub first_supervisor: EarlySupervisor,
    /// The languages that the first job will name. They are read while the first supervisor sets itself up.
    pub first_languages: Arc<CourseLanguages>,
    /// A file of the first job's, if one is known. Its toolchain is looked up in that time too.
    pub first_source: Option<PathBuf>,
}

/// `judge` is all that grading needs. The parts are public for the commands that write tests.
pub struct Engine {
    pub builder: Builder,
    pub test_runner: TestRunner,
    pub output_checker: Rc<OutputChecker>,
    pub helper_runner: HelperRunner,
    pub snapshots: Rc<Snapshots>,

    pub(crate) events: Events,
    pub(crate) supervisors: Rc<Supervisors>,
    // These are dropped last, so that programs end before their folders go.
    pub cache: Rc<Cache>,
    pub workspace: Rc<Workspace>,
}

impl Engine {
    pub async fn start(setup: EngineSetup) -> Result<Self> {
        let EngineSetup {
            options, events, ..
        } = setup;
        let workspace = Rc::new(Workspace::temporary()?);
        let cache = Rc::new(open_cache(options, &workspace, &events)?);
        let hidden = hidden_paths(setup.secrets, &workspace);
        // `biased` starts the supervisor first, so that it sets itself up while the languages are read.
        let (supervisors, first_languages) = tokio::join!(
            biased;
            Supervisors::start(setup.first_supervisor, options, workspace.path(), hidden, &cache),
            read_languages(setup.first_languages, setup.first_source.as_deref(), &cache),
        );
        let first_languages = first_languages?;
        let supervisors = Rc::new(supervisors?);

        let runner = Rc::new(Runner::new(supervisors.clone(), workspace.clone()));
        let toolchains = Toolchains::new(first_languages, supervisors.clone(), cache.clone());
        let builder = Builder::new(toolchains, &runner, &cache, options, &events);
        let output_checker = Rc::new(OutputChecker::new(runner.clone()));
        let snapshots = Rc::new(Snapshots::new(workspace.clone()));
        let test_runner = TestRunner::new(
            runner.clone(),
            output_checker.clone(),
            builder.self_tests.clone(),
            snapshots.clone(),
        );
        Ok(Self {
            builder,
            test_runner,
            output_checker,
            helper_runner: HelperRunner::new(runner),
            snapshots,
            events,
            supervisors,
            cache,
            workspace,
        })
    }

    /// Builds, tests and scores one job. Whatever goes wrong on our side is a judgement too, with the verdict `JE`.
    pub async fn judge(&self, job: &Job, contents: &FileContents) -> Judgement {
        let first_cache = self.cache.kind();
        let judgement = judging::judge(self, job, contents).await;
        if judgement.fault().is_none() || self.cache.kind() == first_cache {
            return judgement;
        }
        // The cache was removed under the job. The temporary one has taken its place.
        self.events.planned(judgement.tests.len());
        Box::pin(judging::judge(self, job, contents)).await
    }

    /// Runs the problem's suite on the job's submission, to find which tests it has.
    pub async fn list_suite_tests(
        &self,
        job: &Job,
        contents: &FileContents,
    ) -> Result<SuiteListing, Fault> {
        let first_cache = self.cache.kind();
        let listing = Box::pin(suite::list_tests(self, job, contents)).await;
        if listing.is_ok() || self.cache.kind() == first_cache {
            return listing;
        }
        Box::pin(suite::list_tests(self, job, contents)).await
    }

    /// The judgement, `JE`, for a job that its caller could not complete.
    pub fn give_up(&self, job: &Job, fault: Fault) -> Judgement {
        judging::give_up(self, job, fault.into())
    }

    pub fn isolation(&self) -> IsolationLevel {
        self.supervisors.level()
    }

    /// How many programs may run at once.
    pub fn parallel_runs(&self) -> usize {
        self.supervisors.parallel_runs()
    }
}

fn open_cache(options: EngineOptions, workspace: &Workspace, events: &Events) -> Result<Cache> {
    if !options.use_cache {
        return Ok(Cache::temporary(workspace, events));
    }
    Cache::open(workspace, events)
}

async fn read_languages(
    settings: Arc<CourseLanguages>,
    first_source: Option<&Path>,
    cache: &Cache,
) -> Result<LanguageSet> {
    // The supervisor gets its orders first, so that it works meanwhile.
    tokio::task::yield_now().await;
    let languages = LanguageSet::new(settings)?;
    if let Some(path) = first_source {
        languages.look_up_early(path, cache);
    }
    Ok(languages)
}
