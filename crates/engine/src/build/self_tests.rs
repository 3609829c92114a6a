//! Before a failure is held against a student, the toolchain must build and run a program of ours.

use std::fs::File;
use std::rc::Rc;

use judge_language::BuildPlan;
use judge_model::digest::Digest;
use judge_model::error::FileContext;
use judge_model::fault::{Fault, LanguageCommand, SelfTestFailure};
use judge_model::limits::Limits;
use judge_model::run::ProgramExit;
use judge_model::submission::SourceFile;
use judge_model::text::escape_line;
use judge_model::units::Time;

use super::builds::{Builds, build_key};
use super::{BuiltProgram, InstalledToolchain};
use crate::cache::CacheKind;
use crate::memo::Memo;
use crate::run::{Execution, FinishedRun, Patience, Runner};
use crate::{Cache, Rereadable};

const TIME_LIMIT: Time = Time::millis(10_000);
/// How much of the output is read, and shown if it is wrong.
const OUTPUT_BYTES: usize = 200;
/// What a shell, `env` or the dynamic loader exits with when it cannot start a program.
const NOT_STARTED: [i32; 2] = [126, 127];

pub struct SelfTests {
    builds: Rc<Builds>,
    runner: Rc<Runner>,
    cache: Rc<Cache>,
    /// By the key of the toolchain's self-test.
    passed: Memo<(Digest, CacheKind), ()>,
}

impl SelfTests {
    pub(super) fn new(builds: Rc<Builds>, runner: Rc<Runner>, cache: Rc<Cache>) -> Self {
        Self {
            builds,
            runner,
            cache,
            passed: Memo::default(),
        }
    }

    /// Runs the self-test, unless the toolchain has passed it before.
    pub async fn check(&self, toolchain: &Rc<InstalledToolchain>) -> Result<(), Fault> {
        let self_test = async {
            if toolchain.is_known_to_work(&self.cache) {
                return Ok(());
            }
            if toolchain.language.is_untested() {
                return Box::pin(self.check_that_commands_start(toolchain)).await;
            }
            let hello = Box::pin(self.build_hello(toolchain, "")).await?;
            self.run_hello(&hello).await?;
            toolchain.remember_that_it_works(&self.cache);
            Ok(())
        };
        let key = (toolchain.self_test_key(), self.cache.kind());
        self.passed.get(key, self_test).await
    }

    /// Tries the commands on an empty file, for want of a correct program. They may well refuse it, so the only
    /// failure that counts is a command that could not be started.
    async fn check_that_commands_start(
        &self,
        toolchain: &Rc<InstalledToolchain>,
    ) -> Result<(), Fault> {
        let program = self.build(toolchain, "").await?;
        if let Some(error) = program.compile_error() {
            return match program.folder.report.exit_code {
                Some(code) if NOT_STARTED.contains(&code) => Err(cannot_start(
                    toolchain,
                    LanguageCommand::Compile,
                    error.messages,
                )),
                _ => Ok(()),
            };
        }
        // An empty source may leave nothing to execute. A student's run meets any real fault again.
        let Ok((run, _)) = self.run(&program).await else {
            return Ok(());
        };
        match run.facts.exit {
            ProgramExit::Code(code) if NOT_STARTED.contains(&code) => Err(cannot_start(
                toolchain,
                LanguageCommand::Run,
                run.short_stderr(),
            )),
            _ => Ok(()),
        }
    }

    /// Builds the language's `hello` program. `blank_lines` are added to make a source that the cache has not seen.
    pub async fn build_hello(
        &self,
        toolchain: &Rc<InstalledToolchain>,
        blank_lines: &str,
    ) -> Result<BuiltProgram, Fault> {
        let hello = toolchain.language.hello.as_deref().unwrap_or_default();
        let program = self
            .build(toolchain, &format!("{hello}\n{blank_lines}"))
            .await?;
        match program.compile_error() {
            Some(error) => Err(broken(toolchain, SelfTestFailure::NotBuilt(error))),
            None => Ok(program),
        }
    }

    /// Runs a program that should print `hello`.
    pub async fn run_hello(&self, program: &BuiltProgram) -> Result<FinishedRun, Fault> {
        let (run, output) = self.run(program).await?;
        if let Some(failure) = run.facts.failure(&limits_for(program)) {
            let stderr = run.short_stderr();
            let symptom = SelfTestFailure::RunFailed { failure, stderr };
            return Err(broken(&program.toolchain, symptom));
        }
        let printed = output.head(OUTPUT_BYTES);
        let printed = printed.reading(self.runner.workspace.path())?;
        if printed.trim_ascii() != b"hello" {
            let symptom = SelfTestFailure::WrongOutput(escape_line(printed));
            return Err(broken(&program.toolchain, symptom));
        }
        Ok(run)
    }

    async fn build(
        &self,
        toolchain: &Rc<InstalledToolchain>,
        source: &str,
    ) -> Result<BuiltProgram, Fault> {
        let language = &toolchain.language;
        let extension = language.extensions.first().map_or("txt", String::as_str);
        let file = SourceFile::new(format!("hello.{extension}"), source.as_bytes());
        let plan = BuildPlan::of_one_file(language, file);
        if language.has_teachers_command {
            // An earlier day's build does not show that the command works today.
            self.cache.remove_folder(build_key(toolchain, &plan));
        }
        self.builds.build(toolchain, plan).await
    }

    /// Returns the run and its output.
    async fn run(&self, program: &BuiltProgram) -> Result<(FinishedRun, File), Fault> {
        let execution = Execution::new(program, limits_for(program), Patience::WaitingIsFree);
        let _turn = self.runner.supervisors.turn().await;
        let stdin = self.runner.empty_input()?;
        self.runner.run(&execution, &stdin).await
    }
}

fn limits_for(program: &BuiltProgram) -> Limits {
    let limits = Limits {
        time: TIME_LIMIT,
        ..Limits::default()
    };
    limits.with(program.allowance())
}

fn cannot_start(
    toolchain: &InstalledToolchain,
    command: LanguageCommand,
    messages: String,
) -> Fault {
    Fault::CommandCannotStart {
        language: toolchain.language.name.clone(),
        command,
        messages,
    }
}

fn broken(toolchain: &InstalledToolchain, symptom: SelfTestFailure) -> Fault {
    if toolchain.language.has_teachers_command {
        return Fault::CommandsFailSelfTest {
            language: toolchain.language.name.clone(),
            symptom,
        };
    }
    Fault::ToolchainBroken {
        language: toolchain.language.title.clone(),
        path: toolchain.found.path.clone(),
        symptom,
    }
}
