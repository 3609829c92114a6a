//! What a worker is told to do. Both of these travel as JSON files, named by their hashes.

use std::path::PathBuf;

use judge_model::digest::Digest;
use judge_model::evidence::EvidenceSize;
use judge_model::job::{CourseLanguages, HashedFile, TestSelection};
use judge_model::problem::{OwnInput, Problem};
use judge_model::submission::Submission;
use serde::{Deserialize, Serialize};

/// The part of a job that differs from one submission to the next.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub bundle: Digest,
    pub submission: Submission<HashedFile>,
    pub tests: TestSelection,
    /// It is run in place of the problem's tests.
    pub own_input: Option<OwnInput>,
    pub evidence: EvidenceSize,
    pub uses_cached_results: bool,
    /// Each test's result is sent as soon as it is known.
    pub sends_progress: bool,
}

/// A problem that needs no course's folder.
#[derive(Serialize, Deserialize)]
pub struct Bundle {
    /// Its paths are empty.
    pub problem: Problem,
    /// One for each of `Problem::paths_mut`, in that order.
    pub parts: Vec<BundlePart>,
    pub languages: CourseLanguages,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BundlePart {
    /// Where the teacher has it, for messages. Only code has this.
    pub origin: Option<PathBuf>,
    /// That of the file or the folder.
    pub name: String,
    /// Their paths start with `name`. A folder's end in a slash. With none, there is nothing at that name.
    pub files: Vec<HashedFile>,
    /// The paths of those that a test may run.
    pub executables: Vec<String>,
}
