//! Cached folders, such as builds. Each is listed file by file, and checked against its list before it is used.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Store, Workspace, journal};
use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};

const FILES: &str = "files";
const MANIFEST: &str = "manifest";

type Listing = Vec<(String, bool, Digest)>;

/// A folder that is being filled. Dropping it removes it.
pub struct Staged(TempDir);

impl Staged {
    pub fn files(&self) -> PathBuf {
        self.0.path().join(FILES)
    }
}

fn list(folder: &Path) -> io::Result<Listing> {
    let mut listing = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry
                .path()
                .strip_prefix(folder)
                .unwrap_or(entry.path())
                .to_string_lossy()
                .into_owned();
            let file = fs::File::open(entry.path())?;
            let executable = file.metadata()?.permissions().mode() & 0o100 != 0;
            listing.push((
                name,
                executable,
                Digest(blake3::Hasher::new().update_reader(file)?.finalize()),
            ));
        }
    }
    Ok(listing)
}

impl Store {
    fn entry(&self, key: Digest) -> PathBuf {
        self.root.join("builds").join(key.to_string())
    }

    pub fn stage(&self) -> Result<Staged> {
        if self.staging.get().is_none() {
            let _ = self
                .staging
                .set(Workspace::inside(&self.root.join("staging"))?);
        }
        let parent = self
            .staging
            .get()
            .map_or(self.root.as_path(), Workspace::path);
        let staged = Staged(TempDir::new_in(parent).writing(parent)?);
        fs::create_dir(staged.files()).writing(parent)?;
        Ok(staged)
    }

    /// What was noted about a folder, without the cost of checking its files.
    pub fn artifact_note<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        Some(self.manifest(key)?.1)
    }

    fn manifest<T: DeserializeOwned>(&self, key: Digest) -> Option<(Listing, T)> {
        journal::unseal(&fs::read(self.entry(key).join(MANIFEST)).ok()?)
    }

    /// The folder and what was noted about it, if it is there and intact.
    pub fn artifact<T: DeserializeOwned>(&self, key: Digest) -> Option<(PathBuf, T)> {
        let (listing, note) = self.manifest(key)?;
        let files = self.entry(key).join(FILES);
        (list(&files).ok()? == listing).then_some((files, note))
    }

    /// Returns where the files now are.
    pub fn keep(&self, key: Digest, staged: Staged, note: &impl Serialize) -> Result<PathBuf> {
        let (from, to) = (staged.0.path(), self.entry(key));
        let listing = list(&staged.files()).writing(from)?;
        fs::write(from.join(MANIFEST), journal::seal(&(listing, note))).writing(from)?;
        // Another judge may have finished the same work first, and be using it. Only a damaged entry is replaced.
        if fs::rename(from, &to).is_err() && self.artifact::<serde::de::IgnoredAny>(key).is_none() {
            let bin = self.stage()?;
            let _ = fs::rename(&to, bin.files().join("damaged"));
            if let Err(error) = fs::rename(from, &to)
                && self.artifact::<serde::de::IgnoredAny>(key).is_none()
            {
                return Err(error).writing(&to);
            }
        }
        Ok(to.join(FILES))
    }
}
