//! The names under which a new test's files wait, and the mark that these leave if adding the test is cut short.
//!
//! Two files cannot appear in one step. So both are written under hidden names, the answer first, and are then renamed
//! in the same order. A test exists once its input does.

use std::path::{Path, PathBuf};

/// `.4.in.adding` for `4.in`.
pub fn waiting_path(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!(".{name}.adding"))
}

/// Whether this answer was renamed, and its input is still waiting.
pub fn is_left_over(answer: &Path) -> bool {
    waiting_path(&answer.with_extension("in")).exists() && !waiting_path(answer).exists()
}
