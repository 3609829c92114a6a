//! The folder in which shell lines run. A student's commands have changed it, so no link in it is ever followed.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use judge_model::case::DataFile;
use judge_model::error::{FileContext, Result};
use judge_model::submission::SourceFile;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::Workspace;
use crate::run::streams;
use crate::workspace::{OWNER_ONLY, remove_folder};

/// A download does not say which files are scripts.
const FILE_MODE: u32 = 0o755;
const BLOCK_BYTES: u64 = 4096;
/// More than any file system rounds a time by.
const BACKDATED_BY: Duration = Duration::from_secs(100);

pub struct ShellFolder {
    folder: TempDir,
}

impl ShellFolder {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let folder = workspace.new_folder()?;
        Ok(Self { folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The folder itself stays, since a supervisor may still have it mounted.
    pub fn clear(&self) -> Result<()> {
        let top = self.path();
        fs::set_permissions(top, Permissions::from_mode(OWNER_ONLY)).writing(top)?;
        for entry in top.read_dir().writing(top)? {
            remove(&entry.writing(top)?.path()).writing(top)?;
        }
        Ok(())
    }

    pub fn add_sources(&self, files: &[SourceFile]) -> Result<()> {
        for file in files {
            let added = if file.is_folder() {
                self.make_way(&format!("{}.", file.path)).map(drop)
            } else {
                self.write(&file.path, &mut &*file.bytes)
            };
            added.writing(self.path())?;
        }
        Ok(())
    }

    pub fn add_data(&self, files: &[DataFile]) -> Result<()> {
        for DataFile { name, path } in files {
            self.write(name, &mut File::open(path).reading(path)?)
                .writing(self.path())?;
        }
        Ok(())
    }

    /// Makes the file older than those that were added with it.
    pub fn backdate(&self, name: &str) -> Result<()> {
        let Some(file) = self.open_written(name) else {
            return Ok(());
        };
        file.set_modified(SystemTime::now() - BACKDATED_BY)
            .writing(self.path())
    }

    pub fn remove_file(&self, name: &str) -> Result<()> {
        match self.plain_path(name) {
            Some(path) => remove(&path).writing(self.path()),
            None => Ok(()),
        }
    }

    /// Nothing unless there is a plain file of this name.
    pub fn open_written(&self, name: &str) -> Option<File> {
        streams::open_written(&self.plain_path(name)?)
    }

    /// Its plain files and its folders, whose names end in `/`.
    pub fn contents(&self) -> Vec<DataFile> {
        let mut files = Vec::new();
        for entry in WalkDir::new(self.path()).min_depth(1).into_iter().flatten() {
            let below = entry
                .path()
                .strip_prefix(self.path())
                .unwrap_or(entry.path());
            let name = match entry.file_type() {
                kind if kind.is_file() => below.display().to_string(),
                kind if kind.is_dir() => format!("{}/", below.display()),
                _ => continue,
            };
            let path = entry.into_path();
            files.push(DataFile { name, path });
        }
        files
    }

    pub fn size(&self) -> u64 {
        let entries = WalkDir::new(self.path()).into_iter().flatten();
        let lengths = entries.filter_map(|entry| Some(entry.metadata().ok()?.len()));
        lengths
            .map(|length| length.next_multiple_of(BLOCK_BYTES))
            .sum()
    }

    /// Fills the empty folder with what another holds. Files keep their times, which `make` goes by.
    pub fn copy_from(&self, other: &Self) -> Result<()> {
        for entry in WalkDir::new(other.path()).min_depth(1) {
            let entry = entry.writing(self.path())?;
            let below = entry
                .path()
                .strip_prefix(other.path())
                .unwrap_or(entry.path());
            copy_entry(entry.path(), &self.path().join(below)).writing(self.path())?;
        }
        Ok(())
    }

    fn write(&self, name: &str, content: &mut dyn Read) -> io::Result<()> {
        let path = self.make_way(name)?;
        remove(&path)?;
        io::copy(content, &mut create(&path, FILE_MODE)?).map(drop)
    }

    /// Makes a real folder of everything above the name, and returns its path.
    fn make_way(&self, name: &str) -> io::Result<PathBuf> {
        let mut path = self.path().to_owned();
        for part in name.split('/') {
            if !is_real_folder(&path) {
                remove(&path)?;
                fs::create_dir(&path)?;
            }
            path.push(part);
        }
        Ok(path)
    }

    /// The name's path, if only real folders lie above it.
    fn plain_path(&self, name: &str) -> Option<PathBuf> {
        let mut path = self.path().to_owned();
        for part in name.split('/') {
            if !is_real_folder(&path) {
                return None;
            }
            path.push(part);
        }
        Some(path)
    }
}

impl Drop for ShellFolder {
    fn drop(&mut self) {
        // Unlike the temporary folder's own removal, this gets past permissions that a command took away.
        let _ = remove_folder(self.path());
    }
}

fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata()
        .is_ok_and(|metadata| metadata.is_dir())
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => remove_folder(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

fn create(path: &Path, mode: u32) -> io::Result<File> {
    OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

/// Pipes and sockets are left out.
fn copy_entry(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = from.symlink_metadata()?;
    if metadata.is_dir() {
        return fs::create_dir(to);
    }
    if metadata.is_symlink() {
        return symlink(from.read_link()?, to);
    }
    if !metadata.is_file() {
        return Ok(());
    }
    let mut copy = create(to, metadata.permissions().mode() & FILE_MODE)?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    copy.set_modified(metadata.modified()?)
}
