//! The `landlock` level: programs stay on the host, held in by a Landlock ruleset and the broker.

use std::io;
use std::path::{Path, PathBuf};

use super::allowed_paths::AllowedPaths;
use super::kernel_weakness::KernelWeakness;
use super::landlock_ruleset::{self, LandlockRuleset};
use super::{ActiveLevel, LevelParts, privileges, settings_on_host};
use crate::linux::broker::{Broker, FileBroker, FilteredThread, SocketFolders};
use crate::linux::core_affinity::CoreAffinity;
use crate::linux::launcher::{Launcher, LevelSettings};
use crate::linux::scratch::{SHM_FOLDER, ScratchSpace, TMP_FOLDER};
use crate::linux::seccomp::BrokerRole;
use crate::linux::yama;
use crate::{RunRequest, SupervisorSetup};

/// The version of Landlock in Linux 5.19.
const FIRST_VERSION_TO_ALLOW_MOVES: i64 = 2;
/// The version of Landlock in Linux 6.12.
const FIRST_VERSION_TO_CHECK_SIGNALS: i64 = 6;
/// A socket's path may have 107 bytes, and Python's `multiprocessing` adds 32 to `$TMPDIR`.
const LONGEST_TMP_PATH_FOR_SOCKETS: usize = 75;

pub struct LandlockLevel {
    pub broker: Broker,
    /// Kept for as long as requests need the same paths.
    last_ruleset: Option<LandlockRuleset>,
    hidden: Vec<PathBuf>,
}

pub fn set_up(setup: &SupervisorSetup, affinity: Option<CoreAffinity>) -> io::Result<LevelParts> {
    // This fails if the kernel has no Landlock.
    landlock_ruleset::landlock_version()?;
    check_broker_may_read_memory()?;
    let scratch = ScratchSpace::on_disk(&setup.dir)?;
    let starting = Launcher::start(affinity, restrict_launcher)?;
    let (launcher, thread) = starting.wait_until_restricted()?;
    let files = FileBroker::new(&scratch)?;
    let level = LandlockLevel {
        broker: Broker::start(
            thread,
            Path::new("/proc"),
            Some(files),
            socket_folders(&scratch)?,
        )?,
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
    FilteredThread::install_filter(BrokerRole::Full)
}

/// Otherwise correct programs would fail, as soon as they used `/tmp` or `chmod`.
fn check_broker_may_read_memory() -> io::Result<()> {
    let Some(scope) = yama::obstructing_scope() else {
        return Ok(());
    };
    Err(io::Error::other(format!(
        "Yama's kernel.yama.ptrace_scope is {scope}, so the sandbox cannot read the paths that programs use"
    )))
}

fn socket_folders(scratch: &ScratchSpace) -> io::Result<SocketFolders> {
    let mut folders = SocketFolders::new(scratch)?;
    // These come first, since they may really lie under `/tmp`.
    for folder in scratch.folders() {
        folders.allow(&folder.path, folder);
    }
    folders.allow(TMP_FOLDER, &scratch.tmp);
    folders.allow(SHM_FOLDER, &scratch.shm);
    Ok(folders)
}

pub fn weaknesses(scratch: &ScratchSpace) -> Vec<KernelWeakness> {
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
    if scratch.tmp.path.as_os_str().len() > LONGEST_TMP_PATH_FOR_SOCKETS {
        weaknesses.push(KernelWeakness::TmpPathIsTooLong);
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
