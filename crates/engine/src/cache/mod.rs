//! What is kept from one command to the next. An entry that fails its check counts as absent.
//!
//! It holds facts (such as where a toolchain is), folders (such as builds), and journals of test results.
//!
//! Programs run straight from the cache. A judge locks the entries that it uses, and other judges leave those alone.
//! `rm -r` heeds no lock, so a folder is also checked after each use. Once anything has vanished, the command goes on
//! with a temporary cache.

mod checksummed;
mod entry_lock;
mod folders;
mod journal;
mod manifest;
mod settings;
mod store;
mod upkeep;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_model::digest::Digest;
use judge_model::error::Result;
use judge_model::event::Events;
use judge_model::units::Size;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::folders::{CachedFolder, HeldFolder, StagedFolder};
pub(crate) use self::journal::Journal;
use self::manifest::Manifest;
pub use self::settings::CacheSettings;
pub(crate) use self::store::CacheKind;
use self::store::{FOLDERS, Store};
pub use self::upkeep::{cache_size, clear_cache};
use crate::{TestFile, Workspace};

/// The name of the only file in a folder that `file` has made.
const ONLY_FILE: &str = "file";

pub struct Cache {
    /// Nothing if the user's cache is not wanted, or cannot be opened.
    lasting: Option<Arc<Store>>,
    max_size: Size,
    temporary: OnceCell<Arc<Store>>,
    temporary_dir: PathBuf,
    /// The folders of the paths that `files` has handed out.
    held_files: RefCell<HashMap<PathBuf, HeldFolder>>,
    events: Events,
}

impl Cache {
    /// A cache that goes with the workspace.
    pub(crate) fn temporary(workspace: &Workspace, events: &Events) -> Self {
        Self {
            lasting: None,
            max_size: Size::default(),
            temporary: OnceCell::new(),
            temporary_dir: workspace.path().join("cache"),
            held_files: RefCell::default(),
            events: events.clone(),
        }
    }

    /// The user's cache if it works, and otherwise a temporary one.
    pub(crate) fn open(workspace: &Workspace, events: &Events) -> Result<Self> {
        let settings = CacheSettings::from_environment()?;
        let mut cache = Self::temporary(workspace, events);
        cache.max_size = settings.max_size;
        if let Some(dir) = &settings.dir {
            match Store::lasting(dir) {
                Ok(store) => cache.lasting = Some(Arc::new(store)),
                Err(error) => events.warning(format!("working without a cache: {error}")),
            }
        }
        Ok(cache)
    }

    fn store(&self) -> &Arc<Store> {
        if let Some(store) = &self.lasting
            && !store.is_lost()
        {
            return store;
        }
        self.temporary.get_or_init(|| {
            if self.lasting.is_some() {
                let warning = "files of the cache were removed while in use; going on without it";
                self.events.warning(warning);
            }
            Arc::new(Store::temporary(&self.temporary_dir))
        })
    }

    /// Which cache is in use now. Whoever remembers a folder makes this part of the key, and so lets go of all the
    /// folders of a cache that is lost.
    pub(crate) fn kind(&self) -> CacheKind {
        self.store().kind
    }

    pub(crate) fn root(&self) -> &Path {
        &self.store().root
    }

    pub(crate) fn fact<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        self.store().fact(key)
    }

    /// Stores a fact. A failure is ignored, since the fact is then only found again next time.
    pub(crate) fn remember(&self, key: Digest, fact: &impl Serialize) {
        let store = self.store();
        store.remember(key, fact);
        store.note_growth(upkeep::BLOCK_BYTES);
    }

    pub(crate) fn journal(&self, key: Digest) -> Journal {
        Journal::open(self.store(), key)
    }

    /// The folder kept under `key`, provided that every file is as it was when the folder was kept.
    pub(crate) fn folder<Note: DeserializeOwned>(&self, key: Digest) -> Option<CachedFolder<Note>> {
        CachedFolder::open(self.store(), key)
    }

    /// What was noted about a folder, without the cost of checking its files.
    pub(crate) fn folder_note<Note: DeserializeOwned>(&self, key: Digest) -> Option<Note> {
        let entry = self.store().entry(FOLDERS, key);
        entry_lock::mark_as_used(&File::open(&entry).ok()?);
        Some(Manifest::read(&entry)?.note)
    }

    /// Removes a folder that is out of date, unless a judge is using it.
    pub(crate) fn remove_folder(&self, key: Digest) {
        let _ = entry_lock::remove_unless_used(&self.store().entry(FOLDERS, key));
    }

    /// An empty folder to fill, and then to keep.
    pub(crate) fn stage_folder(&self) -> Result<StagedFolder> {
        StagedFolder::new(self.store())
    }

    /// The path of a file that is costly to make, such as a generated test. `make` runs only if the cache lacks it.
    pub async fn file(
        &self,
        key: Digest,
        make: impl Future<Output = Result<File>>,
    ) -> Result<PathBuf> {
        let fill = async |folder: &Path| {
            TestFile::raw(make.await?)
                .save_copy(&folder.join(ONLY_FILE))
                .await
        };
        Ok(self.files(key, fill).await?.join(ONLY_FILE))
    }

    /// The same for a folder, which `fill` is given empty.
    pub async fn files(
        &self,
        key: Digest,
        fill: impl AsyncFnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let folder = match self.folder::<()>(key) {
            Some(folder) => folder,
            None => {
                let staged = self.stage_folder()?;
                fill(&staged.path()).await?;
                staged.keep(key, ())?
            }
        };
        let path = folder.files.path();
        self.held_files
            .borrow_mut()
            .insert(path.clone(), folder.files);
        Ok(path)
    }

    /// Removes the entries that have gone unused for longest, if the cache has passed its cap.
    pub fn evict_if_full(&self) {
        if let Some(store) = &self.lasting
            && !store.is_lost()
        {
            upkeep::evict_if_full(store, self.max_size);
        }
    }
}

impl Drop for Cache {
    /// Most commands evict only now, when that can delay no run and takes nothing that they still want.
    fn drop(&mut self) {
        self.held_files.get_mut().clear();
        self.evict_if_full();
    }
}
