//! Somebody's files, as handed in.

mod paths;
mod source_file;

use serde::{Deserialize, Serialize};

pub use self::paths::{extension, file_name, folder, stem};
pub use self::source_file::{SourceFile, add_needed, hashes};
use crate::digest::Digest;
use crate::job::HashedFile;
use crate::repair::Repair;

/// In a job, its files are named by hash and not held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission<File = SourceFile> {
    /// What to call it in a report.
    pub name: String,
    pub files: Vec<File>,
    /// Chosen by the user. Otherwise it is detected.
    pub language: Option<String>,
    /// Names that mark the main file, should several qualify.
    pub entry_names: Vec<String>,
    /// What was done to the packaging.
    pub repairs: Vec<Repair>,
}

impl Default for Submission {
    fn default() -> Self {
        Self {
            name: String::new(),
            files: Vec::new(),
            language: None,
            entry_names: Vec::new(),
            repairs: Vec::new(),
        }
    }
}

impl<File> Submission<File> {
    /// The same submission with other files.
    pub fn with_files<Other>(&self, files: Vec<Other>) -> Submission<Other> {
        Submission {
            name: self.name.clone(),
            files,
            language: self.language.clone(),
            entry_names: self.entry_names.clone(),
            repairs: self.repairs.clone(),
        }
    }
}

impl Submission<SourceFile> {
    /// Covers the contents alone, so that renamed copies are seen to be the same.
    pub fn digest(&self) -> Digest {
        let hashes = self.files.iter().map(|file| Digest::of_bytes(&file.bytes));
        combine_in_any_order(hashes.collect())
    }
}

impl Submission<HashedFile> {
    /// The same as that of the submission whose files it names.
    pub fn digest(&self) -> Digest {
        let hashes = self.files.iter().map(|file| file.hash);
        combine_in_any_order(hashes.collect())
    }
}

/// A single file keeps its own hash, which is what `b3sum` prints.
fn combine_in_any_order(hashes: Vec<Digest>) -> Digest {
    if let [only] = hashes[..] {
        return only;
    }
    let mut texts: Vec<String> = hashes.iter().map(Digest::to_string).collect();
    texts.sort();
    Digest::of_bytes(texts.concat().as_bytes())
}
