//! What the launcher thread gives up before it starts any program.
//!
//! Every change here affects the calling thread alone.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use rustix::process::{Gid, Uid, getuid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets, UnshareFlags};

use crate::linux::errors::IoContext;
use crate::linux::id_maps;

/// The id of the user `nobody`, and of its group.
const NOBODY: u32 = 65534;

/// The user that programs should run as, if we are root and our namespace has such a user.
///
/// The kernel exempts root from `RLIMIT_NPROC`, so root's programs could otherwise fork without
/// end.
pub fn user_in_place_of_root() -> Option<u32> {
    if getuid().is_root() && id_maps::has_user_and_group(NOBODY) {
        Some(NOBODY)
    } else {
        None
    }
}

/// Moves to a new network namespace, which is empty, and returns a descriptor for it.
pub fn leave_network() -> io::Result<OwnedFd> {
    // SAFETY: the descriptor table stays shared, so every owned descriptor stays valid.
    unsafe { thread::unshare_unsafe(UnshareFlags::NEWNET) }
        .context("create a network namespace")?;
    let network = File::open("/proc/thread-self/ns/net").context("open the network namespace")?;
    Ok(network.into())
}

pub fn join_network(network: &OwnedFd) -> io::Result<()> {
    thread::move_into_link_name_space(network.as_fd(), None).context("join the network namespace")
}

/// Makes `root` the root folder.
///
/// This uses `chroot` and not `pivot_root`, because the main thread must still see the host to
/// mount the next toolchain. To leave a chroot, a program needs a capability or a descriptor of a
/// folder outside it, and it gets neither.
pub fn change_root(root: &Path) -> io::Result<()> {
    // SAFETY: only the root and the working folder are unshared. The descriptor table stays shared,
    // so every owned descriptor stays valid.
    unsafe { thread::unshare_unsafe(UnshareFlags::FS) }.context("unshare the root folder")?;
    rustix::process::chroot(root).context("change root")?;
    rustix::process::chdir("/").context("enter the new root")
}

/// Becomes `new_user` if one is given, and drops every capability that programs do not need.
pub fn drop_privileges(new_user: Option<u32>) -> io::Result<()> {
    let mut kept = CapabilitySet::empty();
    if getuid().is_root() {
        // Root's programs must read toolchains in any home folder, so they still pass permission
        // bits. The mounts or Landlock decide what they can reach.
        kept |= permitted_capabilities()? & CapabilitySet::DAC_OVERRIDE;
    }
    match new_user {
        Some(id) => {
            // The files that we put in a build's folder are root's, and the build must be able to
            // treat them as its own.
            kept |= permitted_capabilities()? & CapabilitySet::FOWNER;
            become_user(id)?;
            keep_only(kept)?;
            pass_on_to_programs(kept)?;
        }
        None => keep_only(kept)?,
    }
    // This also stops `exec` from handing root's capabilities back.
    thread::set_no_new_privs(true).context("forbid new privileges")
}

fn permitted_capabilities() -> io::Result<CapabilitySet> {
    Ok(thread::capabilities(None)?.permitted)
}

/// Takes `id` as both user and group, without losing any capability.
fn become_user(id: u32) -> io::Result<()> {
    // Without this bit, the change of user would drop the capabilities, and so would each `access`
    // call.
    thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)
        .context("set secure bits")?;
    let group = Gid::from_raw(id);
    thread::set_thread_res_gid(group, group, group).context("change group")?;
    let user = Uid::from_raw(id);
    thread::set_thread_res_uid(user, user, user).context("change user")
}

fn keep_only(capabilities: CapabilitySet) -> io::Result<()> {
    let sets = CapabilitySets {
        effective: capabilities,
        permitted: capabilities,
        inheritable: capabilities,
    };
    thread::set_capabilities(None, sets).context("drop capabilities")
}

/// For a user other than root, only ambient capabilities survive `exec`.
fn pass_on_to_programs(capabilities: CapabilitySet) -> io::Result<()> {
    for capability in capabilities {
        thread::configure_capability_in_ambient_set(capability, true)
            .context("keep access to toolchains")?;
    }
    Ok(())
}
