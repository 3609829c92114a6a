//! Reads one student's sources out of folders and archives, in memory and within the caps.

use std::io::{self, Read, Seek};

use flate2::read::MultiGzDecoder;
use judge_language::Languages;
use judge_model::packaging::{
    ExceededCap, NameOrigin, PackagingRepair, UnreadableFile, UnreadableReason,
};
use judge_model::settings::ArchiveLimits;
use zip::ZipArchive;
use zip::result::ZipError;

use super::archive::{ArchiveFormat, without_extension};
use super::caps::CapCounter;
use super::collector::{CollectedSoFar, FileCollector, UnpackedWork};
use super::download::Download;
use super::entry::{EntryKind, EntryName, ListedEntry, zip_entries, zip_names};
use super::file_kinds::junk_in;
use super::safe_path::safe_path;

/// In bytes. A larger zip waits in a temporary file.
const LARGEST_ZIP_IN_MEMORY: usize = 8 << 20;

pub struct Unpacker<'a> {
    /// An archive that is named after its owner is all of their work, so it makes no folder.
    owner: &'a str,
    caps: CapCounter,
    collector: FileCollector<'a>,
    /// How many archives lie around the entry that is being read.
    depth: usize,
    /// The file that went over a cap. Nothing is read after it.
    refusal: Option<UnreadableFile>,
}

enum Treatment {
    /// It is a source or an archive.
    Read,
    /// A program may turn out to need it.
    SetAside,
    Skip,
}

enum UnpackError {
    /// This file or archive is lost, and the student's others are still read.
    Damaged(io::Error),
    /// All of the student's work is refused.
    OverCap(ExceededCap),
}

type UnpackResult<T = ()> = Result<T, UnpackError>;

impl From<io::Error> for UnpackError {
    fn from(error: io::Error) -> Self {
        Self::Damaged(error)
    }
}

impl From<ZipError> for UnpackError {
    fn from(error: ZipError) -> Self {
        Self::Damaged(error.into())
    }
}

impl From<ExceededCap> for UnpackError {
    fn from(cap: ExceededCap) -> Self {
        Self::OverCap(cap)
    }
}

impl<'a> Unpacker<'a> {
    pub fn new(languages: &'a Languages, limits: ArchiveLimits, owner: &'a str) -> Self {
        Self {
            owner,
            caps: CapCounter::new(limits),
            collector: FileCollector::new(languages, limits.kept_files),
            depth: 0,
            refusal: None,
        }
    }

    /// Adds every entry of a download that is all one student's.
    pub fn add_all(&mut self, download: &mut Download) {
        for index in 0..download.entries.len() {
            let path = download.entries[index].path.clone();
            self.add_entry(download, index, &path);
        }
    }

    /// Adds one of the download's entries, under the path that the student gave it.
    pub fn add_entry(&mut self, download: &mut Download, index: usize, path: &str) {
        let mut entry = download.entries[index].clone();
        entry.path = path.to_owned();
        self.add_listed(&entry, || download.reader(index));
    }

    /// Adds an entry from anywhere. It is opened only if it is wanted.
    pub fn add_listed<R: Read>(
        &mut self,
        entry: &ListedEntry,
        open: impl FnOnce() -> io::Result<R>,
    ) {
        if self.refusal.is_some() {
            return;
        }
        let before = self.collector.so_far();
        if let Err(error) = self.read_listed(entry, open) {
            self.record_failure(&entry.path, error, before);
        }
    }

    pub fn add_archive(&mut self, format: ArchiveFormat, path: &str, reader: &mut dyn Read) {
        let before = self.collector.so_far();
        if let Err(error) = self.read_archive(format, path, reader) {
            self.record_failure(path, error, before);
        }
    }

    pub fn finish(self) -> UnpackedWork {
        match self.refusal {
            Some(refusal) => UnpackedWork::refused(refusal),
            None => self.collector.finish(),
        }
    }

    fn record_failure(&mut self, path: &str, error: UnpackError, before: CollectedSoFar) {
        match error {
            UnpackError::Damaged(error) => self.discard_damaged(path, &error, before),
            UnpackError::OverCap(cap) => {
                self.refusal = Some(UnreadableFile::new(path, UnreadableReason::OverCap(cap)));
            }
        }
    }

    /// Keeps nothing of an archive that broke halfway.
    fn discard_damaged(&mut self, path: &str, error: &io::Error, before: CollectedSoFar) {
        self.collector.go_back_to(before);
        let error = error.to_string();
        let reason = match ArchiveFormat::of_name(path) {
            Some(ArchiveFormat::Zip) => UnreadableReason::DamagedZip { error },
            _ => UnreadableReason::ReadFailed { error },
        };
        self.collector.add_unreadable(path, reason);
    }

    fn read_listed<R: Read>(
        &mut self,
        entry: &ListedEntry,
        open: impl FnOnce() -> io::Result<R>,
    ) -> UnpackResult {
        match self.count_and_choose(entry)? {
            Treatment::Read => self.read_entry(entry, &mut open()?)?,
            Treatment::SetAside => self.set_aside(entry, open().ok()),
            Treatment::Skip => {}
        }
        Ok(())
    }

    /// Counts an entry against the caps, and says what to do with it. One that is no source is accounted for.
    fn count_and_choose(&mut self, entry: &ListedEntry) -> UnpackResult<Treatment> {
        self.collector.add_guessed_names(&entry.guessed_encodings);
        let marked_path = match entry.kind {
            EntryKind::Folder => format!("{}/", entry.path),
            _ => entry.path.clone(),
        };
        if let Some(junk) = junk_in(&marked_path) {
            self.collector.add_junk(entry, junk);
        } else {
            self.caps.count_entry(entry.size)?;
            if self.collector.wants(entry) {
                return Ok(Treatment::Read);
            }
            self.collector.add_unwanted(entry);
        }
        if self.collector.would_set_aside(entry) {
            return Ok(Treatment::SetAside);
        }
        Ok(Treatment::Skip)
    }

    /// A picture that cannot be read is no reason to refuse the sources beside it. It stays listed as left out.
    fn set_aside(&mut self, entry: &ListedEntry, reader: Option<impl Read>) {
        if let Some(mut reader) = reader {
            self.collector
                .set_aside(&entry.path, entry.size, &mut reader)
                .ok();
        }
    }

    fn read_entry(&mut self, entry: &ListedEntry, reader: &mut dyn Read) -> UnpackResult {
        self.caps.take_back(entry.size);
        match ArchiveFormat::of_name(&entry.path) {
            Some(format) => self.read_archive(format, &entry.path, reader),
            None => self.read_source(&entry.path, reader),
        }
    }

    /// A damaged source spoils the archive that it is in. A damaged archive inside another spoils only itself.
    fn read_entry_of_archive(
        &mut self,
        entry: &ListedEntry,
        reader: &mut dyn Read,
    ) -> UnpackResult {
        let is_archive = ArchiveFormat::of_name(&entry.path).is_some();
        let before = self.collector.so_far();
        match self.read_entry(entry, reader) {
            Err(UnpackError::Damaged(error)) if is_archive => {
                self.discard_damaged(&entry.path, &error, before);
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn read_source(&mut self, path: &str, reader: &mut dyn Read) -> UnpackResult {
        let mut bytes = Vec::new();
        reader
            .take(self.caps.source_read_limit())
            .read_to_end(&mut bytes)?;
        self.caps
            .count_source(bytes.len() as u64, self.collector.source_count())?;
        self.collector.add_source(path, bytes);
        Ok(())
    }

    /// The archive's files go in a folder that is named after it.
    fn read_archive(
        &mut self,
        format: ArchiveFormat,
        path: &str,
        reader: &mut dyn Read,
    ) -> UnpackResult {
        if !self.caps.allows_archive_at(self.depth) {
            let reason = UnreadableReason::OverCap(ExceededCap::Nesting);
            self.collector.add_unreadable(path, reason);
            return Ok(());
        }
        let mut folder = without_extension(path);
        if self.depth == 0 && folder == self.owner {
            folder = "";
        } else {
            let archive = path.to_owned();
            self.collector
                .add_repair(PackagingRepair::Unpacked { archive });
        }
        self.depth += 1;
        let outcome = match format {
            ArchiveFormat::Zip => self.read_zip(reader, path, folder),
            ArchiveFormat::Tar => self.read_tar(reader, folder),
            ArchiveFormat::TarGz => self.read_tar(&mut MultiGzDecoder::new(reader), folder),
        };
        self.depth -= 1;
        outcome
    }

    fn read_zip(&mut self, reader: &mut dyn Read, path: &str, folder: &str) -> UnpackResult {
        // A zip's index is at its end, so it cannot be read as a stream.
        let mut copy = tempfile::spooled_tempfile(LARGEST_ZIP_IN_MEMORY);
        let size = io::copy(&mut reader.take(self.caps.read_limit()), &mut copy)?;
        self.caps.count_bytes(size)?;

        // A program may open the zip itself.
        if size <= LARGEST_ZIP_IN_MEMORY as u64 {
            copy.rewind()?;
            self.collector.set_aside(path, size, &mut copy)?;
        }

        let mut zip = ZipArchive::new(copy)?;
        let names = zip_names(&zip)?;
        self.report_odd_names(path, &names);
        if zip.has_duplicate_names() {
            let archive = path.to_owned();
            self.collector
                .add_repair(PackagingRepair::TookLastOfSameName { archive });
        }
        for (index, mut entry) in zip_entries(&zip, names).into_iter().enumerate() {
            entry.path = safe_path(&format!("{folder}/{}", entry.path));
            match self.count_and_choose(&entry)? {
                Treatment::Read => self.read_entry_of_archive(&entry, &mut zip.by_index(index)?)?,
                Treatment::SetAside => self.set_aside(&entry, zip.by_index(index).ok()),
                Treatment::Skip => {}
            }
        }
        Ok(())
    }

    fn report_odd_names(&mut self, zip_path: &str, names: &[EntryName]) {
        if names.iter().any(|name| !name.guessed_encodings.is_empty()) {
            let archive = zip_path.to_owned();
            self.collector
                .add_repair(PackagingRepair::ReadLegacyNames { archive });
        }
        if names.iter().any(EntryName::leads_outside) {
            let archive = zip_path.to_owned();
            self.collector
                .add_repair(PackagingRepair::KeptNamesInside { archive });
        }
    }

    fn read_tar(&mut self, reader: &mut dyn Read, folder: &str) -> UnpackResult {
        let counted_before = self.caps.bytes();
        let read_limit = self.caps.read_limit();
        let mut stream = reader.take(read_limit);
        let outcome = self.read_tar_entries(&mut stream, folder);

        // A tar has no index, so what was skipped has been unpacked too, and must count. The cap is checked first,
        // because a stream that was cut off at the cap looks damaged.
        let unpacked = read_limit - stream.limit();
        let counted = self.caps.bytes() - counted_before;
        self.caps.count_bytes(unpacked.saturating_sub(counted))?;
        outcome
    }

    fn read_tar_entries(&mut self, stream: &mut dyn Read, folder: &str) -> UnpackResult {
        let mut tar = tar::Archive::new(stream);
        for stored in tar.entries()? {
            let mut stored = stored?;
            let entry = tar_entry(&stored, folder);
            match self.count_and_choose(&entry)? {
                Treatment::Read => self.read_entry_of_archive(&entry, &mut stored)?,
                Treatment::SetAside => self.set_aside(&entry, Some(&mut stored)),
                Treatment::Skip => {}
            }
        }
        // The checksum of a compressed tar comes last.
        io::copy(tar.into_inner(), &mut io::sink())?;
        Ok(())
    }
}

fn tar_entry(stored: &tar::Entry<'_, impl Read>, folder: &str) -> ListedEntry {
    let kind = match stored.header().entry_type() {
        tar::EntryType::Regular | tar::EntryType::Continuous => EntryKind::File,
        tar::EntryType::Symlink | tar::EntryType::Link => EntryKind::Link,
        _ => EntryKind::Folder,
    };
    let mut name = EntryName::decode(&stored.path_bytes(), NameOrigin::Tar);
    name.text = format!("{folder}/{}", name.text);
    ListedEntry::new(name, kind, stored.size())
}
