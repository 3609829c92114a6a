//! A folder of results, shared with the teacher's own files. We replace only what we wrote, and only once all of
//! its replacement is ready.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::write_atomically;
use judge_engine::{Workspace, hash_file};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};

const OWN_FOLDER: &str = ".judge";
const RECORD: &str = "written.json";

/// The hashes that each of our files may have: two while a replacement is under way.
type Record = BTreeMap<String, Vec<Digest>>;

pub struct OutputFolder {
    dir: PathBuf,
    staging: Workspace,
    staged: Record,
}

fn read_record(dir: &Path) -> Record {
    let bytes = fs::read(dir.join(OWN_FOLDER).join(RECORD)).unwrap_or_default();
    let mut record: Record = serde_json::from_slice(&bytes).unwrap_or_default();
    record.retain(|name, _| {
        Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
    });
    record
}

impl OutputFolder {
    /// Fails if one of these names is taken by something that we did not write.
    pub fn check<'a>(dir: &Path, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let record = read_record(dir);
        let in_the_way = names.into_iter().find_map(|name| {
            let path = dir.join(name);
            let blocker = path
                .ancestors()
                .skip(1)
                .find(|above| above.exists() && !above.is_dir())
                .map(Path::to_owned);
            blocker
                .or((path.symlink_metadata().is_ok() && !record.contains_key(name)).then_some(path))
        });
        match in_the_way {
            Some(path) => Err(Error::in_file(
                &path,
                "the judge did not write this, and will not overwrite it",
            )
            .help("move it away, or choose another folder with --out")),
            None => Ok(()),
        }
    }

    pub fn begin(dir: &Path) -> Result<Self> {
        let own = dir.join(OWN_FOLDER);
        fs::create_dir_all(&own).writing(dir)?;
        Workspace::remove_abandoned(&own);
        Ok(Self {
            dir: dir.to_owned(),
            staging: Workspace::inside(&own)?,
            staged: Record::new(),
        })
    }

    pub fn add(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.staging.path().join(name);
        let save = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let mut file = io::BufWriter::with_capacity(64 * 1024, File::create(&path)?);
            write(&mut file).and_then(|()| file.flush())
        };
        save().writing(&self.dir.join(name))?;
        self.staged.insert(name.to_owned(), vec![hash_file(&path)?]);
        Ok(())
    }

    /// Moves the new files in and our outdated ones out. A file of ours that someone has edited is kept under another
    /// name, which is returned.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        let own = self.dir.join(OWN_FOLDER);
        let lock = File::open(&own).writing(&own)?;
        let _ = lock.lock();
        Self::check(&self.dir, self.staged.keys().map(String::as_str))?;
        let save = |record: &Record| {
            write_atomically(&own.join(RECORD), |out| {
                Ok(serde_json::to_writer(out, record)?)
            })
        };
        let earlier = read_record(&self.dir);
        let mut both = earlier.clone();
        self.staged
            .iter()
            .for_each(|(name, hashes)| both.entry(name.clone()).or_default().extend(hashes));
        save(&both)?;
        let mut kept = Vec::new();
        for (name, hashes) in &both {
            let path = self.dir.join(name);
            let is_edited =
                path.exists() && !hash_file(&path).is_ok_and(|hash| hashes.contains(&hash));
            if !self.staged.contains_key(name) {
                let _ = (!is_edited).then(|| fs::remove_file(&path));
                continue;
            }
            if is_edited {
                let extension = path.extension().unwrap_or_default().to_string_lossy();
                let mut names =
                    (1..).map(|number| path.with_extension(format!("edited-{number}.{extension}")));
                let aside = names
                    .find(|other| other.symlink_metadata().is_err())
                    .unwrap_or_default();
                fs::rename(&path, &aside).writing(&aside)?;
                kept.push(aside);
            }
            fs::create_dir_all(path.parent().unwrap_or(&self.dir)).writing(&path)?;
            fs::rename(self.staging.path().join(name), &path).writing(&path)?;
        }
        save(&self.staged).map(|()| kept)
    }
}
