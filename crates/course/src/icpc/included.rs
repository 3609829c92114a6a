//! Reads `include/`, whose files are laid over each submission's.

use std::path::PathBuf;

use super::icpc_package::IcpcPackage;
use super::{list_folder, our_language};
use crate::files::has_extension;
use crate::package::{check_inside, unsupported};
use judge_model::error::Result;

const NON_SOURCE_EXTENSIONS: [&str; 10] = [
    "txt", "dat", "in", "csv", "json", "bin", "a", "o", "so", "jar",
];

/// Each folder in `include/`, with our name for its language or `default`.
pub(super) fn folders(package: &IcpcPackage<'_>) -> Result<Vec<(String, PathBuf)>> {
    let mut folders = Vec::new();
    for folder in list_folder(&package.dir.join("include"))? {
        if !folder.path.is_dir() {
            continue;
        }
        check_inside(package.dir, &folder.path)?;
        for file in list_folder(&folder.path)? {
            if has_extension(&file.name, &NON_SOURCE_EXTENSIONS) {
                let feature = "an included file that is not source code";
                return Err(unsupported(&file.path, feature));
            }
        }
        folders.push((our_language(&folder.name), folder.path));
    }
    Ok(folders)
}
