//! The Linux implementation. `client` runs in the judge; everything else runs in the re-executed binary.

mod bpf;
mod broker;
mod capture;
mod client;
mod confinement;
mod cores;
mod filter;
mod folders;
mod keeper;
mod landlock;
mod launcher;
mod monitor;
mod mounts;
mod privileges;
mod scratch;
mod supervisor;
mod tree;
mod usage;
mod view;
mod wire;

use std::fmt::Display;
use std::io;

pub use client::{SpawnedSupervisor, Stdout, Supervisor};
pub use keeper::become_supervisor_if_asked;

/// Names the step that failed, since an errno alone explains little.
trait Step<T> {
    fn step(self, what: impl Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> Step<T> for Result<T, E> {
    fn step(self, what: impl Display) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("cannot {what}: {error}"))
        })
    }
}

/// Turns the C convention of -1 and `errno` into a result.
fn check(returned: impl Into<i64>) -> io::Result<i64> {
    match returned.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
