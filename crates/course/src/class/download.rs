//! A folder or a zip as one list of entries, each read only when it is wanted.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use super::archive::{Format, decode_names, safe_path, zip_names};
use super::sorts::is_clutter;
use judge_model::encoding::decode;
use judge_model::error::{Error, FileContext, Result};

/// A site's own notes, such as receipts, are far smaller.
const LARGEST_NOTE: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, a device, or a folder that cannot be listed.
    Closed,
}

pub struct Entry {
    pub path: String,
    pub kind: Kind,
    /// As declared, which in an archive may be a lie.
    pub size: u64,
}

enum Store {
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<BufReader<File>>),
}

pub struct Download {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
    store: Store,
}

/// The entries of a zip, in its own order.
pub fn list_zip(zip: &ZipArchive<impl Read + io::Seek>, names: &[String]) -> Vec<Entry> {
    let describe = |(index, name): (usize, &String)| {
        let (kind, size) = match zip.by_index_data(index) {
            Ok(entry) if entry.is_symlink() => (Kind::Link, 0),
            Ok(_) if name.ends_with(['/', '\\']) => (Kind::Folder, 0),
            Ok(entry) => (Kind::File, entry.size()),
            Err(_) => (Kind::Closed, 0),
        };
        Entry {
            path: safe_path(name),
            kind,
            size,
        }
    };
    names.iter().enumerate().map(describe).collect()
}

impl Download {
    pub fn open(path: &Path) -> Result<Self> {
        if std::fs::metadata(path).reading(path)?.is_dir() {
            return Self::of_folder(path);
        }
        if Format::of_file(path) != Some(Format::Zip) {
            return Err(Error::in_file(path, "this is neither a folder nor a zip")
                .help("unpack any other archive first; `judge run` judges a single program"));
        }
        let zip =
            ZipArchive::new(BufReader::new(File::open(path).reading(path)?)).map_err(|error| {
                Error::in_file(path, format!("this is not a readable zip ({error})"))
                    .help("download it again")
            })?;
        Ok(Self {
            path: path.to_owned(),
            entries: list_zip(&zip, &zip_names(&zip).0),
            store: Store::Zip(zip),
        })
    }

    fn of_folder(root: &Path) -> Result<Self> {
        std::fs::read_dir(root).reading(root)?;
        let mut found = Vec::new();
        let mut walk = WalkDir::new(root)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walk.next() {
            found.push(match entry {
                Err(error) => (error.path().unwrap_or(root).to_owned(), Kind::Closed, 0),
                // Our own results, where `--out` lies in the class.
                Ok(entry) if entry.file_type().is_dir() && entry.path().join(".judge").is_dir() => {
                    walk.skip_current_dir();
                    continue;
                }
                Ok(entry) if entry.file_type().is_dir() => {
                    if is_clutter(&entry.file_name().to_string_lossy()) {
                        walk.skip_current_dir();
                    }
                    (entry.into_path(), Kind::Folder, 0)
                }
                Ok(entry) if entry.file_type().is_symlink() => (entry.into_path(), Kind::Link, 0),
                Ok(entry) => match entry.metadata() {
                    Ok(metadata) if metadata.is_file() => {
                        (entry.into_path(), Kind::File, metadata.len())
                    }
                    _ => (entry.into_path(), Kind::Closed, 0),
                },
            });
        }
        let describe = |(path, kind, size): &(PathBuf, Kind, u64)| {
            let parts = path
                .strip_prefix(root)
                .unwrap_or(path)
                .iter()
                .map(OsStrExt::as_bytes);
            // Part by part, since a student's folder and the files in it were named on different machines.
            let parts: Vec<String> = parts.flat_map(|part| decode_names(&[part])).collect();
            Entry {
                path: safe_path(&parts.join("/")),
                kind: *kind,
                size: *size,
            }
        };
        let entries = found.iter().map(describe).collect();
        let store = Store::Folder(found.into_iter().map(|(path, ..)| path).collect());
        Ok(Self {
            path: root.to_owned(),
            entries,
            store,
        })
    }

    pub fn is_zip(&self) -> bool {
        matches!(self.store, Store::Zip(_))
    }

    pub fn reader(&mut self, index: usize) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &mut self.store {
            _ if self.entries[index].kind != Kind::File => {
                return Err(io::Error::other("not a plain file"));
            }
            Store::Folder(paths) => Box::new(File::open(&paths[index])?),
            Store::Zip(zip) => Box::new(zip.by_index(index)?),
        })
    }

    /// One of the site's own notes.
    pub fn text(&mut self, index: usize) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.reader(index)?
            .take(LARGEST_NOTE)
            .read_to_end(&mut bytes)?;
        Ok(decode(&bytes).text.into_owned())
    }
}
