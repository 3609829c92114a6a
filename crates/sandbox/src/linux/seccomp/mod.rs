//! Installs the seccomp filter on the calling thread, and so on every process that it starts.

mod argument_rule;
pub mod call_numbers;
mod filter_builder;
#[cfg(target_arch = "x86_64")]
mod legacy_calls;
mod policy;
#[cfg(test)]
mod tests;

use std::ffi::c_ulong;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use libc::{
    SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
    SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, SECCOMP_SET_MODE_FILTER, SYS_seccomp, sock_filter,
    sock_fprog,
};

use super::errors::{IoContext, check_errno};

/// What the filter does with a system call.
#[derive(Clone, Copy)]
enum FilterAction {
    Allow,
    /// Skips the call, and fails with this errno.
    Fail(i32),
    /// Skips the call, and returns 0.
    PretendSuccess,
    /// Makes the caller wait for the broker's answer.
    AskBroker,
}

/// Which calls a broker answers.
#[derive(Clone, Copy)]
pub enum BrokerRole {
    /// Under `landlock`: also those on files, forks and signals.
    Full,
    /// Under `namespaces`.
    SocketsAndLimits,
    /// Under `namespaces`, on a machine where no broker can work.
    Absent,
}

impl BrokerRole {
    fn ask_broker_or(self, without_broker: FilterAction) -> FilterAction {
        match self {
            Self::Full | Self::SocketsAndLimits => FilterAction::AskBroker,
            Self::Absent => without_broker,
        }
    }
}

pub fn install_without_broker() -> io::Result<()> {
    let mut filter = policy::build_filter(BrokerRole::Absent);
    install(&mut filter, 0).context("install the seccomp filter")?;
    Ok(())
}

/// Returns the descriptor on which the broker listens.
pub fn install_with_broker(role: BrokerRole) -> io::Result<OwnedFd> {
    let mut filter = policy::build_filter(role);
    let listener =
        install_with_listener(&mut filter).context("install a seccomp filter with a listener")?;
    // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })
}

fn install_with_listener(filter: &mut [sock_filter]) -> io::Result<i64> {
    // With the second flag, a signal cannot interrupt a call that the broker has picked up. Linux
    // has it from 5.19.
    let best_flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    if let Ok(listener) = install(filter, best_flags) {
        return Ok(listener);
    }
    install(filter, SECCOMP_FILTER_FLAG_NEW_LISTENER)
}

fn install(filter: &mut [sock_filter], flags: c_ulong) -> io::Result<i64> {
    let program = sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_mut_ptr(),
    };
    // Without this flag, Linux before 5.16 slows every filtered program with a Spectre mitigation.
    let flags = flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` describes a live slice, which the kernel copies.
    check_errno(unsafe { libc::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
}
