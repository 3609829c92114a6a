//! Where a problem lies, and the id that follows from that.

use std::path::{Path, PathBuf};

use crate::package::is_archive;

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
