//! Makes the copy of a program that is compiled and run: its sources as their compiler reads them, under names that it
//! accepts, and with their data beside them.

mod c_repairs;
mod delphi_project;
mod go_module;
mod layout;
mod node_package;
mod rust_library;
mod selection;
mod source_text;
mod suite_build;
mod working_folder;

use std::collections::BTreeSet;

use judge_model::digest::Digest;
use judge_model::judgement::UsedFiles;
use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, extension, folders_above, hashes};
use judge_model::text::escape_line;
use serde::Serialize;

use self::layout::BuildLayout;
use self::selection::Selection;
pub use self::source_text::GuessedText;
use self::source_text::SourceText;
use crate::fallbacks::{Change, FileSet};
use crate::notebook::CellStarts;
use crate::{Candidate, FileUses, LanguageFamily};

/// A ready executable's name in the build folder.
const EXECUTABLE_NAME: &str = "program";

/// A program's files, ready to compile.
#[derive(Clone, Debug, Default)]
pub struct BuildSources {
    /// Its sources, and then its data. A path that ends in `/` is an empty folder.
    pub files: Vec<SourceFile>,
    /// What is named to the compiler.
    pub compiled: Vec<String>,
    /// The paths of the sources that are built apart, before the rest.
    pub parts: Vec<String>,
    /// The name of the Rust library that the parts make.
    pub library: Option<String>,
    /// The path of the file in which the program starts.
    pub main: String,
    /// What a framework is told to run: its test files, their folder, or their classes.
    pub tests: Vec<String>,
    /// The paths of the teacher's files.
    pub teachers_paths: Vec<String>,
    /// The class or the module to start, or the Python package that the main file runs in.
    pub class: Option<String>,
    /// Its working folder starts with a copy of `files`, and is not empty.
    pub(crate) runs_among_its_files: bool,
    /// The folder among them in which it then starts.
    start_folder: String,
    /// The flag for the standard that the project's own settings name.
    pub(crate) own_standard: Option<String>,
    pub(crate) own_headers_come_first: bool,
    pub used: UsedFiles,
    pub repairs: Vec<Repair>,
    /// The sources whose meaning rests on a guess at their encoding.
    pub guessed: Vec<GuessedText>,
    /// Set if the main file is built under a name of ours.
    pub renamed_main: Option<RenamedFile>,
    /// In bytes, of the student's sources that are used, as they were handed in.
    pub size: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct RenamedFile {
    our_name: String,
    own_name: String,
    /// Set if it was a notebook.
    cells: Option<CellStarts>,
}

/// What a plan decides about the sources.
#[derive(Clone, Copy)]
pub(crate) struct SourceChoices<'a> {
    pub files: FileSet,
    pub changes: &'a [&'a Change],
}

impl SourceChoices<'_> {
    fn has(&self, change: &Change) -> bool {
        self.changes.contains(&change)
    }
}

/// All that the steps from a candidate to its `BuildSources` work from.
struct Project<'p, 'a> {
    candidate: &'a Candidate<'a>,
    uses: &'p FileUses<'a>,
    choices: SourceChoices<'p>,
    selection: Selection<'a>,
}

impl Project<'_, '_> {
    fn family(&self) -> LanguageFamily {
        self.candidate.language.family
    }

    fn is_main(&self, file: &SourceFile) -> bool {
        file.path == self.candidate.main.path
    }

    fn is_teachers(&self, file: &SourceFile) -> bool {
        self.candidate.teachers.has(file)
    }

    fn is_suite(&self) -> bool {
        self.candidate.language.framework.is_some()
    }

    /// A source's code, without comments and literals.
    fn code_of(&self, file: &SourceFile) -> &str {
        self.uses.outline(file).map_or("", |outline| &outline.code)
    }

    /// The nearest file of this name in the main file's folder or above it, such as `Cargo.toml`.
    fn nearest_settings(&self, name: &str) -> Option<&SourceFile> {
        selection::nearest_above(&self.candidate.main, name, self.candidate.work.all_files())
    }
}

/// The same for two choices that build the same files. It costs far less than their `BuildSources`.
pub(crate) fn selection_digest<'a>(
    candidate: &'a Candidate<'a>,
    uses: &FileUses<'a>,
    choices: SourceChoices<'_>,
) -> Digest {
    let selection = Selection::new(candidate, uses, choices, &mut Vec::new());
    Digest::of(&(
        paths_of(&selection.sources),
        choices.files == FileSet::Every,
    ))
}

impl BuildSources {
    pub(crate) fn new<'a>(
        candidate: &'a Candidate<'a>,
        uses: &FileUses<'a>,
        choices: SourceChoices<'_>,
    ) -> Self {
        let mut sources = Self {
            repairs: candidate.work.repairs.clone(),
            ..Self::default()
        };
        if candidate.language.family == LanguageFamily::Script {
            sources.files.clone_from(&candidate.work.files);
            return sources;
        }
        let project = Project {
            candidate,
            uses,
            choices,
            selection: Selection::new(candidate, uses, choices, &mut sources.repairs),
        };
        sources.used.entry = Some(candidate.main.path.clone());
        sources.used.built = paths_of(&project.selection.sources);
        if project.family() == LanguageFamily::Executable {
            let program = SourceFile::new(EXECUTABLE_NAME, candidate.main.bytes.clone());
            sources.files.push(program);
            sources.main = EXECUTABLE_NAME.to_owned();
            working_folder::add_data(&project, &BuildLayout::new(&project), &mut sources);
            return sources;
        }
        sources.add_project(&project);
        sources
    }

    /// Files that are laid out as they are, for a command that is no build.
    pub fn of_files(files: Vec<SourceFile>) -> Self {
        Self {
            files,
            ..Self::default()
        }
    }

    fn add_project(&mut self, project: &Project<'_, '_>) {
        let layout = BuildLayout::new(project);
        for &file in &project.selection.sources {
            let (repairs, guesses) = (self.repairs.len(), self.guessed.len());
            let mut text = SourceText::read(project, file, self);
            let size = text.size_handed_in as u64;
            text.repair(project, file, &mut self.repairs);
            layout.add_source(file, text, self);
            if project.is_teachers(file) {
                // What was done to it is not the student's business.
                self.repairs.truncate(repairs);
                self.guessed.truncate(guesses);
            } else {
                self.size += size;
            }
        }
        working_folder::add_data(project, &layout, self);
        self.teachers_paths
            .clone_from(&project.candidate.teachers.paths);
        if project.is_suite() {
            return suite_build::arrange_build(project, &layout, self);
        }
        match project.family() {
            LanguageFamily::C => c_repairs::arrange_build(project, self),
            LanguageFamily::Rust => rust_library::arrange_build(project, &layout, self),
            LanguageFamily::Go => go_module::arrange_build(project, self),
            LanguageFamily::JavaScript => node_package::add_settings(project, &layout, self),
            _ => {}
        }
    }

    /// Covers all that the compiler is given.
    pub fn digest(&self) -> Digest {
        let named = (
            &self.compiled,
            &self.parts,
            &self.library,
            &self.main,
            &self.tests,
            &self.class,
        );
        Digest::of(&(hashes(&self.files), named))
    }

    /// Where among its files the program starts, unless it starts in an empty folder.
    pub fn working_folder(&self) -> Option<&str> {
        self.runs_among_its_files.then_some(&self.start_folder)
    }

    pub fn teachers_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files
            .iter()
            .filter(|file| self.teachers_paths.contains(&file.path))
    }

    pub(crate) fn compiled_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files
            .iter()
            .filter(|file| self.compiled.contains(&file.path))
    }

    /// The folders in and above which lie files that are not named to the compiler, such as headers or resources.
    pub fn header_folders(&self) -> Vec<String> {
        let compiled: BTreeSet<&String> = self.compiled.iter().chain(&self.parts).collect();
        let mut folders = BTreeSet::new();
        for file in self
            .files
            .iter()
            .filter(|file| !compiled.contains(&file.path))
        {
            folders.extend(folders_above(&file.path));
        }
        folders
            .into_iter()
            .map(|folder| format!("./{folder}"))
            .collect()
    }

    /// Where Java is to look for classes and resources, beside the build folder itself.
    pub fn class_path(&self) -> Vec<String> {
        let mut entries = self.header_folders();
        let jars = self
            .files
            .iter()
            .filter(|file| extension(&file.path) == "jar");
        entries.extend(jars.map(|jar| jar.path.clone()));
        entries.retain(|entry| entry != "./" && !entry.contains(':'));
        entries
    }

    /// Puts the author's name for the main file back into a compiler's or a runtime's message.
    pub fn restore_file_name(&self, message: &str) -> String {
        let Some(file) = &self.renamed_main else {
            return message.to_owned();
        };
        let own_name = escape_line(&file.own_name);
        match &file.cells {
            Some(cells) => cells
                .name_cells_in(message, &file.our_name)
                .replace(&file.our_name, &own_name),
            None => message.replace(&file.our_name, &own_name),
        }
    }

    /// The version of Go that the program asks for, if the toolchain with this version line is older.
    pub(crate) fn newer_go_than(&self, version_line: &str) -> Option<String> {
        go_module::newer_version_needed(&self.files, version_line)
    }
}

fn paths_of(files: &[&SourceFile]) -> Vec<String> {
    files.iter().map(|file| file.path.clone()).collect()
}
