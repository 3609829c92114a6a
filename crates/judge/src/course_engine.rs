//! The engine as commands use it: with one course's languages, and with its faults put into words.

use std::fs::File;
use std::rc::Rc;
use std::sync::Arc;

use judge_engine::{
    BuiltProgram, CheckResult, Checkers, Engine, EngineSetup, LanguageSet, TestOutcome, TestRun,
    read_program,
};
use judge_language::{
    BuildPlans, BuildSources, Candidate, CandidateSearch, IncludedFiles, Language, Languages,
    Purpose, check_globs,
};
use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::evidence::EvidenceSize;
use judge_model::fault::{BuildError, Fault};
use judge_model::hand_in::HandInRules;
use judge_model::job::{AfterFailure, FileContents, HashedFile, Job, TestSelection};
use judge_model::judgement::Judgement;
use judge_model::limits::Limits;
use judge_model::problem::{Problem, Program, Role, Test};
use judge_model::submission::Submission;
use judge_model::suite::SuiteListing;
use judge_report::wording::{InWords, fault_as_error};

use crate::prepared_problem::PreparedProblem;

pub struct CourseEngine {
    pub language_set: Rc<LanguageSet>,
    pub events: Events,
    pub inner: Engine,
}

pub struct FirstPlan<'a> {
    pub language: &'a Language,
    pub sources: BuildSources,
}

/// What a command decides about a job, beside its problem and its submission.
#[derive(Clone, Default)]
pub struct JobOptions {
    pub tests: TestSelection,
    pub after_failure: AfterFailure,
    pub evidence: EvidenceSize,
    pub results: TestResults,
    /// Replaces the problem's limits, allowance included.
    pub limits: Option<Limits>,
    pub progress_id: Option<i64>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TestResults {
    /// Every test is run.
    #[default]
    Fresh,
    /// Results are taken from the cache, and new ones are put in it.
    Cached,
}

impl JobOptions {
    pub fn cached() -> Self {
        Self {
            results: TestResults::Cached,
            ..Self::default()
        }
    }
}

impl CourseEngine {
    pub async fn start(setup: EngineSetup) -> Result<Self> {
        let events = setup.events.clone();
        let languages = setup.first_languages.clone();
        let inner = Engine::start(setup).await?;
        Ok(Self {
            language_set: inner.builder.language_set(&languages)?,
            events,
            inner,
        })
    }

    pub fn languages(&self) -> &Languages {
        &self.language_set.languages
    }

    /// The course's languages with the problem's flags.
    pub fn language_set_for(&self, problem: &Problem) -> Result<Rc<LanguageSet>> {
        let settings = self.language_set.settings.for_problem(problem);
        self.inner.builder.language_set(&Arc::new(settings))
    }

    /// How many programs may run at once.
    pub fn parallel_runs(&self) -> usize {
        self.inner.parallel_runs()
    }

    pub async fn judge(
        &self,
        problem: &PreparedProblem,
        submission: &Submission,
        options: &JobOptions,
    ) -> Judgement {
        let rules = problem.problem.hand_in.clone();
        self.judge_under(rules, problem, submission, options).await
    }

    async fn judge_under(
        &self,
        hand_in: HandInRules,
        problem: &PreparedProblem,
        submission: &Submission,
        options: &JobOptions,
    ) -> Judgement {
        let mut contents = FileContents::default();
        let mut job = Job {
            hand_in,
            ..self.job(problem, contents.store(submission), options)
        };
        if let Some(fault) = &problem.suite_fault {
            return self.inner.give_up(&job, fault.clone());
        }
        if options.results == TestResults::Cached {
            match problem.snapshot(self).await {
                Ok(snapshot) => {
                    job.problem = snapshot.problem.clone();
                    job.problem_hashes = Some(snapshot.hashes.clone());
                }
                Err(error) => return self.inner.give_up(&job, error.into()),
            }
        }
        self.inner.judge(&job, &contents).await
    }

    /// The judgement, `JE`, of work that could not be judged elsewhere either.
    pub fn give_up(
        &self,
        problem: &PreparedProblem,
        submission: &Submission,
        options: &JobOptions,
        fault: Fault,
    ) -> Judgement {
        let job = self.job(problem, FileContents::default().store(submission), options);
        self.inner.give_up(&job, fault)
    }

    fn job(
        &self,
        problem: &PreparedProblem,
        submission: Submission<HashedFile>,
        options: &JobOptions,
    ) -> Job {
        Job {
            problem: problem.problem.clone(),
            problem_hashes: None,
            submission,
            hand_in: problem.problem.hand_in.clone(),
            languages: Arc::new(self.language_set.settings.for_problem(&problem.problem)),
            tests: options.tests.clone(),
            after_failure: options.after_failure,
            evidence: options.evidence,
            limits: options.limits,
            progress_id: options.progress_id,
        }
    }

    /// Judges one of a problem's own solutions.
    pub async fn judge_program(
        &self,
        problem: &PreparedProblem,
        program: &Program,
        options: &JobOptions,
    ) -> Result<Judgement> {
        let solution = read_program(program)?;
        Ok(self.judge_solution(problem, &solution, options).await)
    }

    /// The same, for one that has been read.
    pub async fn judge_solution(
        &self,
        problem: &PreparedProblem,
        solution: &Submission,
        options: &JobOptions,
    ) -> Judgement {
        let rules = problem.problem.hand_in.for_own_solutions();
        self.judge_under(rules, problem, solution, options).await
    }

    /// Runs the problem's suite on one of its own programs, or on no files at all.
    pub async fn list_suite_tests(
        &self,
        problem: &Problem,
        program: Option<&Program>,
    ) -> Result<SuiteListing, Fault> {
        let submission = program.map(read_program).transpose()?.unwrap_or_default();
        let mut contents = FileContents::default();
        let job = self.job_on_own_program(problem, contents.store(&submission));
        self.inner.list_suite_tests(&job, &contents).await
    }

    fn job_on_own_program(&self, problem: &Problem, submission: Submission<HashedFile>) -> Job {
        Job {
            problem: Arc::new(problem.clone()),
            problem_hashes: None,
            submission,
            hand_in: problem.hand_in.for_own_solutions(),
            languages: Arc::new(self.language_set.settings.for_problem(problem)),
            tests: TestSelection::All,
            after_failure: AfterFailure::Continue,
            evidence: EvidenceSize::Brief,
            limits: None,
            progress_id: None,
        }
    }

    /// Fails if the problem's `languages` or `submit` cannot be followed.
    pub fn check_hand_in_rules(&self, rules: &HandInRules) -> Result<()> {
        for name in &rules.languages {
            self.languages().named(name)?;
        }
        check_globs(&rules.submit)
    }

    /// Fails if there is nothing to judge, or it cannot be read. Breaking the problem's rules is for a verdict to say.
    pub fn check_has_program(&self, problem: &Problem, submission: &Submission) -> Result<()> {
        let needs_no_start = problem.has_shell_lines() || problem.takes_parts_of_programs();
        if needs_no_start && !submission.files.is_empty() {
            return Ok(());
        }
        let search = CandidateSearch {
            languages: self.languages(),
            rules: &problem.hand_in,
            included: &IncludedFiles::default(),
        };
        match search.all_in(submission) {
            Err(BuildError::Judge(fault)) => Err(as_error(fault)),
            Ok(_) | Err(BuildError::Source(_)) => Ok(()),
        }
    }

    /// Fails unless one of the submission's programs is likelier than the others.
    pub fn check_is_one_program(&self, submission: &Submission) -> Result<()> {
        self.only_program(submission).map(drop)
    }

    /// How one of a problem's own programs would be built.
    pub fn first_plan(&self, submission: &Submission) -> Result<FirstPlan<'_>> {
        let candidate = self.only_program(submission)?;
        let plans = BuildPlans::new(self.languages(), &candidate, Purpose::ProblemProgram)
            .map_err(as_error)?;
        Ok(FirstPlan {
            language: candidate.language,
            sources: plans.first().sources,
        })
    }

    fn only_program(&self, submission: &Submission) -> Result<Candidate<'_>> {
        Candidate::only_one_in(self.languages(), submission).map_err(|error| match error {
            BuildError::Judge(fault) => as_error(fault),
            BuildError::Source(error) => {
                Error::input(format!("{} {}", submission.name, error.in_words()))
            }
        })
    }

    /// Builds a submission as `judge` would, without running it.
    pub async fn build_submission(
        &self,
        problem: &Problem,
        submission: &Submission,
    ) -> Result<BuiltProgram, BuildError> {
        let set = self.language_set_for(problem)?;
        self.inner
            .builder
            .build_submission(&set, problem, submission)
            .await
    }

    /// Builds the reference or another solution, with the problem's flags.
    pub async fn build_solution(
        &self,
        problem: &Problem,
        program: &Program,
        role: Role,
    ) -> Result<Rc<BuiltProgram>> {
        let set = self.language_set_for(problem)?;
        let builder = &self.inner.builder;
        let built = builder.build_problem_program(&set, program, role).await;
        built.map_err(as_error)
    }

    /// Builds one of a problem's helpers. `role` names it in errors.
    pub async fn build_program(&self, program: &Program, role: Role) -> Result<Rc<BuiltProgram>> {
        self.inner
            .builder
            .build_problem_program(&self.language_set, program, role)
            .await
            .map_err(as_error)
    }

    /// Fails if a checker or the interactor does not build.
    pub async fn build_checkers(&self, problem: &Problem) -> Result<Checkers> {
        self.checkers(problem).await.map_err(as_error)
    }

    async fn checkers(&self, problem: &Problem) -> Result<Checkers, Fault> {
        Checkers::build(&self.inner.builder, &self.language_set, problem).await
    }

    /// Runs a program on a test that need not be one of the problem's own.
    pub async fn run_test(
        &self,
        problem: &Problem,
        test: &Test,
        program: &BuiltProgram,
    ) -> TestOutcome {
        let checkers = match self.checkers(problem).await {
            Ok(checkers) => checkers,
            Err(fault) => return TestOutcome::of_fault(test, fault),
        };
        let test_run = TestRun {
            problem,
            checkers: &checkers,
            test,
            program,
            limits: problem.limits_with(program.allowance()),
            evidence: EvidenceSize::Brief,
        };
        self.inner.test_runner.run(&test_run).await
    }

    /// What a program that printed `output` would get on this test.
    pub async fn check(
        &self,
        problem: &Problem,
        test: &Test,
        output: &File,
    ) -> Result<CheckResult> {
        let checkers = self.build_checkers(problem).await?;
        self.inner
            .output_checker
            .check(problem, &checkers, test, output)
            .await
            .map_err(as_error)
    }
}

/// For `map_err`.
pub fn as_error(fault: Fault) -> Error {
    fault_as_error(&fault)
}
