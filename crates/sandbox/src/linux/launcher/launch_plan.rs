//! Turns a request into the form that `execve` and its neighbours take, before the fork.

use std::ffi::CString;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, Rlimit, getrlimit};

use crate::RunRequest;
use crate::linux::program_user::USER_NAME;
use crate::linux::scratch::HARD_CAP_SLACK_BYTES;

/// The kernel's CPU limit lies this far above ours. It matters only if the keeper and the
/// supervisor are killed together.
const CPU_LIMIT_SLACK_SECONDS: u64 = 2;

/// The parts of a launch that depend on the isolation level.
pub struct LevelSettings {
    /// The working folder, as the program sees it.
    pub work_folder: PathBuf,
    /// The folder for temporary files, as the program sees it.
    pub tmp_folder: PathBuf,
    pub landlock_ruleset: Option<OwnedFd>,
    /// The value for `RLIMIT_NPROC`, where the kernel can enforce the cap on tasks.
    pub task_limit: Option<u32>,
}

/// The descriptors that become the program's standard output and error.
pub struct OutputWriters {
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
}

/// The arguments of `setrlimit`.
pub struct KernelLimit {
    pub resource: Resource,
    pub values: Rlimit,
}

/// Everything that the child needs to become the program, so that it has nothing to allocate.
pub struct LaunchPlan {
    pub command: Vec<CString>,
    /// Each entry has the form `NAME=value`.
    pub environment: Vec<CString>,
    pub cwd: CString,
    pub stdin: OwnedFd,
    pub output: OutputWriters,
    pub kernel_limits: Vec<KernelLimit>,
    pub landlock_ruleset: Option<OwnedFd>,
}

impl LaunchPlan {
    pub fn new(
        request: &RunRequest,
        settings: LevelSettings,
        stdin: OwnedFd,
        output: OutputWriters,
    ) -> io::Result<Self> {
        let kernel_limits = kernel_limits(request, settings.task_limit);
        let start = settings.work_folder.join(&request.own_files.start);
        let cwd = request.cwd.as_ref().unwrap_or(&start);
        Ok(Self {
            command: c_strings(&request.command)?,
            environment: environment(request, &settings.tmp_folder)?,
            cwd: CString::new(cwd.as_os_str().as_bytes())?,
            stdin,
            output,
            kernel_limits,
            landlock_ruleset: settings.landlock_ruleset,
        })
    }
}

fn kernel_limits(request: &RunRequest, task_limit: Option<u32>) -> Vec<KernelLimit> {
    let limits = &request.limits;
    let cpu = request.for_whole_run(limits.cpu);
    let file_bytes = limits.scratch_bytes + HARD_CAP_SLACK_BYTES;
    let cpu_seconds = cpu.as_secs() + CPU_LIMIT_SLACK_SECONDS;
    let mut kernel_limits = vec![
        closest_allowed_limit(Resource::Core, 0),
        raisable_stack_limit(limits.stack_bytes),
        closest_allowed_limit(Resource::Nofile, limits.open_files.into()),
        closest_allowed_limit(Resource::Fsize, file_bytes),
        closest_allowed_limit(Resource::Cpu, cpu_seconds),
    ];
    if let Some(tasks) = task_limit {
        kernel_limits.push(closest_allowed_limit(Resource::Nproc, tasks.into()));
    }
    kernel_limits
}

/// A child cannot raise a limit above our own hard limit.
fn closest_allowed_limit(resource: Resource, wanted: u64) -> KernelLimit {
    let hard_limit = getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let value = Some(wanted.min(hard_limit));
    let values = Rlimit {
        current: value,
        maximum: value,
    };
    KernelLimit { resource, values }
}

/// A program may raise this limit, since its stack counts as memory anyway.
fn raisable_stack_limit(bytes: u64) -> KernelLimit {
    let mut limit = closest_allowed_limit(Resource::Stack, bytes);
    limit.values.maximum = getrlimit(Resource::Stack).maximum;
    limit
}

fn c_strings(words: &[String]) -> io::Result<Vec<CString>> {
    let mut converted = Vec::with_capacity(words.len());
    for word in words {
        converted.push(CString::new(word.as_str())?);
    }
    Ok(converted)
}

fn environment(request: &RunRequest, tmp_folder: &Path) -> io::Result<Vec<CString>> {
    let mut entries = Vec::new();
    for (name, value) in &request.env {
        entries.push(CString::new(format!("{name}={value}"))?);
    }
    let tmp_folder = tmp_folder.to_string_lossy();
    entries.push(CString::new(format!("HOME={tmp_folder}"))?);
    entries.push(CString::new(format!("TMPDIR={tmp_folder}"))?);
    entries.push(CString::new(format!("USER={USER_NAME}"))?);
    entries.push(CString::new(format!("LOGNAME={USER_NAME}"))?);
    Ok(entries)
}
