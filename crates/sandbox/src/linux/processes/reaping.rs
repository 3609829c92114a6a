//! Collects the exit status and the resource usage of children that have ended.

use std::io;
use std::time::Duration;

use super::KIBIBYTE;
use crate::Ending;
use crate::linux::errors::{IoContext, check_errno};

const ANY_CHILD: libc::pid_t = -1;

/// What the kernel reports about a child that has ended.
pub struct ReapedProcess {
    pub pid: i32,
    pub ending: Ending,
    /// Includes the time of the children that it waited for.
    pub cpu: Duration,
    pub peak_memory_bytes: u64,
}

#[derive(PartialEq)]
pub enum RemainingChildren {
    StillRunning,
    None,
}

/// Passes each child that has ended to `on_reaped`, without waiting for the others.
pub fn reap_finished_children(
    mut on_reaped: impl FnMut(ReapedProcess),
) -> io::Result<RemainingChildren> {
    loop {
        match reap_one_child() {
            Ok(Some(reaped)) => on_reaped(reaped),
            Ok(None) => return Ok(RemainingChildren::StillRunning),
            Err(error) if error.raw_os_error() == Some(libc::ECHILD) => {
                return Ok(RemainingChildren::None);
            }
            Err(error) => return Err(error).context("wait for a process"),
        }
    }
}

/// Returns `None` if there are children, but none has ended.
fn reap_one_child() -> io::Result<Option<ReapedProcess>> {
    let options = libc::WNOHANG | libc::__WALL;
    let mut status = 0;
    // SAFETY: `rusage` is made of plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    let pid = unsafe { libc::wait4(ANY_CHILD, &mut status, options, &mut usage) };
    check_errno(pid)?;
    if pid == 0 {
        return Ok(None);
    }
    Ok(Some(ReapedProcess {
        pid,
        ending: ending_from_status(status),
        cpu: to_duration(usage.ru_utime) + to_duration(usage.ru_stime),
        peak_memory_bytes: usage.ru_maxrss as u64 * KIBIBYTE,
    }))
}

fn ending_from_status(status: i32) -> Ending {
    if libc::WIFSIGNALED(status) {
        Ending::Signaled(libc::WTERMSIG(status))
    } else {
        Ending::Exited(libc::WEXITSTATUS(status))
    }
}

fn to_duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}
