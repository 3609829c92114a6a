//! One job under one build plan: build it, run the tests side by side, and score it.

use std::cell::Cell;

use futures_util::future::join_all;
use judge_language::BuildPlan;
use judge_model::event::Event;
use judge_model::fault::{BuildError, Fault};
use judge_model::job::Job;
use judge_model::judgement::{CompileError, CompileFailure, Judgement};
use judge_model::limits::Limits;
use judge_model::score::Number;

use super::TestRun;
use super::pending_results::PendingResults;
use super::result_cache::ResultCache;
use crate::build::{InstalledToolchain, build_key};
use crate::{BuiltProgram, Checkers, Engine, LanguageSet, suite};

pub struct JudgingAttempt<'a> {
    engine: &'a Engine,
    job: &'a Job,
    /// Filled in as things become known, so that it says all that it can if a step fails.
    judgement: Judgement,
    results: PendingResults<'a>,
    /// How many tests have been run. Cached and skipped tests are added to the progress bar at the end.
    run_count: Cell<usize>,
}

impl<'a> JudgingAttempt<'a> {
    pub fn new(engine: &'a Engine, job: &'a Job) -> Self {
        let results = PendingResults::new(job);
        let judgement = blank_judgement(engine, job);
        Self {
            engine,
            job,
            judgement,
            results,
            run_count: Cell::new(0),
        }
    }

    pub async fn judge_with_plan(mut self, set: &LanguageSet, plan: BuildPlan<'_>) -> Judgement {
        let build_error = self.build_and_test(set, plan).await.err();
        self.finish(build_error)
    }

    /// The judgement of a job that has no plan to follow.
    pub fn give_up(self, error: BuildError) -> Judgement {
        self.finish(Some(error))
    }

    async fn build_and_test(
        &mut self,
        set: &LanguageSet,
        plan: BuildPlan<'_>,
    ) -> Result<(), BuildError> {
        let Engine {
            builder,
            supervisors,
            ..
        } = self.engine;
        self.record_plan(&plan);
        let toolchain = builder.toolchain_for(set, &plan).await?;
        self.judgement.toolchain = toolchain.version();
        let cache = self.open_result_cache(set, &toolchain, &plan).await?;
        self.judgement.tests_hash = cache.as_ref().map(ResultCache::tests_hash);
        check_source_size(plan.sources.size, self.judgement.limits)?;

        if let Some(cache) = &cache {
            cache.enter_known_results(&self.job.problem, &self.results);
        }
        let runs = self.results.left_to_run();
        // If the cache has every result, there is no need for the program itself.
        if runs == 0
            && let Some(warnings) = builder.builds.cached_warnings(build_key(&toolchain, &plan))
        {
            self.judgement.compiler_warnings = plan.sources.restore_file_name(&warnings);
            return Ok(());
        }

        // These three overlap. `biased` starts them in this order, so the build gets the first turn.
        let (program, checkers, ()) = tokio::join!(
            biased;
            builder.build(&toolchain, plan),
            Checkers::build(builder, set, &self.job.problem),
            supervisors.start_ahead(runs),
        );
        // A compile error leaves here, before any fault in the checkers.
        let program = program?;
        let checkers = checkers?;
        self.judgement.compiler_warnings = program.compiler_messages();
        if program.toolchain.language.framework.is_some() {
            Box::pin(self.run_suite(&program, cache.as_ref())).await?;
        } else {
            self.run_tests(&program, &checkers, cache.as_ref()).await;
        }
        if self.results.has_failure() {
            builder.builds.discard_after_failure(program);
        } else {
            builder.builds.discard(program);
        }
        Ok(())
    }

    fn record_plan(&mut self, plan: &BuildPlan<'_>) {
        let judgement = &mut self.judgement;
        judgement.language = Some(plan.language.name.clone());
        judgement.repairs.clone_from(&plan.sources.repairs);
        judgement.files = plan.sources.used.clone();
        judgement.limits = match self.job.limits {
            Some(limits) => limits,
            None => self.job.problem.limits_with(plan.language.allowance()),
        };
    }

    /// The cache of this build's test results. A job that leaves out the problem's hashes gets `None`, and runs
    /// every test afresh.
    async fn open_result_cache(
        &self,
        set: &LanguageSet,
        toolchain: &InstalledToolchain,
        plan: &BuildPlan<'_>,
    ) -> Result<Option<ResultCache>, Fault> {
        let Some(hashes) = &self.job.problem_hashes else {
            return Ok(None);
        };
        let problem = &self.job.problem;
        // A result depends on the checkers' builds. The builder remembers them, so they are compiled only once.
        let checkers = Checkers::build(&self.engine.builder, set, problem).await?;
        let limits = self.judgement.limits;
        let journal_key = ResultCache::journal_key(toolchain, plan, problem, limits);
        let journal = self.engine.cache.journal(journal_key);
        Ok(Some(ResultCache::new(journal, problem, hashes, &checkers)?))
    }

    async fn run_suite(
        &self,
        program: &BuiltProgram,
        cache: Option<&ResultCache>,
    ) -> Result<(), Fault> {
        let limits = self.judgement.limits;
        let ran = suite::run_tests(self.engine, self.job, program, limits, &self.results).await?;
        for &index in &ran {
            if let (Some(cache), Some(result)) = (cache, self.results.result(index)) {
                cache.add(index, &result, program);
            }
        }
        self.run_count.set(ran.len());
        self.engine.events.finished(ran.len());
        Ok(())
    }

    async fn run_tests(
        &self,
        program: &BuiltProgram,
        checkers: &Checkers,
        cache: Option<&ResultCache>,
    ) {
        // One lane more than can run at once: while one test is checked, the next is already waiting for its turn.
        let mut lanes = Vec::new();
        for _ in 0..=self.engine.parallel_runs() {
            lanes.push(self.run_tests_in_turn(program, checkers, cache));
        }
        join_all(lanes).await;
    }

    /// Runs one test after another, until none is left.
    async fn run_tests_in_turn(
        &self,
        program: &BuiltProgram,
        checkers: &Checkers,
        cache: Option<&ResultCache>,
    ) {
        while let Some(index) = self.results.take_next_test() {
            let test_run = TestRun {
                problem: &self.job.problem,
                checkers,
                test: &self.job.problem.tests[index],
                program,
                limits: self.judgement.limits,
                evidence: self.job.evidence,
            };
            let result = self.engine.test_runner.run(&test_run).await.result;
            if let Some(cache) = cache {
                cache.add(index, &result, program);
            }
            self.results.enter(index, result);
            self.results.announce(index, &self.engine.events);
            if let Some(timeout) = self.results.timeout_on(index, self.engine.parallel_runs()) {
                self.engine.events.send(Event::Timeout(timeout));
            }
            self.run_count.update(|count| count + 1);
            self.engine.events.finished(1);
        }
    }

    fn finish(self, build_error: Option<BuildError>) -> Judgement {
        let not_run = self.results.selected().len() - self.run_count.get();
        self.engine.events.finished(not_run);
        let mut judgement = self.judgement;
        self.results.conclude(&mut judgement, build_error);
        judgement
    }
}

/// What is known before anything has been built.
pub fn blank_judgement(engine: &Engine, job: &Job) -> Judgement {
    Judgement {
        max_score: Number::points(job.problem.max_score()),
        repairs: job.submission.repairs.clone(),
        limits: job.problem.limits,
        unselected_tests: job.problem.tests.len() - job.selected_tests().len(),
        ..Judgement::blank(&job.problem.id, job.submission.digest(), engine.isolation())
    }
}

pub fn check_source_size(bytes: u64, limits: Limits) -> Result<(), BuildError> {
    if bytes <= limits.source.0 {
        return Ok(());
    }
    Err(BuildError::Source(CompileError {
        cause: CompileFailure::SourceTooLong {
            bytes,
            limit: limits.source,
        },
        messages: String::new(),
    }))
}
