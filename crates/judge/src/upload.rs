//! Reads the one person's work that a command was given, and puts a failure into words.

use std::path::Path;

use judge_course::class::{self, Upload, UploadError};
use judge_language::Languages;
use judge_model::error::{Error, Result};
use judge_model::settings::ArchiveLimits;
use judge_report::wording::InWords;

pub fn read(path: &Path, languages: &Languages, limits: ArchiveLimits) -> Result<Upload> {
    class::read_upload(path, languages, limits).map_err(|error| as_error(path, error))
}

pub fn as_error(path: &Path, error: UploadError) -> Error {
    match error {
        UploadError::Io(error) => error,
        UploadError::Unreadable(reason) => Error::in_file(path, reason.in_words()),
        UploadError::UnreadablePart(file) => Error::in_file(path, file.in_words()),
    }
}
