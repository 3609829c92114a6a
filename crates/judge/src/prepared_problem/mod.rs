//! A problem that is ready to judge with: every test has its files, and there is a time limit.

mod foreign;
mod suite_tests;
mod time_limit;

use std::sync::Arc;

use judge_course::whole_problem;
use judge_engine::ProblemSnapshot;
use judge_model::error::{Error, Result};
use judge_model::fault::Fault;
use judge_model::package::{PackageFormat, ProblemPackage};
use judge_model::problem::{OwnInput, Problem};
use judge_report::wording::InWords;
use tokio::sync::OnceCell;

use crate::authoring_tools::stamp::check_if_outdated;
use crate::authoring_tools::{AuthoringTools, generated_tests};
use crate::course_engine::{CourseEngine, as_error};
use crate::remote::PackedProblem;

pub struct PreparedProblem {
    pub package: ProblemPackage,
    /// The package's problem with its suite's tests and its checks. Every job shares it.
    pub problem: Arc<Problem>,
    /// Why the suite could not be run on this machine. All work on the problem is then left ungraded.
    pub suite_fault: Option<Fault>,
    snapshot: OnceCell<ProblemSnapshot>,
    packed: OnceCell<PackedProblem>,
}

impl PreparedProblem {
    /// With its cases alone. For a package whose files are known to be complete, or whose tests will not be run.
    pub fn as_it_is(package: ProblemPackage) -> Self {
        Self {
            problem: Arc::new(package.problem.clone()),
            package,
            suite_fault: None,
            snapshot: OnceCell::new(),
            packed: OnceCell::new(),
        }
    }

    /// With its checks, and with its suite's tests as far as they are known. It has the right points either way.
    pub fn without_running(package: ProblemPackage) -> Self {
        Self {
            problem: Arc::new(whole_problem(&package)),
            ..Self::as_it_is(package)
        }
    }

    /// Generates the tests that are missing, lists those of a suite, and derives a time limit if the package gives none.
    pub async fn new(engine: &CourseEngine, package: ProblemPackage) -> Result<Self> {
        let prepared = Self::even_without_framework(engine, package).await?;
        match prepared.suite_fault {
            Some(fault) => Err(as_error(fault)),
            None => Ok(prepared),
        }
    }

    async fn even_without_framework(
        engine: &CourseEngine,
        mut package: ProblemPackage,
    ) -> Result<Self> {
        if package.problem.tests.is_empty() && package.problem.suite.is_none() {
            return Err(Error::in_file(&package.dir, "this problem has no tests")
                .help("add tests/1.in and tests/1.out"));
        }
        if let Err(mut error) = engine.check_hand_in_rules(&package.problem.hand_in) {
            let (dir, message) = (package.dir.display(), &error.message);
            error.message =
                format!("{dir}: in its problem.toml, or under [defaults] in judge.toml: {message}");
            return Err(error);
        }
        if package.format == PackageFormat::Native {
            generated_tests::make_missing(AuthoringTools::new(engine, &package)).await?;
        } else {
            Box::pin(foreign::complete(engine, &mut package)).await?;
        }
        match Box::pin(suite_tests::list_tests(engine, &mut package)).await? {
            Ok(suite_tests) => Ok(Self::without_running(ProblemPackage {
                suite_tests,
                ..package
            })),
            Err(fault) => Ok(Self {
                suite_fault: Some(fault),
                ..Self::without_running(package)
            }),
        }
    }

    /// Like `new`, for commands that judge somebody else's work. There a broken problem is no verdict on the work, and
    /// a generated test that is out of date gets a warning, since tests never change unasked.
    pub async fn for_judging(engine: &CourseEngine, package: ProblemPackage) -> Result<Self> {
        let prepared = Self::even_without_framework(engine, package)
            .await
            .map_err(Error::check_as_judge_error)?;
        for test in prepared.problem.cases() {
            if let Ok(Some(outdated)) = check_if_outdated(&prepared.package, test) {
                engine.events.warning(outdated.in_words());
                break;
            }
        }
        Ok(prepared)
    }

    /// For a run whose output is shown, and compared with nothing.
    pub fn with_own_input(&self, input: &OwnInput) -> Self {
        Self::as_it_is(ProblemPackage {
            problem: self.problem.with_own_input(input),
            ..ProblemPackage::default()
        })
    }

    /// The problem's files as they were when this was first called, with their hashes.
    pub async fn snapshot(&self, engine: &CourseEngine) -> Result<&ProblemSnapshot> {
        let take = || Box::pin(engine.inner.snapshots.take(&self.problem));
        self.snapshot.get_or_try_init(take).await
    }

    /// The same, for workers.
    pub async fn packed(&self, engine: &CourseEngine) -> Result<&PackedProblem, Fault> {
        if let Some(fault) = &self.suite_fault {
            return Err(fault.clone());
        }
        let pack = async || PackedProblem::new(engine, self.snapshot(engine).await?);
        Ok(self.packed.get_or_try_init(pack).await?)
    }
}
