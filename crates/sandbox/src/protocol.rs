//! What the judge asks of a supervisor, and what it hears back.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Where shared folders and the working folder appear under `namespaces`.
pub(crate) const SHARE_ROOT: &str = "/judge";

/// How programs are kept from the rest of the machine. `docs/sandbox.md` compares the levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Isolation {
    /// Programs get a file system, process ids and an empty network of their own.
    Namespaces,
    /// Programs stay on the host's file system, where Landlock decides what they may open.
    Landlock,
    /// Programs are measured and limited, but not confined.
    None,
}

/// The settings that hold for a supervisor's whole life.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SupervisorSetup {
    pub isolation: Isolation,
    /// The canonical path of a folder that the supervisor may create, and then has to itself.
    pub dir: PathBuf,
    /// Canonical paths that programs must not see, even inside a system or toolchain folder.
    pub hidden: Vec<PathBuf>,
    /// Chooses the core for the supervisor's own threads. Consecutive numbers give different cores.
    pub core_index: usize,
}

/// A folder of the judge's that one run may use, such as the one that holds the built program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedFolder {
    /// The last part of the folder's path under `namespaces`.
    pub name: String,
    /// The folder's canonical path outside the sandbox.
    pub host: PathBuf,
    /// Whether the program may change the folder. If so, its contents count as scratch space.
    pub writable: bool,
}

impl SharedFolder {
    /// A folder whose files the program may read and execute.
    pub fn read_only(name: &str, host: &Path) -> Self {
        Self {
            name: name.to_owned(),
            host: host.to_owned(),
            writable: false,
        }
    }

    /// A folder that the program may also change.
    pub fn writable(name: &str, host: &Path) -> Self {
        Self {
            writable: true,
            ..Self::read_only(name, host)
        }
    }

    /// The path by which the program knows this folder.
    pub fn path_inside(&self, isolation: Isolation) -> PathBuf {
        match isolation {
            Isolation::Namespaces => Path::new(SHARE_ROOT).join(&self.name),
            Isolation::Landlock | Isolation::None => self.host.clone(),
        }
    }
}

/// One command to run, with what it may see and use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRequest {
    /// The program and its arguments. The program is an absolute path as seen inside the sandbox.
    pub command: Vec<String>,
    /// The whole environment as names and values. The supervisor adds `HOME`, `TMPDIR`, `USER` and
    /// `LOGNAME`.
    pub env: Vec<(String, String)>,
    /// Canonical paths that the program may read, in addition to the system's own folders.
    pub toolchain: Vec<PathBuf>,
    /// A run starts faster when these are the same as in the supervisor's last run.
    pub shares: Vec<SharedFolder>,
    /// Where the program starts, as seen inside the sandbox. The default is the working folder.
    pub cwd: Option<PathBuf>,
    /// Symbolic links to put in the working folder, as name and target. They win over `own_files`.
    pub links: Vec<(String, PathBuf)>,
    pub own_files: OwnFiles,
    /// Stop the run once it has emptied its standard input, which is a pipe, and waits for more.
    pub stop_when_input_awaited: bool,
    pub limits: RunLimits,
    pub laps: Option<LapRule>,
}

/// Lets one process run several tests. A mark in its `Stdout::File` starts a lap, and the limits on
/// CPU time and wall time hold for each lap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LapRule {
    pub mark: u8,
    /// Starts a lap that gets `extra` time, as the first lap does.
    pub long_mark: Option<u8>,
    pub extra: Duration,
    /// The whole run may take as much time as this many long laps.
    pub most: u32,
}

/// What a run had used when a piece of its output that held a mark was read.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lap {
    /// The length of the output up to the end of that piece.
    pub output_bytes: u64,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory_bytes: u64,
}

/// Files that a program finds in its scratch space, and may change. Paths are relative to the
/// scratch space's top. Of two with the same path, the first stays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnFiles {
    /// The working folder. It is empty for the top, and otherwise ends in `/`.
    pub start: String,
    /// Empty ones. Each ends in `/`.
    pub folders: Vec<String>,
    /// Each path, and the file on the host to copy there.
    pub copies: Vec<(String, PathBuf)>,
    /// Each path, and the target of the symbolic link to put there.
    pub links: Vec<(String, PathBuf)>,
    /// Each path, and where on the host to copy the plain file that the run leaves there, if any.
    pub kept: Vec<(String, PathBuf)>,
}

/// The limits of one run. Each covers the whole process tree, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunLimits {
    /// User and system time together.
    pub cpu: Duration,
    /// Time on the clock since the program started.
    pub wall: Duration,
    /// Time spent waiting for a core extends `wall`, by at most this much.
    pub patience: Duration,
    /// How often time and memory are measured.
    pub interval: Duration,
    /// Resident memory.
    pub memory_bytes: u64,
    /// The stack of each process's main thread, unless the program raises this.
    pub stack_bytes: u64,
    /// Standard output, when it goes to a `Stdout::File`.
    pub output_bytes: u64,
    /// The files in the working folder, `/tmp`, `/dev/shm` and the writable shared folders.
    pub scratch_bytes: u64,
    /// Processes and threads together.
    pub tasks: u32,
    /// The descriptors of each process. The whole tree may hold a few times as many.
    pub open_files: u32,
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// It exited with this code.
    Exited(i32),
    /// The signal with this number killed it.
    Signaled(i32),
}

/// Why the supervisor stopped a run. The ending cannot tell, since it is SIGKILL for every reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopReason {
    /// The run passed `RunLimits::cpu`.
    Cpu,
    /// The run passed `RunLimits::wall`, even allowing for the time that it waited for a core.
    Wall,
    /// The run passed `RunLimits::memory_bytes`.
    Memory,
    /// The run passed `RunLimits::output_bytes`.
    Output,
    /// The run passed `RunLimits::scratch_bytes`.
    Scratch,
    /// The run made more files than this cap allows, or nested its folders too deeply.
    Entries(u64),
    /// The whole process tree held more files open than this cap allows.
    OpenFiles(u64),
    /// The run passed `RunLimits::tasks`.
    Tasks,
    /// The run was waiting for more input. See `RunRequest::stop_when_input_awaited`.
    InputAwaited,
    /// The caller cancelled the run.
    Cancelled,
}

/// The start and the end of a stream that may have been too long to keep whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CapturedStream {
    pub head: Vec<u8>,
    /// Empty if the whole stream fits in `head`.
    pub tail: Vec<u8>,
    /// How many bytes were dropped between `head` and `tail`.
    pub omitted: u64,
}

impl CapturedStream {
    /// A newline stands for what was dropped.
    pub fn text(&self) -> String {
        let gap: &[u8] = if self.omitted > 0 { b"\n" } else { b"" };
        String::from_utf8_lossy(&[&self.head, gap, &self.tail].concat()).into_owned()
    }
}

/// What happened in one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunOutcome {
    /// How the program's first process ended.
    pub ending: Ending,
    /// A program can pass a limit of time or memory and exit before the next measurement. It then
    /// has no reason here, so compare the figures below with the limits too.
    pub stop: Option<StopReason>,
    /// The user and system time of the whole process tree.
    pub cpu: Duration,
    /// The time on the clock from start to end.
    pub wall: Duration,
    /// The longest that any one thread was ready to run but had no core.
    pub waiting: Duration,
    /// The most resident memory that the process tree was seen to hold.
    pub peak_memory_bytes: u64,
    /// How much the program wrote to a `Stdout::File`, including what was past the limit.
    pub output_bytes: u64,
    pub stderr: CapturedStream,
    /// Empty without a `LapRule`.
    pub laps: Vec<Lap>,
    /// Whether the sandbox or a stalled machine may have made a system call fail or the program
    /// wait.
    pub disturbed: bool,
    /// The top of `RunRequest::own_files`, as the program saw it.
    pub work_folder: PathBuf,
}
