//! What is kept from one command to the next. An entry that fails its check counts as absent.
//!
//! It holds facts (such as where a toolchain is), folders (such as builds), and journals of test results.

mod checksummed;
mod journal;
mod manifest;

use std::cell::OnceCell;
use std::fs::File;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tempfile::TempDir;

pub(crate) use self::journal::Journal;
use self::manifest::Manifest;
use crate::workspace::OWNER_ONLY;
use crate::{TestFile, Workspace};

const FACTS: &str = "facts";
const FOLDERS: &str = "builds";
const JOURNALS: &str = "results";
const STAGING: &str = "staging";
const SECTIONS: [&str; 4] = [FACTS, FOLDERS, JOURNALS, STAGING];
/// In a folder's entry, beside its manifest.
const FILES: &str = "files";
/// The name of the only file in a folder that `file` has made.
const ONLY_FILE: &str = "file";

pub struct Cache {
    root: PathBuf,
    /// On the cache's own file system, so that finished work is moved in by one rename.
    staging: OnceCell<Workspace>,
}

/// A folder that is being filled. Dropping it removes it.
pub(crate) struct StagedFolder(TempDir);

/// An intact folder of the cache, and what was noted about it.
pub(crate) struct CachedFolder<Note> {
    pub path: PathBuf,
    pub note: Note,
}

impl StagedFolder {
    /// Where its files go.
    pub fn path(&self) -> PathBuf {
        self.0.path().join(FILES)
    }
}

impl Cache {
    pub fn default_dir() -> Option<PathBuf> {
        if let Some(dir) = path_in_variable("JUDGE_CACHE_DIR") {
            return Some(dir);
        }
        let user_caches = match path_in_variable("XDG_CACHE_HOME") {
            Some(dir) => dir,
            None => env::home_dir()?.join(".cache"),
        };
        Some(user_caches.join("judge"))
    }

    pub(crate) fn open(dir: &Path) -> Result<Self> {
        for section in SECTIONS {
            // It holds students' programs and excerpts of hidden tests.
            fs::DirBuilder::new()
                .recursive(true)
                .mode(OWNER_ONLY)
                .create(dir.join(section))
                .writing(dir)?;
        }
        rustix::fs::access(dir.join(STAGING), rustix::fs::Access::WRITE_OK).writing(dir)?;
        let root = dir.canonicalize().writing(dir)?;
        Workspace::remove_abandoned(&root.join(STAGING));
        Ok(Self {
            root,
            staging: OnceCell::new(),
        })
    }

    /// Empties the cache. It removes only what we put there, since the folder may have been chosen carelessly.
    pub fn clear(dir: &Path) -> Result<()> {
        Workspace::remove_abandoned(&dir.join(STAGING));
        for section in SECTIONS {
            let Ok(entries) = fs::read_dir(dir.join(section)) else {
                continue;
            };
            for entry in entries.flatten() {
                let is_named_by_hash =
                    blake3::Hash::from_hex(entry.file_name().as_encoded_bytes()).is_ok();
                if is_named_by_hash {
                    remove_file_or_folder(&entry.path()).writing(&entry.path())?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    fn entry(&self, section: &str, key: Digest) -> PathBuf {
        self.root.join(section).join(key.to_string())
    }

    pub(crate) fn fact<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        checksummed::read(&fs::read(self.entry(FACTS, key)).ok()?)
    }

    /// Stores a fact. A failure is ignored, since the fact is then only found again next time.
    pub(crate) fn remember(&self, key: Digest, fact: &impl Serialize) {
        let _ = fs::write(self.entry(FACTS, key), checksummed::line(fact));
    }

    pub(crate) fn journal(&self, key: Digest) -> Journal {
        Journal::new(self.entry(JOURNALS, key))
    }

    /// The folder kept under `key`, provided that every file is as it was when the folder was kept.
    pub(crate) fn folder<Note: DeserializeOwned>(&self, key: Digest) -> Option<CachedFolder<Note>> {
        let entry = self.entry(FOLDERS, key);
        let manifest = Manifest::read(&entry)?;
        let path = entry.join(FILES);
        if !manifest.matches(&path) {
            return None;
        }
        Some(CachedFolder {
            path,
            note: manifest.note,
        })
    }

    /// What was noted about a folder, without the cost of checking its files.
    pub(crate) fn folder_note<Note: DeserializeOwned>(&self, key: Digest) -> Option<Note> {
        Some(Manifest::read(&self.entry(FOLDERS, key))?.note)
    }

    /// An empty folder to fill, and then to `keep`.
    pub(crate) fn stage_folder(&self) -> Result<StagedFolder> {
        let parent = self.staging_workspace()?.path();
        let staged = StagedFolder(TempDir::new_in(parent).writing(parent)?);
        fs::create_dir(staged.path()).writing(parent)?;
        Ok(staged)
    }

    fn staging_workspace(&self) -> Result<&Workspace> {
        if let Some(workspace) = self.staging.get() {
            return Ok(workspace);
        }
        let workspace = Workspace::inside(&self.root.join(STAGING))?;
        Ok(self.staging.get_or_init(|| workspace))
    }

    /// Moves a filled folder into the cache, and returns where its files now are.
    pub(crate) fn keep(
        &self,
        key: Digest,
        staged: StagedFolder,
        note: &impl Serialize,
    ) -> Result<PathBuf> {
        let new_entry = staged.0.path();
        let manifest = Manifest::of(&staged.path(), note).writing(new_entry)?;
        manifest.write(new_entry).writing(new_entry)?;
        let entry = self.entry(FOLDERS, key);
        if self.move_in(new_entry, key).is_err() {
            let rubbish = self.stage_folder()?;
            let _ = fs::rename(&entry, rubbish.path().join("damaged"));
            self.move_in(new_entry, key).writing(&entry)?;
        }
        Ok(entry.join(FILES))
    }

    /// Renames `new_entry` into place, and fails if a damaged entry is in the way. An intact entry stays and counts
    /// as success, since the judge that made it may be using it.
    fn move_in(&self, new_entry: &Path, key: Digest) -> io::Result<()> {
        let moved = fs::rename(new_entry, self.entry(FOLDERS, key));
        if moved.is_err() && self.folder::<IgnoredAny>(key).is_some() {
            return Ok(());
        }
        moved
    }

    /// The path of a file that is costly to make, such as a generated test. `make` runs only if the cache lacks it.
    pub async fn file(
        &self,
        key: Digest,
        make: impl Future<Output = Result<File>>,
    ) -> Result<PathBuf> {
        if let Some(folder) = self.folder::<()>(key) {
            return Ok(folder.path.join(ONLY_FILE));
        }
        let content = TestFile::raw(make.await?);
        let staged = self.stage_folder()?;
        content.save_copy(&staged.path().join(ONLY_FILE)).await?;
        Ok(self.keep(key, staged, &())?.join(ONLY_FILE))
    }
}

/// The path in an environment variable, or `None` if the variable is unset or empty.
fn path_in_variable(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name)?;
    if value.is_empty() {
        return None;
    }
    Some(value.into())
}

fn remove_file_or_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    }
}
