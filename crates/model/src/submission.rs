//! Somebody's files, as handed in.

mod paths;
mod source_file;

use serde::{Deserialize, Serialize};

pub use self::paths::{
    extension, file_name, folder, folders_above, parent_folder, shared_folder, stem,
    with_extension_of,
};
pub use self::source_file::{SourceFile, hashes};
use crate::digest::Digest;
use crate::job::HashedFile;
use crate::repair::Repair;

/// In a job, its files are named by hash and not held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission<File = SourceFile> {
    /// What to call it in a report.
    pub name: String,
    /// Its sources.
    pub files: Vec<File>,
    /// What else came with them and may be needed: data, a project's settings, others' code, and further programs.
    pub beside: Vec<File>,
    /// Chosen by the user. Otherwise it is detected.
    pub language: Option<String>,
    pub entry: Entry,
    /// What was done to the packaging.
    pub repairs: Vec<Repair>,
}

/// What is known of where the program starts, before its files are read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    Unstated {
        /// A file with one of these names is likelier than the others.
        likely_names: Vec<String>,
        /// The paths of the further programs in `beside`, which might have been meant too.
        rivals: Vec<String>,
    },
    /// In the file at this path.
    Stated(String),
}

impl Entry {
    pub fn likely_called(names: impl IntoIterator<Item = String>) -> Self {
        Self::Unstated {
            likely_names: names.into_iter().collect(),
            rivals: Vec::new(),
        }
    }

    pub fn likely_names(&self) -> &[String] {
        match self {
            Self::Unstated { likely_names, .. } => likely_names,
            Self::Stated(_) => &[],
        }
    }

    pub fn is_rival(&self, path: &str) -> bool {
        match self {
            Self::Unstated { rivals, .. } => rivals.iter().any(|rival| rival == path),
            Self::Stated(_) => false,
        }
    }
}

impl<File> Default for Submission<File> {
    fn default() -> Self {
        Self {
            name: String::new(),
            files: Vec::new(),
            beside: Vec::new(),
            language: None,
            entry: Entry::likely_called([]),
            repairs: Vec::new(),
        }
    }
}

impl<File> Submission<File> {
    /// Its sources, and then the files beside them.
    pub fn all_files(&self) -> impl Iterator<Item = &File> {
        self.files.iter().chain(&self.beside)
    }

    /// The same submission, with each file in another form.
    pub fn try_map<Other, Error>(
        &self,
        mut convert: impl FnMut(&File) -> Result<Other, Error>,
    ) -> Result<Submission<Other>, Error> {
        Ok(Submission {
            name: self.name.clone(),
            files: self
                .files
                .iter()
                .map(&mut convert)
                .collect::<Result<_, _>>()?,
            beside: self
                .beside
                .iter()
                .map(&mut convert)
                .collect::<Result<_, _>>()?,
            language: self.language.clone(),
            entry: self.entry.clone(),
            repairs: self.repairs.clone(),
        })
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
