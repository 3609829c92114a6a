//! Runs one command of a toolchain in the sandbox, and says whether it failed.

use std::collections::BTreeMap;
use std::future::pending;
use std::os::fd::AsFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;
use std::{fs, io};

use judge_language::{BuildSources, LanguageFamily, Placeholders};
use judge_model::error::{FileContext, Result};
use judge_model::fault::Fault;
use judge_model::judgement::CompileFailure;
use judge_model::units::Size;
use judge_sandbox::{
    Ending, OwnFiles, RunLimits, RunOutcome, RunRequest, SharedFolder, Stdout, StopReason,
};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::InstalledToolchain;
use super::compiler_messages::CompilerMessages;
use crate::run::Runner;

const MEMORY: Size = Size::mib(2048);
const STACK: Size = Size::mib(64);
const SCRATCH_SPACE: Size = Size::mib(1024);
/// No verdict hangs on a compiler's exact figures.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(50);
/// The exit code of a Rust program that panics, and so of rustc.
const RUSTC_PANICKED: i32 = 101;
/// The folder, in a build's or a preparation's, where a toolchain such as Go's keeps its own cache.
const TOOL_CACHE: &str = ".cache";
const EXECUTABLE_MODE: u32 = 0o755;

pub struct Compiler {
    runner: Rc<Runner>,
}

pub struct CompileStep<'a> {
    pub toolchain: &'a InstalledToolchain,
    /// With its placeholders still to fill.
    pub command: &'a [String],
    pub sources: &'a BuildSources,
    /// Holds the sources, and takes what the command writes.
    pub folder: &'a Path,
    /// What was prepared for this toolchain's builds.
    pub prepared: Option<&'a Path>,
    pub cpu_limit: Duration,
}

/// How a step went. Whose fault a failure is, the source's or the toolchain's, is not yet known.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CompilerReport {
    pub failure: Option<CompileFailure>,
    /// Nothing if no command was run, or a signal ended it.
    pub exit_code: Option<i32>,
    /// The start of what the compiler said, escaped.
    pub messages: String,
    /// Each line that speaks of a warning, escaped, even beyond the start.
    pub warnings: Vec<String>,
}

impl Compiler {
    pub fn new(runner: Rc<Runner>) -> Self {
        Self { runner }
    }

    pub async fn run(&self, step: &CompileStep<'_>) -> Result<CompilerReport, Fault> {
        let supervisors = &self.runner.supervisors;
        let mut shares = vec![SharedFolder::writable("program", step.folder)];
        let folder_inside = supervisors.path_inside(&shares[0]);
        let mut placeholders = source_placeholders(step, &folder_inside);
        let mut _private_cache = None;
        if let Some(prepared) = step.prepared {
            _private_cache = self.share_prepared(prepared, &mut shares, &mut placeholders)?;
        }
        let request = RunRequest {
            command: step.toolchain.command(step.command, &placeholders),
            env: step.toolchain.compile_environment(&placeholders),
            toolchain: step.toolchain.exposed.clone(),
            shares,
            cwd: Some(folder_inside.clone()),
            links: Vec::new(),
            own_files: OwnFiles::default(),
            stop_when_input_awaited: false,
            limits: limits(step.cpu_limit),
            laps: None,
        };
        let outcome = self.run_with_one_repeat(&request).await?;
        let messages = CompilerMessages::new(&outcome.stderr, &folder_inside);
        let failure = failure(step, &outcome, &messages)?;
        let exit_code = match outcome.ending {
            Ending::Exited(code) => Some(code),
            Ending::Signaled(_) => None,
        };
        Ok(CompilerReport {
            failure,
            exit_code,
            messages: messages.shortened(),
            warnings: messages.warning_lines(),
        })
    }

    /// Shows the prepared folder to the build. If it holds a tool's cache, the build gets a private one that starts
    /// with the same files, and that folder is returned.
    fn share_prepared(
        &self,
        prepared: &Path,
        shares: &mut Vec<SharedFolder>,
        placeholders: &mut Placeholders,
    ) -> Result<Option<TempDir>> {
        let supervisors = &self.runner.supervisors;
        let share = SharedFolder::read_only("prepared", prepared);
        let prepared_inside = supervisors.path_inside(&share);
        placeholders.set("prepared", prepared_inside.display());
        shares.push(share);
        let tool_cache = prepared.join(TOOL_CACHE);
        if !tool_cache.is_dir() {
            return Ok(None);
        }
        let copy = self.runner.workspace.new_folder()?;
        link_files(&tool_cache, &prepared_inside.join(TOOL_CACHE), copy.path())
            .writing(copy.path())?;
        let share = SharedFolder::writable("seeded", copy.path());
        placeholders.set("seeded", supervisors.path_inside(&share).display());
        shares.push(share);
        Ok(Some(copy))
    }

    /// Takes a turn and runs the request. The run is repeated once if the supervisor died, or if the sandbox itself
    /// may have made it fail.
    async fn run_with_one_repeat(&self, request: &RunRequest) -> Result<RunOutcome> {
        let _turn = self.runner.supervisors.turn().await;
        if let Ok(outcome) = self.run_once(request).await
            && !may_have_failed_through_sandbox(&outcome)
        {
            return Ok(outcome);
        }
        self.run_once(request).await
    }

    async fn run_once(&self, request: &RunRequest) -> Result<RunOutcome> {
        let stdin = self.runner.empty_input()?;
        self.runner
            .supervisors
            .run(request, stdin.as_fd(), Stdout::WithStderr, pending())
            .await
    }
}

/// Writes a recipe's or a preparation's own files into a step's folder.
pub fn write_recipe_files(folder: &Path, files: &BTreeMap<String, String>) -> Result<()> {
    for (name, text) in files {
        write_file(&folder.join(name), text.as_bytes())?;
    }
    Ok(())
}

/// Writes a file, and makes the folders above it. A file that starts with `#!` becomes executable.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).writing(path)?;
    }
    fs::write(path, bytes).writing(path)?;
    if bytes.starts_with(b"#!") {
        make_executable(path)?;
    }
    Ok(())
}

pub fn make_executable(path: &Path) -> Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(EXECUTABLE_MODE)).writing(path)
}

fn source_placeholders(step: &CompileStep<'_>, folder_inside: &Path) -> Placeholders {
    let sources = step.sources;
    let compiled = sources.compiled.iter().map(|path| as_argument(path));
    let parts = sources.parts.iter().map(|path| as_argument(path));
    let mut placeholders = step.toolchain.placeholders(folder_inside, sources);
    placeholders.set("main", as_argument(&sources.main));
    placeholders.set_list("parts", parts.collect());
    placeholders.set_list("library", sources.library.iter().cloned().collect());
    placeholders.set_list("sources", compiled.collect());
    placeholders.set_list("headers", sources.header_folders());
    placeholders.set("seeded", folder_inside.join(TOOL_CACHE).display());
    placeholders.set_memory(MEMORY, MEMORY);
    placeholders
}

/// Keeps a compiler from taking the path for an option.
fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@', '+']) {
        return format!("./{path}");
    }
    path.to_owned()
}

pub(super) fn limits(cpu: Duration) -> RunLimits {
    RunLimits {
        cpu,
        wall: cpu * 2,
        patience: cpu * 20,
        interval: SAMPLE_INTERVAL,
        memory_bytes: MEMORY.0,
        stack_bytes: STACK.0,
        // Its standard output is captured with its errors.
        output_bytes: 0,
        scratch_bytes: SCRATCH_SPACE.0,
        tasks: 512,
        open_files: 1024,
    }
}

/// Fills `copy` with links to the files in the folders of `original`, which a build sees at `original_inside`.
fn link_files(original: &Path, original_inside: &Path, copy: &Path) -> io::Result<()> {
    // The files at the top are the tool's bookkeeping, which it must be able to write.
    for entry in WalkDir::new(original).min_depth(2) {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        let relative = entry.path().strip_prefix(original).unwrap_or(entry.path());
        let link = copy.join(relative);
        fs::create_dir_all(link.parent().unwrap_or(copy))?;
        symlink(original_inside.join(relative), link)?;
    }
    Ok(())
}

pub(super) fn may_have_failed_through_sandbox(outcome: &RunOutcome) -> bool {
    outcome.disturbed && outcome.stop.is_none() && outcome.ending != Ending::Exited(0)
}

/// How the step failed, or `None` if it succeeded. It is a fault if the compiler broke down, or hardly got a core.
fn failure(
    step: &CompileStep<'_>,
    outcome: &RunOutcome,
    messages: &CompilerMessages,
) -> Result<Option<CompileFailure>, Fault> {
    let Some(stop) = outcome.stop else {
        return match outcome.ending {
            Ending::Exited(0) => Ok(None),
            Ending::Exited(code) if !has_crashed(step, code, messages) => {
                Ok(Some(CompileFailure::Rejected))
            }
            ending => Err(compiler_failed(format!("{ending:?}"), messages)),
        };
    };
    failure_for_stop(stop, outcome, step.cpu_limit, messages).map(Some)
}

/// Why a build was stopped, unless that is no fault of its source.
pub(super) fn failure_for_stop(
    stop: StopReason,
    outcome: &RunOutcome,
    cpu_limit: Duration,
    messages: &CompilerMessages,
) -> Result<CompileFailure, Fault> {
    let failure = match stop {
        StopReason::Memory => CompileFailure::TooMuchMemory { limit: MEMORY },
        StopReason::Scratch => CompileFailure::FilesTooLarge {
            limit: SCRATCH_SPACE,
        },
        StopReason::Entries(limit) | StopReason::OpenFiles(limit) => {
            CompileFailure::TooManyFiles { limit }
        }
        StopReason::Cpu | StopReason::Wall if outcome.waiting < cpu_limit => {
            CompileFailure::TooSlow {
                limit_seconds: cpu_limit.as_secs(),
            }
        }
        _ => return Err(compiler_failed(format!("{stop:?}"), messages)),
    };
    Ok(failure)
}

fn has_crashed(step: &CompileStep<'_>, exit_code: i32, messages: &CompilerMessages) -> bool {
    let language = &step.toolchain.language;
    if language.family == LanguageFamily::Rust && !language.has_teachers_command {
        return exit_code == RUSTC_PANICKED;
    }
    messages.report_a_crash(&step.sources.files)
}

fn compiler_failed(ending: String, messages: &CompilerMessages) -> Fault {
    Fault::CompilerFailed {
        ending,
        compiler_messages: messages.shortened(),
    }
}
