//! Tells when a run has read all of its input and waits for more.
//!
//! That is a state, and not a length of time: the pipe is empty, every thread sleeps, and one of
//! them sleeps in a call that more input would end. So a slow or starved program is never taken for
//! one that waits.

use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::Stat;
use rustix::process::Pid;

use crate::linux::confinement::Confinement;
use crate::linux::processes::ProcFolder;
use crate::{RunRequest, StopReason};

/// No more descriptors of one `poll` or `select` are looked at.
const MOST_POLLED: u64 = 1024;
const POLL_ENTRY_BYTES: usize = size_of::<libc::pollfd>();

pub struct InputWatch {
    /// The end that the program reads.
    pipe: OwnedFd,
    identity: Stat,
    /// A call that gives up only after this many milliseconds outlasts the run.
    wall_ms: u128,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Waiting {
    No,
    /// The kernel does not show us what the threads are doing.
    Hidden,
    /// It has a timer too, after which it may do something else.
    ForAWhile,
    ForGood,
}

/// The system call in which a thread sleeps.
struct SleepingCall<'a> {
    proc: &'a ProcFolder,
    thread: i32,
    number: i64,
    args: Vec<u64>,
}

impl InputWatch {
    pub fn if_requested(request: &RunRequest, stdin: &OwnedFd) -> io::Result<Option<Self>> {
        if !request.stop_when_input_awaited {
            return Ok(None);
        }
        Ok(Some(Self {
            pipe: stdin.try_clone()?,
            identity: rustix::fs::fstat(stdin)?,
            wall_ms: request.limits.wall.as_millis(),
        }))
    }

    /// `passed_limit` stands, unless it is the wall limit and the run spent it waiting for input.
    pub fn reason_to_stop(
        &self,
        confinement: &Confinement,
        first: Pid,
        passed_limit: Option<StopReason>,
    ) -> io::Result<Option<StopReason>> {
        match (passed_limit, self.look_at_run(confinement, first)?) {
            (None, Waiting::ForGood)
            | (Some(StopReason::Wall), Waiting::ForGood | Waiting::ForAWhile) => {
                Ok(Some(StopReason::InputAwaited))
            }
            (Some(StopReason::Wall), Waiting::Hidden) => Err(io::Error::other(
                "this system does not show whether a program waits for input",
            )),
            _ => Ok(passed_limit),
        }
    }

    fn look_at_run(&self, confinement: &Confinement, first: Pid) -> io::Result<Waiting> {
        if rustix::io::ioctl_fionread(&self.pipe)? > 0 {
            return Ok(Waiting::No);
        }
        let Some(sleepers) = sleeping_threads(confinement, first) else {
            return Ok(Waiting::No);
        };
        let mut waiting = Waiting::No;
        for (thread, _) in &sleepers {
            let own = self.look_at_thread(&confinement.tree.proc, *thread);
            if own > waiting {
                waiting = own;
            }
        }
        // If no thread has been given a core meanwhile, they all slept at the same moment.
        if sleeping_threads(confinement, first) != Some(sleepers) {
            return Ok(Waiting::No);
        }
        Ok(waiting)
    }

    fn look_at_thread(&self, proc: &ProcFolder, thread: i32) -> Waiting {
        let Some(line) = proc.file_of(thread, "syscall") else {
            return Waiting::Hidden;
        };
        let Some(call) = SleepingCall::parse(proc, thread, &line) else {
            return Waiting::No;
        };
        let (descriptors, timeout_ms) = call.awaited().unwrap_or_default();
        let is_our_pipe = |fd: &u64| {
            proc.open_file_of(thread, *fd).is_some_and(|file| {
                (file.st_dev, file.st_ino) == (self.identity.st_dev, self.identity.st_ino)
            })
        };
        if !descriptors.iter().any(is_our_pipe) {
            return Waiting::No;
        }
        match timeout_ms {
            Some(timeout) if timeout <= self.wall_ms => Waiting::ForAWhile,
            _ => Waiting::ForGood,
        }
    }
}

/// Each live thread, with its counts of switches. Nothing unless they all sleep.
fn sleeping_threads(confinement: &Confinement, first: Pid) -> Option<Vec<(i32, String)>> {
    let proc = &confinement.tree.proc;
    let mut sleepers = Vec::new();
    for process in confinement.list_processes(first) {
        for thread in process.threads {
            let status = proc.file_of(thread, "status")?;
            let state = status
                .lines()
                .find_map(|line| line.strip_prefix("State:"))?;
            match state.trim_start().chars().next()? {
                'Z' => continue,
                'S' => {}
                _ => return None,
            }
            // It is our own broker that such a thread waits for.
            if proc
                .file_of(thread, "wchan")
                .is_some_and(|place| place.contains("seccomp"))
            {
                return None;
            }
            let switches = status.lines().filter(|line| line.contains("ctxt_switches"));
            sleepers.push((thread, switches.collect()));
        }
    }
    Some(sleepers)
}

impl<'a> SleepingCall<'a> {
    /// The line has the call's number, and then six arguments and two addresses in hexadecimal.
    fn parse(proc: &'a ProcFolder, thread: i32, line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let number = words.next()?.parse().ok()?;
        let mut args = Vec::new();
        for _ in 0..6 {
            args.push(u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?);
        }
        Some(Self {
            proc,
            thread,
            number,
            args,
        })
    }

    /// The descriptors from which it wants to read, and its timeout in milliseconds if it has one.
    fn awaited(&self) -> Option<(Vec<u64>, Option<u128>)> {
        let args = &self.args;
        let in_milliseconds = |arg: u64| u128::try_from(arg as i32).ok();
        // A timeout that lies in memory is taken for a short one, which only delays the answer.
        let in_memory = |address: u64| (address != 0).then_some(0);
        Some(match self.number {
            libc::SYS_read | libc::SYS_readv | libc::SYS_preadv2 | libc::SYS_splice => {
                (vec![args[0]], None)
            }
            libc::SYS_epoll_pwait => (self.in_epoll_set()?, in_milliseconds(args[3])),
            libc::SYS_epoll_pwait2 => (self.in_epoll_set()?, in_memory(args[3])),
            libc::SYS_ppoll => (self.in_poll_list()?, in_memory(args[2])),
            libc::SYS_pselect6 => (self.in_select_set()?, in_memory(args[4])),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (self.in_epoll_set()?, in_milliseconds(args[3])),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (self.in_poll_list()?, in_milliseconds(args[2])),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (self.in_select_set()?, in_memory(args[4])),
            _ => return None,
        })
    }

    /// The kernel lists each as `tfd: 0 events: 19 ...`, with the events in hexadecimal.
    fn in_epoll_set(&self) -> Option<Vec<u64>> {
        let listing = self
            .proc
            .file_of(self.thread, &format!("fdinfo/{}", self.args[0]))?;
        let mut descriptors = Vec::new();
        for line in listing.lines() {
            let words: Vec<&str> = line.split_whitespace().collect();
            if let ["tfd:", fd, "events:", events, ..] = words[..]
                && u32::from_str_radix(events, 16).ok()? & libc::EPOLLIN as u32 != 0
            {
                descriptors.push(fd.parse().ok()?);
            }
        }
        Some(descriptors)
    }

    fn in_poll_list(&self) -> Option<Vec<u64>> {
        let length = self.args[1].min(MOST_POLLED) as usize * POLL_ENTRY_BYTES;
        let bytes = self.proc.memory_of(self.thread, self.args[0], length)?;
        let mut descriptors = Vec::new();
        for entry in bytes.as_chunks::<POLL_ENTRY_BYTES>().0 {
            let fd = i32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]);
            if i16::from_ne_bytes([entry[4], entry[5]]) & libc::POLLIN != 0 {
                descriptors.extend(u64::try_from(fd));
            }
        }
        Some(descriptors)
    }

    /// One bit stands for each descriptor.
    fn in_select_set(&self) -> Option<Vec<u64>> {
        let count = self.args[0].min(MOST_POLLED);
        let bits = self
            .proc
            .memory_of(self.thread, self.args[1], count.div_ceil(8) as usize)?;
        let is_set = |fd: &u64| {
            bits.get(*fd as usize / 8)
                .is_some_and(|byte| byte >> (fd % 8) & 1 == 1)
        };
        Some((0..count).filter(is_set).collect())
    }
}
