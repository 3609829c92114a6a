//! Runs built programs in the sandbox.

mod case_setup;
mod execution;
mod finished_run;
mod helper_runner;
mod level_choice;
mod runner;
mod sanitizer_report;
pub mod streams;
mod supervisors;
mod visibility;

pub use self::case_setup::CaseSetup;
pub use self::execution::{Execution, Patience, SCRATCH_SPACE, run_limits};
pub use self::finished_run::FinishedRun;
pub use self::helper_runner::{HelperOutput, HelperRunner};
pub use self::runner::Runner;

pub use self::sanitizer_report::{SanitizerReport, shorten_report};
pub use self::supervisors::{EarlySupervisor, Supervisors, Turn};
pub use self::visibility::{exposed_paths, hidden_paths};
