//! Unpacks a zipped package, within limits on its size.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::files::{has_extension, list_folder};
use judge_model::error::{Error, FileContext, Result};
use judge_model::units::Size;

const MAX_UNPACKED_SIZE: Size = Size::mib(4096);
const MAX_ENTRIES: usize = 100_000;
const MAX_LINK_BYTES: u64 = 4096;
/// A package may hold nothing but one of these, so they are not taken for a folder that wraps it.
const TEST_FOLDERS: [&str; 2] = ["data", "tests"];

enum UnzipFailure {
    Damaged { cause: String },
    TooManyEntries,
    TooLarge,
    LeadsOutside { entry: String },
}

struct PendingLink {
    path: PathBuf,
    points_to: String,
}

/// Whether the path is a zip file. Kattis gives its zipped packages the extension `kpp`.
pub fn is_archive(path: &Path) -> bool {
    is_named_like_archive(path) && path.is_file()
}

pub(crate) fn is_named_like_archive(path: &Path) -> bool {
    has_extension(path, &["zip", "kpp"])
}

/// Unpacks `zip` into `target`, and returns the folder there that holds the package.
pub(crate) fn unpack(zip: &Path, target: &Path) -> Result<PathBuf> {
    let file = File::open(zip).reading(zip)?;
    if let Err(failure) = unpack_entries(file, target) {
        return Err(failure.into_error(zip));
    }
    skip_wrapping_folders(target)
}

fn unpack_entries(file: File, target: &Path) -> Result<(), UnzipFailure> {
    let mut archive = ZipArchive::new(file)?;
    check_declared_size(&archive)?;
    let mut bytes_left = MAX_UNPACKED_SIZE.0;
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let Some(relative_path) = file_path_of(&entry.name()?)? else {
            continue;
        };
        let path = target.join(relative_path);
        fs::create_dir_all(path.parent().unwrap_or(target))?;
        if entry.is_symlink() {
            let points_to = io::read_to_string(entry.take(MAX_LINK_BYTES))?;
            links.push(PendingLink { path, points_to });
            continue;
        }
        // The declared size may be false, so what is written is counted too.
        let written = io::copy(&mut entry.take(bytes_left + 1), &mut File::create(path)?)?;
        if written > bytes_left {
            return Err(UnzipFailure::TooLarge);
        }
        bytes_left -= written;
    }
    // Links come last, so that no file is written through one. All their folders exist by then, so no link is made
    // through another either.
    for link in links {
        std::os::unix::fs::symlink(link.points_to, link.path)?;
    }
    Ok(())
}

fn check_declared_size(archive: &ZipArchive<File>) -> Result<(), UnzipFailure> {
    if archive.len() > MAX_ENTRIES {
        return Err(UnzipFailure::TooManyEntries);
    }
    if let Some(declared) = archive.decompressed_size()
        && declared > u128::from(MAX_UNPACKED_SIZE.0)
    {
        return Err(UnzipFailure::TooLarge);
    }
    Ok(())
}

/// The relative path that an entry is unpacked to. A folder's entry has none.
fn file_path_of(entry_name: &str) -> Result<Option<String>, UnzipFailure> {
    let name = entry_name.replace('\\', "/");
    let mut parts = Vec::new();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => return Err(UnzipFailure::LeadsOutside { entry: name }),
            _ => parts.push(part),
        }
    }
    if name.ends_with('/') || parts.is_empty() {
        return Ok(None);
    }
    Ok(Some(parts.join("/")))
}

/// Finds the package's own folder at or below `top`. A zip often wraps its package in a folder, or in several.
fn skip_wrapping_folders(top: &Path) -> Result<PathBuf> {
    let mut folder = top.to_owned();
    while let [only] = &list_folder(&folder)?[..]
        && only.path.is_dir()
        && !only.path.is_symlink()
        && !TEST_FOLDERS.contains(&only.name.as_str())
    {
        folder.clone_from(&only.path);
    }
    Ok(folder)
}

impl UnzipFailure {
    fn into_error(self, zip: &Path) -> Error {
        let unpack_it_yourself = "unpack it yourself, and name the folder";
        let (message, help) = match self {
            Self::Damaged { cause } => (
                format!("this is not a readable zip ({cause})"),
                "download it again",
            ),
            Self::TooManyEntries => (
                format!("this holds more than {MAX_ENTRIES} files"),
                unpack_it_yourself,
            ),
            Self::TooLarge => (
                format!("this holds more than {MAX_UNPACKED_SIZE}"),
                unpack_it_yourself,
            ),
            Self::LeadsOutside { entry } => (
                format!("its entry {entry} leads outside the package"),
                "ask its author for a sound copy",
            ),
        };
        Error::in_file(zip, message).help(help)
    }
}

impl From<ZipError> for UnzipFailure {
    fn from(error: ZipError) -> Self {
        let cause = error.to_string();
        Self::Damaged { cause }
    }
}

impl From<io::Error> for UnzipFailure {
    fn from(error: io::Error) -> Self {
        let cause = error.to_string();
        Self::Damaged { cause }
    }
}
