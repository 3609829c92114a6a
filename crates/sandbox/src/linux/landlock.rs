//! The view as a Landlock ruleset. Each program applies it to itself, which also puts it in a domain of its own:
//! from there the kernel lets it trace nobody outside.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::check;
use super::view::{DEVICES, View};
use crate::{RunRequest, SharedFolder};

/// Older kernels enforce what they know of it; the seccomp filter and the broker cover the rest.
const NEWEST_TESTED: ABI = ABI::V6;
const ASK_FOR_VERSION: u32 = 1;

pub fn version() -> io::Result<i64> {
    // SAFETY: with this flag the call reads no structure.
    check(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, ASK_FOR_VERSION) })
        .map_err(|error| {
            io::Error::other(format!(
                "Landlock is not available (it needs Linux 5.14): {error}"
            ))
        })
}

pub struct Rules {
    ruleset: OwnedFd,
    toolchain: Vec<PathBuf>,
    shares: Vec<SharedFolder>,
}

impl Rules {
    pub fn new(request: &RunRequest, view: &View) -> io::Result<Self> {
        let ruleset = build(view).map_err(io::Error::other)?;
        let ruleset =
            ruleset.ok_or_else(|| io::Error::other("the kernel made no Landlock ruleset"))?;
        Ok(Self {
            ruleset,
            toolchain: request.toolchain.clone(),
            shares: request.shares.clone(),
        })
    }

    pub fn suit(&self, request: &RunRequest) -> bool {
        self.toolchain == request.toolchain && self.shares == request.shares
    }

    pub fn descriptor(&self) -> io::Result<OwnedFd> {
        self.ruleset.try_clone()
    }
}

fn build(view: &View) -> Result<Option<OwnedFd>, RulesetError> {
    let everything = AccessFs::from_all(NEWEST_TESTED);
    let ruleset = Ruleset::default()
        .handle_access(everything)?
        .handle_access(AccessNet::from_all(NEWEST_TESTED))?
        .scope(Scope::from_all(NEWEST_TESTED))?
        .create()?
        .add_rules(path_beneath_rules(
            &view.readable,
            AccessFs::from_read(NEWEST_TESTED),
        ))?
        .add_rules(path_beneath_rules(
            DEVICES,
            AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate,
        ))?
        .add_rules(path_beneath_rules(
            &view.writable,
            everything & !(AccessFs::MakeChar | AccessFs::MakeBlock),
        ))?;
    Ok(ruleset.into())
}
