//! Tells whether files have been saved. Polling works on every file system, Windows drives under WSL included.

use std::path::PathBuf;

use judge_language::FileStamp;
use judge_model::names::is_junk;
use walkdir::{DirEntry, WalkDir};

/// It differs from an earlier one if a file has been added, removed or edited.
#[derive(Default, PartialEq)]
pub struct FileStates(Vec<(PathBuf, FileStamp)>);

/// Of the files at or below each path, up to `most_files` for each.
pub fn file_states(paths: &[PathBuf], most_files: usize) -> FileStates {
    let mut states = Vec::new();
    for path in paths {
        let walk = WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        for entry in walk.filter_entry(is_watched).take(most_files).flatten() {
            if entry.file_type().is_file()
                && let Some(stamp) = FileStamp::of(entry.path())
            {
                states.push((entry.into_path(), stamp));
            }
        }
    }
    FileStates(states)
}

/// A path that was named is watched in any case.
fn is_watched(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy())
}
