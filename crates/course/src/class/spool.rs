//! Keeps a class's files in a temporary file, so that memory does not grow with them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::env;
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::job::HashedFile;
use judge_model::submission::SourceFile;

/// The file has no name, so no program can open it, and it is gone however the judge ends.
pub struct Spool {
    file: File,
    length: Cell<u64>,
    places: RefCell<HashMap<Digest, Range<u64>>>,
}

impl Spool {
    pub fn new() -> Result<Self> {
        Ok(Self {
            file: tempfile::tempfile().writing(&env::temp_dir())?,
            length: Cell::new(0),
            places: RefCell::default(),
        })
    }

    /// Equal contents are kept once.
    pub fn store(&self, file: &SourceFile) -> Result<HashedFile> {
        let hashed = HashedFile::of(file);
        if let Entry::Vacant(place) = self.places.borrow_mut().entry(hashed.hash) {
            let start = self.length.get();
            self.file
                .write_all_at(&file.bytes, start)
                .writing(&env::temp_dir())?;
            self.length.set(start + file.bytes.len() as u64);
            place.insert(start..self.length.get());
        }
        Ok(hashed)
    }

    pub fn load(&self, file: &HashedFile) -> Result<SourceFile> {
        let Some(place) = self.places.borrow().get(&file.hash).cloned() else {
            return Err(Error::judge(format!("{} was not kept", file.path)));
        };
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.file
            .read_exact_at(&mut bytes, place.start)
            .reading(&env::temp_dir())?;
        Ok(SourceFile::new(&file.path, bytes))
    }
}
