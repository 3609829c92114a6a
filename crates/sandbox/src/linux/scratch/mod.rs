//! Scratch space: the folders that a program may write to.

pub mod folders;
mod full_disk;
mod scratch_folder;
mod scratch_space;
mod work_folder;

pub use full_disk::check_no_disk_is_full;
pub use scratch_folder::ScratchFolder;
pub use scratch_space::{OWN_ENTRIES, ScratchSpace};
pub use work_folder::{fill_work_folder, keep_written_files};

/// The well-known path for which `ScratchSpace::tmp` stands in.
pub const TMP_FOLDER: &str = "/tmp";
/// The well-known path for which `ScratchSpace::shm` stands in.
pub const SHM_FOLDER: &str = "/dev/shm";

/// The kernel's caps on bytes lie this far above the limit, so that we can see a program pass it.
pub const HARD_CAP_SLACK_BYTES: u64 = 1024 * 1024;
/// How many files, folders and links a run may have.
pub const MAX_ENTRIES: u64 = 20_000;
