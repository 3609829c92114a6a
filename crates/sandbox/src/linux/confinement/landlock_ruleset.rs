//! Turns the allowed paths into a Landlock ruleset.
//!
//! Each program applies the ruleset to itself. That also puts it in a Landlock domain of its own,
//! from which the kernel lets it trace nobody outside.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::allowed_paths::AllowedPaths;
use super::found_share::{FoundShare, find_shares};
use super::system_paths::DEVICES;
use crate::RunRequest;
use crate::linux::errors::check_errno;

/// An older kernel enforces the parts that it knows. The seccomp filter and the broker cover the
/// rest.
const NEWEST_TESTED_ABI: ABI = ABI::V6;
/// The kernel's `LANDLOCK_CREATE_RULESET_VERSION`.
const ASK_FOR_VERSION: u32 = 1;

/// Asks the kernel which version of Landlock it has.
pub fn landlock_version() -> io::Result<i64> {
    // SAFETY: with this flag, the call reads no structure.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, ASK_FOR_VERSION) };
    check_errno(version).map_err(|error| {
        io::Error::other(format!(
            "Landlock is not available (it needs Linux 5.14): {error}"
        ))
    })
}

/// A ruleset in the kernel, with the toolchain and the shared folders that it was built for.
pub struct LandlockRuleset {
    descriptor: OwnedFd,
    toolchain: Vec<PathBuf>,
    shares: Vec<FoundShare>,
}

impl LandlockRuleset {
    pub fn new(request: &RunRequest, allowed: &AllowedPaths) -> io::Result<Self> {
        let Some(descriptor) = create_ruleset(allowed).map_err(io::Error::other)? else {
            return Err(io::Error::other("the kernel made no Landlock ruleset"));
        };
        Ok(Self {
            descriptor,
            toolchain: request.toolchain.clone(),
            shares: find_shares(&request.shares),
        })
    }

    /// Whether `request` needs the very paths that this ruleset allows.
    pub fn fits(&self, request: &RunRequest) -> bool {
        self.toolchain == request.toolchain && self.shares == find_shares(&request.shares)
    }

    pub fn duplicate_descriptor(&self) -> io::Result<OwnedFd> {
        self.descriptor.try_clone()
    }
}

fn create_ruleset(allowed: &AllowedPaths) -> Result<Option<OwnedFd>, RulesetError> {
    let all_file_access = AccessFs::from_all(NEWEST_TESTED_ABI);
    let read_access = AccessFs::from_read(NEWEST_TESTED_ABI);
    let device_access = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let write_access = all_file_access & !(AccessFs::MakeChar | AccessFs::MakeBlock);

    let deny_everything = Ruleset::default()
        .handle_access(all_file_access)?
        .handle_access(AccessNet::from_all(NEWEST_TESTED_ABI))?
        .scope(Scope::from_all(NEWEST_TESTED_ABI))?
        .create()?;
    let ruleset = deny_everything
        .add_rules(path_beneath_rules(&allowed.readable, read_access))?
        .add_rules(path_beneath_rules(DEVICES, device_access))?
        .add_rules(path_beneath_rules(&allowed.writable, write_access))?;
    Ok(ruleset.into())
}
