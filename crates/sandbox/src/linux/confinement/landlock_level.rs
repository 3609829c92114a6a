//! The `landlock` level: programs stay on the host, held in by a Landlock ruleset and the broker.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use rustix::process::Pid;

use super::allowed_paths::AllowedPaths;
use super::kernel_weakness::KernelWeakness;
use super::landlock_ruleset::{self, LandlockRuleset};
use super::{ActiveLevel, LevelParts, privileges, settings_on_host};
use crate::linux::broker::Broker;
use crate::linux::core_affinity::CoreAffinity;
use crate::linux::launcher::{Launcher, LevelSettings};
use crate::linux::scratch::ScratchSpace;
use crate::linux::seccomp;
use crate::{RunRequest, SupervisorSetup};

/// The version of Landlock in Linux 5.19.
const FIRST_VERSION_TO_ALLOW_MOVES: i64 = 2;
/// The version of Landlock in Linux 6.12.
const FIRST_VERSION_TO_CHECK_SIGNALS: i64 = 6;

pub struct LandlockLevel {
    pub broker: Broker,
    /// Kept for as long as requests need the same paths.
    last_ruleset: Option<LandlockRuleset>,
    hidden: Vec<PathBuf>,
}

/// What the broker needs from the launcher thread.
struct FilteredThread {
    listener: OwnedFd,
    id: Pid,
}

pub fn set_up(setup: &SupervisorSetup, affinity: Option<CoreAffinity>) -> io::Result<LevelParts> {
    // This fails if the kernel has no Landlock.
    landlock_ruleset::landlock_version()?;
    let scratch = ScratchSpace::on_disk(&setup.dir)?;
    let starting = Launcher::start(affinity, restrict_launcher)?;
    let (launcher, thread) = starting.wait_until_restricted()?;
    let level = LandlockLevel {
        broker: Broker::start(thread.listener, thread.id, &scratch)?,
        last_ruleset: None,
        hidden: setup.hidden.clone(),
    };
    Ok(LevelParts {
        launcher,
        scratch,
        level: ActiveLevel::Landlock(level),
    })
}

/// Runs on the launcher thread.
fn restrict_launcher() -> io::Result<FilteredThread> {
    privileges::drop_privileges(None)?;
    Ok(FilteredThread {
        listener: seccomp::install_for_landlock()?,
        id: rustix::thread::gettid(),
    })
}

pub fn weaknesses() -> Vec<KernelWeakness> {
    let version = landlock_ruleset::landlock_version().unwrap_or(0);
    let mut weaknesses = vec![
        KernelWeakness::FileMetadataIsVisible,
        KernelWeakness::ScratchSpaceIsSampled,
    ];
    if version < FIRST_VERSION_TO_ALLOW_MOVES {
        weaknesses.push(KernelWeakness::FilesCannotMove);
    }
    if version < FIRST_VERSION_TO_CHECK_SIGNALS {
        weaknesses.push(KernelWeakness::SignalCanReachReusedId);
    }
    weaknesses
}

impl LandlockLevel {
    pub fn prepare_run(
        &mut self,
        request: &RunRequest,
        scratch: &ScratchSpace,
    ) -> io::Result<LevelSettings> {
        let ruleset = match self.take_ruleset_if_it_fits(request) {
            Some(ruleset) => ruleset,
            None => self.allow_paths_of(request, scratch)?,
        };
        self.broker.begin_run(request.limits.tasks);
        let descriptor = ruleset.duplicate_descriptor()?;
        self.last_ruleset = Some(ruleset);
        Ok(LevelSettings {
            landlock_ruleset: Some(descriptor),
            ..settings_on_host(scratch)
        })
    }

    fn take_ruleset_if_it_fits(&mut self, request: &RunRequest) -> Option<LandlockRuleset> {
        let last_ruleset = self.last_ruleset.take();
        last_ruleset.filter(|ruleset| ruleset.fits(request))
    }

    /// Builds a ruleset for the request, and gives the broker the same paths.
    fn allow_paths_of(
        &self,
        request: &RunRequest,
        scratch: &ScratchSpace,
    ) -> io::Result<LandlockRuleset> {
        let allowed = AllowedPaths::new(request, scratch, &self.hidden);
        let ruleset = LandlockRuleset::new(request, &allowed)?;
        self.broker.set_allowed_paths(allowed);
        Ok(ruleset)
    }
}
