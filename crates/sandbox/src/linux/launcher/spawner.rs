//! The parent's side of starting a program: forks, and learns whether the child reached `execve`.

use std::ffi::{CString, c_char, c_int};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{FromRawFd, OwnedFd};
use std::time::Instant;

use rustix::process::Pid;

use super::child::{ChildContext, child_main};
use super::failure_slot::FailureSlot;
use super::launch_plan::LaunchPlan;
use crate::linux::core_affinity::CoreAffinity;
use crate::linux::errors::{IoContext, check_errno};

const CHILD_STACK_BYTES: usize = 64 * 1024;

/// CLONE_VFORK suspends us until the child has called `execve` or has exited.
///
/// CLONE_VM is left out on purpose. A program's peak memory starts from that of the address space
/// which it leaves at `execve`. Ours holds over 2 MiB even when pared down, while a copy has none
/// of our code resident.
const CLONE_FLAGS: c_int = libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;

/// The first process of a run.
pub struct RunningProgram {
    pub pid: Pid,
    /// Becomes readable when the process has exited.
    pub pidfd: OwnedFd,
    pub started: Instant,
}

/// Holds the memory that each child uses until it calls `execve`.
pub struct Spawner {
    /// Made of `u128`s because a stack must be aligned to 16 bytes.
    child_stack: Box<[MaybeUninit<u128>]>,
    failure_slot: FailureSlot,
}

impl Spawner {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            child_stack: Box::new_uninit_slice(CHILD_STACK_BYTES / size_of::<u128>()),
            failure_slot: FailureSlot::new()?,
        })
    }

    pub fn spawn(
        &mut self,
        plan: &LaunchPlan,
        affinity: Option<&CoreAffinity>,
    ) -> io::Result<RunningProgram> {
        let Some(executable) = plan.command.first() else {
            return Err(io::Error::other("the command is empty"));
        };
        let mut context = ChildContext {
            plan,
            affinity,
            argv: null_terminated_pointers(&plan.command),
            envp: null_terminated_pointers(&plan.environment),
            failure_slot: &self.failure_slot,
        };
        let program = fork_child(&mut context, &mut self.child_stack)?;
        if let Some(failure) = self.failure_slot.take() {
            let executable = executable.to_string_lossy();
            return Err(failure.errno).context(failure.step.describe(&executable));
        }
        Ok(program)
    }
}

fn null_terminated_pointers(strings: &[CString]) -> Vec<*const c_char> {
    let pointers = strings.iter().map(|string| string.as_ptr());
    pointers.chain([std::ptr::null()]).collect()
}

/// Runs `child_main` in a new process, and returns when that has called `execve` or has given up.
fn fork_child(
    context: &mut ChildContext<'_>,
    stack: &mut [MaybeUninit<u128>],
) -> io::Result<RunningProgram> {
    let stack_top = stack.as_mut_ptr_range().end.cast();
    let context = std::ptr::from_mut(context).cast();
    let mut pidfd: c_int = -1;
    let started = Instant::now();
    // SAFETY: the child runs on its own copy of the stack and of the context. It neither allocates
    // nor locks, so it does not matter what our other threads were doing when they were copied.
    let pid = unsafe { libc::clone(child_main, stack_top, CLONE_FLAGS, context, &raw mut pidfd) };
    check_errno(pid).context("start a process")?;
    // An older kernel ignores CLONE_PIDFD.
    if pidfd < 0 {
        return Err(io::Error::other(
            "the kernel has no process descriptors (needs Linux 5.3)",
        ));
    }
    Ok(RunningProgram {
        pid: Pid::from_raw(pid).expect("only the parent returns from `clone`"),
        // SAFETY: CLONE_PIDFD has just made this descriptor, and nothing else owns it.
        pidfd: unsafe { OwnedFd::from_raw_fd(pidfd) },
        started,
    })
}
