//! Sorts a suite's files into groups.

use std::sync::LazyLock;

use judge_model::error::Result;
use judge_model::names::natural_order;
use judge_model::submission::SourceFile;
use judge_model::suite::{SAMPLE_GROUP, SuiteFiles, TOP_GROUP, group_of_suite_folder};

use super::test_files::{matches, tests_among};
use crate::{CommandSuite, Framework, Frameworks, Language, Languages, read_files};

/// A course may have many suites.
static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);

/// A file in a group.
#[derive(Clone)]
pub(super) struct GroupFile {
    pub file: SourceFile,
    /// Its path under `suite/`.
    pub origin: String,
}

/// The names of the suite's groups, as its files tell without a run.
pub fn suite_groups(suite: &SuiteFiles) -> Result<Vec<String>> {
    let mut files = Vec::new();
    if suite.folder.exists() {
        files = read_files(&suite.folder)?;
    }
    if let Some(command) = &suite.command {
        let builds = CommandSuite::new(&command.run, files).builds;
        return Ok(builds.into_iter().map(|build| build.group).collect());
    }
    let framework = Frameworks::built_in().named(&suite.framework)?;

    files.retain(|file| !matches(&framework.ignored, &file.path));
    let groups = groups_of(framework, LANGUAGES.named(&framework.language)?, &files);
    Ok(groups.into_iter().map(|(name, _)| name).collect())
}

/// Each folder that holds tests is a group, and so are the test files at the top. The hidden groups share the rest.
pub(super) fn groups_of(
    framework: &Framework,
    language: &Language,
    files: &[SourceFile],
) -> Vec<(String, Vec<GroupFile>)> {
    let mut folders: Vec<&str> = files.iter().map(|file| top_folder(&file.path)).collect();
    folders.sort_by(|left, right| natural_order(left, right));
    folders.dedup();
    let mut groups: Vec<(String, Vec<GroupFile>)> = Vec::new();
    let mut shared = Vec::new();
    for name in folders {
        let mut own: Vec<&SourceFile> = files.iter().collect();
        own.retain(|file| top_folder(&file.path) == name);
        let tests = tests_among(framework, language, &own);
        let group = group_of_suite_folder(name.trim_end_matches('/'));
        if tests.is_empty() || name.is_empty() {
            let others = own.iter().filter(|file| !tests.contains(file));
            shared.extend(others.map(|file| GroupFile::new(file, "")));
            own.clone_from(&tests);
        }
        if !tests.is_empty() {
            groups.push((
                group.to_owned(),
                own.iter().map(|file| GroupFile::new(file, name)).collect(),
            ));
        }
    }
    for (group, own) in &mut groups {
        for other in &shared {
            let may_have = group != SAMPLE_GROUP || framework.is_own_file(&other.origin);
            if may_have && own.iter().all(|known| known.file.path != other.file.path) {
                own.push(other.clone());
            }
        }
    }
    groups.sort_by_key(|(group, _)| (group != SAMPLE_GROUP, group == TOP_GROUP));
    groups
}

impl GroupFile {
    fn new(file: &SourceFile, group_folder: &str) -> Self {
        Self {
            file: SourceFile::new(&file.path[group_folder.len()..], file.bytes.clone()),
            origin: file.path.clone(),
        }
    }
}

/// With its `/`. It is empty for a file at the top.
pub(super) fn top_folder(path: &str) -> &str {
    path.find('/').map_or("", |slash| &path[..=slash])
}
