//! Finds, inspects, reaps and kills the processes of a run.

mod proc_folder;
mod process_status;
mod process_tree;
mod reaping;

pub use proc_folder::{ProcFolder, path_of_descriptor};
pub use process_tree::{LiveProcess, ProcessTree, count_tasks};
pub use reaping::{ReapedProcess, reap_finished_children};

/// The unit in which the kernel reports most sizes of memory.
const KIBIBYTE: u64 = 1024;
