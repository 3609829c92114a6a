//! What the launcher thread gives up before it starts any program. Every change here affects that thread alone.

use std::io;
use std::path::Path;

use rustix::process::{Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets, UnshareFlags};

use super::Step;

const NOBODY: u32 = 65534;

/// The kernel exempts root from `RLIMIT_NPROC`, so root's programs run as another user where one is mapped.
pub fn stand_in_for_root() -> Option<u32> {
    let maps_nobody = |file: &str| {
        std::fs::read_to_string(file).unwrap_or_default().lines().any(|line| {
            let numbers: Vec<u64> = line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
            matches!(numbers[..], [first, _, count] if (first..first + count).contains(&NOBODY.into()))
        })
    };
    let usable = rustix::process::getuid().is_root()
        && maps_nobody("/proc/self/uid_map")
        && maps_nobody("/proc/self/gid_map");
    usable.then_some(NOBODY)
}

pub fn leave_network() -> io::Result<()> {
    // SAFETY: the descriptor table, on which ownership rests, stays shared.
    unsafe { thread::unshare_unsafe(UnshareFlags::NEWNET) }.step("create a network namespace")
}

/// `chroot`, not `pivot_root`: the main thread must still see the host to mount the next toolchain. Leaving a chroot
/// takes a capability or a descriptor of a folder outside it, and programs get neither.
pub fn change_root(root: &Path) -> io::Result<()> {
    // SAFETY: only the root and working folder are unshared; the descriptor table, on which ownership rests, is not.
    unsafe { thread::unshare_unsafe(UnshareFlags::FS) }.step("unshare the root folder")?;
    rustix::process::chroot(root).step("change root")?;
    rustix::process::chdir("/").step("enter the new root")
}

/// Drops every capability, except that root still passes permission bits: it must read toolchains in any home folder,
/// and mounts or Landlock decide what it can reach.
pub fn give_up(become_user: Option<u32>) -> io::Result<()> {
    let mut kept = CapabilitySet::empty();
    if rustix::process::getuid().is_root() {
        kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    }
    if let Some(id) = become_user {
        // The files that we put in a build's folder are root's, and the build must be able to treat them as its own.
        kept |= thread::capabilities(None)?.permitted & CapabilitySet::FOWNER;
        // Otherwise the change of user, and later each `access` call, would drop the kept capability.
        thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)
            .step("set secure bits")?;
        let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
        thread::set_thread_res_gid(group, group, group).step("change group")?;
        thread::set_thread_res_uid(user, user, user).step("change user")?;
    }
    thread::set_capabilities(
        None,
        CapabilitySets {
            effective: kept,
            permitted: kept,
            inheritable: kept,
        },
    )
    .step("drop capabilities")?;
    for capability in kept.iter().filter(|_| become_user.is_some()) {
        thread::configure_capability_in_ambient_set(capability, true)
            .step("keep access to toolchains")?;
    }
    // Also stops `exec` from handing root's capabilities back.
    thread::set_no_new_privs(true).step("forbid new privileges")
}
