//! Under `landlock`, a thread that answers the system calls on which Landlock has no say or the wrong one.
//!
//! A caller can change its memory after we have read it. So a call is either let through, for Landlock to check, or
//! carried out here on our own copy of its arguments; it is never let through because a path looked harmless.

mod call;
mod files;
mod listener;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::io::Errno;
use rustix::process::Pid;

use self::call::Call;
use self::files::Files;
use self::listener::{Answer, Caller, Listener};
use super::scratch::Scratch;
use super::tree::Tree;
use super::view::View;

pub struct Broker {
    shared: Arc<Shared>,
}

struct Shared {
    policy: Mutex<Policy>,
    missed_a_call: AtomicBool,
}

struct Policy {
    files: Files,
    tree: Tree,
    launcher: i32,
    task_limit: u32,
    /// Never too low; recounted when it reaches the limit.
    tasks: u32,
    has_forked: bool,
}

impl Shared {
    fn policy(&self) -> MutexGuard<'_, Policy> {
        self.policy.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Broker {
    pub fn start(listener: OwnedFd, launcher: Pid, scratch: &Scratch) -> io::Result<Self> {
        let (files, tree) = (Files::new(scratch)?, Tree::open("/proc".as_ref())?);
        let policy = Policy {
            files,
            tree,
            launcher: launcher.as_raw_pid(),
            task_limit: 0,
            tasks: 0,
            has_forked: false,
        };
        let shared = Arc::new(Shared {
            policy: Mutex::new(policy),
            missed_a_call: AtomicBool::new(false),
        });
        let (listener, for_thread) = (Listener::new(listener), Arc::clone(&shared));
        std::thread::Builder::new().spawn(move || serve(&listener, &for_thread))?;
        Ok(Self { shared })
    }

    pub fn set_view(&self, view: View) {
        self.shared.policy().files.view = view;
    }

    pub fn begin_run(&self, task_limit: u32) {
        let mut policy = self.shared.policy();
        (policy.task_limit, policy.tasks, policy.has_forked) = (task_limit, 1, false);
        self.shared.missed_a_call.store(false, Ordering::Relaxed);
    }

    /// Whether this run has asked for a second process.
    pub fn has_forked(&self) -> bool {
        self.shared.policy().has_forked
    }

    pub fn missed_a_call(&self) -> bool {
        self.shared.missed_a_call.load(Ordering::Relaxed)
    }
}

fn serve(listener: &Listener, shared: &Shared) {
    loop {
        let answered = listener.receive().and_then(|caller| {
            let answer = shared.policy().decide(&caller);
            caller.answer(answer)
        });
        match answered.map_err(|error| error.raw_os_error()) {
            Ok(()) | Err(Some(libc::EINTR)) => {}
            // A signal took the caller away, and its call may have failed with EINTR.
            Err(Some(libc::ENOENT)) => shared.missed_a_call.store(true, Ordering::Relaxed),
            // Programs would hang without us; the judge replaces a supervisor that has gone.
            Err(_) => std::process::exit(1),
        }
    }
}

impl Policy {
    fn decide(&mut self, caller: &Caller<'_>) -> Result<Answer, Errno> {
        if caller.thread == self.launcher {
            return Ok(Answer::LetThrough);
        }
        match Call::decode(caller.number, caller.arguments).ok_or(Errno::NOSYS)? {
            Call::Fork { is_thread } => {
                self.has_forked |= !is_thread;
                self.admit_task()
            }
            Call::Signal { target } => self.admit_signal(target),
            Call::File(path, operation) => self.files.handle(caller, path, operation),
        }
    }

    fn admit_task(&mut self) -> Result<Answer, Errno> {
        if self.tasks >= self.task_limit {
            self.tasks = self
                .tree
                .descendants()
                .iter()
                .map(|process| process.threads.len() as u32)
                .sum();
        }
        if self.tasks >= self.task_limit {
            return Err(Errno::AGAIN);
        }
        self.tasks += 1;
        Ok(Answer::LetThrough)
    }

    /// Landlock itself does this only from Linux 6.12.
    fn admit_signal(&self, target: i32) -> Result<Answer, Errno> {
        let ours = match target {
            // The caller's own group, which lies in the session that we made for it.
            0 => true,
            -1 => false,
            1.. => self.tree.contains(target),
            _ => {
                let mut groups = self
                    .tree
                    .descendants()
                    .into_iter()
                    .filter_map(|one| self.tree.status(one.pid));
                groups.any(|status| -status.group == target)
            }
        };
        if ours {
            Ok(Answer::LetThrough)
        } else {
            Err(Errno::SRCH)
        }
    }
}
