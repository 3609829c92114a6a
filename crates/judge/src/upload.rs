//! Reads the one person's work that a command was given, and puts a failure into words.

use std::path::Path;

use judge_course::class::{self, Upload, UploadError};
use judge_language::Languages;
use judge_model::error::{Error, Result};
use judge_model::settings::ArchiveLimits;
use judge_report::wording::InWords;

pub fn read(path: &Path, languages: &Languages, limits: ArchiveLimits) -> Result<Upload> {
    match class::read_upload(path, languages, limits) {
        Ok(upload) => Ok(upload),
        Err(UploadError::Io(error)) => Err(error),
        Err(UploadError::Unreadable(reason)) => Err(Error::in_file(path, reason.in_words())),
        Err(UploadError::UnreadablePart(file)) => Err(Error::in_file(path, file.in_words())),
    }
}
