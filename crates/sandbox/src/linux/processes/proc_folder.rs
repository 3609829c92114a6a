//! Reads facts about processes and threads from `/proc`.
//!
//! A process can end at any moment. So a failed read is no error here; it gives `None` or an empty
//! list.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::fs::{AtFlags, Dir, Mode, OFlags, Stat};
use rustix::io::Errno;

use super::KIBIBYTE;
use super::process_status::ProcessStatus;
use crate::linux::errors::IoContext;

const READ_BUFFER_BYTES: usize = 2048;

/// A path that leads to the very file that `fd` has open, whatever has become of its name.
pub fn path_of_descriptor(fd: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", fd.as_raw_fd())
}

/// An open `/proc`, which is the host's or that of our PID namespace.
pub struct ProcFolder {
    fd: OwnedFd,
}

impl ProcFolder {
    pub fn open(path: &Path) -> io::Result<Self> {
        let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let fd = rustix::fs::open(path, flags, Mode::empty()).context("open /proc")?;
        Ok(Self { fd })
    }

    pub fn all_pids(&self) -> Vec<i32> {
        self.list_numbered_entries(".")
    }

    pub fn threads_of(&self, pid: i32) -> Vec<i32> {
        self.list_numbered_entries(&format!("{pid}/task"))
    }

    pub fn status_of(&self, pid: i32) -> Option<ProcessStatus> {
        let line = self.read_file(&format!("{pid}/stat"))?;
        ProcessStatus::parse(&line)
    }

    pub fn parent_of(&self, pid: i32) -> Option<i32> {
        Some(self.status_of(pid)?.parent)
    }

    /// The id of the process that a thread belongs to.
    pub fn process_of(&self, thread: i32) -> Option<i32> {
        let status = self.read_file(&format!("{thread}/status"))?;
        let after_label = status.lines().find_map(|line| line.strip_prefix("Tgid:"))?;
        after_label.trim().parse().ok()
    }

    /// Whether the kernel lists each thread's children, which is an option when it is built.
    pub fn has_children_lists(&self, live_pid: i32) -> bool {
        let path = format!("{live_pid}/task/{live_pid}/children");
        self.stat(&path).is_ok()
    }

    /// The ids of the children of all the given threads of a process.
    pub fn children_of(&self, pid: i32, threads: &[i32]) -> Vec<i32> {
        let mut children = Vec::new();
        for thread in threads {
            let path = format!("{pid}/task/{thread}/children");
            let list = self.read_file(&path).unwrap_or_default();
            for word in list.split_whitespace() {
                if let Ok(child) = word.parse() {
                    children.push(child);
                }
            }
        }
        children
    }

    /// The metadata of each file, pipe and socket that the thread has open.
    pub fn open_files_of(&self, thread: i32) -> Vec<Stat> {
        let folder = format!("{thread}/fd");
        let mut files = Vec::new();
        for fd in self.list_numbered_entries(&folder) {
            if let Ok(file) = self.stat(&format!("{folder}/{fd}")) {
                files.push(file);
            }
        }
        files
    }

    /// How long the thread has been ready to run without having a core.
    pub fn time_waiting_for_core(&self, thread: i32) -> Option<Duration> {
        let line = self.read_file(&format!("{thread}/schedstat"))?;
        Some(Duration::from_nanos(parse_second_word(&line)?))
    }

    /// The resident pages of the thread's process, including those that it shares with others.
    pub fn resident_pages(&self, thread: i32) -> Option<u64> {
        let line = self.read_file(&format!("{thread}/statm"))?;
        parse_second_word(&line)
    }

    /// The resident memory of a process, with each shared page divided among those that share it.
    /// This is slow, because the kernel walks every page.
    pub fn proportional_bytes(&self, pid: i32) -> Option<u64> {
        let totals = self.read_file(&format!("{pid}/smaps_rollup"))?;
        let after_label = totals.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        let kibibytes: u64 = after_label.split_whitespace().next()?.parse().ok()?;
        Some(kibibytes * KIBIBYTE)
    }

    /// The metadata of what the thread has open under this descriptor.
    pub fn open_file_of(&self, thread: i32, fd: u64) -> Option<Stat> {
        self.stat(&format!("{thread}/fd/{fd}")).ok()
    }

    /// One of the thread's own files, such as `status`.
    pub fn file_of(&self, thread: i32, name: &str) -> Option<String> {
        self.read_file(&format!("{thread}/{name}"))
    }

    pub fn memory_of(&self, thread: i32, address: u64, length: usize) -> Option<Vec<u8>> {
        let flags = OFlags::RDONLY | OFlags::CLOEXEC;
        let memory =
            rustix::fs::openat(&self.fd, format!("{thread}/mem"), flags, Mode::empty()).ok()?;
        let mut bytes = vec![0; length];
        let count = rustix::io::pread(memory, &mut bytes, address).ok()?;
        bytes.truncate(count);
        Some(bytes)
    }

    fn stat(&self, path: &str) -> Result<Stat, Errno> {
        rustix::fs::statat(&self.fd, path, AtFlags::empty())
    }

    fn read_file(&self, path: &str) -> Option<String> {
        let flags = OFlags::RDONLY | OFlags::CLOEXEC;
        let file = rustix::fs::openat(&self.fd, path, flags, Mode::empty()).ok()?;
        let mut contents = Vec::new();
        let mut buffer = [0; READ_BUFFER_BYTES];
        loop {
            let count = rustix::io::read(&file, &mut buffer).ok()?;
            if count == 0 {
                return Some(String::from_utf8_lossy(&contents).into_owned());
            }
            contents.extend_from_slice(&buffer[..count]);
        }
    }

    /// The names in `folder` that are numbers.
    fn list_numbered_entries(&self, folder: &str) -> Vec<i32> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let opened = rustix::fs::openat(&self.fd, folder, flags, Mode::empty());
        let Ok(mut entries) = opened.and_then(Dir::new) else {
            return Vec::new();
        };
        let mut numbers = Vec::new();
        while let Some(Ok(entry)) = entries.next() {
            if let Ok(number) = entry.file_name().to_string_lossy().parse() {
                numbers.push(number);
            }
        }
        numbers
    }
}

fn parse_second_word(line: &str) -> Option<u64> {
    line.split_whitespace().nth(1)?.parse().ok()
}
