//! Finds the packages at the path that is to be imported.

use std::path::{Path, PathBuf};

use judge_course::{Course, is_archive};
use judge_model::error::{FileContext, Result};
use judge_model::names::{is_junk, name_of, natural_order};
use judge_model::package::ProblemPackage;

/// One package, or each in a folder of them. There is at least one.
pub fn read_packages(course: &Course, source: &Path) -> Result<Vec<ProblemPackage>> {
    let mut packages = Vec::new();
    for path in package_paths(source)? {
        packages.push(course.problem(&path.to_string_lossy())?);
    }
    Ok(packages)
}

/// The real paths of the packages and archives in `source`, in natural order. If it has none, `source` is the package.
fn package_paths(source: &Path) -> Result<Vec<PathBuf>> {
    let real = source.canonicalize().reading(source)?;
    if !real.is_dir() {
        return Ok(vec![real]);
    }
    let mut paths = Vec::new();
    for listing in Course::open(&real)?.discover()? {
        paths.extend(listing.dir.canonicalize().ok());
    }
    // A zip inside a package is one of its files, and no package of its own.
    let is_itself_a_package = paths.contains(&real);
    if !is_itself_a_package {
        for entry in real.read_dir().reading(source)?.flatten() {
            let path = entry.path();
            if is_archive(&path) && !is_junk(&name_of(&path)) {
                paths.push(path);
            }
        }
    }
    if paths.is_empty() {
        return Ok(vec![real]);
    }
    paths.sort_by(|left, right| natural_order(&left.to_string_lossy(), &right.to_string_lossy()));
    paths.dedup();
    Ok(paths)
}
