//! What all foreign formats share. A package is a stranger's folder or zip, so no path in it may lead outside.

mod links;
mod optional_program;
mod unzip;

use std::fmt::Display;
use std::path::Path;

pub(crate) use self::links::check_inside;
pub(crate) use self::optional_program::{PYTHON_2, left_out_warning, optional_program};
pub use self::unzip::is_archive;
pub(crate) use self::unzip::{is_named_like_archive, unpack};
use crate::files::read_text;
use judge_model::error::{Error, Result};
use judge_model::units::Time;

/// The time limit for a package's checkers and other helpers, where it states none.
pub(crate) const DEFAULT_HELPER_TIME: Time = Time::millis(60_000);

/// The error for a feature of the format that we do not have.
pub(crate) fn unsupported(file: &Path, feature: impl Display) -> Error {
    Error::in_file(file, format!("{feature} is not supported"))
        .help("it could change verdicts, so the package is not judged")
}

/// Reads a small text file of the package at `root`, if the package has that file.
pub(crate) fn read_optional(root: &Path, file: &Path) -> Result<Option<String>> {
    if file.symlink_metadata().is_err() {
        return Ok(None);
    }
    check_inside(root, file)?;
    Ok(Some(read_text(file)?))
}
