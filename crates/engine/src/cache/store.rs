//! One cache's folder on disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};
use judge_model::units::Size;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checksummed;
use super::entry_lock::mark_as_used;
use crate::Workspace;
use crate::workspace::OWNER_ONLY;

pub const FACTS: &str = "facts";
pub const FOLDERS: &str = "builds";
pub const JOURNALS: &str = "results";
pub const STAGING: &str = "staging";
/// A judge that is killed leaves no more growth than this out of the recorded size.
const MOST_UNRECORDED: Size = Size::mib(1);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CacheKind {
    /// The user's, which other judges share.
    Lasting,
    /// One command's own.
    Temporary,
}

pub struct Store {
    pub root: PathBuf,
    pub kind: CacheKind,
    /// On the cache's own file system, so that finished work is moved in by one rename.
    staging: OnceLock<Workspace>,
    has_lost_files: AtomicBool,
    unrecorded_bytes: AtomicU64,
}

impl Store {
    pub fn lasting(dir: &Path) -> Result<Self> {
        create_sections(dir).writing(dir)?;
        rustix::fs::access(dir.join(STAGING), rustix::fs::Access::WRITE_OK).writing(dir)?;
        let root = dir.canonicalize().writing(dir)?;
        Workspace::remove_abandoned(&root.join(STAGING));
        Ok(Self::new(root, CacheKind::Lasting))
    }

    pub fn temporary(dir: &Path) -> Self {
        // A failure is met again, and reported, by the first build.
        let _ = create_sections(dir);
        Self::new(dir.to_owned(), CacheKind::Temporary)
    }

    fn new(root: PathBuf, kind: CacheKind) -> Self {
        Self {
            root,
            kind,
            staging: OnceLock::new(),
            has_lost_files: AtomicBool::new(false),
            unrecorded_bytes: AtomicU64::new(0),
        }
    }

    pub fn entry(&self, section: &str, key: Digest) -> PathBuf {
        self.root.join(section).join(key.to_string())
    }

    pub fn staging_folder(&self) -> Result<&Path> {
        if let Some(workspace) = self.staging.get() {
            return Ok(workspace.path());
        }
        let workspace = Workspace::inside(&self.root.join(STAGING))?;
        Ok(self.staging.get_or_init(|| workspace).path())
    }

    /// Whether somebody has removed what we were using. It stays so, since more may be about to go.
    pub fn is_lost(&self) -> bool {
        let staging = match self.staging.get() {
            Some(workspace) => workspace.path(),
            None => &self.root.join(STAGING),
        };
        if !staging.exists() || !self.root.join(FOLDERS).exists() {
            self.note_lost_files();
        }
        self.has_lost_files()
    }

    /// Like `is_lost`, without another look at the disk.
    pub fn has_lost_files(&self) -> bool {
        self.has_lost_files.load(Ordering::Relaxed)
    }

    /// Only the lasting cache is given up. Nobody clears a temporary one, and there is no other to go on with.
    pub fn note_lost_files(&self) {
        if self.kind == CacheKind::Lasting {
            self.has_lost_files.store(true, Ordering::Relaxed);
        }
    }

    pub fn fact<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let mut file = File::open(self.entry(FACTS, key)).ok()?;
        mark_as_used(&file);
        let mut line = Vec::new();
        file.read_to_end(&mut line).ok()?;
        checksummed::read(&line)
    }

    pub fn remember(&self, key: Digest, fact: &impl Serialize) {
        let _ = fs::write(self.entry(FACTS, key), checksummed::line(fact));
    }

    pub fn note_growth(&self, bytes: u64) {
        let earlier = self.unrecorded_bytes.fetch_add(bytes, Ordering::Relaxed);
        if earlier + bytes > MOST_UNRECORDED.0 {
            self.update_recorded_size();
        }
    }

    /// Adds our growth to the size that was last recorded, if one was, and returns the sum. This spares most commands
    /// a walk through the whole cache.
    pub fn update_recorded_size(&self) -> Option<Size> {
        let growth = self.unrecorded_bytes.swap(0, Ordering::Relaxed);
        let size = Size(self.fact::<u64>(size_key())? + growth);
        if growth > 0 {
            self.record_size(size);
        }
        Some(size)
    }

    pub fn record_size(&self, size: Size) {
        self.remember(size_key(), &size.0);
    }
}

fn size_key() -> Digest {
    Digest::of(&"size")
}

fn create_sections(dir: &Path) -> io::Result<()> {
    for section in [FACTS, FOLDERS, JOURNALS, STAGING] {
        // It holds students' programs and excerpts of hidden tests.
        fs::DirBuilder::new()
            .recursive(true)
            .mode(OWNER_ONLY)
            .create(dir.join(section))?;
    }
    Ok(())
}
