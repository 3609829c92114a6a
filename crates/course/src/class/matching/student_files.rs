//! Divides a student's sources into those in which a program starts and the rest.

use judge_language::{Languages, entry_points, is_unit_test};
use judge_model::submission::{SourceFile, folder, stem};

use super::mentions::Mentions;

/// A script with one of these words reads input, or expects to be run.
const SIGNS_OF_A_PROGRAM: [&str; 4] = ["__main__", "require.main", "input", "stdin"];
/// Files of these names serve a package or a build tool.
const TOOL_FILE_STEMS: [&str; 4] = ["__init__", "setup", "build", "conftest"];

pub struct StudentFiles<'a> {
    languages: &'a Languages,
    all: &'a [SourceFile],
    /// The files in which a program could start.
    pub mains: Vec<&'a SourceFile>,
    /// The rest. The student's unit tests are left out, unless there is no program beside them.
    pub helpers: Vec<&'a SourceFile>,
    pub mentions: Mentions<'a>,
}

impl<'a> StudentFiles<'a> {
    pub fn new(languages: &'a Languages, all: &'a [SourceFile]) -> Self {
        let mut mains = Vec::new();
        for entry_point in entry_points(languages, all) {
            mains.push(entry_point.file);
        }
        let mut helpers = Vec::new();
        for file in all {
            if !mains.contains(&file) && (mains.is_empty() || !is_unit_test(file)) {
                helpers.push(file);
            }
        }
        Self {
            languages,
            all,
            mains,
            helpers,
            mentions: Mentions::among(all),
        }
    }

    /// Whether the file's name tells its language. A header's name does not.
    pub fn has_language(&self, file: &SourceFile) -> bool {
        self.languages.of_file(&file.path).is_some()
    }

    /// Whether a helper may be the work on a problem, rather than only a part of another program.
    pub fn may_stand_alone(&self, helper: &SourceFile) -> bool {
        let is_used = self
            .mains
            .iter()
            .any(|main| self.mentions.uses(main, helper));
        !is_used || self.is_runnable_script(helper)
    }

    /// Whether the file is a script that reads input or expects to be run, and so is a program even if it is imported.
    fn is_runnable_script(&self, file: &SourceFile) -> bool {
        let Some(language) = self.languages.of_file(&file.path) else {
            return false;
        };
        language.runs_any_file() && SIGNS_OF_A_PROGRAM.iter().any(|sign| file.mentions(sign))
    }

    /// Whether a helper has code in it, and yet is part of no program.
    pub fn is_orphan(&self, helper: &SourceFile) -> bool {
        let is_tool_file =
            TOOL_FILE_STEMS.contains(&stem(&helper.path)) || helper.path.contains(".config.");
        if is_tool_file || helper.bytes.trim_ascii().is_empty() || self.is_in_a_project(helper) {
            return false;
        }
        !self.all.iter().any(|file| self.mentions.uses(file, helper))
    }

    /// Whether it lies in the folder of some program. The top folder is nobody's project.
    fn is_in_a_project(&self, helper: &SourceFile) -> bool {
        for main in &self.mains {
            let project = folder(&main.path);
            if !project.is_empty() && helper.path.starts_with(project) {
                return true;
            }
        }
        false
    }

    /// The deepest folder that holds every source, with its last `/`.
    pub fn shared_folder(&self) -> &'a str {
        let Some(first) = self.all.first() else {
            return "";
        };
        let mut shared = folder(&first.path);
        for file in self.all {
            while !file.path.starts_with(shared) {
                shared = folder(shared.trim_end_matches('/'));
            }
        }
        shared
    }
}
