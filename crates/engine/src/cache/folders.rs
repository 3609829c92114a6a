//! A folder on its way into the cache, and one that is in it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::fault::Fault;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::entry_lock::{hold, is_at};
use super::manifest::Manifest;
use super::store::{FOLDERS, Store};
use super::upkeep::size_on_disk;

/// In a folder's entry, beside its manifest.
const FILES: &str = "files";

/// A folder that is being filled. Dropping it removes it.
pub(crate) struct StagedFolder {
    entry: TempDir,
    store: Arc<Store>,
}

/// An intact folder of the cache, and what was noted about it.
pub(crate) struct CachedFolder<Note> {
    pub files: HeldFolder,
    pub note: Note,
}

/// A folder of the cache, which no judge removes until this is dropped.
pub(crate) struct HeldFolder {
    entry: PathBuf,
    lock: File,
    file_paths: Vec<PathBuf>,
    store: Arc<Store>,
}

impl StagedFolder {
    pub(super) fn new(store: &Arc<Store>) -> Result<Self> {
        let parent = store.staging_folder()?;
        let staged = Self {
            entry: TempDir::new_in(parent).writing(parent)?,
            store: store.clone(),
        };
        fs::create_dir(staged.path()).writing(parent)?;
        Ok(staged)
    }

    /// Where its files go.
    pub fn path(&self) -> PathBuf {
        self.entry.path().join(FILES)
    }

    /// Fails if the cache may have been removed while the folder was filled. It was given files of these names.
    pub fn check_still_holds<'a>(
        &self,
        mut names: impl Iterator<Item = &'a str>,
    ) -> Result<(), Fault> {
        let folder = self.path();
        if !names.all(|name| folder.join(name).exists()) {
            self.store.note_lost_files();
        }
        check_not_lost(&self.store)
    }

    /// Moves the folder into the cache. If another judge was quicker, its folder and its note are returned instead.
    pub fn keep<Note>(self, key: Digest, note: Note) -> Result<CachedFolder<Note>>
    where
        Note: Serialize + DeserializeOwned,
    {
        let new_entry = self.entry.path();
        let manifest = Manifest::of(&self.path(), note).writing(new_entry)?;
        manifest.write(new_entry).writing(new_entry)?;
        let lock = hold_folder(new_entry).writing(new_entry)?;
        let entry = self.store.entry(FOLDERS, key);
        if fs::rename(new_entry, &entry).is_err() {
            if let Some(intact) = CachedFolder::open(&self.store, key) {
                return Ok(intact);
            }
            let rubbish = Self::new(&self.store)?;
            let _ = fs::rename(&entry, rubbish.path().join("damaged"));
            if let Err(error) = fs::rename(new_entry, &entry) {
                return CachedFolder::open(&self.store, key)
                    .ok_or(error)
                    .writing(&entry);
            }
        }
        self.store.note_growth(size_on_disk(&entry));
        Ok(CachedFolder::new(&self.store, entry, lock, manifest))
    }
}

impl<Note: DeserializeOwned> CachedFolder<Note> {
    pub(super) fn open(store: &Arc<Store>, key: Digest) -> Option<Self> {
        let entry = store.entry(FOLDERS, key);
        let lock = hold_folder(&entry).ok()?;
        let manifest = Manifest::read(&entry)?;
        if !manifest.matches(&entry.join(FILES)) {
            return None;
        }
        Some(Self::new(store, entry, lock, manifest))
    }

    fn new(store: &Arc<Store>, entry: PathBuf, lock: File, manifest: Manifest<Note>) -> Self {
        let files = HeldFolder {
            file_paths: manifest.paths_under(&entry.join(FILES)),
            entry,
            lock,
            store: store.clone(),
        };
        Self {
            files,
            note: manifest.note,
        }
    }
}

impl HeldFolder {
    pub fn path(&self) -> PathBuf {
        self.entry.join(FILES)
    }

    /// Fails if a file has been removed. Call this after each use, since a program that missed a file may have done
    /// anything.
    pub fn check_still_whole(&self) -> Result<(), Fault> {
        let has_every_file = self.file_paths.iter().all(|path| path.exists());
        if !has_every_file || !is_at(&self.lock, &self.entry) {
            self.store.note_lost_files();
        }
        check_not_lost(&self.store)
    }
}

fn hold_folder(entry: &Path) -> io::Result<File> {
    hold(File::open(entry)?, entry)
}

fn check_not_lost(store: &Store) -> Result<(), Fault> {
    if store.has_lost_files() {
        return Err(Fault::CacheRemoved);
    }
    Ok(())
}
