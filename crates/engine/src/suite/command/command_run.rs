//! Runs the teacher's line on one submission and one group, and reads its report.

use std::collections::HashMap;
use std::io::Read;

use globset::GlobBuilder;
use judge_language::{CommandSuite, SuiteBuild};
use judge_model::encoding::decode;
use judge_model::error::{Error, FileContext, Result};
use judge_model::evidence::Excerpt;
use judge_model::fault::{BuildError, Fault};
use judge_model::job::Job;
use judge_model::limits::Limits;
use judge_model::run::RunFailure;
use judge_model::submission::Submission;
use judge_model::suite::SuiteCommand;
use judge_model::units::{Size, Time};

use crate::build::{Shell, ShellLine};
use crate::judging::{ShellFolder, ShellWork, missing_tool};
use crate::run::{CaseSetup, FinishedRun, Patience, SanitizerReport, run_limits};
use crate::suite::process::Usage;
use crate::suite::readers::{Complaint, FailureKind, TestEnding, junit_xml};
use crate::suite::test_outcome::{Cause, SuiteTestOutcome};
use crate::{Engine, Rereadable};

/// The line may start a compiler.
const LEAST_MEMORY: Size = Size::mib(2048);
const SCRATCH_SPACE: Size = Size::mib(1024);
const LONGEST_REPORT: Size = Size::mib(16);
const SHOWN_OUTPUT_BYTES: usize = 64 << 10;
const SHOWN_OUTPUT_LINES: usize = 8;

pub struct CommandRun<'a> {
    engine: &'a Engine,
    job: &'a Job,
    pub command: &'a SuiteCommand,
    pub work: ShellWork,
    pub shell: Shell,
    /// For the whole line.
    pub limits: Limits,
}

pub struct CommandReport {
    /// In the report's order, and each id once.
    pub tests: Vec<(String, SuiteTestOutcome)>,
    positions: HashMap<String, usize>,
    pub was_written: bool,
    /// What a test gets that the report lacks.
    pub of_other_tests: SuiteTestOutcome,
}

impl<'a> CommandRun<'a> {
    pub async fn prepare(
        engine: &'a Engine,
        job: &'a Job,
        code: &CommandSuite,
        build: &SuiteBuild,
        mut submission: Submission,
    ) -> Result<Self, BuildError> {
        let command = job.problem.suite_command();
        let command = command.ok_or(Error::judge(
            "the suite's command did not come with the job",
        ))?;
        let set = engine.builder.language_set(&job.languages)?;
        code.leave_out_reserved(&mut submission);
        let work = ShellWork::gather(engine, &set, job, submission, &build.files).await?;
        let usual = work.limits(job);
        Ok(Self {
            engine,
            job,
            command,
            shell: Shell::new(engine.test_runner.runner.clone(), work.toolchains.clone())?,
            work,
            limits: Limits {
                time: Time(usual.time.0 + job.problem.helper_time.0),
                memory: usual.memory.max(LEAST_MEMORY),
                ..usual
            },
        })
    }

    pub async fn start(&self) -> Result<CommandReport, Fault> {
        let folder = ShellFolder::new(&self.engine.workspace)?;
        self.work.write_to(&folder)?;
        folder.add_data(&self.job.problem.data_files)?;
        for name in self.reports_in(&folder)? {
            folder.remove_file(&name)?;
        }
        let mut line = ShellLine {
            text: &self.command.run,
            args: &[],
            folder: folder.path(),
            files: &self.work.files,
            limits: run_limits(self.limits, Patience::WaitingIsFree),
            file_space: SCRATCH_SPACE,
            case: CaseSetup::default(),
        };
        line.limits.scratch_bytes = line.file_space.0 + folder.size();
        let stdin = self.engine.test_runner.runner.empty_input()?;
        let turn = self.engine.supervisors.turn().await;
        let (run, output) = self.shell.run(&line, &stdin).await?;
        drop(turn);

        let mut report = self.read_reports(&folder, &run)?;
        if !report.was_written {
            let languages = self.work.known_languages.all();
            if let Some(name) =
                missing_tool(&[&self.command.run], &run.stderr, &self.shell, languages)
            {
                return Err(Fault::ToolMissing { name });
            }
            let printed = output.head(SHOWN_OUTPUT_BYTES).reading(folder.path())?;
            report.of_other_tests.cause = self.cause_without_report(&run, &printed);
        }
        Ok(report)
    }

    fn reports_in(&self, folder: &ShellFolder) -> Result<Vec<String>> {
        let glob = GlobBuilder::new(self.command.report.trim_start_matches("./"))
            .literal_separator(true)
            .build();
        let matcher = glob.map_err(Error::input)?.compile_matcher();
        let mut names: Vec<String> = folder
            .contents()
            .into_iter()
            .map(|file| file.name)
            .collect();
        names.retain(|name| matcher.is_match(name));
        names.sort();
        Ok(names)
    }

    /// A run that passed a limit has no report, whatever it wrote.
    fn read_reports(&self, folder: &ShellFolder, run: &FinishedRun) -> Result<CommandReport> {
        let usage = Usage {
            cpu: run.facts.cpu,
            wall: run.facts.wall,
            memory: run.facts.memory,
        };
        let mut report = CommandReport {
            tests: Vec::new(),
            positions: HashMap::new(),
            was_written: false,
            of_other_tests: SuiteTestOutcome {
                usage,
                ..SuiteTestOutcome::default()
            },
        };
        if !matches!(
            run.facts.failure(&self.limits),
            None | Some(RunFailure::BadExit { .. })
        ) {
            return Ok(report);
        }
        let mut room = LONGEST_REPORT.0;
        for file in self
            .reports_in(folder)?
            .iter()
            .filter_map(|name| folder.open_written(name))
        {
            let mut bytes = Vec::new();
            room -= file
                .take(room)
                .read_to_end(&mut bytes)
                .reading(folder.path())? as u64;
            for (id, ending) in junit_xml::read(&decode(&bytes).text) {
                report.add(id, ending);
            }
        }
        report.keep_leak_report(run);
        Ok(report)
    }

    fn cause_without_report(&self, run: &FinishedRun, printed: &[u8]) -> Cause {
        let mut stderr = run.stderr_excerpt();
        if stderr.is_empty() {
            stderr = Excerpt::tail(printed, SHOWN_OUTPUT_LINES);
        }
        match run.facts.failure(&self.limits) {
            None => Cause::NoReport {
                name: self.command.report.clone(),
                stderr,
            },
            failure => Cause::Stopped { failure, stderr },
        }
    }
}

impl CommandReport {
    /// A test that fails may leave before it has freed its memory, so only a leak among passes is kept.
    fn keep_leak_report(&mut self, run: &FinishedRun) {
        let stderr = run.stderr_excerpt();
        let have_passed = self.tests.iter().all(|(_, outcome)| outcome.has_passed());
        if have_passed && SanitizerReport::in_lines(&stderr.lines).is_some() {
            for (_, outcome) in &mut self.tests {
                outcome.leak_report = Some(stderr.clone());
            }
        }
    }

    /// Of two words on one test, a failure counts.
    fn add(&mut self, id: String, ending: TestEnding) {
        self.was_written = true;
        let cause = match ending {
            TestEnding::Passed => Cause::Passed,
            TestEnding::Skipped => Cause::Skipped,
            TestEnding::Failed(kind, complaint) => {
                self.suspect(kind, &complaint);
                Cause::Failed(kind, complaint)
            }
        };
        // The tool tells no CPU time, so each test shows only the memory of the whole run.
        let usage = Usage {
            memory: self.of_other_tests.usage.memory,
            ..Usage::default()
        };
        let outcome = SuiteTestOutcome {
            cause,
            usage,
            ..SuiteTestOutcome::default()
        };
        match self.positions.get(&id) {
            Some(&index) if self.tests[index].1.has_passed() => self.tests[index].1 = outcome,
            Some(_) => {}
            None => {
                self.positions.insert(id.clone(), self.tests.len());
                self.tests.push((id, outcome));
            }
        }
    }

    /// A tool reports a file that it could not load as one test with an error, in place of the file's own tests.
    fn suspect(&mut self, kind: FailureKind, complaint: &Complaint) {
        if kind == FailureKind::Exception && matches!(self.of_other_tests.cause, Cause::NotRun) {
            self.of_other_tests.cause = Cause::Failed(FailureKind::SetUp, complaint.clone());
        }
    }

    pub fn outcome_of(&self, id: &str) -> &SuiteTestOutcome {
        self.positions
            .get(id)
            .map_or(&self.of_other_tests, |&index| &self.tests[index].1)
    }
}
