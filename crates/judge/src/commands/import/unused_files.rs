//! Lists the files of a package that the imported problem makes no use of.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use judge_model::checks::Check;
use judge_model::names::{is_junk, name_of};
use judge_model::package::ProblemPackage;
use judge_model::text::list;
use walkdir::WalkDir;

use crate::package_writing::StatementCopy;

use crate::package_writing::program_files::program_paths;

const MOST_LISTED: usize = 20;
/// What these say is in the new `problem.toml`.
const SETTINGS_FILES: [&str; 8] = [
    "problem.toml",
    "cases.toml",
    "problem.yaml",
    "problem.xml",
    "domjudge-problem.ini",
    "testdata.yaml",
    "test_group.yaml",
    "submissions.yaml",
];

/// A note that lists the unused files, if there are any.
pub fn note(package: &ProblemPackage, statement: &StatementCopy) -> Option<String> {
    let unused = unused_names(&package.dir, &used_paths(package, statement));
    if unused.is_empty() {
        return None;
    }
    Some(format!(
        "these were not copied: {}",
        list(unused, MOST_LISTED)
    ))
}

/// The files that the imported problem uses, and the folders that it uses whole.
fn used_paths(package: &ProblemPackage, statement: &StatementCopy) -> HashSet<PathBuf> {
    let mut used = HashSet::from_iter(program_paths(package));
    for test in &package.problem.tests {
        used.insert(test.input.clone());
        used.extend(test.answer.clone());
        used.extend(test.data_paths().map(Path::to_owned));
    }
    used.extend(
        package
            .problem
            .data_files
            .iter()
            .map(|file| file.path.clone()),
    );
    used.extend(package.starter.iter().map(|starter| starter.path.clone()));
    if let Some(suite) = &package.problem.suite {
        used.insert(suite.files.folder.clone());
        used.extend(suite.files.libraries.iter().cloned());
    }
    used.extend(
        package
            .problem
            .checks
            .iter()
            .flat_map(Check::files)
            .map(|(_, path)| path.clone()),
    );
    for (_language, folder) in &package.problem.included {
        used.insert(folder.clone());
    }
    if let Some(path) = &package.statement {
        used.insert(path.clone());
        let folder = path.parent().unwrap_or(&package.dir);
        for (name, _bytes) in &statement.files {
            used.insert(folder.join(name));
        }
    }
    used
}

/// The unused paths below `dir`. A folder in which nothing is used stands for all its files, and ends in a slash.
fn unused_names(dir: &Path, used: &HashSet<PathBuf>) -> Vec<String> {
    let mut partly_used_folders = HashSet::new();
    for path in used {
        partly_used_folders.extend(path.ancestors().skip(1));
    }
    let mut unused = Vec::new();
    let mut walk = WalkDir::new(dir)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(Ok(entry)) = walk.next() {
        let path = entry.path();
        if partly_used_folders.contains(path) {
            continue;
        }
        let mut name = path.strip_prefix(dir).unwrap_or(path).display().to_string();
        if entry.file_type().is_dir() {
            walk.skip_current_dir();
            name.push('/');
        }
        if !used.contains(path) && is_worth_mentioning(&name_of(path)) {
            unused.push(name);
        }
    }
    unused
}

fn is_worth_mentioning(name: &str) -> bool {
    !is_junk(name) && !SETTINGS_FILES.contains(&name)
}
