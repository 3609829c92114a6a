//! Somebody's files, as handed in.

use std::sync::Arc;

use crate::digest::Digest;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative, with `/` between its parts, and with no `.` or `..`.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// What to call it in a report.
    pub name: String,
    pub files: Vec<SourceFile>,
    /// Chosen by the user; otherwise it is detected.
    pub language: Option<String>,
    /// Names that mark the main file, should several qualify.
    pub entry_names: Vec<String>,
    /// What was done to the packaging.
    pub repairs: Vec<String>,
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
        let mut hashes: Vec<String> = self
            .files
            .iter()
            .map(|file| Digest::of_bytes(&file.bytes).to_string())
            .collect();
        hashes.sort();
        match &self.files[..] {
            [only] => Digest::of_bytes(&only.bytes),
            _ => Digest::of_bytes(hashes.concat().as_bytes()),
        }
    }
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
