//! Sets up an isolation level, and prepares it for each run.

mod allowed_paths;
mod found_share;
mod kernel_weakness;
mod landlock_level;
mod landlock_ruleset;
mod mounts;
mod namespaces_level;
mod privileges;
mod root_folder;
mod system_paths;

use std::io;
use std::path::PathBuf;

use rustix::process::{Pid, Resource, getrlimit};

pub use self::allowed_paths::AllowedPaths;
use self::kernel_weakness::KernelWeakness;
use self::landlock_level::LandlockLevel;
use self::namespaces_level::NamespacesLevel;
use super::broker::Broker;
use super::core_affinity::CoreAffinity;
use super::launcher::{Launcher, LevelSettings};
use super::processes::{LiveProcess, ProcessTree};
use super::scratch::{ScratchSpace, fill_work_folder};
use crate::{Isolation, RunRequest, SupervisorSetup};

/// Everything that a supervisor sets up once, and then uses for every run.
pub struct Confinement {
    pub launcher: Launcher,
    pub scratch: ScratchSpace,
    pub tree: ProcessTree,
    /// Where the latest program saw `scratch.work`.
    pub work_folder_inside: PathBuf,
    level: ActiveLevel,
    affinity: Option<CoreAffinity>,
    runs_so_far: usize,
}

/// The isolation level in force, with the state that only this level needs.
enum ActiveLevel {
    Namespaces(NamespacesLevel),
    Landlock(LandlockLevel),
    None,
}

/// What setting up any level yields.
struct LevelParts {
    launcher: Launcher,
    scratch: ScratchSpace,
    level: ActiveLevel,
}

impl Confinement {
    pub fn set_up(setup: &SupervisorSetup) -> io::Result<Self> {
        let affinity = CoreAffinity::choose(setup.core_index);
        let parts = match setup.isolation {
            Isolation::Namespaces => namespaces_level::set_up(setup, affinity)?,
            Isolation::Landlock => landlock_level::set_up(setup, affinity)?,
            Isolation::None => set_up_without_isolation(setup, affinity)?,
        };
        let proc_folder = match &parts.level {
            ActiveLevel::Namespaces(namespaces) => namespaces.root.proc_folder(),
            ActiveLevel::Landlock(_) | ActiveLevel::None => PathBuf::from("/proc"),
        };
        Ok(Self {
            tree: ProcessTree::open(&proc_folder)?,
            work_folder_inside: PathBuf::new(),
            launcher: parts.launcher,
            scratch: parts.scratch,
            level: parts.level,
            affinity,
            runs_so_far: 0,
        })
    }

    pub fn weaknesses(&self) -> Vec<KernelWeakness> {
        let mut weaknesses = match &self.level {
            ActiveLevel::Namespaces(namespaces) => namespaces.weaknesses(),
            ActiveLevel::Landlock(_) => landlock_level::weaknesses(&self.scratch),
            ActiveLevel::None => Vec::new(),
        };
        if let Some(bytes) = getrlimit(Resource::Stack).maximum {
            weaknesses.push(KernelWeakness::StackIsCapped { bytes });
        }
        weaknesses
    }

    fn broker(&self) -> Option<&Broker> {
        match &self.level {
            ActiveLevel::Namespaces(namespaces) => namespaces.broker.as_ref(),
            ActiveLevel::Landlock(landlock) => Some(&landlock.broker),
            ActiveLevel::None => None,
        }
    }

    /// Makes available what the next program may see, and returns what its launch needs to know.
    pub fn prepare_run(&mut self, request: &RunRequest) -> io::Result<LevelSettings> {
        if let Some(affinity) = &self.affinity {
            affinity.pin_thread_if_due(self.runs_so_far);
        }
        self.runs_so_far += 1;
        if let Some(broker) = self.broker() {
            broker.begin_run(request.limits.tasks);
        }

        let settings = match &mut self.level {
            ActiveLevel::Namespaces(level) => level.prepare_run(request, &mut self.scratch)?,
            ActiveLevel::Landlock(level) => level.prepare_run(request, &self.scratch)?,
            ActiveLevel::None => settings_on_host(&self.scratch),
        };
        fill_work_folder(&self.scratch.work, request)?;
        self.work_folder_inside.clone_from(&settings.work_folder);
        Ok(settings)
    }

    /// Lists the processes of the run that began with `first`. Parents come before their children.
    pub fn list_processes(&self, first: Pid) -> Vec<LiveProcess> {
        // The broker sees every fork. Until there is one, we can spare ourselves the search.
        if let ActiveLevel::Landlock(landlock) = &self.level
            && !landlock.broker.has_seen_fork()
        {
            return vec![self.tree.own_child(first)];
        }
        self.tree.descendants()
    }

    /// Whether, in this run, a signal cut short a call that was waiting for the broker.
    pub fn broker_missed_a_call(&self) -> bool {
        self.broker().is_some_and(Broker::missed_a_call)
    }

    /// Removes the sockets and files that the last program left.
    pub fn clean_up_after_run(&mut self) -> io::Result<()> {
        if let Some(broker) = self.broker() {
            broker.end_run();
        }
        if let ActiveLevel::Namespaces(namespaces) = &mut self.level {
            namespaces.root.unmount_toolchain_if_in_scratch()?;
        }
        self.scratch.clean()
    }
}

fn set_up_without_isolation(
    setup: &SupervisorSetup,
    affinity: Option<CoreAffinity>,
) -> io::Result<LevelParts> {
    let (launcher, ()) = Launcher::start(affinity, || Ok(()))?.wait_until_restricted()?;
    Ok(LevelParts {
        launcher,
        scratch: ScratchSpace::on_disk(&setup.dir)?,
        level: ActiveLevel::None,
    })
}

/// The settings for a program that knows its folders by their paths on the host.
fn settings_on_host(scratch: &ScratchSpace) -> LevelSettings {
    LevelSettings {
        work_folder: scratch.work.path.clone(),
        tmp_folder: scratch.tmp.path.clone(),
        landlock_ruleset: None,
        task_limit: None,
    }
}
