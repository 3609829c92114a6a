//! The judge's side of the sandbox: handles on supervisor processes.

mod keeper_process;
mod spawned_supervisor;
mod supervisor;

pub use spawned_supervisor::SpawnedSupervisor;
pub use supervisor::{Stdout, Supervisor};
