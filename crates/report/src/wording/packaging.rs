//! Words for what was found, and what was done, while a student's files were unpacked and matched to problems.

use judge_model::packaging::{UnmatchedFile, UnreadableFile};

use super::InWords;

/// Serves `PackagingRepair`, `UnreadableReason` and `UnmatchedReason`, which are texts.
impl InWords for String {
    fn in_words(&self) -> String {
        self.clone()
    }
}

impl InWords for UnreadableFile {
    fn in_words(&self) -> String {
        format!("{} {}", self.path, self.reason.in_words())
    }
}

impl InWords for UnmatchedFile {
    fn in_words(&self) -> String {
        format!("{} {}", self.file, self.reason.in_words())
    }
}
