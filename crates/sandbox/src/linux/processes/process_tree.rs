//! Finds and kills the descendants of this process.
//!
//! The keeper and the supervisor are subreapers. They adopt every orphan, so no process can leave.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::time::Duration;

use rustix::fs::Stat;
use rustix::process::{Pid, Signal};

use super::proc_folder::ProcFolder;
use super::reaping::{ReapedProcess, RemainingChildren, reap_finished_children};

/// The id of the first process in a PID namespace.
const INIT_PID: i32 = 1;
/// How many generations we go up in search of ourselves.
const MAX_ANCESTORS: usize = 1024;
/// How long killed processes get to die before we look again.
const PAUSE_AFTER_KILLING: Duration = Duration::from_micros(200);

pub struct ProcessTree {
    pub proc: ProcFolder,
    own_pid: i32,
    search: ChildSearch,
}

/// How we find the children of a process.
enum ChildSearch {
    /// Read the list of children that the kernel keeps for each thread.
    AskEachThread,
    /// Read the parent of every process in `/proc`. This works on every kernel. In a PID namespace
    /// of our own it is also faster, because there are fewer processes than threads.
    ScanAllProcesses,
}

/// A process that was in the tree when we looked.
pub struct LiveProcess {
    pub pid: i32,
    pub parent: i32,
    pub threads: Vec<i32>,
}

struct ParentLink {
    child: i32,
    parent: i32,
}

/// Counts the threads of all the processes.
pub fn count_tasks(processes: &[LiveProcess]) -> u32 {
    let thread_counts = processes.iter().map(|process| process.threads.len() as u32);
    thread_counts.sum()
}

impl ProcessTree {
    pub fn open(proc_path: &Path) -> io::Result<Self> {
        let proc = ProcFolder::open(proc_path)?;
        let own_pid = rustix::process::getpid().as_raw_pid();
        let search = if own_pid != INIT_PID && proc.has_children_lists(own_pid) {
            ChildSearch::AskEachThread
        } else {
            ChildSearch::ScanAllProcesses
        };
        Ok(Self {
            proc,
            own_pid,
            search,
        })
    }

    /// Whether the process or thread with this id descends from us.
    pub fn contains(&self, id: i32) -> bool {
        let parent = self.proc.parent_of(id);
        let ancestors = std::iter::successors(parent, |&pid| self.proc.parent_of(pid));
        ancestors.take(MAX_ANCESTORS).any(|pid| pid == self.own_pid)
    }

    /// Whether any of our descendants belongs to this process group.
    pub fn contains_group(&self, group: i32) -> bool {
        for process in self.descendants() {
            if let Some(status) = self.proc.status_of(process.pid)
                && status.group == group
            {
                return true;
            }
        }
        false
    }

    /// Looks up a process that we know to be our child.
    pub fn own_child(&self, pid: Pid) -> LiveProcess {
        self.look_up(pid.as_raw_pid(), self.own_pid)
    }

    fn look_up(&self, pid: i32, parent: i32) -> LiveProcess {
        LiveProcess {
            pid,
            parent,
            threads: self.proc.threads_of(pid),
        }
    }

    /// Lists our descendants breadth first, so parents come before their children.
    pub fn descendants(&self) -> Vec<LiveProcess> {
        let mut this_process = LiveProcess {
            pid: self.own_pid,
            parent: 0,
            threads: Vec::new(),
        };
        // Each kind of search reads only what it needs.
        let mut links = Vec::new();
        match self.search {
            ChildSearch::AskEachThread => this_process.threads = self.proc.threads_of(self.own_pid),
            ChildSearch::ScanAllProcesses => links = self.read_all_parent_links(),
        }

        let mut found = vec![this_process];
        let mut seen = HashSet::from([self.own_pid]);
        let mut next_parent = 0;
        while let Some(parent) = found.get(next_parent) {
            let parent_pid = parent.pid;
            for child in self.find_children(parent, &links) {
                if seen.insert(child) {
                    found.push(self.look_up(child, parent_pid));
                }
            }
            next_parent += 1;
        }
        // The search began with this process, which is not its own descendant.
        found.remove(0);
        found
    }

    fn find_children(&self, parent: &LiveProcess, links: &[ParentLink]) -> Vec<i32> {
        match self.search {
            ChildSearch::AskEachThread => self.proc.children_of(parent.pid, &parent.threads),
            ChildSearch::ScanAllProcesses => children_in(links, parent.pid),
        }
    }

    fn read_all_parent_links(&self) -> Vec<ParentLink> {
        let mut links = Vec::new();
        for child in self.proc.all_pids() {
            if child != self.own_pid
                && let Some(parent) = self.proc.parent_of(child)
            {
                links.push(ParentLink { child, parent });
            }
        }
        links
    }

    /// The metadata of each open file, pipe and socket, once however many processes hold it.
    pub fn open_files(&self, processes: &[LiveProcess]) -> Vec<Stat> {
        let mut files = Vec::new();
        let mut seen = HashSet::new();
        for process in processes {
            // All threads share their descriptors, but a main thread that has exited shows none.
            let Some(&thread) = process.threads.last() else {
                continue;
            };
            for file in self.proc.open_files_of(thread) {
                let is_new = seen.insert((file.st_dev, file.st_ino));
                if is_new {
                    files.push(file);
                }
            }
        }
        files
    }

    /// Kills every descendant. Returns when none is left.
    pub fn kill_all(&self) -> io::Result<()> {
        self.kill_all_and_report(|_reaped| {})
    }

    /// Like `kill_all`, and passes each child that it reaps to `on_reaped`.
    pub fn kill_all_and_report(&self, mut on_reaped: impl FnMut(ReapedProcess)) -> io::Result<()> {
        while reap_finished_children(&mut on_reaped)? == RemainingChildren::StillRunning {
            if self.own_pid == INIT_PID {
                // SAFETY: the call touches no memory. From the first process of a PID namespace, -1
                // means all the rest of that namespace at once, and nothing outside it.
                unsafe { libc::kill(-1, libc::SIGKILL) };
            } else {
                self.kill_own_children();
            }
            std::thread::sleep(PAUSE_AFTER_KILLING);
        }
        Ok(())
    }

    /// Only our own children are safe to kill, because their ids cannot pass to a stranger until we
    /// reap them. Their children then become ours, for the next round.
    fn kill_own_children(&self) {
        for process in self.descendants() {
            if process.parent == self.own_pid
                && let Some(pid) = Pid::from_raw(process.pid)
            {
                let _ = rustix::process::kill_process_group(pid, Signal::KILL);
                let _ = rustix::process::kill_process(pid, Signal::KILL);
            }
        }
    }
}

fn children_in(links: &[ParentLink], parent: i32) -> Vec<i32> {
    let mut children = Vec::new();
    for link in links {
        if link.parent == parent {
            children.push(link.child);
        }
    }
    children
}
