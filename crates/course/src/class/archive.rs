//! Tells which kind of archive a file is.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use judge_model::submission::{folder, stem};

/// The first bytes of every zip that has an entry.
pub const ZIP_SIGNATURE: &[u8; 4] = b"PK\x03\x04";

const ENDINGS: [(&str, ArchiveFormat); 4] = [
    (".zip", ArchiveFormat::Zip),
    (".tar", ArchiveFormat::Tar),
    (".tar.gz", ArchiveFormat::TarGz),
    (".tgz", ArchiveFormat::TarGz),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArchiveFormat {
    Zip,
    Tar,
    TarGz,
}

impl ArchiveFormat {
    pub fn of_name(name: &str) -> Option<Self> {
        for (ending, format) in ENDINGS {
            if strip_ending(name, ending).is_some() {
                return Some(format);
            }
        }
        None
    }

    /// The format of a file on disk. A zip is known by its first bytes, whatever it is called, and a tar by its name.
    pub fn of_file(path: &Path) -> Option<Self> {
        if starts_like_zip(path) {
            return Some(Self::Zip);
        }
        Self::of_name(&path.to_string_lossy())
    }
}

fn starts_like_zip(path: &Path) -> bool {
    // Reading from a pipe would use up its first bytes.
    if !path.is_file() {
        return false;
    }
    let Ok(mut file) = File::open(path) else {
        return false;
    };
    let mut start = [0; ZIP_SIGNATURE.len()];
    file.read_exact(&mut start).is_ok() && start == *ZIP_SIGNATURE
}

/// The path without its extension. `.tar.gz` counts as one extension.
pub fn without_extension(path: &str) -> &str {
    for (ending, _) in ENDINGS {
        if let Some(rest) = strip_ending(path, ending) {
            return rest;
        }
    }
    &path[..folder(path).len() + stem(path).len()]
}

/// Like `strip_suffix`, in any letter case.
fn strip_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let rest_length = name.len().checked_sub(ending.len())?;
    let (rest, own_ending) = name.split_at_checked(rest_length)?;
    if !own_ending.eq_ignore_ascii_case(ending) {
        return None;
    }
    Some(rest)
}
