//! What people add to the tests' results: points for a rubric's items, and comments.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::job::HashedFile;
use crate::score::Number;

const VERSION_DIGITS: usize = 8;

/// Field names are the JSON interface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RubricItem {
    pub name: String,
    pub max_score: Number,
    pub description: String,
}

/// One student's result on one item. Field names are the JSON interface.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ItemMark {
    pub item: String,
    /// Nothing until it has been marked.
    pub score: Option<Number>,
    pub max_score: Number,
    pub comments: Vec<String>,
    /// The sources that the mark was given for.
    pub marked_version: Option<WorkVersion>,
    /// They are no longer the sources that are graded.
    pub sources_changed: bool,
}

impl ItemMark {
    pub fn is_blank(&self) -> bool {
        self.score.is_none() && self.comments.is_empty()
    }
}

/// A short name for the contents of a submission's files. Its letter keeps spreadsheets from taking it for a number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkVersion(pub String);

impl WorkVersion {
    /// The files' names do not count, since a course site renames a file that is handed in again.
    pub fn of(files: &[HashedFile]) -> Self {
        let mut hashes: Vec<String> = files.iter().map(|file| file.hash.to_string()).collect();
        hashes.sort();
        let hash = Digest::of(&hashes).to_string();
        Self(format!("v{}", &hash[..VERSION_DIGITS]))
    }
}

pub fn points_of_rubric(items: &[RubricItem]) -> f64 {
    items.iter().map(|item| item.max_score.0).sum()
}
