//! Runs one command under limits, without root, and reports facts about it. What the facts mean is the caller's
//! business.
//!
//! This API is private to the judge workspace and may change in any release. `docs/sandbox.md` gives the threat
//! model and the process layout.

#[cfg(not(target_os = "linux"))]
compile_error!("judge runs on Linux only; on Windows, build it inside WSL2");

#[cfg(target_os = "linux")]
mod linux;
mod protocol;

#[cfg(target_os = "linux")]
pub use linux::{SpawnedSupervisor, Stdout, Supervisor, become_supervisor_if_asked};
pub use protocol::{
    CapturedStream, Ending, Isolation, RunLimits, RunOutcome, RunRequest, SharedFolder, StopReason,
    SupervisorSetup,
};

/// A failure of the sandbox itself, never of the program inside it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Setup(String),
    #[error("{0}")]
    Run(String),
    #[error("the sandbox supervisor ended unexpectedly ({0})")]
    Lost(#[from] std::io::Error),
}
