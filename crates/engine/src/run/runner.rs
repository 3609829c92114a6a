//! Runs a built program once, and collects its output.

use std::borrow::Cow;
use std::fs::{self, File};
use std::future::pending;
use std::os::fd::AsFd;
use std::rc::Rc;

use judge_model::error::{FileContext, Result};
use judge_model::fault::Fault;
use judge_model::units::Size;
use judge_sandbox::{RunOutcome, RunRequest, SharedFolder, Stdout};
use tempfile::TempDir;

use super::{CaseSetup, Execution, FinishedRun, Supervisors, streams};
use crate::Workspace;

/// Our name for the file that a program writes in place of standard output.
const NAMED_OUTPUT: &str = "output";
const NO_READ_AHEAD: &str = include_str!("../../assets/no_read_ahead.cjs");

pub struct Runner {
    pub supervisors: Rc<Supervisors>,
    pub workspace: Rc<Workspace>,
}

impl Runner {
    pub fn new(supervisors: Rc<Supervisors>, workspace: Rc<Workspace>) -> Self {
        Self {
            supervisors,
            workspace,
        }
    }

    /// Returns the run and its output. Call this during a turn. If the supervisor dies, another one repeats the run.
    pub async fn run(
        &self,
        execution: &Execution<'_>,
        stdin: &File,
    ) -> Result<(FinishedRun, File), Fault> {
        if let Ok(finished) = self.run_once(execution, stdin).await {
            return Ok(finished);
        }
        let rewound = streams::reopen(stdin).writing(self.workspace.path())?;
        self.run_once(execution, &rewound).await
    }

    pub fn empty_input(&self) -> Result<File> {
        streams::empty_file().writing(self.workspace.path())
    }

    async fn run_once(
        &self,
        execution: &Execution<'_>,
        stdin: &File,
    ) -> Result<(FinishedRun, File), Fault> {
        let mut request = execution.request(&self.supervisors);
        let mut output_folder = None;
        if let Some(name) = &execution.output_file {
            output_folder = Some(self.share_output_folder(name, Rc::make_mut(&mut request))?);
        }
        let outcome = self.run_request(&request, &execution.case, stdin).await;
        // A program that is gone cannot even be started.
        if outcome.is_err() {
            execution.program.check_still_whole()?;
        }
        let (outcome, stdout) = outcome?;
        let run = FinishedRun::new(execution, outcome, &self.supervisors)?;
        let Some(folder) = output_folder else {
            return Ok((run, stdout));
        };
        let written = streams::open_written_or_empty(&folder.path().join(NAMED_OUTPUT));
        Ok((run, written.writing(folder.path())?))
    }

    /// Runs a request to which `case` has been applied, and returns its output too. Call this during a turn.
    pub async fn run_request(
        &self,
        request: &RunRequest,
        case: &CaseSetup,
        stdin: &File,
    ) -> Result<(RunOutcome, File)> {
        let workspace = self.workspace.path();
        let output = streams::output_file(Size(request.limits.output_bytes), workspace)
            .writing(workspace)?;
        let mut request = Cow::Borrowed(request);
        let (mut pipe, mut _script_folder) = (None, None);
        if request.stop_when_input_awaited {
            _script_folder = Some(self.keep_node_from_reading_ahead(request.to_mut())?);
            pipe = Some(streams::endless_input(stdin).writing(workspace)?);
        }
        let stdin = match &pipe {
            Some((reader, _writer)) => reader.as_fd(),
            None => stdin.as_fd(),
        };
        let stdout = if case.merges_stderr {
            Stdout::FileWithStderr(output.as_fd())
        } else {
            Stdout::File(output.as_fd())
        };
        let outcome = self
            .supervisors
            .run(&request, stdin, stdout, pending())
            .await?;
        Ok((outcome, output))
    }

    /// Otherwise a Node program that has finished with its input would seem to wait for more.
    fn keep_node_from_reading_ahead(&self, request: &mut RunRequest) -> Result<TempDir> {
        let folder = self.workspace.new_folder()?;
        let name = "no_read_ahead.cjs";
        fs::write(folder.path().join(name), NO_READ_AHEAD).writing(folder.path())?;
        let share = SharedFolder::read_only("preload", folder.path());
        let script = self.supervisors.path_inside(&share).join(name);
        request.shares.push(share);
        let options = format!("--require {script:?}");
        request.env.push(("NODE_OPTIONS".to_owned(), options));
        Ok(folder)
    }

    /// Makes `file_name` in the working folder lead into a new folder, which outlasts the run.
    fn share_output_folder(&self, file_name: &str, request: &mut RunRequest) -> Result<TempDir> {
        let folder = self.workspace.new_folder()?;
        let share = SharedFolder::writable("output", folder.path());
        let target = self.supervisors.path_inside(&share).join(NAMED_OUTPUT);
        request.links.push((file_name.to_owned(), target));
        request.shares.push(share);
        Ok(folder)
    }
}
