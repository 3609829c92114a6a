//! A private temporary folder that is locked while its judge lives, so that the next judge can clear it after a kill.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use judge_model::error::{Error, FileContext, Result};

const PREFIX: &str = "run-";
const ATTEMPTS: usize = 20;

pub struct Workspace {
    path: PathBuf,
    _lock: File,
    /// Whether the folder above is ours to remove once it is empty.
    tidy_parent: bool,
}

impl Workspace {
    /// In the system's temporary folder, under a folder for this user, which keeps the search for leftovers short.
    pub fn temporary() -> Result<Self> {
        let user = rustix::process::geteuid().as_raw();
        let system = std::env::temp_dir();
        let parent = system
            .canonicalize()
            .writing(&system)?
            .join(format!("judge-{user}"));
        let mut last = Ok(());
        for _ in 0..ATTEMPTS {
            let _ = fs::DirBuilder::new().mode(0o700).create(&parent);
            if fs::symlink_metadata(&parent)
                .is_ok_and(|facts| !facts.is_dir() || facts.uid() != user)
            {
                return Err(
                    Error::judge(format!("{} belongs to someone else", parent.display()))
                        .help("remove it, or set TMPDIR to another folder"),
                );
            }
            sweep(&parent);
            // Another judge that is finishing may remove the parent at any moment.
            match Self::inside(&parent) {
                Ok(mut workspace) => {
                    workspace.tidy_parent = true;
                    return Ok(workspace);
                }
                Err(error) => last = Err(error),
            }
        }
        last.and(Err(Error::judge("cannot make a temporary folder")))
            .map_err(|error| error.help("free some space, or set TMPDIR to another folder"))
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        for _ in 0..ATTEMPTS {
            let path = tempfile::Builder::new()
                .prefix(PREFIX)
                .tempdir_in(parent)
                .writing(parent)?
                .keep();
            // Until it is locked, another judge's sweep may take it for a leftover.
            let Ok(lock) = File::open(&path) else {
                continue;
            };
            if !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) && path.exists() {
                return Ok(Self {
                    path,
                    _lock: lock,
                    tidy_parent: false,
                });
            }
        }
        Err(io::Error::from(io::ErrorKind::ResourceBusy)).writing(parent)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self) -> Result<TempDir> {
        TempDir::new_in(&self.path).writing(&self.path)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // A supervisor may still be emptying its own part.
        let _ = (0..ATTEMPTS).find(|_| remove(&self.path).is_ok() || !self.path.exists());
        if let Some(parent) = self.path.parent().filter(|_| self.tidy_parent) {
            let _ = fs::remove_dir(parent);
        }
    }
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_dir_all(path).or_else(|_| {
        unlock(path);
        fs::remove_dir_all(path)
    })
}

/// A program may have taken away its owner's permissions.
fn unlock(folder: &Path) {
    let _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .for_each(|entry| unlock(&entry.path()));
}

/// Removes the workspaces of judges that are no longer running.
pub fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if let Ok(lock) = File::open(entry.path())
            && is_ours
            && lock.try_lock().is_ok()
        {
            let _ = remove(&entry.path());
        }
    }
}
