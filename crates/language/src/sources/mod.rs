//! Makes the copy of a submission that is compiled: in UTF-8, and under names that its compiler accepts.

mod c_repairs;
mod layout;
mod rust_library;
mod selection;
mod utf8_text;

use std::collections::BTreeSet;

use judge_model::digest::Digest;
use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, Submission, folder, hashes};
use judge_model::text::escape_line;
use serde::Serialize;

use crate::{EntryPoint, Language, LanguageFamily};

/// A ready executable's name in the build folder.
const EXECUTABLE_NAME: &str = "program";

/// A submission's files, ready to compile.
#[derive(Clone, Debug, Default)]
pub struct BuildSources {
    pub files: Vec<SourceFile>,
    /// The paths of the files that are named to the compiler.
    pub compiled: Vec<String>,
    /// The path of the file in which the program starts.
    pub main: String,
    /// The Java class to start.
    pub class: String,
    pub repairs: Vec<Repair>,
    /// Set if the main file is built under a name of ours.
    pub renamed_main: Option<RenamedFile>,
    /// In bytes, of the files that are used, as they were handed in.
    pub size: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct RenamedFile {
    our_name: String,
    own_name: String,
}

/// A file that is used, and its text after repairs.
struct RepairedFile<'a> {
    original: &'a SourceFile,
    text: String,
}

impl BuildSources {
    pub(crate) fn new(main: EntryPoint<'_, '_>, submission: &Submission) -> Self {
        match main.language.family {
            LanguageFamily::Executable => Self {
                files: vec![SourceFile::new(EXECUTABLE_NAME, main.file.bytes.clone())],
                main: EXECUTABLE_NAME.to_owned(),
                ..Self::default()
            },
            LanguageFamily::Script => Self {
                files: submission.files.clone(),
                ..Self::default()
            },
            _ => Self::from_source_code(main, submission),
        }
    }

    fn from_source_code(main: EntryPoint<'_, '_>, submission: &Submission) -> Self {
        let mut sources = Self::default();
        let used = selection::files_to_build(main, submission, &mut sources.repairs);
        let mut repaired = Vec::new();
        for &original in &used {
            sources.size += original.bytes.len() as u64;
            let text = repaired_text(main.language, original, &used, &mut sources.repairs);
            repaired.push(RepairedFile { original, text });
        }
        layout::lay_out(main, &repaired, &mut sources);
        sources
    }

    /// Covers all that the compiler is given.
    pub fn digest(&self) -> Digest {
        Digest::of(&(hashes(&self.files), &self.compiled, &self.main, &self.class))
    }

    /// The folders that hold files which are not named to the compiler, such as headers.
    pub fn header_folders(&self) -> Vec<String> {
        let mut folders = BTreeSet::new();
        for file in &self.files {
            if !self.compiled.contains(&file.path) {
                folders.insert(format!("./{}", folder(&file.path)));
            }
        }
        folders.into_iter().collect()
    }

    /// Puts the author's name for the main file back into a compiler's or a runtime's message.
    pub fn restore_file_name(&self, message: &str) -> String {
        match &self.renamed_main {
            Some(file) => message.replace(&file.our_name, &escape_line(&file.own_name)),
            None => message.to_owned(),
        }
    }
}

/// Makes the small edits with which code does here what it did on its author's machine. No line moves.
fn repaired_text(
    language: &Language,
    file: &SourceFile,
    all_files: &[&SourceFile],
    repairs: &mut Vec<Repair>,
) -> String {
    let mut text = utf8_text::read(language.family, file, repairs);
    if language.family == LanguageFamily::C {
        text = c_repairs::remove_visual_studio_includes(text, all_files, repairs);
        text = c_repairs::correct_windows_includes(text, all_files, repairs);
    }
    if language.name == "c" {
        text = c_repairs::make_void_main_exit_with_zero(text, repairs);
    }
    if language.family == LanguageFamily::Rust && file.name() == "main.rs" {
        text = rust_library::add_as_module(text, file, all_files, repairs);
    }
    text
}
