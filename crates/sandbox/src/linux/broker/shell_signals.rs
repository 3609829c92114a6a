//! Keeps a shell's `fork` from failing because one of its children ends.
//!
//! A signal interrupts a call that still waits for the broker. The call then fails with `EINTR`, unless the handler has
//! `SA_RESTART`. Dash and BusyBox handle SIGCHLD without that flag, and give up if `fork` fails. They wait in
//! `sigsuspend`, which never restarts, so the flag takes nothing from them. Other programs may rely on its absence.

use rustix::io::Errno;

use super::caller::Caller;

const SHELLS: [&str; 4] = ["dash", "ash", "busybox", "sh"];
/// In the kernel's `struct sigaction`, the flags follow the handler's address.
const FLAGS_OFFSET: u64 = 8;

/// Adds the flag to the action at this address, which is the C library's own copy of the program's.
pub fn make_shell_restart_calls(caller: &Caller<'_>, action: u64) -> Result<(), Errno> {
    if !is_shell(caller) {
        return Ok(());
    }
    let address = action.wrapping_add(FLAGS_OFFSET);
    let mut bytes = [0; 8];
    caller.read_memory(address, &mut bytes)?;
    let flags = u64::from_ne_bytes(bytes) | libc::SA_RESTART as u64;
    caller.write_memory(address, &flags.to_ne_bytes())
}

fn is_shell(caller: &Caller<'_>) -> bool {
    let Ok(program) = std::fs::read_link(caller.proc_folder().join("exe")) else {
        return false;
    };
    SHELLS.iter().any(|name| program.ends_with(name))
}
