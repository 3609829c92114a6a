//! The files of one call of a checker or an interactor, and the arguments that name them.

use std::fs::{self, File};
use std::path::PathBuf;

use judge_model::error::{FileContext, Result};
use judge_model::problem::{Convention, Problem, Role, Test};
use judge_sandbox::SharedFolder;
use tempfile::TempDir;

use super::checkers::BuiltChecker;
use crate::run::{Execution, Supervisors, streams};
use crate::{Rereadable, TestFile, Workspace};

const INPUT: &str = "input";
const ANSWER: &str = "answer";
const OUTPUT: &str = "output";
/// How much is read of a file that the checker wrote for us.
const FEEDBACK_BYTES: usize = 16 * 1024;

/// It has copies that the checker can read in `data`, and room for it to write in `feedback`.
pub struct CheckerFolder {
    folder: TempDir,
}

impl CheckerFolder {
    /// Makes the folder, with copies of the test's input and answer. A test without an answer gets an empty one.
    pub async fn new(workspace: &Workspace, problem: &Problem, test: &Test) -> Result<Self> {
        let folder = Self {
            folder: workspace.new_folder()?,
        };
        for part in [folder.data(), folder.feedback()] {
            fs::create_dir(part).writing(folder.folder.path())?;
        }
        let answer = match TestFile::answer_of(problem, test)? {
            Some(answer) => answer,
            None => TestFile::of_text("")?,
        };
        for (name, file) in [
            (INPUT, TestFile::input_of(problem, test)?),
            (ANSWER, answer),
        ] {
            file.save_copy(&folder.data().join(name)).await?;
        }
        Ok(folder)
    }

    fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    fn feedback(&self) -> PathBuf {
        self.folder.path().join("feedback")
    }

    /// Adds a copy of the submission's output, for a checker that reads it from a file.
    pub async fn add_output(&self, output: &File) -> Result<()> {
        let output = output.try_clone().writing(self.folder.path())?;
        let path = self.data().join(OUTPUT);
        TestFile::raw(output).save_copy(&path).await
    }

    /// The call of `checker` on these files, in its convention.
    pub fn execution<'a>(
        &self,
        checker: &'a BuiltChecker,
        problem: &Problem,
        test: &Test,
        supervisors: &Supervisors,
    ) -> Execution<'a> {
        let data_share = SharedFolder::read_only("data", &self.data());
        let feedback_share = SharedFolder::writable("feedback", &self.feedback());
        let data = supervisors.path_inside(&data_share);
        let feedback = supervisors.path_inside(&feedback_share);
        let paths = match checker.settings.convention {
            // The feedback folder's path must end with a slash.
            Convention::Icpc => [data.join(INPUT), data.join(ANSWER), feedback.join("")],
            // An interactor writes the output file, where a checker reads it.
            Convention::Testlib if checker.role == Role::Interactor => {
                [data.join(INPUT), feedback.join(OUTPUT), data.join(ANSWER)]
            }
            Convention::Testlib => [data.join(INPUT), data.join(OUTPUT), data.join(ANSWER)],
        };
        let mut execution = Execution::of_helper(&checker.program, problem.helper_time);
        execution.args = paths.map(|path| path.display().to_string()).to_vec();
        execution.args.extend_from_slice(&test.checker_args);
        execution.shares = vec![data_share, feedback_share];
        execution
    }

    /// The file that a testlib interactor writes for the checker. It is empty if none was written.
    pub fn interactor_output(&self) -> Result<File> {
        streams::open_written_or_empty(&self.feedback().join(OUTPUT)).writing(self.folder.path())
    }

    /// The start of a file that the checker wrote, without white space at its ends.
    pub fn read_feedback(&self, name: &str) -> Option<String> {
        let file = streams::open_written(&self.feedback().join(name))?;
        let bytes = file.head(FEEDBACK_BYTES).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    }
}
