//! Divides a student's sources into those in which a program starts and the rest.

use judge_language::{EntryPoints, FileUses, Languages, is_unit_test};
use judge_model::submission::{SourceFile, extension, folder, shared_folder, stem};

use super::Decided;
use crate::class::HandedInFiles;

/// A script with one of these words reads input, or expects to be run.
const SIGNS_OF_A_PROGRAM: [&str; 4] = ["__main__", "require.main", "input", "stdin"];
/// Files of these names serve a package or a build tool.
const TOOL_FILE_STEMS: [&str; 4] = ["__init__", "setup", "build", "conftest"];

pub struct StudentFiles<'a> {
    languages: &'a Languages,
    pub all: &'a [SourceFile],
    pub beside: &'a [SourceFile],
    /// The files in which a program could start.
    pub mains: Vec<&'a SourceFile>,
    /// The rest. The student's unit tests are not among them, unless there is no program beside them.
    pub helpers: Vec<&'a SourceFile>,
    pub tests: Vec<&'a SourceFile>,
    /// The teacher has said what these are for, so they are in none of the lists above.
    pub decided: Vec<&'a SourceFile>,
    pub starts: EntryPoints<'a>,
    pub uses: FileUses<'a>,
}

impl<'a> StudentFiles<'a> {
    pub fn new(
        languages: &'a Languages,
        handed_in: &'a HandedInFiles,
        decided: &[Decided],
    ) -> Self {
        let all = &handed_in.sources;
        let uses = FileUses::among(
            languages,
            all.iter().chain(languages.sources_among(&handed_in.beside)),
        );
        let mut files = Self {
            languages,
            all,
            beside: &handed_in.beside,
            mains: Vec::new(),
            helpers: Vec::new(),
            tests: Vec::new(),
            decided: Vec::new(),
            starts: EntryPoints::among(&uses, &all.iter().collect::<Vec<_>>()),
            uses,
        };
        for file in all {
            if decided.iter().any(|decided| decided.covers(&file.path)) {
                files.decided.push(file);
            } else if files.is_main(file) {
                files.mains.push(file);
            } else if is_unit_test(file) && !files.starts.leads.is_empty() {
                files.tests.push(file);
            } else {
                files.helpers.push(file);
            }
        }
        files
    }

    /// A class with a `main` may be the work on one problem, and serve the work on another too.
    fn is_main(&self, file: &SourceFile) -> bool {
        let has_main = self
            .languages
            .of_file(&file.path)
            .is_some_and(|language| !language.runs_any_file());
        self.starts.is_lead(file) || (has_main && self.starts.contains(file) && !is_unit_test(file))
    }

    /// Whether the file's name tells its language. A header's name does not.
    pub fn has_language(&self, file: &SourceFile) -> bool {
        self.languages.of_file(&file.path).is_some()
    }

    /// Whether it is a header that nothing includes. Under the teacher's code, that can be the whole work.
    pub fn is_lone_header(&self, file: &SourceFile) -> bool {
        let mut users = self.all.iter().filter(|user| !is_unit_test(user));
        let is_included = users.any(|user| self.uses.imports(user, file));
        self.languages.is_source(&file.path) && !is_included && extension(&file.path) != "mod"
    }

    /// Whether a helper may be the work on a problem, rather than only a part of another program.
    pub fn may_stand_alone(&self, helper: &SourceFile) -> bool {
        let is_used = self
            .mains
            .iter()
            .chain(&self.decided)
            .any(|main| self.uses.may_use(main, helper));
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
        !self.all.iter().any(|file| self.uses.may_use(file, helper))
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
        shared_folder(self.all.iter().map(|file| file.path.as_str()))
    }
}
