//! The sandbox's supervisors, and the turns that runs take on them.

use std::cell::{Cell, RefCell};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};

use futures_util::future::join_all;
use judge_model::diagnosis::UnavailableLevel;
use judge_model::error::{Error, Result};
use judge_model::isolation::IsolationLevel;
use judge_sandbox::{
    Isolation, RunOutcome, RunRequest, SharedFolder, SpawnedSupervisor, Stdout, Supervisor,
    SupervisorSetup,
};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::level_choice::{no_level_works, try_level};
use crate::{Cache, EngineOptions};

/// A run of one test is mostly start-up, so the first supervisor is spawned before anything else is read.
pub struct EarlySupervisor(Option<SpawnedSupervisor>);

/// The right to run a program now.
pub type Turn<'a> = SemaphorePermit<'a>;

pub struct Supervisors {
    level: IsolationLevel,
    parallel_runs: usize,
    /// The folder under which each supervisor gets one of its own.
    dir: PathBuf,
    pub hidden: Vec<PathBuf>,
    /// Stronger levels that were tried first.
    pub unavailable_levels: Vec<UnavailableLevel>,
    /// The promises of this level that the kernel cannot keep.
    pub weaknesses: Vec<String>,
    early: Cell<Option<SpawnedSupervisor>>,
    started_count: Cell<usize>,
    turns: Semaphore,
    idle: RefCell<Vec<IdleSupervisor>>,
}

struct IdleSupervisor {
    supervisor: Supervisor,
    /// The folders of its last run. Showing others costs time.
    shares: Vec<SharedFolder>,
}

impl EarlySupervisor {
    /// A failure is met again, and reported, when a supervisor is needed.
    pub fn spawn() -> Self {
        Self(SpawnedSupervisor::spawn().ok())
    }
}

impl Supervisors {
    /// Takes the level that was asked for, or else the strongest that works.
    pub async fn start(
        early: EarlySupervisor,
        options: EngineOptions,
        dir: &Path,
        hidden: Vec<PathBuf>,
        cache: &Cache,
    ) -> Result<Self> {
        let mut supervisors = Self {
            level: IsolationLevel::None,
            parallel_runs: options.parallel_runs,
            dir: dir.to_owned(),
            hidden,
            unavailable_levels: Vec::new(),
            weaknesses: Vec::new(),
            early: Cell::new(early.0),
            started_count: Cell::new(0),
            turns: Semaphore::new(options.parallel_runs),
            idle: RefCell::default(),
        };
        let levels = match options.isolation {
            Some(level) => vec![level],
            None => IsolationLevel::CONFINING.to_vec(),
        };
        for level in levels {
            supervisors.level = level;
            let Err(error) = try_level(&supervisors, cache).await else {
                if let Some(idle) = supervisors.idle.get_mut().first() {
                    supervisors.weaknesses = idle.supervisor.weaknesses().to_vec();
                }
                return Ok(supervisors);
            };
            supervisors.idle.get_mut().clear();
            supervisors.unavailable_levels.push(UnavailableLevel {
                level,
                reason: error.message,
                remedy: level.remedy(),
            });
        }
        Err(no_level_works(&supervisors.unavailable_levels))
    }

    pub fn level(&self) -> IsolationLevel {
        self.level
    }

    pub fn parallel_runs(&self) -> usize {
        self.parallel_runs
    }

    /// The path by which programs know a folder that is shared with them.
    pub fn path_inside(&self, share: &SharedFolder) -> PathBuf {
        share.path_inside(self.isolation())
    }

    fn isolation(&self) -> Isolation {
        match self.level {
            IsolationLevel::Namespaces => Isolation::Namespaces,
            IsolationLevel::Landlock => Isolation::Landlock,
            IsolationLevel::None => Isolation::None,
        }
    }

    pub async fn turn(&self) -> Turn<'_> {
        self.take_turns(1).await
    }

    /// Waits until nothing else runs, and keeps it so.
    pub async fn turn_alone(&self) -> Turn<'_> {
        self.take_turns(self.parallel_runs as u32).await
    }

    async fn take_turns(&self, count: u32) -> Turn<'_> {
        let turns = self.turns.acquire_many(count).await;
        turns.expect("the semaphore is never closed")
    }

    /// Runs a command to its end, or until `cancel` completes. Call this during a turn.
    ///
    /// A supervisor that fails is discarded, so another call gets a new one.
    pub async fn run(
        &self,
        request: &RunRequest,
        stdin: BorrowedFd<'_>,
        stdout: Stdout<'_>,
        cancel: impl Future<Output = ()>,
    ) -> Result<RunOutcome> {
        let mut taken = match self.take_idle(&request.shares) {
            Some(idle) => idle,
            None => Box::pin(self.start_one()).await?,
        };
        if taken.shares != request.shares {
            taken.shares.clone_from(&request.shares);
        }
        match taken.supervisor.run(request, stdin, stdout, cancel).await {
            Ok(outcome) => {
                self.idle.borrow_mut().push(taken);
                Ok(outcome)
            }
            Err(error) => {
                // Whatever killed one may have killed the others.
                self.idle.borrow_mut().clear();
                Err(Error::judge(error))
            }
        }
    }

    /// The latest that already shows these folders, or else the one that has waited longest.
    fn take_idle(&self, shares: &[SharedFolder]) -> Option<IdleSupervisor> {
        let mut idle = self.idle.borrow_mut();
        if idle.is_empty() {
            return None;
        }
        let suitable = idle.iter().rposition(|idle| idle.shares == shares);
        Some(idle.remove(suitable.unwrap_or(0)))
    }

    /// Starts the supervisors that this many runs will soon want, so that they need not wait for them then.
    pub async fn start_ahead(&self, runs: usize) {
        let mut starting = Vec::new();
        for _ in self.started_count.get()..runs.min(self.parallel_runs) {
            starting.push(self.add_idle_if_turn_is_free());
        }
        join_all(starting).await;
    }

    async fn add_idle_if_turn_is_free(&self) {
        // Holding a turn keeps a run from starting yet another supervisor meanwhile.
        if let Ok(_turn) = self.turns.try_acquire() {
            // A failure is met again, and reported, by the run that needs it.
            let _ = self.add_idle().await;
        }
    }

    pub(super) async fn add_idle(&self) -> Result<()> {
        let idle = self.start_one().await?;
        self.idle.borrow_mut().push(idle);
        Ok(())
    }

    async fn start_one(&self) -> Result<IdleSupervisor> {
        let number = self.started_count.get();
        self.started_count.set(number + 1);
        let setup = SupervisorSetup {
            isolation: self.isolation(),
            dir: self.dir.join(format!("box-{number}")),
            hidden: self.hidden.clone(),
            // Judges that run side by side do not all start from the first core.
            core_index: std::process::id() as usize + number,
        };
        let spawned = match self.early.take() {
            Some(spawned) => spawned,
            None => SpawnedSupervisor::spawn().map_err(Error::judge)?,
        };
        Ok(IdleSupervisor {
            supervisor: spawned.set_up(&setup).await.map_err(Error::judge)?,
            shares: Vec::new(),
        })
    }
}
