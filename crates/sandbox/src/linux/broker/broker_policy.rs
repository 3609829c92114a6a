//! Decides on each brokered call. Forks, signals and limits are decided here. Calls on files and
//! sockets are passed on.

use std::io;
use std::path::Path;

use rustix::io::Errno;
use rustix::process::Pid;

use super::BrokerAnswer;
use super::brokered_call::BrokeredCall;
use super::caller::Caller;
use super::decoding::decode_call;
use super::file_broker::FileBroker;
use super::shell_signals::make_shell_restart_calls;
use super::sockets::{SocketBroker, SocketFolders};
use crate::linux::processes::{ProcessTree, count_tasks};

// The targets of `kill` that have a special meaning.
const OWN_PROCESS_GROUP: i32 = 0;
const EVERY_PROCESS: i32 = -1;

pub struct BrokerPolicy {
    /// `None` under `namespaces`, where the mounts decide.
    pub files: Option<FileBroker>,
    pub sockets: SocketBroker,
    tree: ProcessTree,
    launcher_thread: i32,
    task_limit: u32,
    /// The run has at most this many tasks. We see each one start, but not end.
    tasks_at_most: u32,
    pub has_seen_fork: bool,
}

impl BrokerPolicy {
    pub fn new(
        launcher_thread: Pid,
        proc_folder: &Path,
        files: Option<FileBroker>,
        socket_folders: SocketFolders,
    ) -> io::Result<Self> {
        Ok(Self {
            files,
            sockets: SocketBroker::new(socket_folders, proc_folder)?,
            tree: ProcessTree::open(proc_folder)?,
            launcher_thread: launcher_thread.as_raw_pid(),
            task_limit: 0,
            tasks_at_most: 0,
            has_seen_fork: false,
        })
    }

    pub fn begin_run(&mut self, task_limit: u32) {
        self.task_limit = task_limit;
        self.tasks_at_most = 1;
        self.has_seen_fork = false;
    }

    /// An error here is the errno with which the caller's call fails.
    pub fn decide(&mut self, caller: &Caller<'_>) -> Result<BrokerAnswer, Errno> {
        // The launcher is under the same filter as its programs, but it is our own code.
        if caller.thread == self.launcher_thread {
            return Ok(BrokerAnswer::LetThrough);
        }
        let Some(call) = decode_call(caller.call_number, caller.arguments) else {
            return Err(Errno::NOSYS);
        };
        match call {
            BrokeredCall::NewThread => self.decide_on_new_task(),
            BrokeredCall::NewProcess => {
                self.has_seen_fork = true;
                self.decide_on_new_task()
            }
            BrokeredCall::Signal { target } => self.decide_on_signal(target),
            BrokeredCall::HandleChildSignal { action } => {
                // If this fails, the shell is no worse off than without it.
                let _ = make_shell_restart_calls(caller, action);
                Ok(BrokerAnswer::LetThrough)
            }
            BrokeredCall::UsePath(path, operation) => self
                .files()?
                .handle_path_call(caller, &self.tree, path, operation),
            BrokeredCall::NewName { from, to, method } => {
                self.files()?.give_new_name(caller, from, to, method)
            }
            BrokeredCall::Change(path, change) => self.files()?.change_file(caller, path, change),
            BrokeredCall::Limits { target } => self.decide_on_limits(caller, target),
            BrokeredCall::Socket(call) => self.sockets.handle(caller, call),
        }
    }

    fn files(&self) -> Result<&FileBroker, Errno> {
        self.files.as_ref().ok_or(Errno::NOSYS)
    }

    /// Lets a process name itself by its id. That id cannot pass to another while the caller lives.
    fn decide_on_limits(&self, caller: &Caller<'_>, target: i32) -> Result<BrokerAnswer, Errno> {
        if self.tree.proc.process_of(caller.thread) == Some(target) {
            Ok(BrokerAnswer::LetThrough)
        } else {
            Err(Errno::PERM)
        }
    }

    fn decide_on_new_task(&mut self) -> Result<BrokerAnswer, Errno> {
        if self.tasks_at_most >= self.task_limit {
            // Some tasks may have ended, so we count before we refuse.
            self.tasks_at_most = count_tasks(&self.tree.descendants());
        }
        if self.tasks_at_most >= self.task_limit {
            return Err(Errno::AGAIN);
        }
        self.tasks_at_most += 1;
        Ok(BrokerAnswer::LetThrough)
    }

    /// Lets a program signal only the processes of its own run. Landlock does so only from Linux
    /// 6.12.
    fn decide_on_signal(&self, target: i32) -> Result<BrokerAnswer, Errno> {
        let is_in_run = match target {
            // The caller's group lies in the session that we made for the run.
            OWN_PROCESS_GROUP => true,
            EVERY_PROCESS => false,
            1.. => self.tree.contains(target),
            // Any other negative number is minus the id of a group. The program chooses the number,
            // so negating it must not overflow.
            _ => self.tree.contains_group(target.wrapping_neg()),
        };
        if is_in_run {
            Ok(BrokerAnswer::LetThrough)
        } else {
            Err(Errno::SRCH)
        }
    }
}
