//! Waits for files to be saved.

use std::path::PathBuf;
use std::time::Duration;

use crate::files::{FileStates, file_states};

const POLL_INTERVAL: Duration = Duration::from_millis(150);
/// For each watched path.
const MOST_FILES: usize = 5000;

pub struct Watcher {
    paths: Vec<PathBuf>,
    last_seen: FileStates,
}

impl Watcher {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self {
            last_seen: file_states(&paths, MOST_FILES),
            paths,
        }
    }

    /// Returns once something has changed and then held still, since an editor may save in several steps.
    pub async fn wait_for_change(&mut self) {
        while !self.changes_within_interval().await {}
        while self.changes_within_interval().await {}
    }

    async fn changes_within_interval(&mut self) -> bool {
        tokio::time::sleep(POLL_INTERVAL).await;
        let states = file_states(&self.paths, MOST_FILES);
        let has_changed = states != self.last_seen;
        self.last_seen = states;
        has_changed
    }
}
