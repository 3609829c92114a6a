//! Builds a Go module as `go build` does, and reads which version of Go it needs.

use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, folder};

use super::{BuildSources, Project};
use crate::fallbacks::Change;
use crate::overlay::MODULE_FILE;

/// Whether Go itself is to choose the files of the main package, by their names and their build constraints.
pub(super) fn is_built_as_package(project: &Project<'_, '_>) -> bool {
    let has_module = project.nearest_settings(MODULE_FILE).is_some();
    project.is_suite() || (has_module && !project.choices.has(&Change::NameEachGoFile))
}

pub(super) fn arrange_build(project: &Project<'_, '_>, sources: &mut BuildSources) {
    if is_built_as_package(project) {
        sources.compiled = vec![format!("./{}", folder(&sources.main))];
    } else if project.nearest_settings(MODULE_FILE).is_some() {
        sources.repairs.push(Repair::NamedEachGoFile);
    }
}

/// `version_line` is such as `go version go1.22.5 linux/amd64`.
pub fn newer_version_needed(files: &[SourceFile], version_line: &str) -> Option<String> {
    let installed = version_line.strip_prefix("go version go")?;
    let module = files.iter().find(|file| file.path == MODULE_FILE)?.text();
    let needed = module.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == "go").then(|| words.next())?
    })?;
    let needed = numbers(needed);
    if needed <= numbers(installed) {
        return None;
    }
    Some(needed.map(|number| number.to_string()).join("."))
}

/// The three numbers with which a version starts. Those that it lacks are 0.
fn numbers(version: &str) -> [u32; 3] {
    let end = version.find(|letter: char| !letter.is_ascii_digit() && letter != '.');
    let mut parts = version[..end.unwrap_or(version.len())].split('.');
    [(); 3].map(|()| parts.next().and_then(|part| part.parse().ok()).unwrap_or(0))
}
