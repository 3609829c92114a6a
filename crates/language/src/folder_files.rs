//! Reads a folder of the teacher's as source files.

use std::path::Path;
use std::{fs, io};

use judge_model::error::{FileContext, Result};
use judge_model::names::is_junk;
use judge_model::submission::SourceFile;
use walkdir::{DirEntry, WalkDir};

/// A file, or every file in a folder. Links are followed: a package's have been checked, and a teacher's are their own.
pub fn read_files(path: &Path) -> Result<Vec<SourceFile>> {
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(is_worth_reading) {
        // Only the kind is kept, since the walker's own message would repeat the path.
        let entry = entry
            .map_err(|error| io::Error::from(error).kind())
            .reading(path)?;
        if entry.file_type().is_file() {
            let bytes = fs::read(entry.path()).reading(entry.path())?;
            files.push(SourceFile::new(relative_path(&entry, path), bytes));
        }
    }
    Ok(files)
}

/// Whether an entry is neither junk, nor Cargo's `target` folder, nor a Python environment. The path that the walk starts from is always read.
fn is_worth_reading(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_environment = entry.file_type().is_dir() && entry.path().join("pyvenv.cfg").exists();
    entry.depth() == 0 || !(is_junk(&name) || name == "target" || is_environment)
}

fn relative_path(entry: &DirEntry, top: &Path) -> String {
    match entry.path().strip_prefix(top) {
        Ok(relative) if entry.depth() > 0 => relative.to_string_lossy().into_owned(),
        _ => entry.file_name().to_string_lossy().into_owned(),
    }
}
