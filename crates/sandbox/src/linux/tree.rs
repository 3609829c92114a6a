//! Finds, reaps and ends this process's descendants. As a subreaper it inherits every orphan, so none can leave.

use std::collections::HashSet;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use rustix::fs::{AtFlags, Dir, Mode, OFlags, Stat};
use rustix::process::{Pid, Signal};

use super::{Step, check};
use crate::Ending;

pub struct Tree {
    proc: OwnedFd,
    own: i32,
    /// Otherwise every process is asked for its parent: `/proc/<pid>/task/<tid>/children` is a kernel option, and in
    /// a PID namespace of our own there are fewer processes than threads.
    asks_threads: bool,
}

pub struct Process {
    pub pid: i32,
    pub parent: i32,
    pub threads: Vec<i32>,
}

/// The fields of `/proc/<pid>/stat` that we use.
#[derive(Debug, PartialEq)]
pub struct Status {
    pub parent: i32,
    pub group: i32,
    pub reaped_children_ticks: u64,
    pub start_ticks: u64,
    pub ignores_children: bool,
}

pub struct Reaped {
    pub pid: i32,
    pub ending: Ending,
    /// With the children that it waited for.
    pub cpu: Duration,
    pub peak_memory: u64,
}

impl Tree {
    pub fn open(proc: &Path) -> io::Result<Self> {
        let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let proc = rustix::fs::open(proc, flags, Mode::empty()).step("open /proc")?;
        let own = rustix::process::getpid().as_raw_pid();
        let asks_threads = own != 1
            && rustix::fs::statat(
                &proc,
                format!("{own}/task/{own}/children"),
                AtFlags::empty(),
            )
            .is_ok();
        Ok(Self {
            proc,
            own,
            asks_threads,
        })
    }

    /// Nothing if the process has gone.
    pub fn read(&self, path: &str) -> Option<String> {
        let file = rustix::fs::openat(
            &self.proc,
            path,
            OFlags::RDONLY | OFlags::CLOEXEC,
            Mode::empty(),
        )
        .ok()?;
        let (mut text, mut buffer) = (Vec::new(), [0; 2048]);
        loop {
            match rustix::io::read(&file, &mut buffer).ok()? {
                0 => return Some(String::from_utf8_lossy(&text).into_owned()),
                count => text.extend_from_slice(&buffer[..count]),
            }
        }
    }

    fn numbers_in(&self, folder: &str) -> Vec<i32> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let entries =
            rustix::fs::openat(&self.proc, folder, flags, Mode::empty()).and_then(Dir::new);
        let entries = entries.into_iter().flatten().map_while(Result::ok);
        entries
            .filter_map(|entry| entry.file_name().to_str().ok()?.parse().ok())
            .collect()
    }

    pub fn status(&self, pid: i32) -> Option<Status> {
        parse_status(&self.read(&format!("{pid}/stat"))?)
    }

    /// Whether a process or thread descends from us.
    pub fn contains(&self, id: i32) -> bool {
        let parent = |&id: &i32| Some(self.status(id)?.parent);
        std::iter::successors(parent(&id), parent)
            .take(1024)
            .any(|ancestor| ancestor == self.own)
    }

    fn process(&self, pid: i32, parent: i32) -> Process {
        Process {
            pid,
            parent,
            threads: self.numbers_in(&format!("{pid}/task")),
        }
    }

    pub fn child(&self, pid: Pid) -> Process {
        self.process(pid.as_raw_pid(), self.own)
    }

    /// Parents come before their children.
    pub fn descendants(&self) -> Vec<Process> {
        let mut everyone = Vec::new();
        if !self.asks_threads {
            let others = self
                .numbers_in(".")
                .into_iter()
                .filter(|&pid| pid != self.own);
            everyone.extend(others.filter_map(|pid| Some((pid, self.status(pid)?.parent))));
        }
        let threads = if self.asks_threads {
            self.process(self.own, 0).threads
        } else {
            Vec::new()
        };
        let mut found = vec![Process {
            pid: self.own,
            parent: 0,
            threads,
        }];
        let mut seen = HashSet::from([self.own]);
        let mut next = 0;
        while let Some(Process { pid, threads, .. }) = found.get(next) {
            let parent = *pid;
            let mut children: Vec<i32> = everyone
                .iter()
                .filter(|pair| pair.1 == parent)
                .map(|pair| pair.0)
                .collect();
            let asked = threads.iter().filter(|_| self.asks_threads);
            for list in
                asked.filter_map(|thread| self.read(&format!("{parent}/task/{thread}/children")))
            {
                children.extend(
                    list.split_whitespace()
                        .filter_map(|word| word.parse::<i32>().ok()),
                );
            }
            found.extend(
                children
                    .into_iter()
                    .filter(|&child| seen.insert(child))
                    .map(|child| self.process(child, parent)),
            );
            next += 1;
        }
        found.split_off(1)
    }

    /// Each file, pipe and socket once, however many processes hold it.
    pub fn open_files(&self, processes: &[Process]) -> Vec<Stat> {
        let folders = processes
            .iter()
            .filter_map(|process| Some(format!("{}/fd", process.threads.last()?)));
        let links = folders.flat_map(|folder| {
            self.numbers_in(&folder)
                .into_iter()
                .map(move |fd| format!("{folder}/{fd}"))
        });
        let files =
            links.filter_map(|link| rustix::fs::statat(&self.proc, link, AtFlags::empty()).ok());
        let mut seen = HashSet::new();
        files
            .filter(|file| seen.insert((file.st_dev, file.st_ino)))
            .collect()
    }

    /// Returns whether any child is still alive.
    pub fn reap_finished(&self, mut record: impl FnMut(Reaped)) -> io::Result<bool> {
        loop {
            match reap_one() {
                Ok(Some(reaped)) => record(reaped),
                Ok(None) => return Ok(true),
                Err(error) if error.raw_os_error() == Some(libc::ECHILD) => return Ok(false),
                Err(error) => return Err(error).step("wait for a process"),
            }
        }
    }

    pub fn end_all(&self, mut record: impl FnMut(Reaped)) -> io::Result<()> {
        while self.reap_finished(&mut record)? {
            if self.own == 1 {
                // SAFETY: no memory is involved. From a PID namespace's first process this reaches that namespace
                // alone, and all of it at once.
                unsafe { libc::kill(-1, libc::SIGKILL) };
            } else {
                // Only our own children: until we reap them their ids cannot pass to a stranger. Theirs become ours.
                let children = self
                    .descendants()
                    .into_iter()
                    .filter(|process| process.parent == self.own);
                for pid in children.filter_map(|process| Pid::from_raw(process.pid)) {
                    let _ = rustix::process::kill_process_group(pid, Signal::KILL);
                    let _ = rustix::process::kill_process(pid, Signal::KILL);
                }
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        Ok(())
    }
}

fn reap_one() -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    let pid =
        check(unsafe { libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage) })?;
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok((pid > 0).then(|| Reaped {
        pid: pid as i32,
        ending: match libc::WIFSIGNALED(status) {
            true => Ending::Signaled(libc::WTERMSIG(status)),
            false => Ending::Exited(libc::WEXITSTATUS(status)),
        },
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * 1024,
    }))
}

fn parse_status(line: &str) -> Option<Status> {
    // The program chooses its name, brackets and spaces included; field 3 follows the last bracket.
    let fields: Vec<&str> = line.rsplit_once(')')?.1.split_whitespace().collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Status {
        parent: field(4)? as i32,
        group: field(5)? as i32,
        reaped_children_ticks: field(16)? + field(17)?,
        start_ticks: field(22)?,
        ignores_children: field(33)? & (1 << (libc::SIGCHLD - 1)) != 0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misleading_name_does_not_shift_the_fields() {
        let line = "7 (a) R 9 9) S 3 5 5 0 -1 0 0 0 0 0 1 2 30 40 20 0 1 0 777 0 0 0 0 0 0 0 0 0 0 65536 0";
        let expected = Status {
            parent: 3,
            group: 5,
            reaped_children_ticks: 70,
            start_ticks: 777,
            ignores_children: true,
        };
        assert_eq!(parse_status(line), Some(expected));
    }
}
