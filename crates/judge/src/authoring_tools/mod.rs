//! Runs a problem's own programs to make and check its tests, including inputs that are not tests yet.

pub mod content;
pub mod draft_test;
pub mod generated_tests;
mod prompt;
pub mod reference_check;
pub mod stamp;
pub mod validation;

use std::fs::File;
use std::io::Write;
use std::path::Path;

use judge_engine::HelperOutput;
use judge_model::error::{Error, FileContext, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::{Problem, Program, Role, Test};
use judge_report::wording::InWords;

use crate::course_engine::{CourseEngine, as_error};

/// One problem, and an engine to run its programs with.
#[derive(Clone, Copy)]
pub struct AuthoringTools<'a> {
    pub engine: &'a CourseEngine,
    pub package: &'a ProblemPackage,
    /// The package's problem.
    pub problem: &'a Problem,
}

impl<'a> AuthoringTools<'a> {
    pub fn new(engine: &'a CourseEngine, package: &'a ProblemPackage) -> Self {
        Self {
            engine,
            package,
            problem: &package.problem,
        }
    }

    /// The problem's generator. Fails if it has none.
    pub fn generator(&self) -> Result<&'a Program> {
        let Some(generator) = &self.package.generator else {
            return Err(Error::in_file(&self.package.dir, "there is no generator")
                .help("add generator.py, which takes SEED and SIZE and prints an input"));
        };
        Ok(generator)
    }

    /// The problem's reference solution. Fails if it has none.
    pub fn reference(&self) -> Result<&'a Program> {
        let Some(reference) = &self.package.reference else {
            let message = "there is no reference to give answers";
            return Err(Error::in_file(&self.package.dir, message).help(
                "put a solution in solutions/accepted, or name one with `reference` in problem.toml",
            ));
        };
        Ok(reference)
    }

    /// Returns what the generator printed.
    pub async fn run_generator(&self, generator: &Program, args: &[String]) -> Result<File> {
        let role = Role::Generator;
        let built = self.engine.build_program(generator, role).await?;
        let runner = &self.engine.inner.helper_runner;
        let run = runner
            .run_generator(&built, self.problem, args)
            .await
            .map_err(as_error)?;
        if let Some(failure) = &run.failure {
            let cause = format!("given `{}`, it {}", args.join(" "), failure.in_words());
            return Err(helper_failed(role, generator, &run, &cause));
        }
        Ok(run.output)
    }

    /// Returns what the reference printed for the test's input.
    pub async fn run_reference(&self, test: &Test) -> Result<File> {
        Ok(self.reference_run(test).await?.output)
    }

    /// Fails if the reference crashes, or ends with a code that the test does not allow.
    pub async fn reference_run(&self, test: &Test) -> Result<HelperOutput> {
        let role = Role::Reference;
        let reference = self.reference()?;
        let built = self
            .engine
            .build_solution(self.problem, reference, role)
            .await?;
        let runner = &self.engine.inner.helper_runner;
        let run = runner
            .run_reference(&built, self.problem, test)
            .await
            .map_err(as_error)?;
        if let Some(failure) = &run.failure {
            return Err(helper_failed(role, reference, &run, &failure.in_words()));
        }
        Ok(run)
    }

    /// A file with these bytes, which is removed once it is closed.
    pub fn temporary_file(&self, bytes: &[u8]) -> Result<File> {
        let folder = self.temporary_folder();
        let mut file = tempfile::tempfile_in(folder).writing(folder)?;
        file.write_all(bytes).writing(folder)?;
        Ok(file)
    }

    fn temporary_folder(&self) -> &Path {
        self.engine.inner.workspace.path()
    }
}

/// The error for a generator, a validator or a reference that did not run to its end.
fn helper_failed(role: Role, program: &Program, run: &HelperOutput, cause: &str) -> Error {
    let message = format!(
        "{} {} failed: {cause}\n{}",
        role.in_words(),
        program.path.display(),
        run.stderr
    );
    Error::check(message.trim_end())
}
