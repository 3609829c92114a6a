//! The Linux implementation.
//!
//! `client` runs in the judge. It executes the judge's binary again as a `keeper`, which forks the
//! supervisor. The supervisor runs `supervisor_loop`: for each run, `confinement` prepares what the
//! program may see, `launcher` starts it, and `monitor` watches it to its end.

mod broker;
mod client;
mod confinement;
mod core_affinity;
mod errors;
mod id_maps;
mod keeper;
mod launcher;
mod messages;
mod monitor;
mod processes;
mod program_user;
mod scratch;
mod seccomp;
mod supervisor_loop;
mod wire;
mod yama;

pub use client::{SpawnedSupervisor, Stdout, Supervisor};
pub use keeper::become_supervisor_if_asked;
