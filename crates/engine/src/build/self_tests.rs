//! Before a failure is held against a student, the toolchain must build and run a program of ours.

use std::rc::Rc;

use judge_language::BuildPlan;
use judge_model::digest::Digest;
use judge_model::error::FileContext;
use judge_model::fault::{Fault, SelfTestFailure};
use judge_model::limits::Limits;
use judge_model::submission::SourceFile;
use judge_model::text::escape_line;
use judge_model::units::Time;

use super::builds::Builds;
use super::{BuiltProgram, InstalledToolchain};
use crate::memo::Memo;
use crate::run::{Execution, FinishedRun, Patience, Runner};
use crate::{Cache, Rereadable};

const TIME_LIMIT: Time = Time::millis(10_000);
/// How much of the output is read, and shown if it is wrong.
const OUTPUT_BYTES: usize = 200;

pub struct SelfTests {
    builds: Rc<Builds>,
    runner: Rc<Runner>,
    cache: Rc<Cache>,
    /// By the toolchain's key.
    passed: Memo<Digest, ()>,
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
            let hello = Box::pin(self.build_hello(toolchain, "")).await?;
            self.run_hello(&hello).await?;
            toolchain.remember_that_it_works(&self.cache);
            Ok(())
        };
        self.passed.get(toolchain.key, self_test).await
    }

    /// Builds the language's `hello` program. `blank_lines` are added to make a source that the cache has not seen.
    pub async fn build_hello(
        &self,
        toolchain: &Rc<InstalledToolchain>,
        blank_lines: &str,
    ) -> Result<BuiltProgram, Fault> {
        let language = &toolchain.language;
        let extension = language.extensions.first().map_or("txt", String::as_str);
        let hello = language.hello.as_deref().unwrap_or_default();
        let text = format!("{hello}\n{blank_lines}");
        let file = SourceFile::new(format!("hello.{extension}"), text.as_bytes());
        let plan = BuildPlan::of_one_file(language, file);
        let program = self.builds.build(toolchain, plan).await?;
        match program.compile_error() {
            Some(error) => Err(broken(toolchain, SelfTestFailure::NotBuilt(error))),
            None => Ok(program),
        }
    }

    /// Runs a program that should print `hello`.
    pub async fn run_hello(&self, program: &BuiltProgram) -> Result<FinishedRun, Fault> {
        let limits = Limits {
            time: TIME_LIMIT,
            ..Limits::default()
        };
        let limits = limits.with(program.allowance());
        let execution = Execution::new(program, limits, Patience::WaitingIsFree);
        let _turn = self.runner.supervisors.turn().await;
        let stdin = self.runner.empty_input()?;
        let (run, output) = self.runner.run(&execution, &stdin).await?;
        if let Some(failure) = run.facts.failure(&limits) {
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
}

fn broken(toolchain: &InstalledToolchain, symptom: SelfTestFailure) -> Fault {
    Fault::ToolchainBroken {
        language: toolchain.language.title.clone(),
        path: toolchain.found.path.clone(),
        symptom,
    }
}
