//! The list of a cached folder's files, against which the folder is checked before it is used.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use judge_model::digest::Digest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::checksummed;

const FILE_NAME: &str = "manifest";
const OWNER_MAY_EXECUTE: u32 = 0o100;

#[derive(Serialize, Deserialize)]
pub struct Manifest<Note> {
    files: Vec<ListedFile>,
    /// Whatever the folder's maker wants to know about it later.
    pub note: Note,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct ListedFile {
    path: String,
    is_executable: bool,
    hash: Digest,
}

impl<Note> Manifest<Note> {
    pub fn of(folder: &Path, note: Note) -> io::Result<Self> {
        Ok(Self {
            files: list_files(folder)?,
            note,
        })
    }

    pub fn matches(&self, folder: &Path) -> bool {
        list_files(folder).is_ok_and(|files| files == self.files)
    }

    /// The paths of its files. A name that is not UTF-8 was not recorded exactly, and is left out.
    pub fn paths_under(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for file in &self.files {
            if !file.path.contains(char::REPLACEMENT_CHARACTER) {
                paths.push(folder.join(&file.path));
            }
        }
        paths
    }

    /// `entry` is the folder that holds the manifest.
    pub fn read(entry: &Path) -> Option<Self>
    where
        Note: DeserializeOwned,
    {
        checksummed::read(&fs::read(entry.join(FILE_NAME)).ok()?)
    }

    pub fn write(&self, entry: &Path) -> io::Result<()>
    where
        Note: Serialize,
    {
        fs::write(entry.join(FILE_NAME), checksummed::line(self))
    }
}

fn list_files(folder: &Path) -> io::Result<Vec<ListedFile>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let file = File::open(entry.path())?;
        files.push(ListedFile {
            path: relative.to_string_lossy().into_owned(),
            is_executable: file.metadata()?.permissions().mode() & OWNER_MAY_EXECUTE != 0,
            hash: Digest::of_reader(file)?,
        });
    }
    Ok(files)
}
