//! The messages between the judge and a supervisor.
//!
//! The judge first sends a `SupervisorSetup`, and gets a `SetupReply`. After that, each
//! `SupervisorOrder::Run` gets one `RunReply`.

use serde::{Deserialize, Serialize};

use crate::{RunOutcome, RunRequest};

/// The judge sends this with a borrowed request, and the supervisor receives it with an owned one.
#[derive(Serialize, Deserialize)]
pub enum SupervisorOrder<R = Box<RunRequest>> {
    /// Comes with a descriptor for standard input and, unless it is merged, one for standard
    /// output.
    Run { request: R, stdout_mode: StdoutMode },
    /// Stops the current run, which still gets its reply.
    Cancel,
}

/// What the supervisor does with the program's standard output.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum StdoutMode {
    /// Copies it into the given file, and counts it.
    Counted,
    /// Like `Counted`, together with standard error.
    CountedWithStderr,
    /// Lets the program write straight into the given pipe.
    Direct,
    /// Captures it together with standard error.
    Merged,
}

/// The promises that this kernel cannot keep, or why the setup failed.
pub type SetupReply = Result<Vec<String>, String>;

/// What happened in the run, or why the sandbox failed.
pub type RunReply = Result<RunOutcome, String>;
