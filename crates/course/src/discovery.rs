//! Searches a course's folders for problems.

use std::path::Path;

use walkdir::WalkDir;

use crate::files::list_folder;
use crate::formats::is_marked_as_problem;
use crate::listing::Listing;
use crate::package::is_archive;
use crate::plain;
use judge_model::error::{FileContext, Result};
use judge_model::names::{is_junk, natural_order};

/// How many folders below `problems/` a problem may lie, counting its own.
pub(crate) const MAX_DEPTH: usize = 12;

/// The problems under `problems/`, in natural order of their paths.
pub(crate) fn search_problems_folder(top: &Path) -> Result<Vec<Listing>> {
    let mut found = Vec::new();
    let mut walk = WalkDir::new(top)
        .follow_links(true)
        .max_depth(MAX_DEPTH)
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // A folder that cannot be searched may hold problems. A broken link holds none.
            Err(error) if error.path().is_some_and(Path::is_dir) => return Err(error).reading(top),
            Err(_) => continue,
        };
        let path = entry.path();
        let is_below_top = entry.depth() > 0;
        if !entry.file_type().is_dir() {
            if is_archive(path) && !is_unpacked_beside(path) {
                found.push(Listing::at(path));
            }
        } else if is_below_top && is_junk(&entry.file_name().to_string_lossy()) {
            walk.skip_current_dir();
        } else if is_marked_as_problem(path) || (is_below_top && plain::is_problem(path)) {
            found.push(Listing::at(path));
            walk.skip_current_dir();
        }
    }
    found.sort_by(|left, right| {
        natural_order(&left.dir.to_string_lossy(), &right.dir.to_string_lossy())
    });
    Ok(found)
}

/// Finds the problems of a course that has no `problems` folder. We may then be anywhere on the disk, so only
/// `folder` and the folders directly in it are looked at.
pub(crate) fn search_close_by(folder: &Path) -> Vec<Listing> {
    if is_marked_as_problem(folder) {
        return vec![Listing::at(folder)];
    }
    let mut found = Vec::new();
    for entry in list_folder(folder).unwrap_or_default() {
        if entry.path.is_dir() && is_marked_as_problem(&entry.path) {
            found.push(Listing::at(&entry.path));
        }
    }
    found
}

/// Whether a folder of the same name lies beside the zip. That folder is then the problem.
fn is_unpacked_beside(zip: &Path) -> bool {
    zip.with_extension("").is_dir()
}
