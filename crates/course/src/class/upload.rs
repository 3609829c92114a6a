//! Reads one person's work, where there is no class around it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use judge_language::Languages;
use judge_model::error::{Error, FileContext};
use judge_model::packaging::{
    ExceededCap, NameOrigin, PackagingRepair, UnreadableFile, UnreadableReason,
};
use judge_model::problem::Problem;
use judge_model::repair::Repair;
use judge_model::settings::{ArchiveLimits, KeptFiles};
use judge_model::submission::{Entry, SourceFile, Submission};

use super::archive::{ArchiveFormat, without_extension};
use super::collector::UnpackedWork;
use super::download::Download;
use super::entry::{EntryKind, EntryName, ListedEntry};
use super::guessed_encodings::GuessedEncodings;
use super::unpacker::Unpacker;

#[derive(Default)]
pub struct Upload {
    pub submission: Submission,
    pub guessed_encodings: GuessedEncodings,
}

/// Why an upload gave no files.
#[derive(Debug)]
pub enum UploadError {
    /// The path cannot be opened or read.
    Io(Error),
    /// The upload as a whole is refused.
    Unreadable(UnreadableReason),
    /// It holds no source, and this file in it may be the work.
    UnreadablePart(UnreadableFile),
}

impl From<Error> for UploadError {
    fn from(error: Error) -> Self {
        Self::Io(error)
    }
}

/// Reads a source file, a folder, an archive or an executable.
pub fn read_upload(
    path: &Path,
    languages: &Languages,
    limits: ArchiveLimits,
) -> Result<Upload, UploadError> {
    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut unpacker = Unpacker::new(languages, limits, without_extension(&own_name));
    if fs::metadata(path).reading(path)?.is_dir() {
        unpacker.add_all(&mut Download::open(path)?);
    } else if let Some(format) = ArchiveFormat::of_file(path) {
        unpacker.add_archive(format, &own_name, &mut File::open(path).reading(path)?);
    } else {
        let work = UnpackedWork {
            files: vec![SourceFile::new(&*own_name, read_within_cap(path, limits)?)],
            ..UnpackedWork::default()
        };
        return Ok(upload_of(path.display().to_string(), work));
    }
    finish_upload(unpacker, &own_name, path.display().to_string())
}

/// Reads the files of one submission to the server.
pub fn read_sent_files(
    files: &[SourceFile],
    problem: &Problem,
    languages: &Languages,
    mut limits: ArchiveLimits,
) -> Result<Submission, UploadError> {
    if problem.has_shell_lines() {
        limits.kept_files = KeptFiles::DataAndProjectFiles;
    }
    let own_name = match files {
        [only] => only.path.as_str(),
        _ => "",
    };
    let mut unpacker = Unpacker::new(languages, limits, without_extension(own_name));
    for file in files {
        let name = EntryName::decode(file.path.as_bytes(), NameOrigin::Folder);
        let entry = ListedEntry::new(name, EntryKind::File, file.bytes.len() as u64);
        unpacker.add_listed(&entry, || Ok(&*file.bytes));
    }
    let upload = finish_upload(unpacker, own_name, "the submission".to_owned())?;
    Ok(Submission {
        entry: Entry::likely_called(problem.names().cloned()),
        ..upload.submission
    })
}

/// `own_name` is that of the file or folder which is the whole upload. `name` is what reports call it.
fn finish_upload(
    unpacker: Unpacker<'_>,
    own_name: &str,
    name: String,
) -> Result<Upload, UploadError> {
    let mut work = unpacker.finish();
    if work.files.is_empty() && !work.unreadable.is_empty() {
        let first = work.unreadable.remove(0);
        if first.path.is_empty() || first.path == own_name {
            return Err(UploadError::Unreadable(first.reason));
        }
        return Err(UploadError::UnreadablePart(first));
    }
    Ok(upload_of(name, work))
}

fn read_within_cap(path: &Path, limits: ArchiveLimits) -> Result<Vec<u8>, UploadError> {
    let file = File::open(path).reading(path)?;
    let mut bytes = Vec::new();
    // One byte more is read, so that going over is noticed.
    let mut capped = file.take(limits.max_size.0.saturating_add(1));
    if let Err(error) = capped.read_to_end(&mut bytes) {
        return Err(UploadError::Io(Error::in_file(path, error)));
    }
    if bytes.len() as u64 > limits.max_size.0 {
        let cap = ExceededCap::UnpackedSize(limits.max_size);
        return Err(UploadError::Unreadable(UnreadableReason::OverCap(cap)));
    }
    Ok(bytes)
}

fn upload_of(name: String, work: UnpackedWork) -> Upload {
    let mut repairs = work.repairs;
    for file in work.unreadable {
        repairs.push(PackagingRepair::LeftOutUnreadable(file));
    }
    Upload {
        submission: Submission {
            name,
            files: work.files,
            beside: work.beside,
            repairs: repairs.into_iter().map(Repair::Packaging).collect(),
            ..Submission::default()
        },
        guessed_encodings: work.guessed_encodings,
    }
}
