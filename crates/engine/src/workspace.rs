//! A private temporary folder. It is locked while its judge lives, so that the next judge can clear it after a kill.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use judge_model::error::{Error, FileContext, Result};
use tempfile::TempDir;

const PREFIX: &str = "run-";
/// For steps that another process can get in the way of.
const ATTEMPTS: usize = 20;
pub(crate) const OWNER_ONLY: u32 = 0o700;

pub struct Workspace {
    path: PathBuf,
    _lock: File,
    /// The folder above, if it is ours to remove once it is empty.
    own_parent: Option<PathBuf>,
}

impl Workspace {
    /// In the system's temporary folder, under a folder for this user, which keeps the search for leftovers short.
    pub fn temporary() -> Result<Self> {
        let user = rustix::process::geteuid().as_raw();
        let system_folder = std::env::temp_dir();
        let system_folder = system_folder.canonicalize().writing(&system_folder)?;
        let parent = system_folder.join(format!("judge-{user}"));
        let mut attempts_left = ATTEMPTS;
        // Another judge that is finishing may remove the parent at any moment.
        loop {
            make_private_folder(&parent, user)?;
            Self::remove_abandoned(&parent);
            attempts_left -= 1;
            match Self::inside(&parent) {
                Ok(mut workspace) => {
                    workspace.own_parent = Some(parent);
                    return Ok(workspace);
                }
                Err(error) if attempts_left == 0 => {
                    return Err(error.help("free some space, or set TMPDIR to another folder"));
                }
                Err(_) => {}
            }
        }
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        for _ in 0..ATTEMPTS {
            let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
            let path = folder.writing(parent)?.keep();
            if let Some(lock) = lock_new_folder(&path) {
                return Ok(Self {
                    path,
                    _lock: lock,
                    own_parent: None,
                });
            }
        }
        Err(io::Error::from(io::ErrorKind::ResourceBusy)).writing(parent)
    }

    /// Removes the workspaces in `parent` whose judges are no longer running.
    pub fn remove_abandoned(parent: &Path) {
        let Ok(entries) = fs::read_dir(parent) else {
            return;
        };
        for entry in entries.flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX)
                && let Ok(lock) = File::open(entry.path())
                && lock.try_lock().is_ok()
            {
                let _ = remove_folder(&entry.path());
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes a temporary folder in the workspace, which is removed when it is dropped.
    pub fn new_folder(&self) -> Result<TempDir> {
        TempDir::new_in(&self.path).writing(&self.path)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // A supervisor may still be emptying its own part.
        for _ in 0..ATTEMPTS {
            if remove_folder(&self.path).is_ok() || !self.path.exists() {
                break;
            }
        }
        if let Some(parent) = &self.own_parent {
            let _ = fs::remove_dir(parent);
        }
    }
}

/// Makes a folder that only this user can enter. Fails if the path is taken by anything but a folder of this user's.
fn make_private_folder(path: &Path, user: u32) -> Result<()> {
    let _ = fs::DirBuilder::new().mode(OWNER_ONLY).create(path);
    if let Ok(metadata) = fs::symlink_metadata(path)
        && (!metadata.is_dir() || metadata.uid() != user)
    {
        return Err(
            Error::judge(format!("{} belongs to someone else", path.display()))
                .help("remove it, or set TMPDIR to another folder"),
        );
    }
    Ok(())
}

/// Locks a folder that we have just made. Returns `None` if another judge has taken it for an abandoned one.
fn lock_new_folder(path: &Path) -> Option<File> {
    let lock = File::open(path).ok()?;
    // Any other error means that this file system has no locks, which is no reason to give up.
    let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    if is_taken || !path.exists() {
        return None;
    }
    Some(lock)
}

pub(crate) fn remove_folder(path: &Path) -> io::Result<()> {
    if fs::remove_dir_all(path).is_ok() {
        return Ok(());
    }
    restore_permissions(path);
    fs::remove_dir_all(path)
}

/// A program may have taken away its owner's permissions.
fn restore_permissions(folder: &Path) {
    let _ = fs::set_permissions(folder, fs::Permissions::from_mode(OWNER_ONLY));
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            restore_permissions(&entry.path());
        }
    }
}
