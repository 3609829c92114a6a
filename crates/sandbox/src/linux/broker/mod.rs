//! The broker: a thread that answers the system calls which the kernel cannot check, or would answer
//! wrongly for our purpose. At both levels those are calls on sockets. Under `landlock` they are
//! also calls on files, forks and signals.
//!
//! A caller can change its memory after we have read it. So a call is either let through for
//! Landlock to check, or carried out here on our own copy of its arguments. It is never let through
//! because a path looked harmless.

mod broker_policy;
mod brokered_call;
mod caller;
mod decoding;
mod file_broker;
mod file_changes;
mod listener;
mod located_path;
mod redirected_files;
mod shell_signals;
mod sockets;

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::fs::OFlags;
use rustix::process::Pid;

use self::broker_policy::BrokerPolicy;
pub use self::file_broker::FileBroker;
use self::listener::Listener;
pub use self::sockets::SocketFolders;
use super::confinement::AllowedPaths;
use super::seccomp::{self, BrokerRole};

/// How the broker answers a call that it does not refuse.
pub enum BrokerAnswer {
    /// The kernel carries out the call, and Landlock checks it.
    LetThrough,
    /// We have carried out the call, and it returns this value.
    Return(i64),
    /// We have opened this file for a call with these flags, and the call returns a descriptor for
    /// it.
    Opened { file: OwnedFd, flags: OFlags },
    /// Another thread will answer.
    Later,
}

/// The answer to a call that returns 0 when it succeeds.
const SUCCESS: BrokerAnswer = BrokerAnswer::Return(0);

/// What the broker needs from the launcher thread.
pub struct FilteredThread {
    listener: OwnedFd,
    id: Pid,
}

impl FilteredThread {
    /// Installs the seccomp filter on the calling thread.
    pub fn install_filter(role: BrokerRole) -> io::Result<Self> {
        Ok(Self {
            listener: seccomp::install_with_broker(role)?,
            id: rustix::thread::gettid(),
        })
    }
}

/// The broker's state, which the main thread shares with the broker thread.
#[derive(Clone)]
pub struct Broker {
    policy: Arc<Mutex<BrokerPolicy>>,
    missed_a_call: Arc<AtomicBool>,
}

impl Broker {
    /// Starts the thread that answers the programs of `launcher`, which `proc_folder` shows.
    pub fn start(
        launcher: FilteredThread,
        proc_folder: &Path,
        files: Option<FileBroker>,
        socket_folders: SocketFolders,
    ) -> io::Result<Self> {
        let policy = BrokerPolicy::new(launcher.id, proc_folder, files, socket_folders)?;
        let broker = Self {
            policy: Arc::new(Mutex::new(policy)),
            missed_a_call: Arc::new(AtomicBool::new(false)),
        };
        let listener = Listener::new(launcher.listener, proc_folder);
        let broker_for_thread = broker.clone();
        std::thread::Builder::new().spawn(move || broker_for_thread.answer_calls(&listener))?;
        Ok(broker)
    }

    pub fn set_allowed_paths(&self, allowed: AllowedPaths) {
        if let Some(files) = &mut self.lock_policy().files {
            files.allowed = allowed;
        }
    }

    /// Forgets what the last run did.
    pub fn begin_run(&self, task_limit: u32) {
        let mut policy = self.lock_policy();
        policy.begin_run(task_limit);
        self.missed_a_call.store(false, Ordering::Relaxed);
    }

    /// Call this once the run's processes are dead.
    pub fn end_run(&self) {
        self.lock_policy().sockets.end_run();
    }

    /// Whether this run has asked for a second process.
    pub fn has_seen_fork(&self) -> bool {
        self.lock_policy().has_seen_fork
    }

    /// Whether, in this run, a signal took a caller away before we could answer it.
    pub fn missed_a_call(&self) -> bool {
        self.missed_a_call.load(Ordering::Relaxed)
    }

    fn lock_policy(&self) -> MutexGuard<'_, BrokerPolicy> {
        self.policy.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The broker thread's loop, which lasts as long as the supervisor.
    fn answer_calls(&self, listener: &Listener) {
        loop {
            let Err(error) = self.answer_next_call(listener) else {
                continue;
            };
            match error.raw_os_error() {
                Some(libc::EINTR) => {}
                // A signal took the caller away, and its call may have failed with EINTR.
                Some(libc::ENOENT) => self.missed_a_call.store(true, Ordering::Relaxed),
                // Programs would hang without a broker. So we end the supervisor, and the judge
                // replaces it.
                _ => std::process::exit(1),
            }
        }
    }

    fn answer_next_call(&self, listener: &Listener) -> io::Result<()> {
        let caller = listener.receive()?;
        let answer = self.lock_policy().decide(&caller);
        listener.answer(caller.call_id, answer)
    }
}
