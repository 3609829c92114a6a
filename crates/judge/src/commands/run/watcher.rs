//! Waits for files to be saved. Polling works on every file system, Windows drives under WSL included.

use std::path::PathBuf;
use std::time::Duration;

use judge_language::FileStamp;
use judge_model::names::is_junk;
use walkdir::{DirEntry, WalkDir};

const POLL_INTERVAL: Duration = Duration::from_millis(150);
/// For each watched path.
const MOST_FILES: usize = 5000;

pub struct Watcher {
    paths: Vec<PathBuf>,
    last_seen: Vec<FileState>,
}

#[derive(PartialEq)]
struct FileState {
    path: PathBuf,
    stamp: FileStamp,
}

impl Watcher {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self {
            last_seen: file_states(&paths),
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
        let states = file_states(&self.paths);
        let has_changed = states != self.last_seen;
        self.last_seen = states;
        has_changed
    }
}

fn file_states(paths: &[PathBuf]) -> Vec<FileState> {
    let mut states = Vec::new();
    for path in paths {
        let walk = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(is_watched).take(MOST_FILES).flatten() {
            if entry.path().is_file()
                && let Some(stamp) = FileStamp::of(entry.path())
            {
                let path = entry.into_path();
                states.push(FileState { path, stamp });
            }
        }
    }
    states
}

/// What was named on the command line is watched in any case.
fn is_watched(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy())
}
