//! The `namespaces` level: programs get a root folder, process ids and a network of their own.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use super::kernel_weakness::KernelWeakness;
use super::root_folder::{self, RootFolder};
use super::{ActiveLevel, LevelParts, privileges};
use crate::linux::broker::{Broker, FilteredThread, SocketFolders};
use crate::linux::core_affinity::CoreAffinity;
use crate::linux::launcher::{Launcher, LevelSettings};
use crate::linux::program_user::ProgramUser;
use crate::linux::scratch::{ScratchSpace, TMP_FOLDER};
use crate::linux::seccomp::{self, BrokerRole};
use crate::linux::yama;
use crate::{RunRequest, SupervisorSetup};

/// The supervisor's own threads count against `RLIMIT_NPROC` together with the program's.
const SUPERVISOR_THREADS: u32 = 3;

/// From this version of Linux, `RLIMIT_NPROC` counts the processes of one user namespace. Before,
/// it counts all of the user's processes, including those of their desktop.
const FIRST_KERNEL_TO_COUNT_BY_NAMESPACE: &[u32] = &[5, 14];
/// From this version of Linux, the broker can give a program a descriptor.
const FIRST_KERNEL_FOR_BROKER: &[u32] = &[5, 9];

pub struct NamespacesLevel {
    pub root: RootFolder,
    /// Without a broker, programs get no sockets but connected pairs.
    pub broker: Option<Broker>,
    /// Whether `RLIMIT_NPROC` can enforce the cap on tasks. If not, only our samples do.
    kernel_caps_tasks: bool,
}

/// What the launcher thread hands back once it has restricted itself.
struct RestrictedLauncher {
    network: OwnedFd,
    /// `None` if its filter has no listener.
    thread: Option<FilteredThread>,
}

/// Call this inside the namespaces that the keeper has made.
pub fn set_up(setup: &SupervisorSetup, affinity: Option<CoreAffinity>) -> io::Result<LevelParts> {
    let program_user = privileges::user_in_place_of_root();
    let root = RootFolder::create_empty(&setup.dir, &setup.hidden)?;

    // The network namespace and the filter take as long as the mounts do, so the launcher thread
    // makes them while this thread mounts.
    let root_path = root.path().to_owned();
    let starting = Launcher::start(affinity, move || {
        restrict_launcher(&root_path, program_user)
    })?;
    root.mount_system()?;
    root.add_user_database(ProgramUser::new(program_user))?;
    let scratch = root.mount_scratch(program_user)?;
    let (launcher, restricted) = starting.wait_until_restricted()?;

    let level = NamespacesLevel {
        broker: start_broker(restricted, &root, &scratch)?,
        root,
        kernel_caps_tasks: kernel_can_cap_tasks(program_user),
    };
    Ok(LevelParts {
        launcher,
        scratch,
        level: ActiveLevel::Namespaces(level),
    })
}

impl NamespacesLevel {
    pub fn weaknesses(&self) -> Vec<KernelWeakness> {
        let mut weaknesses = Vec::new();
        if !self.kernel_caps_tasks {
            weaknesses.push(KernelWeakness::TaskCapIsSampled);
        }
        if self.broker.is_none() {
            weaknesses.push(KernelWeakness::NoBrokerForSockets);
        } else if let Some(scope) = yama::obstructing_scope() {
            weaknesses.push(KernelWeakness::YamaStopsSockets { scope });
        }
        weaknesses
    }

    pub fn prepare_run(
        &mut self,
        request: &RunRequest,
        scratch: &mut ScratchSpace,
    ) -> io::Result<LevelSettings> {
        scratch.resize(request.limits.scratch_bytes)?;
        self.root.mount_toolchain(&request.toolchain)?;
        self.root.mount_shares(&request.shares)?;
        let task_limit = if self.kernel_caps_tasks {
            Some(request.limits.tasks + SUPERVISOR_THREADS)
        } else {
            None
        };
        Ok(LevelSettings {
            work_folder: root_folder::work_folder(),
            tmp_folder: PathBuf::from(TMP_FOLDER),
            landlock_ruleset: None,
            task_limit,
        })
    }
}

/// Runs on the launcher thread.
fn restrict_launcher(root: &Path, program_user: Option<u32>) -> io::Result<RestrictedLauncher> {
    let network = privileges::leave_network()?;
    ProgramUser::new(program_user).log_in();
    privileges::change_root(root)?;
    privileges::drop_privileges(program_user)?;
    let thread = install_best_filter()?;
    Ok(RestrictedLauncher { network, thread })
}

fn install_best_filter() -> io::Result<Option<FilteredThread>> {
    // A process can have only one listener, and some containers have installed their own.
    if kernel_version().as_slice() >= FIRST_KERNEL_FOR_BROKER
        && let Ok(thread) = FilteredThread::install_filter(BrokerRole::SocketsAndLimits)
    {
        return Ok(Some(thread));
    }
    seccomp::install_without_broker()?;
    Ok(None)
}

fn start_broker(
    launcher: RestrictedLauncher,
    root: &RootFolder,
    scratch: &ScratchSpace,
) -> io::Result<Option<Broker>> {
    let Some(thread) = launcher.thread else {
        return Ok(None);
    };
    // A socket belongs to the network of the thread that makes it.
    privileges::join_network(&launcher.network)?;
    let mut folders = SocketFolders::new(scratch)?;
    for (inside, folder) in root_folder::scratch_mounts(scratch) {
        // A relative path starts from the program's current folder, which we see from outside.
        folders.allow(root.path_from_outside(&inside), folder);
        folders.allow(inside, folder);
    }
    Broker::start(thread, &root.proc_folder(), None, folders).map(Some)
}

fn kernel_can_cap_tasks(program_user: Option<u32>) -> bool {
    let programs_run_as_root = program_user.is_none() && rustix::process::getuid().is_root();
    if programs_run_as_root {
        // The kernel exempts root from `RLIMIT_NPROC`.
        return false;
    }
    kernel_version().as_slice() >= FIRST_KERNEL_TO_COUNT_BY_NAMESPACE
}

/// The major and minor numbers of the running kernel.
fn kernel_version() -> Vec<u32> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let parts = release.split(['.', '-']).take(2);
    parts.filter_map(|part| part.parse().ok()).collect()
}
