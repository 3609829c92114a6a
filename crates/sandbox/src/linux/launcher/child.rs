//! What a new process does between the fork and `execve`.
//!
//! This code must not allocate or lock, because it runs in a copy of a process with several
//! threads. It must also touch as few pages as it can, because they count in the program's peak
//! memory.

use std::ffi::{c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::io::Errno;
use rustix::process::{Signal, chdir, set_parent_process_death_signal, setrlimit, setsid};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::failure_slot::{ChildFailure, ChildStep, FailureSlot};
use super::launch_plan::LaunchPlan;
use crate::linux::core_affinity::CoreAffinity;

/// What a shell exits with when it cannot run a command.
const EXIT_CODE_NOT_STARTED: c_int = 127;

/// What the parent passes to `child_main`.
pub struct ChildContext<'a> {
    pub plan: &'a LaunchPlan,
    pub affinity: Option<&'a CoreAffinity>,
    /// Pointers to the words of the plan's command, and then a null pointer.
    pub argv: Vec<*const c_char>,
    /// Pointers to the entries of the plan's environment, and then a null pointer.
    pub envp: Vec<*const c_char>,
    pub failure_slot: &'a FailureSlot,
}

/// The entry point for `clone`. It returns only if the program could not be started.
pub extern "C" fn child_main(context: *mut c_void) -> c_int {
    // SAFETY: `fork_child` passes a live `ChildContext`, and this process has its copy to itself.
    let context = unsafe { &*context.cast::<ChildContext<'_>>() };
    if let Some(affinity) = context.affinity {
        affinity.unpin_thread();
    }
    let failure = match prepare_process(context.plan) {
        Ok(()) => execute_program(context),
        Err(failure) => failure,
    };
    context.failure_slot.put(failure);
    EXIT_CODE_NOT_STARTED
}

fn prepare_process(plan: &LaunchPlan) -> Result<(), ChildFailure> {
    check_step(ChildStep::StartSession, setsid())?;
    check_step(
        ChildStep::DieWithParent,
        set_parent_process_death_signal(Some(Signal::KILL)),
    )?;
    check_step(ChildStep::RedirectStdin, dup2_stdin(&plan.stdin))?;
    check_step(ChildStep::RedirectStdout, dup2_stdout(&plan.output.stdout))?;
    check_step(ChildStep::RedirectStderr, dup2_stderr(&plan.output.stderr))?;
    check_step(ChildStep::EnterFolder, chdir(plan.cwd.as_c_str()))?;
    for limit in &plan.kernel_limits {
        check_step(
            ChildStep::SetLimits,
            setrlimit(limit.resource, limit.values),
        )?;
    }
    if let Some(ruleset) = &plan.landlock_ruleset {
        check_step(ChildStep::ApplyLandlock, apply_landlock(ruleset))?;
    }
    Ok(())
}

fn check_step<T>(step: ChildStep, result: Result<T, Errno>) -> Result<T, ChildFailure> {
    result.map_err(|errno| ChildFailure { step, errno })
}

fn apply_landlock(ruleset: &OwnedFd) -> Result<(), Errno> {
    let ruleset = ruleset.as_raw_fd();
    // SAFETY: the call takes two integers and touches no memory.
    let returned = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) };
    if returned == -1 {
        return Err(last_errno());
    }
    Ok(())
}

/// Returns only if `execve` fails.
fn execute_program(context: &ChildContext<'_>) -> ChildFailure {
    let executable = context.argv[0];
    // SAFETY: both arrays end in null, and point into strings that the plan keeps alive.
    unsafe { libc::execve(executable, context.argv.as_ptr(), context.envp.as_ptr()) };
    ChildFailure {
        step: ChildStep::Execute,
        errno: last_errno(),
    }
}

fn last_errno() -> Errno {
    Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO)
}
