//! A problem's own programs, put to work on inputs that may not be tests yet.

mod content;
mod reference;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

pub use self::content::ENCODING_REMEDY;
use crate::course_engine::CourseEngine;
use crate::course_engine::as_error;
use judge_engine::{HelperOutput, Rereadable, TestFile};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::Role;
use judge_model::problem::TestFileMode;
use judge_model::problem::{Problem, Program, Test};
use judge_model::run::ProgramExit;
use judge_report::wording::InWords;

#[derive(Clone, Copy)]
pub struct AuthoringTools<'a> {
    pub engine: &'a CourseEngine,
    pub package: &'a ProblemPackage,
    /// The package's.
    pub problem: &'a Problem,
}

/// An input, and its answer once it has one, in files that go when this does.
pub struct Draft {
    pub test: Test,
    files: Vec<NamedTempFile>,
}

fn failed(role: &str, program: &Program, run: &HelperOutput, why: &str) -> Error {
    Error::check(
        format!(
            "{role} {} failed: {why}\n{}",
            program.path.display(),
            run.stderr
        )
        .trim_end(),
    )
}

/// Of the text as programs get it, so two files that differ only in how they were saved are the same.
pub fn content_hash(path: &Path, mode: TestFileMode) -> Result<Digest> {
    TestFile::open(path, mode)?.hash().reading(path)
}

impl<'a> AuthoringTools<'a> {
    pub fn new(engine: &'a CourseEngine, package: &'a ProblemPackage) -> Self {
        Self {
            engine,
            package,
            problem: &package.problem,
        }
    }

    /// Saves a text as a test file should be: UTF-8 with LF, unless the problem wants its files raw.
    fn save(&self, content: File) -> Result<NamedTempFile> {
        let folder = self.engine.inner.workspace.path();
        let mut file = NamedTempFile::new_in(folder).writing(folder)?;
        let source = TestFile::new(content, self.problem.test_file_mode, "the text".as_ref())?;
        let mut out = io::BufWriter::with_capacity(64 * 1024, file.as_file_mut());
        source
            .read_from(0)
            .and_then(|mut text| io::copy(&mut text, &mut out))
            .and_then(|_| out.flush())
            .writing(folder)?;
        drop(out);
        Ok(file)
    }

    pub fn file_of(&self, bytes: &[u8]) -> Result<File> {
        let folder = self.engine.inner.workspace.path();
        tempfile::tempfile_in(folder)
            .and_then(|mut file| file.write_all(bytes).map(|()| file))
            .writing(folder)
    }

    /// `like` says how it is validated and checked.
    pub fn draft(&self, input: File, like: &Test) -> Result<Draft> {
        let file = self.save(input)?;
        Ok(Draft {
            test: Test {
                input: file.path().to_owned(),
                answer: None,
                ..like.clone()
            },
            files: vec![file],
        })
    }

    pub fn set_answer(&self, draft: &mut Draft, answer: File) -> Result<()> {
        let file = self.save(answer)?;
        draft.test.answer = Some(file.path().to_owned());
        draft.files.push(file);
        Ok(())
    }

    pub async fn generate(&self, generator: &Program, args: &[String]) -> Result<File> {
        let built = self
            .engine
            .build_program(generator, Role::Generator)
            .await?;
        let run = self
            .engine
            .inner
            .helper_runner
            .run_generator(&built, self.problem, args)
            .await
            .map_err(as_error)?;
        match &run.failure.as_ref().map(InWords::in_words) {
            Some(why) => Err(failed(
                "the generator",
                generator,
                &run,
                &format!("given `{}`, it {why}", args.join(" ")),
            )),
            None => Ok(run.output),
        }
    }

    /// Why the input is not valid, if it is not. Exit 0 and exit 42 both accept, so either convention's validator works.
    pub async fn objection(&self, test: &Test) -> Result<Option<String>> {
        for validator in &self.package.validators {
            let built = self
                .engine
                .build_program(validator, Role::Validator)
                .await?;
            let run = self
                .engine
                .inner
                .helper_runner
                .run_validator(&built, self.problem, test)
                .await
                .map_err(as_error)?;
            if run.was_stopped {
                return Err(failed(
                    "the validator",
                    validator,
                    &run,
                    &run.failure
                        .as_ref()
                        .map(InWords::in_words)
                        .unwrap_or_default(),
                ));
            } else if run.exit != ProgramExit::Code(42)
                && (run.exit != ProgramExit::Code(0) || self.package.validators_exit_42)
            {
                let printed = String::from_utf8_lossy(&run.output.head(200).unwrap_or_default())
                    .trim()
                    .to_owned();
                let last_words = run.stderr.lines().last().unwrap_or_default().to_owned();
                let reasons = [
                    run.crash.unwrap_or_default(),
                    last_words,
                    printed,
                    run.failure
                        .as_ref()
                        .map(InWords::in_words)
                        .unwrap_or("it exited with 0, not 42".to_owned()),
                ];
                return Ok(reasons.into_iter().find(|reason| !reason.is_empty()));
            }
        }
        Ok(None)
    }

    pub fn generator(&self) -> Result<&Program> {
        self.package.generator.as_ref().ok_or_else(|| {
            Error::in_file(&self.package.dir, "there is no generator")
                .help("add generator.py, which takes SEED and SIZE and prints an input")
        })
    }

    pub fn reference(&self) -> Result<&Program> {
        self.package.reference.as_ref().ok_or_else(|| {
            Error::in_file(&self.package.dir, "there is no reference to give answers")
                .help("put a solution in solutions/accepted, or name one with `reference` in problem.toml")
        })
    }

    pub async fn solve(&self, test: &Test) -> Result<File> {
        let reference = self.reference()?;
        let built = self
            .engine
            .build_program(reference, Role::Reference)
            .await?;
        let run = self
            .engine
            .inner
            .helper_runner
            .run_reference(&built, self.problem, test)
            .await
            .map_err(as_error)?;
        match &run.failure.as_ref().map(InWords::in_words) {
            Some(why) => Err(failed("the reference", reference, &run, why)),
            None => Ok(run.output),
        }
    }

    /// An interactive test has no answer to give.
    pub async fn answer(&self, draft: &mut Draft) -> Result<()> {
        if self.problem.interactor.is_some() {
            return Ok(());
        }
        let answer = self.solve(&draft.test).await?;
        self.set_answer(draft, answer)
    }
}
