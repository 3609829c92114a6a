//! What the judge asks of a supervisor, and what it hears back.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Where shares and the working folder appear under `namespaces`.
pub(crate) const SHARE_ROOT: &str = "/judge";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Isolation {
    Namespaces,
    Landlock,
    None,
}

/// Fixed for a supervisor's whole life.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SupervisorSetup {
    pub isolation: Isolation,
    /// The canonical path of a folder that the supervisor may create, and then has to itself.
    pub dir: PathBuf,
    /// Canonical paths that stay out of sight even when they lie under an exposed folder.
    pub hidden: Vec<PathBuf>,
    /// Supervisors with consecutive numbers keep to different cores.
    pub core_index: usize,
}

/// A folder of ours that one run may use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedFolder {
    pub name: String,
    /// A canonical path.
    pub host: PathBuf,
    pub writable: bool,
}

impl SharedFolder {
    pub fn read_only(name: &str, host: &Path) -> Self {
        Self {
            name: name.to_owned(),
            host: host.to_owned(),
            writable: false,
        }
    }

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRequest {
    /// The first word is an absolute path, as the program sees it.
    pub command: Vec<String>,
    /// The whole environment, apart from `HOME` and `TMPDIR`, which the supervisor sets.
    pub env: Vec<(String, String)>,
    /// Canonical paths that are readable beside the system's own folders.
    pub toolchain: Vec<PathBuf>,
    pub shares: Vec<SharedFolder>,
    /// Where to start, if not in the empty working folder.
    pub cwd: Option<PathBuf>,
    /// Symbolic links to put in the working folder, as name and target.
    pub links: Vec<(String, PathBuf)>,
    pub limits: RunLimits,
}

/// Every limit covers the whole process tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunLimits {
    pub cpu: Duration,
    pub wall: Duration,
    /// How far time spent waiting for a core may extend `wall`.
    pub patience: Duration,
    /// How often time and memory are measured.
    pub interval: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    pub output_bytes: u64,
    pub scratch_bytes: u64,
    /// Processes and threads together.
    pub tasks: u32,
    /// For each process; the whole tree may hold a few times as many.
    pub open_files: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signaled(i32),
}

/// Why the supervisor ended a run; SIGKILL alone would not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopReason {
    Cpu,
    Wall,
    Memory,
    Output,
    /// Bytes in the program's files.
    Scratch,
    /// More files, or deeper folders, than are allowed; with the cap on their number.
    Entries(u64),
    /// With the cap for the whole tree.
    OpenFiles(u64),
    Tasks,
    Cancelled,
}

/// Both ends of a stream that may have been too long to keep.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CapturedStream {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
    /// Bytes dropped between the two.
    pub omitted: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunOutcome {
    pub ending: Ending,
    pub stop: Option<StopReason>,
    pub cpu: Duration,
    pub wall: Duration,
    /// The longest that any one thread was ready to run but had no core.
    pub waiting: Duration,
    pub peak_memory_bytes: u64,
    pub output_bytes: u64,
    pub stderr: CapturedStream,
    /// The sandbox itself may have made a system call fail or the program wait.
    pub disturbed: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Order<R = Box<RunRequest>> {
    /// Comes with standard input and, unless merged, standard output.
    Run(R, StdoutMode),
    Cancel,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum StdoutMode {
    Counted,
    Direct,
    Merged,
}

/// Answers a `SupervisorSetup` with the promises that this kernel cannot keep.
pub(crate) type Ready = Result<Vec<String>, String>;
pub(crate) type Reply = Result<RunOutcome, String>;
