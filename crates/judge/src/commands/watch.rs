//! Waits for files to be saved. Polling works on every file system, Windows drives under WSL included.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use walkdir::WalkDir;

use judge_model::names::is_junk;

const INTERVAL: Duration = Duration::from_millis(150);
const MOST_FILES: usize = 5000;

type Snapshot = Vec<(PathBuf, u64, u64, i64, i64)>;

pub struct Watcher {
    paths: Vec<PathBuf>,
    seen: Snapshot,
}

impl Watcher {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        let mut watcher = Self {
            paths,
            seen: Vec::new(),
        };
        watcher.seen = watcher.look();
        watcher
    }

    fn look(&self) -> Snapshot {
        let walks = self.paths.iter().flat_map(|path| {
            let walk = WalkDir::new(path).sort_by_file_name().into_iter();
            walk.filter_entry(|entry| {
                entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy())
            })
            .take(MOST_FILES)
        });
        let files = walks.flatten().filter_map(|entry| {
            Some((
                entry
                    .path()
                    .metadata()
                    .ok()
                    .filter(|facts| facts.is_file())?,
                entry.into_path(),
            ))
        });
        files
            .map(|(facts, path)| {
                (
                    path,
                    facts.ino(),
                    facts.len(),
                    facts.mtime(),
                    facts.mtime_nsec(),
                )
            })
            .collect()
    }

    /// Returns once something has changed and then held still, since an editor may save in several steps.
    pub async fn changed(&mut self) {
        let mut moved = false;
        loop {
            tokio::time::sleep(INTERVAL).await;
            let now = self.look();
            if now == self.seen && moved {
                return;
            }
            moved |= now != self.seen;
            self.seen = now;
        }
    }
}
