//! Files that are gathered first, and then written all at once: as a folder, or as a zip.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use judge_engine::{Rereadable, TestFile};
use judge_model::error::{Error, FileContext, Result};
use judge_model::names::is_junk;
use judge_model::problem::TestFileMode;
use judge_model::submission::SourceFile;
use walkdir::{DirEntry, WalkDir};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::files::{folder_of, missing_folders, refuse_existing};

/// Starts the name of a file or folder that is still being written.
const STAGING_PREFIX: &str = ".judge-";
const WRITE_BUFFER_BYTES: usize = 64 * 1024;
const FASTEST_COMPRESSION: i64 = 1;
const OWNER_MAY_EXECUTE: u32 = 0o100;
/// The modes of new files, before the user's umask takes from them.
const FILE_MODE: u32 = 0o666;
const EXECUTABLE_MODE: u32 = 0o777;
/// No umask applies to a zip's entries, so they get the usual one.
const ZIP_UMASK: u32 = 0o022;

#[derive(Clone, Default)]
pub struct FileTree {
    /// By relative path.
    files: BTreeMap<String, PlannedFile>,
}

#[derive(Clone)]
struct PlannedFile {
    content: PlannedContent,
    mode: u32,
}

#[derive(Clone, PartialEq)]
enum PlannedContent {
    Bytes(Vec<u8>),
    /// A file that is not read until the tree is written.
    CopyOf(PathBuf, TestFileMode),
}

impl FileTree {
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.insert(name.into(), PlannedContent::Bytes(bytes.into()), FILE_MODE);
    }

    pub fn add_script(&mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) {
        let content = PlannedContent::Bytes(text.into());
        self.insert(name.into(), content, EXECUTABLE_MODE);
    }

    /// It is executable if it starts with `#!`.
    pub fn add_source(&mut self, name: String, file: &SourceFile) {
        if file.bytes.starts_with(b"#!") {
            self.add_script(name, &*file.bytes);
        } else {
            self.add(name, &*file.bytes);
        }
    }

    /// The file is written as programs get it.
    pub fn add_test_file(&mut self, name: String, from: &Path, read_as: TestFileMode) {
        let content = PlannedContent::CopyOf(from.to_owned(), read_as);
        self.insert(name, content, FILE_MODE);
    }

    /// Puts all of another tree's files in `folder`.
    pub fn add_folder(&mut self, folder: &str, contents: Self) {
        for (name, file) in contents.files {
            self.files.insert(format!("{folder}/{name}"), file);
        }
    }

    /// Copies a file, or a folder without its junk. A link in the folder must lead to somewhere in `from` or `within`.
    pub fn copy(&mut self, name: &str, from: &Path, within: &Path) -> Result<()> {
        let real_from = from.canonicalize().reading(from)?;
        let real_within = within.canonicalize().reading(within)?;
        let walk = WalkDir::new(from).follow_links(true).into_iter();
        for entry in walk.filter_entry(is_worth_copying) {
            let entry = entry.reading(from)?;
            let path = entry.path();
            let real = path.canonicalize().reading(path)?;
            if !real.starts_with(&real_from) && !real.starts_with(&real_within) {
                return Err(Error::in_file(path, "this link leads out of the problem")
                    .help("replace it with the file itself"));
            }
            if !entry.file_type().is_file() {
                continue;
            }
            if entry.depth() == 0 {
                self.copy_file(name.to_owned(), real)?;
            } else {
                let below = path.strip_prefix(from).unwrap_or(path);
                self.copy_file(format!("{name}/{}", below.display()), real)?;
            }
        }
        Ok(())
    }

    /// The copy is executable if the original is.
    fn copy_file(&mut self, name: String, from: PathBuf) -> Result<()> {
        let permissions = fs::metadata(&from).reading(&from)?.permissions();
        let mode = if permissions.mode() & OWNER_MAY_EXECUTE == 0 {
            FILE_MODE
        } else {
            EXECUTABLE_MODE
        };
        self.insert(name, PlannedContent::CopyOf(from, TestFileMode::Raw), mode);
        Ok(())
    }

    fn insert(&mut self, name: String, content: PlannedContent, mode: u32) {
        self.files.insert(name, PlannedFile { content, mode });
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// Whether this name is free, or holds a copy of `original` already.
    pub fn has_room_for_copy(&self, name: &str, original: &Path) -> bool {
        let Some(file) = self.files.get(name) else {
            return true;
        };
        let real = original.canonicalize().unwrap_or_default();
        file.content == PlannedContent::CopyOf(real, TestFileMode::Raw)
    }

    /// Writes the files one by one. A failure leaves some behind, so `folder` should be a temporary one.
    pub fn write_to_temporary_folder(&self, folder: &Path) -> Result<()> {
        for (name, planned) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder)).writing(&path)?;
            let file = OpenOptions::new()
                .write(true)
                .create_new(true)
                .mode(planned.mode)
                .open(&path)
                .writing(&path)?;
            let mut out = BufWriter::with_capacity(WRITE_BUFFER_BYTES, file);
            planned.content.write(&mut out, &path)?;
            out.flush().writing(&path)?;
        }
        Ok(())
    }

    /// Writes all the files or none, and never over anything. `folder` need not exist, and may hold other things.
    pub fn write_to_folder(&self, folder: &Path) -> Result<()> {
        let top_names = self.top_names();
        for name in &top_names {
            refuse_existing(&folder.join(name))?;
        }
        create_folder_and_fill(folder, || {
            let staging = tempfile::Builder::new()
                .prefix(STAGING_PREFIX)
                .tempdir_in(folder)
                .writing(folder)?;
            self.write_to_temporary_folder(staging.path())?;
            move_all_or_none(&top_names, staging.path(), folder)
        })
    }

    /// The files and folders at the top of the tree.
    fn top_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for path in self.files.keys() {
            names.extend(path.split('/').next());
        }
        names.dedup();
        names
    }

    /// Writes a whole zip or none, and never over anything.
    pub fn write_zip(&self, path: &Path) -> Result<()> {
        let folder = folder_of(path);
        create_folder_and_fill(folder, || {
            let staged = tempfile::Builder::new()
                .prefix(STAGING_PREFIX)
                .permissions(Permissions::from_mode(FILE_MODE))
                .tempfile_in(folder)
                .writing(path)?;
            self.compress_into(staged.as_file(), path)?;
            staged.persist_noclobber(path).writing(path)?;
            Ok(())
        })
    }

    fn compress_into(&self, file: &File, path_for_errors: &Path) -> Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(file));
        for (name, planned) in &self.files {
            let options = SimpleFileOptions::default()
                .unix_permissions(planned.mode & !ZIP_UMASK)
                .compression_level(Some(FASTEST_COMPRESSION));
            zip.start_file(name.as_str(), options)
                .writing(path_for_errors)?;
            planned.content.write(&mut zip, path_for_errors)?;
        }
        let mut out = zip.finish().writing(path_for_errors)?;
        out.flush().writing(path_for_errors)
    }
}

impl PlannedContent {
    fn write(&self, out: &mut dyn Write, path_for_errors: &Path) -> Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes).writing(path_for_errors),
            Self::CopyOf(from, read_as) => {
                let file = TestFile::open(from, *read_as)?;
                let mut reader = file.read_from(0).reading(from)?;
                io::copy(&mut reader, out).writing(path_for_errors)?;
                Ok(())
            }
        }
    }
}

/// What was asked for by name is copied even if it looks like junk.
fn is_worth_copying(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy())
}

/// If `fill` fails, the folders that were made for it are removed again.
fn create_folder_and_fill(folder: &Path, fill: impl FnOnce() -> Result<()>) -> Result<()> {
    let new_folders = missing_folders(folder);
    let mut result = fs::create_dir_all(folder).writing(folder);
    if result.is_ok() {
        result = fill();
    }
    if result.is_err() {
        for new_folder in new_folders.into_iter().rev() {
            let _ = fs::remove_dir(new_folder);
        }
    }
    result
}

fn move_all_or_none(names: &[&str], from_folder: &Path, to_folder: &Path) -> Result<()> {
    for (moved, name) in names.iter().enumerate() {
        if let Err(error) = move_without_replacing(&from_folder.join(name), &to_folder.join(name)) {
            for earlier in &names[..moved] {
                let _ = fs::rename(to_folder.join(earlier), from_folder.join(earlier));
            }
            return Err(error);
        }
    }
    Ok(())
}

fn move_without_replacing(from: &Path, to: &Path) -> Result<()> {
    refuse_existing(to)?;
    fs::rename(from, to).writing(to)
}
