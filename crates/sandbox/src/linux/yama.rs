//! Finds out whether Yama, a security module, keeps the broker from reading a program's memory.

use std::fs;

use rustix::thread::{CapabilitySet, capabilities};

const SETTING: &str = "/proc/sys/kernel/yama/ptrace_scope";
/// At lower settings, a process may read the memory of its descendants.
const ONLY_WITH_CAPABILITY: u32 = 2;

/// The value of `ptrace_scope`, if it stands in this process's way.
pub fn obstructing_scope() -> Option<u32> {
    // A kernel without Yama has no such file.
    let scope: u32 = fs::read_to_string(SETTING).ok()?.trim().parse().ok()?;
    if scope < ONLY_WITH_CAPABILITY {
        return None;
    }
    // A supervisor always has the capability in a user namespace of its own.
    if scope == ONLY_WITH_CAPABILITY && has_tracing_capability() {
        return None;
    }
    Some(scope)
}

fn has_tracing_capability() -> bool {
    capabilities(None).is_ok_and(|sets| sets.effective.contains(CapabilitySet::SYS_PTRACE))
}
