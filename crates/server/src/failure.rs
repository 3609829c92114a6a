//! Why a request is not carried out.

use std::fmt::Display;
use std::io;

use axum::http::StatusCode;
use judge_model::error::{Blame, Error};
use rusqlite::ErrorCode;

pub type Outcome<T> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub status: StatusCode,
    /// For whoever asked, unless the failure is internal.
    pub message: String,
    pub retry_after_seconds: Option<u64>,
    /// A browser without scripts has no other copy of what was typed.
    pub typed_sources: Vec<String>,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self {
            status,
            message: message.to_string(),
            retry_after_seconds: None,
            typed_sources: Vec::new(),
        }
    }

    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn conflict(message: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    /// The same whether something is absent or hidden.
    pub fn not_found() -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "There is nothing here, or nothing that you may see.",
        )
    }

    pub fn too_many(message: impl Display, seconds: u64) -> Self {
        Self {
            retry_after_seconds: Some(seconds),
            ..Self::new(StatusCode::TOO_MANY_REQUESTS, message)
        }
    }

    pub fn busy() -> Self {
        Self {
            retry_after_seconds: Some(5),
            ..Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "The server is too busy. Try again in a few seconds.",
            )
        }
    }

    pub fn disk_full() -> Self {
        Self::new(
            StatusCode::INSUFFICIENT_STORAGE,
            "The server's disk is full or cannot be written to, so nothing was stored. Tell your teacher, and try again later.",
        )
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    pub fn is_internal(&self) -> bool {
        self.status == StatusCode::INTERNAL_SERVER_ERROR
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            // SQLite reports a quota or a limit on file size as a failed write.
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Self::disk_full(),
            Some(ErrorCode::DatabaseBusy) => Self::busy(),
            _ => Self::internal(format!("the database failed: {error}")),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Self::disk_full(),
            _ => Self::internal(error),
        }
    }
}

impl From<askama::Error> for Failure {
    fn from(error: askama::Error) -> Self {
        Self::internal(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.blame {
            Blame::Input | Blame::Check => Self::bad_request(error),
            Blame::Judge => Self::internal(error),
        }
    }
}

/// For the commands.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        if failure.status == StatusCode::INSUFFICIENT_STORAGE {
            return Self::judge("the server's database cannot be written to")
                .help("free some space on its disk");
        }
        if failure.status.is_client_error() {
            return Self::input(failure.message);
        }
        Self::judge(failure.message)
    }
}
