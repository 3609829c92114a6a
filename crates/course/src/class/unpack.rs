//! Collects one student's source files from folders and archives, in memory and within the caps.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek};

use super::Student;
use super::archive::{Format, decode_names, safe_path, without_extension, zip_names};
use super::copies;
use super::download::{Download, Entry, Kind, list_zip};
use super::sorts::{is_clutter, is_scaffolding, junk_in, unsupported};
use judge_language::Languages;
use judge_model::settings::ArchiveLimits;
use judge_model::submission::{SourceFile, extension};
use judge_model::text::list;
use judge_model::units::Size;

/// A larger nested zip waits in a temporary file.
const LARGEST_ZIP_IN_MEMORY: usize = 8 << 20;

/// Reading stopped.
enum Stop {
    /// For this file or archive.
    Damaged(io::Error),
    /// For the student.
    Capped(String),
}

impl<E: Into<io::Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Damaged(error.into())
    }
}

pub struct Unpacker<'a> {
    languages: &'a Languages,
    limits: ArchiveLimits,
    /// An archive of this name is all of the work, so it makes no folder.
    owner: &'a str,
    bytes: u64,
    source_bytes: u64,
    entries: usize,
    depth: usize,
    found: Student,
    refusal: Option<(String, String)>,
    junk: BTreeSet<String>,
    /// Neither sources nor archives, or sources in a build folder.
    others: Vec<String>,
}

fn over_cap(what: String, key: &str) -> String {
    format!("{what}; {key} under [archives] in judge.toml raises the cap")
}

impl<'a> Unpacker<'a> {
    pub fn new(languages: &'a Languages, limits: ArchiveLimits, owner: &'a str) -> Self {
        let (found, junk, others) = Default::default();
        Self {
            languages,
            limits,
            owner,
            bytes: 0,
            source_bytes: 0,
            entries: 0,
            depth: 0,
            found,
            refusal: None,
            junk,
            others,
        }
    }

    pub fn finish(self) -> Student {
        let mut found = self.found;
        if let Some(refusal) = self.refusal {
            // Part of a project would be graded as a broken one.
            return Student {
                unreadable: vec![refusal],
                ..Student::default()
            };
        }
        if !self.junk.is_empty() {
            found
                .repairs
                .push(format!("left out {}", list(&self.junk, 6)));
        }
        if found.files.is_empty() && found.unreadable.is_empty() {
            let reason = |path: &str| {
                match junk_in(path) {
                Some(junk) => format!("lies in {junk}, which is taken for a tool's output; move it out"),
                None => "is not a source file that can be graded; ask for the source, or grade it by hand".to_owned(),
            }
            };
            let work = self.others.into_iter().filter(|path| !is_scaffolding(path));
            found
                .unreadable
                .extend(work.take(5).map(|path| (path.clone(), reason(&path))));
        } else if !self.others.is_empty() {
            found.repairs.push(format!(
                "left out what is not source: {}",
                list(&self.others, 4)
            ));
            found.others = self
                .others
                .into_iter()
                .filter(|path| !is_scaffolding(path))
                .collect();
        }
        found.files = copies::settle(found.files, &mut found.repairs);
        found
    }

    pub fn add_entry(&mut self, download: &mut Download, index: usize, path: &str) {
        let entry = Entry {
            path: path.to_owned(),
            ..download.entries[index]
        };
        self.guarded(path, |this| match this.admit(&entry)? {
            true => this.read(&entry, &mut download.reader(index)?),
            false => Ok(()),
        });
    }

    pub fn add_archive(&mut self, format: Format, path: &str, reader: &mut dyn Read) {
        self.guarded(path, |this| this.open(format, path, reader));
    }

    pub fn read_whole(&self, reader: impl Read) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        reader
            .take(self.room())
            .read_to_end(&mut bytes)
            .map_err(|error| error.to_string())?;
        if bytes.len() as u64 > self.limits.max_size.0 {
            Err(self.too_large())
        } else {
            Ok(bytes)
        }
    }

    /// Keeps a failure to the file that it concerns, and keeps nothing of an archive that breaks halfway.
    fn guarded(&mut self, path: &str, read: impl FnOnce(&mut Self) -> Result<(), Stop>) {
        if self.refusal.is_some() {
            return;
        }
        let (files, repairs, depth) =
            (self.found.files.len(), self.found.repairs.len(), self.depth);
        match read(self) {
            Ok(()) => {}
            Err(Stop::Capped(reason)) => self.refusal = Some((path.to_owned(), reason)),
            Err(Stop::Damaged(error)) => {
                self.found.files.truncate(files);
                self.found.repairs.truncate(repairs);
                let what = if Format::of_name(path) == Some(Format::Zip) {
                    "is not a readable zip"
                } else {
                    "cannot be read"
                };
                self.set_aside(path, format!("{what} ({error}); ask for it again"));
            }
        }
        self.depth = depth;
    }

    fn set_aside(&mut self, path: &str, reason: impl Into<String>) {
        self.found.unreadable.push((path.to_owned(), reason.into()));
    }

    fn too_large(&self) -> String {
        over_cap(
            format!("unpacks to more than {}", self.limits.max_size),
            "max-size",
        )
    }

    /// One byte more than may still be read, so that going over is noticed.
    fn room(&self) -> u64 {
        self.limits
            .max_size
            .0
            .saturating_sub(self.bytes)
            .saturating_add(1)
    }

    fn charge(&mut self, bytes: u64) -> Result<(), Stop> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.limits.max_size.0 {
            Err(Stop::Capped(self.too_large()))
        } else {
            Ok(())
        }
    }

    /// `sum.py.txt` is how a source gets past Notepad, or past a site's list of file types.
    fn source_name<'p>(&self, path: &'p str) -> Option<&'p str> {
        let inner = Some(without_extension(path)).filter(|_| extension(path) == "txt");
        Some(inner.unwrap_or(path)).filter(|name| self.languages.is_source(name))
    }

    /// Counts an entry, and says whether it is worth reading.
    fn admit(&mut self, entry: &Entry) -> Result<bool, Stop> {
        let path = &entry.path;
        let is_wanted = self.source_name(path).is_some() || Format::of_name(path).is_some();
        if let Some(junk) = junk_in(&if entry.kind == Kind::Folder {
            format!("{path}/")
        } else {
            path.clone()
        }) {
            if is_wanted
                && self.others.len() < 5
                && !path.split('/').any(is_clutter)
                && junk != "obj/"
            {
                self.others.push(path.clone());
            }
            // Every clone has these, so they are no news.
            self.junk
                .extend(Some(junk.to_owned()).filter(|junk| !junk.starts_with(".git")));
            return Ok(false);
        }
        self.entries += 1;
        if self.entries > self.limits.max_entries {
            return Err(Stop::Capped(over_cap(
                format!("holds more than {} files", self.limits.max_entries),
                "max-entries",
            )));
        }
        self.charge(entry.size)?;
        match (entry.kind, unsupported(path)) {
            (Kind::Folder, _) => {}
            (Kind::File, _) if is_wanted => return Ok(true),
            (Kind::File, Some(reason)) => self.set_aside(path, reason),
            (Kind::Link, _) if is_wanted || extension(path).is_empty() => {
                self.set_aside(
                    path,
                    "is a link, which is never followed; ask for the file itself",
                );
            }
            (Kind::Closed, _) => self.set_aside(
                path,
                "cannot be opened; check that it is a plain file or folder, and its permissions",
            ),
            (Kind::File | Kind::Link, _) => self.others.push(path.clone()),
        }
        Ok(false)
    }

    fn read(&mut self, entry: &Entry, reader: &mut dyn Read) -> Result<(), Stop> {
        // The declared size makes for a quick refusal, but what counts is what comes out.
        self.bytes -= entry.size;
        if let Some(format) = Format::of_name(&entry.path) {
            return self.open(format, &entry.path, reader);
        }
        // Sources stay in memory until the whole class is graded, and each is compared with the others.
        let most_bytes = Size((self.limits.max_size.0 / 32).max(8 << 20));
        let most_files = (self.limits.max_entries / 10).max(1000);
        let mut bytes = Vec::new();
        reader
            .take(self.room().min(most_bytes.0 + 1))
            .read_to_end(&mut bytes)?;
        self.charge(bytes.len() as u64)?;
        self.source_bytes += bytes.len() as u64;
        if self.source_bytes > most_bytes.0 {
            return Err(Stop::Capped(over_cap(
                format!("brings the sources to more than {most_bytes}"),
                "max-size",
            )));
        }
        if self.found.files.len() >= most_files {
            return Err(Stop::Capped(over_cap(
                format!("holds more than {most_files} source files"),
                "max-entries",
            )));
        }
        let path = self.source_name(&entry.path).unwrap_or(&entry.path);
        if path != entry.path {
            self.found
                .repairs
                .push(format!("read {} as {path}", entry.path));
        }
        self.found.files.push(SourceFile::new(path, bytes));
        Ok(())
    }

    fn open(&mut self, format: Format, path: &str, reader: &mut dyn Read) -> Result<(), Stop> {
        if self.depth >= self.limits.max_nesting {
            self.set_aside(
                path,
                over_cap("is nested too deeply".to_owned(), "max-nesting"),
            );
            return Ok(());
        }
        let folder =
            Some(without_extension(path)).filter(|stem| self.depth > 0 || *stem != self.owner);
        self.found
            .repairs
            .extend(folder.map(|_| format!("unpacked {path}")));
        self.depth += 1;
        let folder = folder.unwrap_or_default();
        match format {
            Format::Zip => {
                let mut copy = tempfile::spooled_tempfile(LARGEST_ZIP_IN_MEMORY);
                let size = io::copy(&mut reader.take(self.room()), &mut copy)?;
                self.charge(size)?;
                self.open_zip(copy, path, folder)?;
            }
            Format::Tar => self.open_tar(reader, folder)?,
            Format::TarGz => {
                self.open_tar(&mut flate2::read::MultiGzDecoder::new(reader), folder)?
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Reads an archive's entry. An archive inside it may break without harm to the rest.
    fn read_inner(&mut self, entry: &Entry, reader: &mut dyn Read) -> Result<(), Stop> {
        if Format::of_name(&entry.path).is_none() {
            return self.read(entry, reader);
        }
        self.guarded(&entry.path, |this| this.read(entry, reader));
        self.refusal
            .take()
            .map_or(Ok(()), |(_, reason)| Err(Stop::Capped(reason)))
    }

    fn open_zip(&mut self, reader: impl Read + Seek, path: &str, folder: &str) -> Result<(), Stop> {
        let mut zip = zip::ZipArchive::new(reader)?;
        let (names, is_legacy) = zip_names(&zip);
        if is_legacy {
            self.found
                .repairs
                .push(format!("read the names in {path} from a legacy encoding"));
        }
        if names
            .iter()
            .any(|name| name.starts_with('/') || name.split(['/', '\\']).any(|part| part == ".."))
        {
            self.found
                .repairs
                .push(format!("kept inside {path} the names that led out of it"));
        }
        if zip.has_duplicate_names() {
            self.found.repairs.push(format!(
                "took the last of the entries with the same name in {path}"
            ));
        }
        for (index, entry) in list_zip(&zip, &names).into_iter().enumerate() {
            let entry = Entry {
                path: safe_path(&format!("{folder}/{}", entry.path)),
                ..entry
            };
            if self.admit(&entry)? {
                self.read_inner(&entry, &mut zip.by_index(index)?)?;
            }
        }
        Ok(())
    }

    fn open_tar(&mut self, reader: &mut dyn Read, folder: &str) -> Result<(), Stop> {
        // A tar has no index, so what is skipped is unpacked too, and must count.
        let (before, room) = (self.bytes, self.room());
        let mut tar = tar::Archive::new(reader.take(room));
        let outcome = tar.entries()?.try_for_each(|inner| {
            let mut inner = inner?;
            let kind = match inner.header().entry_type() {
                tar::EntryType::Regular | tar::EntryType::Continuous => Kind::File,
                tar::EntryType::Symlink | tar::EntryType::Link => Kind::Link,
                _ => Kind::Folder,
            };
            let path = safe_path(&format!(
                "{folder}/{}",
                decode_names(&[&inner.path_bytes()]).concat()
            ));
            let entry = Entry {
                path,
                kind,
                size: inner.size(),
            };
            if self.admit(&entry)? {
                self.read_inner(&entry, &mut inner)
            } else {
                Ok(())
            }
        });
        let mut rest = tar.into_inner();
        // The checksum comes last.
        let outcome = outcome.and_then(|()| Ok(io::copy(&mut rest, &mut io::sink()).map(drop)?));
        self.charge((room - rest.limit()).saturating_sub(self.bytes - before))?;
        outcome
    }
}
