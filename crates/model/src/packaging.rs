//! What was found, and what was done, while a student's files were unpacked and matched to problems.

use serde::{Deserialize, Serialize};

pub type PackagingRepair = String;
pub type UnreadableReason = String;
pub type UnmatchedReason = String;

/// Something that may hold work, but cannot be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnreadableFile {
    pub path: String,
    pub reason: UnreadableReason,
}

/// Work that fits no problem, or more than one.
#[derive(Clone, Debug)]
pub struct UnmatchedFile {
    pub file: String,
    pub reason: UnmatchedReason,
    /// The ids of the problems that it may be meant for.
    pub suggestions: Vec<String>,
}
