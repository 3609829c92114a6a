//! Where the user's cache is and how large it may grow. All courses share it, so the environment says both.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use judge_model::error::{Error, Result};
use judge_model::units::Size;

const MAX_SIZE_VARIABLE: &str = "JUDGE_CACHE_MAX_SIZE";
const DEFAULT_MAX_SIZE: Size = Size::mib(2048);

pub struct CacheSettings {
    /// Nothing for a user without a home folder.
    pub dir: Option<PathBuf>,
    pub max_size: Size,
}

impl CacheSettings {
    pub fn from_environment() -> Result<Self> {
        Ok(Self {
            dir: Self::dir(),
            max_size: max_size()?,
        })
    }

    pub(crate) fn dir() -> Option<PathBuf> {
        if let Some(dir) = variable("JUDGE_CACHE_DIR") {
            return Some(dir.into());
        }
        let user_caches = match variable("XDG_CACHE_HOME") {
            Some(dir) => dir.into(),
            None => env::home_dir()?.join(".cache"),
        };
        Some(user_caches.join("judge"))
    }
}

fn max_size() -> Result<Size> {
    let Some(text) = variable(MAX_SIZE_VARIABLE) else {
        return Ok(DEFAULT_MAX_SIZE);
    };
    text.to_string_lossy().parse().map_err(|complaint| {
        Error::input(format!("{MAX_SIZE_VARIABLE}: {complaint}")).help("correct it, or unset it")
    })
}

/// An environment variable, or `None` if it is unset or empty.
fn variable(name: &str) -> Option<OsString> {
    let value = env::var_os(name)?;
    if value.is_empty() {
        return None;
    }
    Some(value)
}
