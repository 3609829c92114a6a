//! Checks that a package's links stay inside it.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use judge_model::error::{Error, FileContext, Result};

/// Fails if `path`, or anything in it, leads out of the package at `root` or is not a plain file or folder.
pub(crate) fn check_inside(root: &Path, path: &Path) -> Result<()> {
    let real_root = root.canonicalize().reading(root)?;
    for entry in WalkDir::new(path).follow_links(true) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => return Err(cannot_be_reached(error.path().unwrap_or(path))),
        };
        let is_plain = entry.file_type().is_file() || entry.file_type().is_dir();
        if !is_plain || leads_outside(&entry, &real_root) {
            return Err(
                Error::in_file(entry.path(), "this leads outside the package")
                    .help("replace it with a copy of what it points to"),
            );
        }
    }
    Ok(())
}

fn leads_outside(entry: &DirEntry, real_root: &Path) -> bool {
    // The entry's folder has been checked already, so an entry that is no link lies inside too.
    if entry.depth() > 0 && !entry.path_is_symlink() {
        return false;
    }
    match entry.path().canonicalize() {
        Ok(real_path) => !real_path.starts_with(real_root),
        Err(_) => true,
    }
}

fn cannot_be_reached(path: &Path) -> Error {
    if path.is_symlink() {
        Error::in_file(path, "this link is broken, or leads outside the package")
            .help("replace it with a file")
    } else {
        Error::in_file(path, "this is missing from the package, or cannot be read")
            .help("get the package again")
    }
}
