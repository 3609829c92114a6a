//! Somebody's files, as handed in.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::encoding::decode;
use crate::job::HashedFile;
use crate::repair::Repair;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative, with `/` between its parts, and with no `.` or `..`.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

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

impl SourceFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self {
            path: path.into(),
            bytes: bytes.into(),
        }
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// Its contents, in whatever encoding they were saved.
    pub fn text(&self) -> Cow<'_, str> {
        decode(&self.bytes).text
    }

    /// As a whole word.
    pub fn mentions(&self, word: &str) -> bool {
        let is_word_part = |byte: Option<&u8>| {
            byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        };
        let mut places = memchr::memmem::find_iter(&self.bytes, word);
        places.any(|at| {
            !is_word_part(self.bytes[..at].last()) && !is_word_part(self.bytes.get(at + word.len()))
        })
    }

    pub fn is_native_executable(&self) -> bool {
        self.bytes.starts_with(b"\x7fELF")
    }
}

impl Submission {
    /// Covers the contents alone, so that renamed copies are seen to be the same.
    pub fn digest(&self) -> Digest {
        combine(
            self.files
                .iter()
                .map(|file| Digest::of_bytes(&file.bytes))
                .collect(),
        )
    }
}

impl Submission<HashedFile> {
    /// The same as that of the submission whose files it names.
    pub fn digest(&self) -> Digest {
        combine(self.files.iter().map(|file| file.hash).collect())
    }
}

/// A single file keeps its own hash, which is what `b3sum` prints.
fn combine(hashes: Vec<Digest>) -> Digest {
    if let [only] = hashes[..] {
        return only;
    }
    let mut texts: Vec<String> = hashes.iter().map(Digest::to_string).collect();
    texts.sort();
    Digest::of_bytes(texts.concat().as_bytes())
}

/// Adds each candidate that one of `files` needs, directly or through others. `needs` is asked of a pair once at most.
pub fn add_needed<'a>(
    files: &mut Vec<&'a SourceFile>,
    candidates: impl IntoIterator<Item = &'a SourceFile>,
    needs: impl Fn(&SourceFile, &SourceFile) -> bool,
) {
    let mut left: Vec<&SourceFile> = candidates
        .into_iter()
        .filter(|file| !files.contains(file))
        .collect();
    let mut next = 0;
    while let Some(&by) = files.get(next) {
        files.extend(left.extract_if(.., |file| needs(by, file)));
        next += 1;
    }
}

/// Names each file by its path and its hash, for a key.
pub fn hashes(files: &[SourceFile]) -> Vec<(String, Digest)> {
    files
        .iter()
        .map(|file| (file.path.clone(), Digest::of_bytes(&file.bytes)))
        .collect()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder part with its last `/`, or nothing.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> String {
    file_name(path)
        .rsplit_once('.')
        .map(|(_, extension)| extension.trim().to_lowercase())
        .unwrap_or_default()
}
