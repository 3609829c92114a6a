//! The supervisors, and the turns that runs take on them.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::future::join_all;
use judge_sandbox::{
    Ending, RunLimits, RunOutcome, RunRequest, SharedFolder, SpawnedSupervisor, Stdout, Supervisor,
    SupervisorSetup,
};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::store::Store;
use crate::{IsolationLevel, Options, VERSION, files};
use judge_model::digest::Digest;
use judge_model::error::{Error, Result};

pub struct Pool {
    pub level: IsolationLevel,
    pub jobs: usize,
    pub hidden: Vec<PathBuf>,
    /// Stronger levels that were tried, and why each failed.
    pub passed_over: Vec<(IsolationLevel, String)>,
    pub weaknesses: Vec<String>,
    dir: PathBuf,
    first: Cell<Option<SpawnedSupervisor>>,
    started: Cell<usize>,
    turns: Semaphore,
    /// Each with the shares that it last showed, since showing others costs time.
    idle: RefCell<Vec<(Supervisor, Vec<SharedFolder>)>>,
}

pub type Turn<'a> = SemaphorePermit<'a>;

impl Pool {
    /// Tries each candidate level for real.
    pub async fn start(
        first: Option<SpawnedSupervisor>,
        options: Options,
        dir: &Path,
        hidden: Vec<PathBuf>,
        store: &Store,
    ) -> Result<Self> {
        let mut pool = Self {
            level: IsolationLevel::None,
            jobs: options.jobs,
            hidden,
            passed_over: Vec::new(),
            weaknesses: Vec::new(),
            dir: dir.to_owned(),
            first: Cell::new(first),
            started: Cell::new(0),
            turns: Semaphore::new(options.jobs),
            idle: RefCell::default(),
        };
        for level in options
            .isolation
            .map_or(IsolationLevel::CONFINING.to_vec(), |level| vec![level])
        {
            pool.level = level;
            match pool.try_level(store).await {
                Ok(()) => {
                    pool.weaknesses = pool
                        .idle
                        .get_mut()
                        .iter()
                        .flat_map(|idle| idle.0.weaknesses().to_vec())
                        .collect();
                    return Ok(pool);
                }
                Err(reason) => pool.passed_over.push((level, reason)),
            }
            pool.idle.get_mut().clear();
        }
        let reasons = pool
            .passed_over
            .iter()
            .map(|(level, reason)| format!("\n  {}: {reason}", level.name()));
        let remedies: Vec<&str> = pool
            .passed_over
            .iter()
            .map(|(level, _)| level.remedy())
            .collect();
        Err(Error::judge(format!(
            "programs cannot be confined here:{}",
            reasons.collect::<String>()
        ))
        .help(format!(
            "{}; or, for programs that you trust, pass --isolation none",
            remedies.join("; ")
        )))
    }

    /// A supervisor sets up every layer for real each time. That a program also runs inside is tried once for each boot.
    async fn try_level(&self, store: &Store) -> Result<(), String> {
        let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok();
        let key = Digest::of(&(
            VERSION,
            self.level.name(),
            &boot,
            rustix::process::getuid().as_raw(),
        ));
        if boot.is_none() || store.fact::<bool>(key).is_none() {
            return self
                .rehearse()
                .await
                .inspect(|()| store.remember(key, &true));
        }
        let supervisor = self.start_supervisor().await?;
        self.idle.borrow_mut().push((supervisor, Vec::new()));
        Ok(())
    }

    async fn rehearse(&self) -> Result<(), String> {
        let (generous, bytes) = (Duration::from_secs(30), 64 << 20);
        let limits = RunLimits {
            cpu: generous,
            wall: generous,
            patience: generous,
            interval: Duration::from_secs(1),
            memory_bytes: bytes,
            stack_bytes: bytes,
            output_bytes: bytes,
            scratch_bytes: crate::execute::SCRATCH_FOR_RUNS.0,
            tasks: 8,
            open_files: 64,
        };
        let command = ["/bin/sh", "-c", ":"].map(String::from).to_vec();
        let request = RunRequest {
            command,
            env: Vec::new(),
            toolchain: Vec::new(),
            shares: Vec::new(),
            cwd: None,
            links: Vec::new(),
            limits,
        };
        let stdin: File =
            files::sealed(&mut std::io::empty()).map_err(|error| error.to_string())?;
        match self
            .run(
                &request,
                stdin.as_fd(),
                Stdout::WithStderr,
                std::future::pending(),
            )
            .await?
            .ending
        {
            Ending::Exited(0) => Ok(()),
            ending => Err(format!("a trial run of /bin/sh failed: {ending:?}")),
        }
    }

    /// Starts the supervisors that so many runs will soon want, so that they need not wait for them then.
    pub async fn expect(&self, runs: usize) {
        let start = async |_| {
            // Holding a turn keeps a run from starting yet another one meanwhile.
            let _turn = self.turns.try_acquire().ok()?;
            let supervisor = self.start_supervisor().await.ok()?;
            self.idle.borrow_mut().push((supervisor, Vec::new()));
            Some(())
        };
        join_all((self.started.get()..runs.min(self.jobs)).map(start)).await;
    }

    pub async fn turn(&self) -> Turn<'_> {
        self.turns
            .acquire()
            .await
            .expect("the semaphore is never closed")
    }

    /// Waits until nothing else runs, and keeps it so.
    pub async fn turn_alone(&self) -> Turn<'_> {
        self.turns
            .acquire_many(self.jobs as u32)
            .await
            .expect("the semaphore is never closed")
    }

    /// Call this during a turn. A supervisor that fails is discarded, so another call gets a new one.
    pub async fn run(
        &self,
        request: &RunRequest,
        stdin: BorrowedFd<'_>,
        stdout: Stdout<'_>,
        cancel: impl Future<Output = ()>,
    ) -> Result<RunOutcome, String> {
        let (mut supervisor, mut shares) = match self.take_idle(&request.shares) {
            Some(idle) => idle,
            None => (Box::pin(self.start_supervisor()).await?, Vec::new()),
        };
        if shares != request.shares {
            shares.clone_from(&request.shares);
        }
        let outcome = supervisor
            .run(request, stdin, stdout, cancel)
            .await
            .map_err(|error| {
                // Whatever killed one may have killed the others.
                self.idle.borrow_mut().clear();
                error.to_string()
            })?;
        self.idle.borrow_mut().push((supervisor, shares));
        Ok(outcome)
    }

    fn take_idle(&self, shares: &[SharedFolder]) -> Option<(Supervisor, Vec<SharedFolder>)> {
        let mut idle = self.idle.borrow_mut();
        let index = idle
            .iter()
            .rposition(|(_, shown)| shown == shares)
            .or((!idle.is_empty()).then_some(0))?;
        Some(idle.remove(index))
    }

    async fn start_supervisor(&self) -> Result<Supervisor, String> {
        let number = self.started.replace(self.started.get() + 1);
        let setup = SupervisorSetup {
            isolation: self.level.isolation(),
            dir: self.dir.join(format!("box-{number}")),
            hidden: self.hidden.clone(),
            // Judges that run side by side do not all start from the first core.
            core_index: std::process::id() as usize + number,
        };
        let recruit = self
            .first
            .take()
            .map_or_else(SpawnedSupervisor::spawn, Ok)
            .map_err(|error| error.to_string())?;
        recruit
            .set_up(&setup)
            .await
            .map_err(|error| error.to_string())
    }
}
