//! Where a problem lies, and the id that follows from that.

use std::path::{Path, PathBuf};

use judge_model::submission::{file_name, stem};

use crate::package::{is_archive, is_named_like_archive};

/// A problem that has been found but not yet read, so that one broken problem does not stop work on another.
pub struct Listing {
    pub id: String,
    /// The problem's folder or zip.
    pub dir: PathBuf,
}

impl Listing {
    pub(crate) fn at(path: &Path) -> Self {
        Self {
            id: without_polygon_revision(&own_name(path)).to_owned(),
            dir: path.to_owned(),
        }
    }
}

/// Whether a problem at this path would have this id. The disk is not asked, since the path may start elsewhere.
pub(crate) fn path_gives_id(path: &str, id: &str) -> bool {
    let name = file_name(path.trim_end_matches('/'));
    if name == id || without_polygon_revision(name) == id {
        return true;
    }
    is_named_like_archive(Path::new(name)) && without_polygon_revision(stem(name)) == id
}

/// A folder's name, or a zip's without its extension.
fn own_name(path: &Path) -> String {
    // A path such as `.` does not say what its folder is called.
    let named_path = match path.file_name() {
        Some(_) => path.to_owned(),
        None => path.canonicalize().unwrap_or_default(),
    };
    let name = if is_archive(path) {
        named_path.file_stem()
    } else {
        named_path.file_name()
    };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// Turns `name-7$linux` into `name`. Polygon gives that name to the download of a problem's seventh revision.
fn without_polygon_revision(name: &str) -> &str {
    if let Some((name_and_revision, _system)) = name.rsplit_once('$')
        && let Some((bare_name, _revision)) = name_and_revision.rsplit_once('-')
    {
        return bare_name;
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_the_id_of_its_folder_or_zip() {
        for path in [
            "sum",
            "week-1/sum/",
            "contest/sum.zip",
            "a/sum.kpp",
            "a/sum-7$linux",
            "a/sum-7$linux.zip",
        ] {
            assert!(path_gives_id(path, "sum"), "{path}");
        }
        for path in ["sum/gcd", "a/sum.2", "a/sum-7.zip"] {
            assert!(!path_gives_id(path, "sum"), "{path}");
        }
    }
}
