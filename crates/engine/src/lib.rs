//! A `Job` goes in, and a `Judgement` comes out. The engine builds, runs and checks programs, and knows nothing of
//! courses or classes. Nothing else knows the sandbox.
//!
//! It runs on one thread: the work is done in other processes, and what little is heavy here goes to `offload`.
//!
//! This API is private to the judge workspace and may change in any release.

mod build;
mod cache;
mod check;
pub mod compare;
mod doctor;
mod engine;
mod judging;
mod memo;
mod offload;
mod problem_files;
mod rereadable;
mod run;
mod snapshot;
mod suite;
mod test_file;
mod tool_check;
mod workspace;

pub use judge_sandbox::become_supervisor_if_asked;

pub use self::build::{Builder, BuiltProgram, LanguageSet};
pub use self::cache::{Cache, CacheSettings, cache_size, clear_cache};
pub use self::check::{CheckResult, Checkers, OutputChecker};
pub use self::doctor::{diagnose, toolchain_versions};
pub use self::engine::{Engine, EngineOptions, EngineSetup};
pub use self::judging::{TestOutcome, TestRun, TestRunner};
pub use self::problem_files::{hash_file, read_program};
pub use self::rereadable::Rereadable;
pub use self::run::{EarlySupervisor, HelperOutput, HelperRunner};
pub use self::snapshot::{ProblemSnapshot, Snapshots};
pub use self::test_file::TestFile;
pub use self::tool_check::{ToolCheck, check_tools};
pub use self::workspace::Workspace;

/// Part of every cache key.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("JUDGE_BUILD"));
