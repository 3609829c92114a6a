//! Puts the parts of each isolation level together.

use std::io;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::broker::Broker;
use super::cores::Cores;
use super::landlock::{self, Rules};
use super::launcher::{Launcher, Place};
use super::mounts::Root;
use super::scratch::Scratch;
use super::tree::{Process, Tree};
use super::view::View;
use super::{Step, filter, privileges};
use crate::protocol::SHARE_ROOT;
use crate::{Isolation, RunRequest, SupervisorSetup};

/// The supervisor's own threads count against `RLIMIT_NPROC` with the program's.
const OWN_TASKS: u32 = 2;

pub struct Confinement {
    pub launcher: Launcher,
    pub scratch: Scratch,
    pub tree: Tree,
    walls: Walls,
    hidden: Vec<PathBuf>,
    cores: Option<Cores>,
    runs: usize,
}

enum Walls {
    Namespaces {
        root: Root,
        caps_tasks: bool,
    },
    Landlock {
        broker: Broker,
        rules: Option<Rules>,
    },
    None,
}

impl Confinement {
    pub fn enter(setup: &SupervisorSetup) -> io::Result<Self> {
        let mut proc = PathBuf::from("/proc");
        let cores = Cores::of_seat(setup.core_index);
        let (launcher, scratch, walls) = match setup.isolation {
            Isolation::Namespaces => {
                let user = privileges::stand_in_for_root();
                let root = Root::bare(&setup.dir, &setup.hidden)?;
                let new_root = root.path().to_owned();
                proc = new_root.join("proc");
                // The network and the filter take as long as the mounts do, so they are made side by side.
                let restricted = Launcher::start(cores, move || {
                    privileges::leave_network()?;
                    privileges::change_root(&new_root)?;
                    privileges::give_up(user)?;
                    filter::install_for_namespaces()
                })?;
                let scratch = root.furnish(user)?;
                let (launcher, ()) = restricted()?;
                let counted_user = user.is_some() || !rustix::process::getuid().is_root();
                (
                    launcher,
                    scratch,
                    Walls::Namespaces {
                        root,
                        caps_tasks: counted_user && counts_tasks_by_namespace(),
                    },
                )
            }
            Isolation::Landlock => {
                landlock::version()?;
                let scratch = Scratch::on_disk(&setup.dir)?;
                let (launcher, (listener, thread)) = Launcher::start(cores, || {
                    privileges::give_up(None)?;
                    Ok((filter::install_for_landlock()?, rustix::thread::gettid()))
                })?()?;
                let broker = Broker::start(listener, thread, &scratch)?;
                (
                    launcher,
                    scratch,
                    Walls::Landlock {
                        broker,
                        rules: None,
                    },
                )
            }
            Isolation::None => (
                Launcher::start(cores, || Ok(()))?()?.0,
                Scratch::on_disk(&setup.dir)?,
                Walls::None,
            ),
        };
        Ok(Self {
            launcher,
            scratch,
            tree: Tree::open(&proc)?,
            walls,
            hidden: setup.hidden.clone(),
            cores,
            runs: 0,
        })
    }

    pub fn weaknesses(&self) -> Vec<String> {
        let found = match &self.walls {
            Walls::Namespaces { caps_tasks, .. } => vec![(
                !caps_tasks,
                "the cap on processes is sampled, so a burst can pass it briefly (needs Linux 5.14 and a non-root id)",
            )],
            Walls::Landlock { .. } => {
                let version = landlock::version().unwrap_or(0);
                vec![
                    (
                        true,
                        "a program can learn the size and times of a file whose path it guesses (needs namespaces)",
                    ),
                    (
                        true,
                        "scratch space is sampled, and a deleted file can escape the count (needs namespaces)",
                    ),
                    (
                        version < 2,
                        "programs cannot move their own files between folders (needs Linux 5.19)",
                    ),
                    (
                        version < 6,
                        "a signal can reach a process that has just reused its target's id (needs Linux 6.12)",
                    ),
                ]
            }
            Walls::None => Vec::new(),
        };
        found
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, weakness)| weakness.to_owned())
            .collect()
    }

    /// Shows the next program what it may see, and says where it starts.
    pub fn prepare(&mut self, request: &RunRequest) -> io::Result<Place> {
        self.cores
            .iter()
            .for_each(|cores| cores.settle_at(self.runs));
        self.runs += 1;
        let mut place = Place {
            work: self.scratch.work.path.clone(),
            tmp: self.scratch.tmp.path.clone(),
            ..Place::default()
        };
        match &mut self.walls {
            Walls::Namespaces { root, caps_tasks } => {
                root.show(request, &mut self.scratch)?;
                place.work = Path::new(SHARE_ROOT).join("work");
                place.tmp = "/tmp".into();
                place.task_limit = caps_tasks.then_some(request.limits.tasks + OWN_TASKS);
            }
            Walls::Landlock { broker, rules } => {
                let current = match rules.take().filter(|rules| rules.suit(request)) {
                    Some(unchanged) => unchanged,
                    None => {
                        let view = View::new(request, &self.scratch, &self.hidden);
                        let rules = Rules::new(request, &view)?;
                        broker.set_view(view);
                        rules
                    }
                };
                broker.begin_run(request.limits.tasks);
                place.ruleset = Some(rules.insert(current).descriptor()?);
            }
            Walls::None => {}
        }
        for (name, target) in &request.links {
            rustix::fs::symlinkat(target, &self.scratch.work.fd, name)
                .step(format_args!("link {name}"))?;
        }
        Ok(place)
    }

    /// Those of the run that began with `first`, parents before their children.
    pub fn processes(&self, first: Pid) -> Vec<Process> {
        match &self.walls {
            Walls::Landlock { broker, .. } if !broker.has_forked() => vec![self.tree.child(first)],
            _ => self.tree.descendants(),
        }
    }

    /// Whether a signal cut short a call that was waiting for the broker.
    pub fn missed_a_call(&self) -> bool {
        matches!(&self.walls, Walls::Landlock { broker, .. } if broker.missed_a_call())
    }

    pub fn clean(&mut self) -> io::Result<()> {
        if let Walls::Namespaces { root, .. } = &mut self.walls {
            root.release_scratch()?;
        }
        self.scratch.clean()
    }
}

/// Before 5.14, `RLIMIT_NPROC` counts all of the user's processes, their desktop included.
fn counts_tasks_by_namespace() -> bool {
    let name = rustix::system::uname();
    let release = name.release().to_string_lossy();
    let version: Vec<u32> = release
        .split(['.', '-'])
        .take(2)
        .filter_map(|part| part.parse().ok())
        .collect();
    version >= vec![5, 14]
}
