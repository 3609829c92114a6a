//! A folder or a zip as one list of entries, each read only when it is wanted.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use judge_model::error::{Error, FileContext, Result};
use judge_model::packaging::NameOrigin;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;
use zip::result::ZipError;

use super::archive::ArchiveFormat;
use super::entry::{EntryKind, EntryName, ListedEntry, zip_entries, zip_names};
use super::file_kinds::{JunkKind, is_clutter, junk_kind};
use super::guessed_encodings::GuessedEncodings;
use super::set_aside::MOST_JUNK_FILES;

/// In bytes. A site's own notes, such as receipts, are far smaller.
const LARGEST_NOTE: u64 = 64 << 20;

pub struct Download {
    pub path: PathBuf,
    pub entries: Vec<ListedEntry>,
    storage: DownloadStorage,
}

enum DownloadStorage {
    /// The real path of each entry.
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<BufReader<File>>),
}

impl Download {
    pub fn open(path: &Path) -> Result<Self> {
        if fs::metadata(path).reading(path)?.is_dir() {
            return Self::open_folder(path);
        }
        if ArchiveFormat::of_file(path) != Some(ArchiveFormat::Zip) {
            return Err(Error::in_file(path, "this is neither a folder nor a zip")
                .help("unpack any other archive first; `judge run` judges a single program"));
        }
        let file = File::open(path).reading(path)?;
        Self::open_zip(path, file).map_err(|error| {
            Error::in_file(path, format!("this is not a readable zip ({error})"))
                .help("download it again")
        })
    }

    fn open_zip(path: &Path, file: File) -> Result<Self, ZipError> {
        let zip = ZipArchive::new(BufReader::new(file))?;
        Ok(Self {
            path: path.to_owned(),
            entries: zip_entries(&zip, zip_names(&zip)?),
            storage: DownloadStorage::Zip(zip),
        })
    }

    fn open_folder(root: &Path) -> Result<Self> {
        // Further down, a folder that cannot be listed is one student's trouble. At the top it is an error.
        fs::read_dir(root).reading(root)?;
        let mut entries = Vec::new();
        let mut real_paths = Vec::new();
        let mut clutter = ClutterBudget::default();
        let mut walk = WalkDir::new(root)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        while let Some(found) = walk.next() {
            let found = match found {
                Ok(found) => found,
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    let name = name_below(root, path);
                    entries.push(ListedEntry::new(name, EntryKind::Unopenable, 0));
                    real_paths.push(path.to_owned());
                    continue;
                }
            };
            if is_results_folder(&found) {
                walk.skip_current_dir();
                continue;
            }
            let mut entry = entry_on_disk(root, &found);
            if !clutter.lists_inside(&found, &mut entry) {
                walk.skip_current_dir();
            }
            entries.push(entry);
            real_paths.push(found.into_path());
        }
        Ok(Self {
            path: root.to_owned(),
            entries,
            storage: DownloadStorage::Folder(real_paths),
        })
    }

    /// Where an entry lies on disk. Nothing for one in a zip.
    pub fn real_path(&self, index: usize) -> Option<&Path> {
        match &self.storage {
            DownloadStorage::Folder(real_paths) => Some(&real_paths[index]),
            DownloadStorage::Zip(_) => None,
        }
    }

    pub fn is_zip(&self) -> bool {
        matches!(self.storage, DownloadStorage::Zip(_))
    }

    /// The guessed encodings of all the entries' names together.
    pub fn guessed_encodings(&self) -> GuessedEncodings {
        let mut all = GuessedEncodings::default();
        for entry in &self.entries {
            all.add_all(&entry.guessed_encodings);
        }
        all
    }

    pub fn reader(&mut self, index: usize) -> io::Result<Box<dyn Read + '_>> {
        if self.entries[index].kind != EntryKind::File {
            return Err(io::Error::other("not a plain file"));
        }
        match &mut self.storage {
            DownloadStorage::Folder(real_paths) => Ok(Box::new(File::open(&real_paths[index])?)),
            DownloadStorage::Zip(zip) => Ok(Box::new(zip.by_index(index)?)),
        }
    }

    /// Reads a file that the site wrote, such as a receipt.
    pub fn read_note(&mut self, index: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader(index)?
            .take(LARGEST_NOTE + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() as u64 > LARGEST_NOTE {
            let message = format!("it is larger than {} MiB", LARGEST_NOTE >> 20);
            return Err(io::Error::other(message));
        }
        Ok(bytes)
    }
}

/// Keeps a walk out of the folders that no program needs, and bounds it in those that one might, such as `node_modules/`.
#[derive(Default)]
struct ClutterBudget {
    /// That of the folder of clutter which the walk is in.
    depth: Option<usize>,
    files: usize,
}

impl ClutterBudget {
    /// Whether the walk may go on into `found`. A folder that is passed over for its size is marked as unopenable.
    fn lists_inside(&mut self, found: &DirEntry, entry: &mut ListedEntry) -> bool {
        self.depth.take_if(|depth| found.depth() <= *depth);
        if !found.file_type().is_dir() {
            self.files += 1;
            return true;
        }
        let name = format!("{}/", found.file_name().to_string_lossy());
        if is_clutter(name.trim_end_matches('/')) {
            if junk_kind(&name, &name) == JunkKind::ToolsOwn {
                return false;
            }
            if self.depth.is_none() {
                (self.depth, self.files) = (Some(found.depth()), 0);
            }
        }
        if self.depth.is_some() && self.files > MOST_JUNK_FILES {
            entry.kind = EntryKind::Unopenable;
            return false;
        }
        true
    }
}

/// Our own results lie among the students if `--out` puts them there.
fn is_results_folder(found: &DirEntry) -> bool {
    found.file_type().is_dir() && found.path().join(".judge").is_dir()
}

fn entry_on_disk(root: &Path, found: &DirEntry) -> ListedEntry {
    let name = name_below(root, found.path());
    if found.file_type().is_dir() {
        return ListedEntry::new(name, EntryKind::Folder, 0);
    }
    if found.file_type().is_symlink() {
        return ListedEntry::new(name, EntryKind::Link, 0);
    }
    match found.metadata() {
        Ok(metadata) if metadata.is_file() => {
            ListedEntry::new(name, EntryKind::File, metadata.len())
        }
        _ => ListedEntry::new(name, EntryKind::Unopenable, 0),
    }
}

fn name_below(root: &Path, path: &Path) -> EntryName {
    let relative = path.strip_prefix(root).unwrap_or(path);
    EntryName::decode(relative.as_os_str().as_bytes(), NameOrigin::Folder)
}
