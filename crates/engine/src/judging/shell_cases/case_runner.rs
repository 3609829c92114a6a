//! Takes one case after another through its `setup` and its run, all in one folder.

use std::fs::File;
use std::sync::Arc;

use judge_model::case::{Case, DataFile};
use judge_model::error::Result;
use judge_model::evidence::{Evidence, Excerpt};
use judge_model::fault::{BuildError, Fault};
use judge_model::job::Job;
use judge_model::judgement::{CompileError, TestReason, TestResult};
use judge_model::problem::{Problem, Test};
use judge_model::verdict::Verdict;

use super::folder::ShellFolder;
use super::missing_tools::missing_tool;
use super::work::ShellWork;
use crate::build::{Shell, ShellLine};
use crate::check::CaseRun;
use crate::judging::test_runner::{CheckedRun, Scheduling, reason_to_repeat};
use crate::run::{CaseSetup, FinishedRun, SCRATCH_SPACE, run_limits, streams};
use crate::{Checkers, Engine, TestRun};

const SHOWN_SETUP_LINES: usize = 5;

pub struct ShellCaseRunner<'a> {
    engine: &'a Engine,
    job: &'a Job,
    work: &'a ShellWork,
    shell: &'a Shell,
    checkers: &'a Checkers,
    folder: ShellFolder,
    /// The index of the case that the folder was last used for.
    last_used_for: Option<usize>,
    /// What came of the latest setup in a fresh folder, so that the cases which share it run it once.
    saved: Option<SavedSetup<'a>>,
}

struct SavedSetup<'a> {
    line: &'a str,
    files: &'a [DataFile],
    folder: ShellFolder,
    error: Option<CompileError>,
}

/// One of the problem's tests, and its case.
#[derive(Clone, Copy)]
struct ShellCase<'a> {
    index: usize,
    test: &'a Test,
    case: &'a Case,
}

impl<'a> ShellCaseRunner<'a> {
    pub fn new(
        engine: &'a Engine,
        job: &'a Job,
        work: &'a ShellWork,
        shell: &'a Shell,
        checkers: &'a Checkers,
    ) -> Result<Self> {
        Ok(Self {
            engine,
            job,
            work,
            shell,
            checkers,
            folder: ShellFolder::new(&engine.workspace)?,
            last_used_for: None,
            saved: None,
        })
    }

    /// A failure stands only if the student's toolchains work.
    pub async fn judge(&mut self, index: usize) -> Result<TestResult, Fault> {
        let case = self.case_at(index);
        let mut states = Vec::new();
        for used in self.earlier_in_same_folder(case).into_iter().chain([case]) {
            states.push(
                self.engine
                    .snapshots
                    .confirm(&self.job.problem, used.test)
                    .await?,
            );
        }
        let result = self.run_fairly(case).await?;
        for state in states {
            state.check_unchanged()?;
        }
        if result.verdict.is_failure() {
            for toolchain in &self.work.toolchains {
                self.engine.builder.self_tests.check(toolchain).await?;
            }
        }
        Ok(result)
    }

    fn case_at(&self, index: usize) -> ShellCase<'a> {
        let test = &self.job.problem.tests[index];
        let case = test.case.as_ref().expect("only a case has shell lines");
        ShellCase { index, test, case }
    }

    /// The cases whose lines have run in its folder before, in their order.
    fn earlier_in_same_folder(&self, mut case: ShellCase<'a>) -> Vec<ShellCase<'a>> {
        let mut earlier = Vec::new();
        while case.case.same_folder {
            case = self.case_at(case.index - 1);
            earlier.push(case);
        }
        earlier.reverse();
        earlier
    }

    async fn run_fairly(&mut self, case: ShellCase<'a>) -> Result<TestResult, Fault> {
        if let Some(error) = self.prepare(case).await? {
            return Ok(not_built(case, error));
        }
        let Some(line) = &case.case.run else {
            return self.run_program(case).await;
        };
        let mut checked = self
            .run_and_check(case, line, Scheduling::BesideOthers)
            .await?;
        let repeated = reason_to_repeat(&checked);
        if repeated.is_some() && self.prepare(case).await?.is_none() {
            checked = self.run_and_check(case, line, Scheduling::Alone).await?;
        }
        if checked.result.verdict.is_failure() {
            self.check_no_tool_is_missing(case, &checked.run.stderr)?;
        }
        Ok(checked
            .into_outcome(&self.job.problem, case.test, repeated, self.job.evidence)?
            .result)
    }

    /// Brings the folder to where the case's run starts. Returns the error if its setup fails.
    async fn prepare(&mut self, case: ShellCase<'a>) -> Result<Option<CompileError>, Fault> {
        // The cases before it may have been left out, or taken from the cache.
        if case.case.same_folder && self.last_used_for != Some(case.index - 1) {
            for earlier in self.earlier_in_same_folder(case) {
                if let (None, Some(line)) = (self.set_up(earlier).await?, &earlier.case.run) {
                    self.run_line(earlier, line, Scheduling::BesideOthers)
                        .await?;
                }
            }
        }
        self.set_up(case).await
    }

    async fn set_up(&mut self, case: ShellCase<'a>) -> Result<Option<CompileError>, Fault> {
        self.last_used_for = Some(case.index);
        let error = match &case.case.setup {
            Some(line) if !case.case.same_folder => self.set_up_fresh_folder(case, line).await?,
            _ => self.add_files_and_run_setup(case).await?,
        };
        let given = self.job.problem.data_files_on(case.test);
        for file in &case.case.output_files {
            if given.iter().all(|given| given.name != file.name) {
                self.folder.remove_file(&file.name)?;
            }
        }
        Ok(error)
    }

    async fn set_up_fresh_folder(
        &mut self,
        case: ShellCase<'a>,
        line: &'a str,
    ) -> Result<Option<CompileError>, Fault> {
        let files = case.test.data_files.as_slice();
        if let Some(saved) = &self.saved
            && (saved.line, saved.files) == (line, files)
        {
            self.folder.clear()?;
            self.folder.copy_from(&saved.folder)?;
            return Ok(saved.error.clone());
        }
        let error = self.add_files_and_run_setup(case).await?;
        let folder = ShellFolder::new(&self.engine.workspace)?;
        folder.copy_from(&self.folder)?;
        self.saved = Some(SavedSetup {
            line,
            files,
            folder,
            error: error.clone(),
        });
        Ok(error)
    }

    async fn add_files_and_run_setup(
        &self,
        case: ShellCase<'a>,
    ) -> Result<Option<CompileError>, Fault> {
        if !case.case.same_folder {
            self.folder.clear()?;
            self.work.write_to(&self.folder)?;
            self.folder.add_data(&self.job.problem.data_files)?;
        }
        self.folder.add_data(&case.test.data_files)?;
        let Some(line) = &case.case.setup else {
            return Ok(None);
        };
        let error = self.shell.set_up(line, self.folder.path()).await?;
        if let Some(error) = &error {
            self.check_no_tool_is_missing(case, &error.messages)?;
        }
        Ok(error)
    }

    async fn run_line(
        &self,
        case: ShellCase<'a>,
        text: &str,
        scheduling: Scheduling,
    ) -> Result<(FinishedRun, File), Fault> {
        let mut line = ShellLine {
            files: &self.work.files,
            text,
            args: &case.test.args,
            folder: self.folder.path(),
            limits: run_limits(self.work.limits(self.job), scheduling.patience()),
            file_space: SCRATCH_SPACE,
            case: CaseSetup::default(),
        };
        line.limits.scratch_bytes = line.file_space.0 + self.folder.size();
        line.case.follow(case.case);
        let stdin = streams::test_input(&self.job.problem, case.test).await?;
        let _turn = scheduling.turn(&self.engine.supervisors).await;
        self.shell.run(&line, &stdin).await
    }

    async fn run_and_check(
        &self,
        case: ShellCase<'a>,
        line: &str,
        scheduling: Scheduling,
    ) -> Result<CheckedRun, Fault> {
        let (run, output) = self.run_line(case, line, scheduling).await?;
        let files = case.case.output_files.iter();
        let case_run = CaseRun {
            problem: &self.job.problem,
            checkers: self.checkers,
            output_checker: &self.engine.output_checker,
            test: case.test,
            case: case.case,
            limits: self.work.limits(self.job),
            run: &run,
            output: &output,
            written: files
                .map(|file| self.folder.open_written(&file.name))
                .collect(),
        };
        let result = case_run.check().await?;
        Ok(CheckedRun {
            run,
            result,
            output,
        })
    }

    /// Builds the likeliest program and runs it, with no second tries, among the files that the setup has left.
    async fn run_program(&self, case: ShellCase<'a>) -> Result<TestResult, Fault> {
        let builder = &self.engine.builder;
        let problem = Problem {
            hand_in: self.job.hand_in.clone(),
            data_files: Vec::new(),
            ..Problem::clone(&self.job.problem)
        };
        let set = builder.language_set(&self.job.languages)?;
        let program = match builder
            .build_submission(&set, &problem, &self.work.submission)
            .await
        {
            Ok(program) => program,
            Err(BuildError::Source(error)) => return Ok(not_built(case, error)),
            Err(BuildError::Judge(fault)) => return Err(fault),
        };
        let test = Test {
            data_files: self.folder.contents(),
            ..case.test.clone()
        };
        let test_run = TestRun {
            problem: &problem,
            checkers: self.checkers,
            test: &test,
            program: &program,
            limits: self.work.limits(self.job),
            evidence: self.job.evidence,
        };
        Ok(self.engine.test_runner.run(&test_run).await.result)
    }

    fn check_no_tool_is_missing(&self, case: ShellCase<'_>, messages: &str) -> Result<(), Fault> {
        match missing_tool(
            &Vec::from_iter(case.case.lines().map(String::as_str)),
            messages,
            self.shell,
            self.work.known_languages.all(),
        ) {
            Some(name) => Err(Fault::ToolMissing { name }),
            None => Ok(()),
        }
    }
}

fn not_built(case: ShellCase<'_>, error: CompileError) -> TestResult {
    let line = case.case.setup.as_deref().unwrap_or_default();
    let evidence = Evidence {
        command: Excerpt::tail(line.as_bytes(), SHOWN_SETUP_LINES),
        ..Evidence::default()
    };
    TestResult {
        verdict: Verdict::CompileError,
        reason: Some(TestReason::NotBuilt(Arc::new(error))),
        evidence: Some(Arc::new(evidence)),
        ..TestResult::skipped(case.test)
    }
}
