//! One file of a submission, held in memory.

use std::borrow::Cow;
use std::sync::Arc;

use super::paths::file_name;
use crate::digest::Digest;
use crate::encoding::decode;

/// Every executable on Linux starts with this.
const ELF_MAGIC: &[u8] = b"\x7fELF";
/// Anything longer was not typed by a student.
const MOST_READ_BYTES: usize = 256 * 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative, with `/` between its parts, and with no `.` or `..`.
    pub path: String,
    pub bytes: Arc<[u8]>,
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

    /// Whether it stands for an empty folder, which a program may want to write in.
    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    /// Its contents, in whatever encoding they were saved.
    pub fn text(&self) -> Cow<'_, str> {
        decode(&self.bytes).text
    }

    /// As much of its text as is shown and compared, and whether there is more. An old Mac's lines become lines.
    pub fn text_to_read(&self) -> (String, bool) {
        let text = self.text();
        let start = &text[..text.floor_char_boundary(MOST_READ_BYTES)];
        let is_cut = start.len() < text.len();
        if start.contains('\n') {
            return (start.to_owned(), is_cut);
        }
        (start.replace('\r', "\n"), is_cut)
    }

    /// Whether it holds `word` as a whole word, and not only as part of a longer name.
    pub fn mentions(&self, word: &str) -> bool {
        for start in memchr::memmem::find_iter(&self.bytes, word) {
            let before = self.bytes[..start].last();
            let after = self.bytes.get(start + word.len());
            if !before.is_some_and(is_part_of_name) && !after.is_some_and(is_part_of_name) {
                return true;
            }
        }
        false
    }

    pub fn is_native_executable(&self) -> bool {
        self.bytes.starts_with(ELF_MAGIC)
    }
}

fn is_part_of_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Each file's path and hash, for a cache key.
pub fn hashes(files: &[SourceFile]) -> Vec<(String, Digest)> {
    files
        .iter()
        .map(|file| (file.path.clone(), Digest::of_bytes(&file.bytes)))
        .collect()
}
