//! Decides which of the files that a statement refers to may be copied with it.

use std::path::{Component, Path, PathBuf};

use judge_model::handout::markup::is_picture;
use judge_model::names::is_junk;
use judge_model::package::ProblemPackage;
use judge_model::submission::stem;

use crate::package_writing::NativeHelper;
use crate::package_writing::program_files::program_paths;

const PRIVATE_FOLDERS: [&str; 5] = ["tests", "suite", "data/secret", "solutions", "submissions"];
/// Beside a native statement, these would be read as part of the problem.
const RESERVED_NAMES: [&str; 8] = [
    "tests",
    "suite",
    "starter",
    "solutions",
    "include",
    "problem.toml",
    "statement.md",
    "statement.html",
];

pub struct LeftOutLink {
    pub address: String,
    pub reason: LinkRefusal,
}

#[derive(Clone, Copy)]
pub enum LinkRefusal {
    OnTheWeb,
    Outside,
    Missing,
    NotAFile,
    Private,
    ReservedName,
    Junk,
}

impl LeftOutLink {
    pub fn note(&self) -> String {
        let reason = match self.reason {
            LinkRefusal::OnTheWeb => "a picture on the web is not fetched",
            LinkRefusal::Outside => "it lies outside the statement's folder",
            LinkRefusal::Missing => "there is no such file",
            LinkRefusal::NotAFile => "it is no plain file",
            LinkRefusal::Private => "a link never gives out tests, solutions or helpers",
            LinkRefusal::ReservedName => "its name has a meaning of its own in a problem",
            LinkRefusal::Junk => "it is a hidden file or a backup",
        };
        format!(
            "left out {}, which the statement refers to: {reason}",
            self.address
        )
    }
}

/// The real path of the file that a statement in `folder` calls `name`, if it may be copied.
pub fn find(package: &ProblemPackage, folder: &Path, name: &str) -> Result<PathBuf, LinkRefusal> {
    if !only_leads_down(Path::new(name)) {
        return Err(LinkRefusal::Outside);
    }
    let Ok(real) = folder.join(name).canonicalize() else {
        return Err(LinkRefusal::Missing);
    };
    if !is_at_or_below(&real, &package.dir) {
        return Err(LinkRefusal::Outside);
    }
    if !real.is_file() {
        return Err(LinkRefusal::NotAFile);
    }
    // A picture that illustrates a sample is public, though it lies among the tests.
    if is_picture(name) && is_at_or_below(&real, &package.dir.join("tests/sample")) {
        return Ok(real);
    }
    let top_name = name.split('/').next().unwrap_or(name).to_lowercase();
    let is_named_as_solution = stem(&top_name) == "solution" && !is_picture(name);
    if is_private(package, &real) || is_named_as_solution {
        return Err(LinkRefusal::Private);
    }
    if RESERVED_NAMES.contains(&top_name.as_str()) || NativeHelper::any_is_named(stem(&top_name)) {
        return Err(LinkRefusal::ReservedName);
    }
    if name.split('/').any(is_junk) {
        return Err(LinkRefusal::Junk);
    }
    Ok(real)
}

fn only_leads_down(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_)))
}

fn is_at_or_below(real: &Path, top: &Path) -> bool {
    match top.canonicalize() {
        Ok(real_top) => real.starts_with(real_top),
        Err(_) => false,
    }
}

/// Whether a file is a hidden test's or a program's, or lies in a folder for those.
pub fn is_private(package: &ProblemPackage, real: &Path) -> bool {
    let mut private = program_paths(package);
    for test in &package.problem.tests {
        if !test.sample {
            private.push(test.input.clone());
            private.extend(test.answer.clone());
            private.extend(test.data_paths().map(Path::to_owned));
        }
    }
    private.extend(
        package
            .problem
            .suite
            .iter()
            .map(|suite| suite.files.folder.clone()),
    );
    if package.export_include == Some(false) {
        private.extend(
            package
                .problem
                .included
                .iter()
                .map(|(_, folder)| folder.clone()),
        );
    }
    for folder in PRIVATE_FOLDERS {
        private.push(package.dir.join(folder));
    }
    private.iter().any(|path| is_at_or_below(real, path))
}
