//! Runs one command under limits, without root, and reports what happened. The caller decides what
//! that means for a verdict.
//!
//! To use it:
//!
//! 1. Call [`become_supervisor_if_asked`] first in `main`.
//! 2. Start a process with [`SpawnedSupervisor::spawn`].
//! 3. Choose its isolation level with [`SpawnedSupervisor::set_up`].
//! 4. Call [`Supervisor::run`] for each command.
//!
//! This API is private to the judge workspace and may change in any release. `docs/sandbox.md`
//! gives the threat model and the process layout.

#[cfg(not(target_os = "linux"))]
compile_error!("judge runs on Linux only; on Windows, build it inside WSL2");

#[cfg(target_os = "linux")]
mod linux;
mod protocol;

#[cfg(target_os = "linux")]
pub use linux::{SpawnedSupervisor, Stdout, Supervisor, become_supervisor_if_asked};
pub use protocol::{
    CapturedStream, Ending, Isolation, Lap, LapRule, OwnFiles, RunLimits, RunOutcome, RunRequest,
    SharedFolder, StopReason, SupervisorSetup,
};

/// A failure of the sandbox itself, never of the program inside it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The supervisor could not be started, or could not set up its isolation level.
    #[error("{0}")]
    Setup(String),
    /// The supervisor could not start or watch the program, or the disk is full.
    #[error("{0}")]
    Run(String),
    /// The supervisor has died or has stopped answering.
    #[error("the sandbox supervisor ended unexpectedly ({0})")]
    Lost(#[from] std::io::Error),
}
