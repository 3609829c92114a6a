//! The files of a suite that a shell line runs. Nothing tells which hold tests, so each folder is a group.

use judge_model::digest::Digest;
use judge_model::names::natural_order;
use judge_model::repair::LeftOutReason;
use judge_model::submission::{SourceFile, Submission, extension, hashes};
use judge_model::suite::{SAMPLE_GROUP, group_of_suite_folder};

use super::groups::top_folder;
use super::suite_code::shared_words;
use super::test_files::matches;
use crate::overlay::leave_out;
use crate::{Framework, Frameworks, SuiteBuild, is_unit_test};

/// Files of these kinds may start the framework for the line.
const SCRIPT_EXTENSIONS: [&str; 3] = ["", "sh", "mk"];

pub struct CommandSuite {
    /// One for each group, with the samples first.
    pub builds: Vec<SuiteBuild>,
    pub hash: Digest,
    /// Those that the line or the teacher's scripts name.
    frameworks: Vec<&'static Framework>,
}

impl CommandSuite {
    /// `files` are by their paths under `suite/`. Those at the top go with each hidden group, or else are one.
    pub fn new(line: &str, files: Vec<SourceFile>) -> Self {
        let mut folders: Vec<&str> = files.iter().map(|file| top_folder(&file.path)).collect();
        folders.sort_by(|left, right| natural_order(left, right));
        folders.dedup();
        if folders
            .iter()
            .any(|folder| !folder.is_empty() && group_of(folder) != SAMPLE_GROUP)
        {
            folders.retain(|folder| !folder.is_empty());
        }
        if folders.is_empty() {
            folders.push("");
        }
        folders.sort_by_key(|folder| group_of(folder) != SAMPLE_GROUP);

        let line = SourceFile::new("", line.as_bytes());
        let mut scripts: Vec<&SourceFile> = files.iter().chain([&line]).collect();
        scripts.retain(|file| SCRIPT_EXTENSIONS.contains(&extension(&file.path).as_str()));
        let mut frameworks: Vec<&Framework> = Frameworks::built_in()
            .all
            .iter()
            .map(|row| &**row)
            .collect();
        frameworks.retain(|framework| {
            scripts
                .iter()
                .any(|script| script.mentions(&framework.name))
        });
        Self {
            builds: folders
                .into_iter()
                .map(|folder| build_of(folder, &files))
                .collect(),
            hash: Digest::of(&hashes(&files)),
            frameworks,
        }
    }

    /// Leaves out the student's own tests, and whatever would change how the frameworks in use behave.
    pub fn leave_out_reserved(&self, work: &mut Submission) {
        let is_reserved = |file: &SourceFile| {
            self.frameworks
                .iter()
                .any(|framework| matches(&framework.reserved, &file.path))
        };
        leave_out(work, LeftOutReason::BelongsToSuite, is_reserved);
        leave_out(work, LeftOutReason::UnitTest, is_unit_test);
    }

    /// The words that the tests share with a solution, such as the names of its functions.
    pub fn names_shared_with(&self, solution: &Submission) -> Vec<String> {
        shared_words(
            self.builds.iter().flat_map(|build| &build.files).collect(),
            solution,
        )
    }
}

fn group_of(folder: &str) -> &str {
    group_of_suite_folder(folder.trim_end_matches('/'))
}

fn build_of(folder: &str, files: &[SourceFile]) -> SuiteBuild {
    let group = group_of(folder);
    let mut build = SuiteBuild {
        group: group.to_owned(),
        name_start: format!("{group}/"),
        ..SuiteBuild::default()
    };
    let own = files.iter().filter(|file| top_folder(&file.path) == folder);
    let shared = files
        .iter()
        .filter(|file| group != SAMPLE_GROUP && top_folder(&file.path).is_empty());
    for file in own.chain(shared) {
        let path = &file.path[top_folder(&file.path).len()..];
        if build.files.iter().all(|known| known.path != path) {
            build.files.push(SourceFile::new(path, file.bytes.clone()));
            build.origins.push(file.path.clone());
        }
    }
    build
}
