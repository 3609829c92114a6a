//! Files that are gathered first, and then written all at once: as a folder, or as a zip.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use judge_engine::{Rereadable, TestFile};
use judge_model::error::{Error, FileContext, Result};
use judge_model::names::is_junk;
use judge_model::problem::TestFileMode;

#[derive(Clone, PartialEq)]
enum Content {
    Bytes(Vec<u8>),
    Copy { from: PathBuf, mode: TestFileMode },
}

#[derive(Clone, Default)]
pub struct Tree {
    /// By relative path, with whether each is executable.
    files: BTreeMap<String, (Content, bool)>,
}

impl Content {
    fn write(&self, to: &mut dyn Write, name: &Path) -> Result<()> {
        match self {
            Self::Bytes(bytes) => to.write_all(bytes).writing(name),
            Self::Copy { from, mode } => {
                let file = TestFile::open(from, *mode)?;
                io::copy(&mut file.read_from(0).reading(from)?, to)
                    .map(drop)
                    .writing(name)
            }
        }
    }
}

impl Tree {
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files
            .insert(name.into(), (Content::Bytes(bytes.into()), false));
    }

    pub fn add_script(&mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.files
            .insert(name.into(), (Content::Bytes(text.into()), true));
    }

    pub fn add_test_file(&mut self, name: String, from: &Path, mode: TestFileMode) {
        self.files.insert(
            name,
            (
                Content::Copy {
                    from: from.to_owned(),
                    mode,
                },
                false,
            ),
        );
    }

    /// Copies a file, or a folder without its litter. A link in a folder is followed only if it stays in `within`.
    pub fn copy(&mut self, name: &str, from: &Path, within: &Path) -> Result<()> {
        let allowed = [
            from.canonicalize().reading(from)?,
            within.canonicalize().reading(within)?,
        ];
        let walk = WalkDir::new(from).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy())
        }) {
            let entry = entry.reading(from)?;
            let real = entry.path().canonicalize().reading(entry.path())?;
            if !allowed.iter().any(|top| real.starts_with(top)) {
                return Err(
                    Error::in_file(entry.path(), "this link leads out of the problem")
                        .help("replace it with the file itself"),
                );
            }
            if entry.file_type().is_file() {
                let below = entry
                    .path()
                    .strip_prefix(from)
                    .unwrap_or(entry.path())
                    .to_string_lossy();
                let name = if entry.depth() == 0 {
                    name.to_owned()
                } else {
                    format!("{name}/{below}")
                };
                let executable =
                    fs::metadata(&real).reading(&real)?.permissions().mode() & 0o100 != 0;
                self.files.insert(
                    name,
                    (
                        Content::Copy {
                            from: real,
                            mode: TestFileMode::Raw,
                        },
                        executable,
                    ),
                );
            }
        }
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn is_copy(&self, name: &str, of: &Path) -> bool {
        let copy = Content::Copy {
            from: of.canonicalize().unwrap_or_default(),
            mode: TestFileMode::Raw,
        };
        self.files
            .get(name)
            .is_some_and(|(content, _)| *content == copy)
    }

    pub fn graft(&mut self, folder: &str, other: Self) {
        self.files.extend(
            other
                .files
                .into_iter()
                .map(|(name, file)| (format!("{folder}/{name}"), file)),
        );
    }

    /// Into a folder of our own.
    pub fn write_in(&self, folder: &Path) -> Result<()> {
        for (name, (content, executable)) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder)).writing(&path)?;
            let mode = if *executable { 0o777 } else { 0o666 };
            let file = OpenOptions::new()
                .write(true)
                .create_new(true)
                .mode(mode)
                .open(&path)
                .writing(&path)?;
            let mut out = BufWriter::with_capacity(1 << 16, file);
            content.write(&mut out, &path)?;
            out.flush().writing(&path)?;
        }
        Ok(())
    }

    /// Adds the tree's top entries to `folder`, which need not exist: all of them or none.
    pub fn add_to_folder(&self, folder: &Path) -> Result<()> {
        let mut tops: Vec<&str> = self
            .files
            .keys()
            .filter_map(|name| name.split('/').next())
            .collect();
        tops.dedup();
        tops.iter()
            .try_for_each(|top| check_free(&folder.join(top)))?;
        with_folder(folder, || {
            let staging = tempfile::Builder::new()
                .prefix(".judge-")
                .tempdir_in(folder)
                .writing(folder)?;
            self.write_in(staging.path())?;
            for (done, top) in tops.iter().enumerate() {
                let to = folder.join(top);
                if let Err(error) = check_free(&to)
                    .and_then(|()| fs::rename(staging.path().join(top), &to).writing(&to))
                {
                    tops[..done].iter().for_each(|top| {
                        drop(fs::rename(folder.join(top), staging.path().join(top)))
                    });
                    return Err(error);
                }
            }
            Ok(())
        })
    }

    pub fn write_zip(&self, path: &Path) -> Result<()> {
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        with_folder(folder, || {
            let mut builder = tempfile::Builder::new();
            builder
                .prefix(".judge-")
                .permissions(Permissions::from_mode(0o666));
            let staged = builder.tempfile_in(folder).writing(path)?;
            self.zip_into(staged.as_file(), path)?;
            staged.persist_noclobber(path).map(drop).writing(path)
        })
    }

    fn zip_into(&self, file: &File, path: &Path) -> Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(file));
        for (name, (content, executable)) in &self.files {
            let mode = if *executable { 0o755 } else { 0o644 };
            let options = SimpleFileOptions::default()
                .unix_permissions(mode)
                .compression_level(Some(1));
            zip.start_file(name.as_str(), options).writing(path)?;
            content.write(&mut zip, path)?;
        }
        zip.finish().writing(path)?.flush().writing(path)
    }
}

/// Makes the folder for `fill`, and takes it away again if that fails.
fn with_folder(folder: &Path, fill: impl FnOnce() -> Result<()>) -> Result<()> {
    let missing: Vec<&Path> = folder
        .ancestors()
        .take_while(|above| !above.as_os_str().is_empty() && !above.exists())
        .collect();
    let filled = fs::create_dir_all(folder)
        .writing(folder)
        .and_then(|()| fill());
    filled.inspect_err(|_| missing.iter().for_each(|made| drop(fs::remove_dir(made))))
}

pub fn check_free(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(
            Error::in_file(path, "this already exists, and is left as it is")
                .help("move it away, or choose another name"),
        );
    }
    Ok(())
}
