//! Finds the `.git` folder of a student's clone, on disk or in a zip.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use judge_language::Languages;
use judge_model::packaging::CloneFault;
use judge_model::settings::ArchiveLimits;
use tempfile::TempDir;

use super::repository::{HISTORY_FILES, damaged};
use crate::class::Student;
use crate::class::archive::ArchiveFormat;
use crate::class::download::Download;
use crate::class::entry::EntryKind;
use crate::class::file_kinds::junk_in;
use crate::class::layout::StudentEntry;

const GIT_FOLDER: &str = ".git";

#[derive(Clone, Debug)]
pub struct ClonePlace {
    /// The folder that holds `.git`, within the student's own. It is empty, or ends in `/`.
    pub(super) folder: String,
    /// Whether anything is checked out.
    pub(super) has_files: bool,
    history: HistoryPlace,
}

#[derive(Clone, Debug)]
enum HistoryPlace {
    OnDisk(PathBuf),
    /// Each file's index in the download, and its path in `.git`.
    InZip(Vec<(usize, String)>),
}

/// A `.git` folder that can be opened.
pub enum GitFolder {
    InPlace(PathBuf),
    Unpacked(TempDir),
}

impl GitFolder {
    pub fn path(&self) -> &Path {
        match self {
            Self::InPlace(path) => path,
            Self::Unpacked(folder) => folder.path(),
        }
    }
}

impl ClonePlace {
    /// The clone that holds all of one student's sources, if there is one.
    pub(in crate::class) fn among(
        entries: &[&StudentEntry],
        download: &Download,
        languages: &Languages,
    ) -> Option<Self> {
        let folders = entries.iter().filter_map(|entry| split_at_git(&entry.path));
        let (folder, _) = folders.min_by_key(|(folder, _)| folder.len())?;
        let mut has_files = false;
        let mut history = HistoryPlace::InZip(Vec::new());
        for entry in entries {
            let is_folder = download.entries[entry.index].kind == EntryKind::Folder;
            match split_at_git(&entry.path) {
                Some((own, inside)) if own == folder => {
                    if let Some(path) = download.real_path(entry.index) {
                        history = HistoryPlace::OnDisk(path.to_owned());
                    } else if let HistoryPlace::InZip(files) = &mut history
                        && !is_folder
                    {
                        files.push((entry.index, inside.to_owned()));
                    }
                }
                _ if is_folder || junk_in(&entry.path).is_some() => {}
                _ if entry.path.starts_with(folder) => has_files = true,
                _ if may_be_work(&entry.path, languages) => return None,
                _ => {}
            }
        }
        Some(Self {
            folder: folder.to_owned(),
            has_files,
            history,
        })
    }

    pub(super) fn on_disk(
        &self,
        zip: Option<&mut Download>,
        limits: ArchiveLimits,
    ) -> Result<GitFolder, CloneFault> {
        match (&self.history, zip) {
            (HistoryPlace::OnDisk(path), _) => Ok(GitFolder::InPlace(path.clone())),
            (HistoryPlace::InZip(files), Some(zip)) => unpack(files, zip, limits),
            (HistoryPlace::InZip(_), None) => Err(damaged("the download is no longer a zip")),
        }
    }
}

fn may_be_work(path: &str, languages: &Languages) -> bool {
    languages.is_source(path)
        || languages.is_secondary(path)
        || ArchiveFormat::of_name(path).is_some()
}

/// What comes before and after a path's `.git`.
fn split_at_git(path: &str) -> Option<(&str, &str)> {
    let mut start = 0;
    for part in path.split_inclusive('/') {
        if part.trim_end_matches('/') == GIT_FOLDER {
            return Some((&path[..start], &path[start + part.len()..]));
        }
        start += part.len();
    }
    None
}

/// Unpacks only what holds the history.
fn unpack(
    files: &[(usize, String)],
    zip: &mut Download,
    limits: ArchiveLimits,
) -> Result<GitFolder, CloneFault> {
    if files.iter().any(|(_, path)| path.is_empty()) {
        return Err(CloneFault::Borrowed);
    }
    if files.len() > limits.max_entries {
        return Err(CloneFault::TooLarge);
    }
    let folder = TempDir::with_prefix("judge-clone-").map_err(damaged)?;
    fs::create_dir(folder.path().join("objects")).map_err(damaged)?;
    let mut bytes_left = limits.max_size.0;
    for (index, path) in files {
        if !HISTORY_FILES
            .iter()
            .any(|name| Path::new(path).starts_with(name))
        {
            continue;
        }
        let mut contents = zip
            .reader(*index)
            .map_err(damaged)?
            .take(bytes_left.saturating_add(1));
        let written = write_file(&folder.path().join(path), &mut contents).map_err(damaged)?;
        bytes_left = bytes_left
            .checked_sub(written)
            .ok_or(CloneFault::TooLarge)?;
    }
    Ok(GitFolder::Unpacked(folder))
}

fn write_file(path: &Path, contents: &mut impl Read) -> io::Result<u64> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    io::copy(contents, &mut File::create(path)?)
}

/// The `hw1-` of clones that are all called like `hw1-ada`, as GitHub Classroom names them.
pub fn shared_prefix(students: &[Student]) -> Option<String> {
    let mut clones = students.iter().filter(|student| student.clone.is_some());
    let first = &clones.next()?.id;
    let others: Vec<&Student> = clones.collect();
    if others.is_empty() {
        return None;
    }
    for (hyphen, _) in first.rmatch_indices('-') {
        let prefix = &first[..=hyphen];
        if others.iter().all(|other| other.id.starts_with(prefix)) {
            return Some(prefix.to_owned());
        }
    }
    None
}
