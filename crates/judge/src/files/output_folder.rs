//! A folder of results, shared with the teacher's own files. We replace only what we wrote, and only once all of
//! its replacement is ready.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use judge_engine::{Workspace, hash_file};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};

use super::{check_can_write_in, folder_of, is_taken, wait_for_other_judges, write_atomically};

/// Lies inside the output folder, and holds the record and the staged files.
const OWN_FOLDER: &str = ".judge";
const WRITE_BUFFER_BYTES: usize = 64 * 1024;

/// The name of each file that we wrote, and the hashes that it may have: two while it is being replaced.
type WrittenFiles = BTreeMap<String, Vec<Digest>>;

/// Each has a record of its own, so that none takes another's files for its outdated ones.
#[derive(Clone, Copy)]
pub enum Writer {
    Grading,
    Gradebook,
    Similarity,
}

pub struct OutputFolder {
    dir: PathBuf,
    writer: Writer,
    /// Where the new files wait until `commit`.
    staging: Workspace,
    staged: WrittenFiles,
}

impl OutputFolder {
    /// Fails if one of these names is taken by something that we did not write.
    pub fn check<'a>(
        dir: &Path,
        writer: Writer,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        let written = read_record(dir, writer);
        for name in names {
            let path = dir.join(name);
            for folder in path.ancestors().skip(1) {
                if folder.exists() && !folder.is_dir() {
                    return Err(not_ours(folder, writer));
                }
            }
            if is_taken(&path) && !written.contains_key(name) {
                return Err(not_ours(&path, writer));
            }
        }
        Ok(())
    }

    /// Fails unless we can write in the folder, and in this folder inside it.
    pub fn check_is_writable(dir: &Path, inner_folder: &str) -> Result<()> {
        check_can_write_in(dir)?;
        check_can_write_in(&dir.join(OWN_FOLDER))?;
        check_can_write_in(&dir.join(inner_folder))
    }

    pub fn begin(dir: &Path, writer: Writer) -> Result<Self> {
        let own_folder = dir.join(OWN_FOLDER);
        fs::create_dir_all(&own_folder).writing(dir)?;
        Workspace::remove_abandoned(&own_folder);
        Ok(Self {
            dir: dir.to_owned(),
            writer,
            staging: Workspace::inside(&own_folder)?,
            staged: WrittenFiles::new(),
        })
    }

    /// Writes a file that will appear under this name at `commit`.
    pub fn add(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let staged_path = self.staging.path().join(name);
        write_new_file(&staged_path, write).writing(&self.dir.join(name))?;
        let hash = hash_file(&staged_path)?;
        self.staged.insert(name.to_owned(), vec![hash]);
        Ok(())
    }

    /// Moves the new files in, and removes our outdated ones. A file of ours that someone has edited is never lost:
    /// if a new one needs its name, it is renamed. Returns the paths that such files got.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        let _lock = wait_for_other_judges(&self.dir.join(OWN_FOLDER))?;
        Self::check(
            &self.dir,
            self.writer,
            self.staged.keys().map(String::as_str),
        )?;

        // With both versions on record, a commit that is interrupted leaves no file that looks like the teacher's.
        let mut old_and_new = read_record(&self.dir, self.writer);
        for (name, hashes) in &self.staged {
            old_and_new.entry(name.clone()).or_default().extend(hashes);
        }
        write_record(&self.dir, self.writer, &old_and_new)?;

        let mut renamed = Vec::new();
        for (name, hashes) in &old_and_new {
            let path = self.dir.join(name);
            let was_edited = was_edited(&path, hashes);
            if self.staged.contains_key(name) {
                if was_edited {
                    renamed.push(rename_edited_file(&path)?);
                }
                fs::create_dir_all(folder_of(&path)).writing(&path)?;
                fs::rename(self.staging.path().join(name), &path).writing(&path)?;
            } else if !was_edited {
                let _ = fs::remove_file(&path);
            }
        }
        write_record(&self.dir, self.writer, &self.staged)?;
        Ok(renamed)
    }
}

fn not_ours(path: &Path, writer: Writer) -> Error {
    let help = match writer {
        Writer::Grading | Writer::Similarity => "move it away, or choose another folder with --out",
        Writer::Gradebook => "move it away",
    };
    Error::in_file(
        path,
        "the judge did not write this, and will not overwrite it",
    )
    .help(help)
}

fn record_path(dir: &Path, writer: Writer) -> PathBuf {
    let name = match writer {
        Writer::Grading => "written.json",
        Writer::Gradebook => "written-for-term.json",
        Writer::Similarity => "written-for-similarity.json",
    };
    dir.join(OWN_FOLDER).join(name)
}

/// Reads the record of the files that we wrote. A record that is missing or damaged counts as empty.
fn read_record(dir: &Path, writer: Writer) -> WrittenFiles {
    let bytes = fs::read(record_path(dir, writer)).unwrap_or_default();
    let mut written: WrittenFiles = serde_json::from_slice(&bytes).unwrap_or_default();
    // Recorded files get removed, so no name may lead out of the folder.
    written.retain(|name, _| stays_inside_folder(name));
    written
}

fn stays_inside_folder(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    parts.all(|part| matches!(part, Component::Normal(_)))
}

fn write_record(dir: &Path, writer: Writer, written: &WrittenFiles) -> Result<()> {
    write_atomically(&record_path(dir, writer), |out| {
        Ok(serde_json::to_writer(out, written)?)
    })
}

fn write_new_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let mut out = BufWriter::with_capacity(WRITE_BUFFER_BYTES, File::create(path)?);
    write(&mut out)?;
    out.flush()
}

/// Whether the file exists and holds something that we did not write. One that cannot be read counts as edited.
fn was_edited(path: &Path, our_hashes: &[Digest]) -> bool {
    if !path.exists() {
        return false;
    }
    match hash_file(path) {
        Ok(hash) => !our_hashes.contains(&hash),
        Err(_) => true,
    }
}

/// `gradebook.csv` becomes `gradebook.edited-1.csv`, or takes the next number that is free. Returns the new path.
fn rename_edited_file(path: &Path) -> Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut number = 1;
    loop {
        let new_path = path.with_extension(format!("edited-{number}.{extension}"));
        if !is_taken(&new_path) {
            fs::rename(path, &new_path).writing(&new_path)?;
            return Ok(new_path);
        }
        number += 1;
    }
}
