//! The cache and temporary folders. An entry that fails its check counts as absent.

mod artifact;
mod journal;
pub mod workspace;

use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::artifact::Staged;
pub use self::journal::Journal;
pub use self::workspace::Workspace;
use judge_model::digest::Digest;
use judge_model::error::{FileContext, Result};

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

pub fn hash_file(path: &Path) -> Result<Digest> {
    let file = std::fs::File::open(path).reading(path)?;
    Ok(Digest(
        blake3::Hasher::new()
            .update_reader(file)
            .reading(path)?
            .finalize(),
    ))
}
