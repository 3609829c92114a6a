//! The cache, temporary folders and atomic writes. An entry that fails its check counts as absent.

mod artifact;
mod journal;
mod output;
mod workspace;

use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::artifact::Staged;
pub use self::journal::Journal;
pub use self::output::OutputFolder;
pub use self::workspace::Workspace;
use crate::model::digest::Digest;
use crate::model::error::{Error, FileContext, Result};

const SECTIONS: [&str; 4] = ["facts", "builds", "results", "staging"];

pub struct Store {
    root: PathBuf,
    /// On the cache's own file system, so that finished work is moved in by one rename.
    staging: OnceLock<Workspace>,
}

impl Store {
    pub fn default_dir() -> Option<PathBuf> {
        let set = |name| {
            env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let user_cache = || set("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        set("JUDGE_CACHE_DIR").or_else(|| Some(user_cache()?.join("judge")))
    }

    pub fn open(dir: &Path) -> Result<Self> {
        for section in SECTIONS {
            // It holds students' programs and excerpts of hidden tests.
            fs::DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(dir.join(section))
                .writing(dir)?;
        }
        rustix::fs::access(dir.join("staging"), rustix::fs::Access::WRITE_OK).writing(dir)?;
        let root = dir.canonicalize().writing(dir)?;
        workspace::sweep(&root.join("staging"));
        Ok(Self {
            root,
            staging: OnceLock::new(),
        })
    }

    /// Removes only what we put there, since the folder may have been chosen carelessly.
    pub fn clear(dir: &Path) -> Result<()> {
        workspace::sweep(&dir.join("staging"));
        for entry in SECTIONS
            .iter()
            .filter_map(|section| fs::read_dir(dir.join(section)).ok())
            .flatten()
            .flatten()
        {
            let path = entry.path();
            if blake3::Hash::from_hex(entry.file_name().as_encoded_bytes()).is_ok() {
                if path.is_dir() {
                    fs::remove_dir_all(&path)
                } else {
                    fs::remove_file(&path)
                }
                .writing(&path)?;
            }
        }
        Ok(())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn fact<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        journal::unseal(&fs::read(self.root.join("facts").join(key.to_string())).ok()?)
    }

    /// A fact that cannot be stored is only found again next time.
    pub fn remember(&self, key: Digest, fact: &impl Serialize) {
        let _ = fs::write(
            self.root.join("facts").join(key.to_string()),
            journal::seal(fact),
        );
    }

    pub fn journal(&self, key: Digest) -> Journal {
        Journal::new(self.root.join("results").join(key.to_string()))
    }
}

/// Readers see the old file or the new one, whole.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder).writing(folder)?;
    let mut builder = tempfile::Builder::new();
    let mut file = builder
        .prefix(".judge-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .writing(path)?;
    let mut buffered = io::BufWriter::new(file.as_file_mut());
    write(&mut buffered)
        .and_then(|()| buffered.flush())
        .writing(path)?;
    drop(buffered);
    file.persist(path).map(drop).writing(path)
}

pub fn hash_file(path: &Path) -> Result<Digest> {
    let file = std::fs::File::open(path).reading(path)?;
    Ok(Digest(
        blake3::Hasher::new()
            .update_reader(file)
            .reading(path)?
            .finalize(),
    ))
}

/// Writes all of these new files or none, and never over anything.
pub fn create_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    if let Some((taken, _)) = files
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        return Err(
            Error::in_file(taken, "this already exists, and is left as it is")
                .help("move it away, or choose another name"),
        );
    }
    let mut made: Vec<&Path> = Vec::new();
    let written = files.iter().try_for_each(|(path, bytes)| {
        let missing: Vec<&Path> = path
            .ancestors()
            .skip(1)
            .take_while(|above| !above.as_os_str().is_empty() && !above.exists())
            .collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder).writing(folder)?;
            made.push(folder);
        }
        let mut file = fs::File::create_new(path).writing(path)?;
        made.push(path);
        file.write_all(bytes).writing(path)
    });
    if written.is_err() {
        made.into_iter()
            .rev()
            .for_each(|path| drop(fs::remove_file(path).or_else(|_| fs::remove_dir(path))));
    }
    written
}
