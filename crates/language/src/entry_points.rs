//! Finds the files in which a program could start.

use std::borrow::Cow;

use judge_model::encoding::is_utf16_without_mark;
use judge_model::submission::{SourceFile, stem};

use crate::syntax::{Imports, code_only, has_top_level_statements};
use crate::{Language, LanguageFamily, Languages, is_unit_test};

/// Files that serve a build tool or a package, whatever code they hold.
const PROJECT_FILES: [&str; 4] = ["__init__.py", "build.rs", "setup.py", "conftest.py"];
/// How the lines begin that, at the top level of a Python file, do nothing by themselves.
const PASSIVE_PYTHON_LINES: [&str; 6] = ["def ", "class ", "import ", "from ", "#", "@"];

/// A file in which a program could start, and that program's language.
#[derive(Clone, Copy)]
pub struct EntryPoint<'languages, 'files> {
    pub language: &'languages Language,
    pub file: &'files SourceFile,
}

/// A source file, read once.
struct ScannedFile<'languages, 'files> {
    language: &'languages Language,
    file: &'files SourceFile,
    text: Cow<'files, str>,
    imports: Imports<'files>,
}

/// The sources that have a `main`, and that no other file imports. Where there are no sources, the ready executables.
pub fn entry_points<'languages, 'files>(
    languages: &'languages Languages,
    files: &'files [SourceFile],
) -> Vec<EntryPoint<'languages, 'files>> {
    let sources = scan_sources(languages, files);
    if sources.is_empty() {
        return native_executables(languages, files);
    }
    let mut starts = Vec::new();
    for source in &sources {
        if source.could_start_program() && !source.is_imported_by_any(&sources) {
            starts.push(source);
        }
    }
    // Any Python file can be run. If some of them do something, those that only define things are helpers.
    let some_do_something = starts.iter().any(|start| !start.only_defines_things());
    if some_do_something {
        starts.retain(|start| !start.only_defines_things());
    }
    starts.into_iter().map(ScannedFile::entry_point).collect()
}

/// Whether this text has a `main`. In a language that needs none, every file has.
pub(crate) fn has_main_or_needs_none(language: &Language, text: &str) -> bool {
    let Some(entry) = &language.entry else {
        return true;
    };
    let code = code_only(text);
    entry.is_match(&code)
        || (language.family == LanguageFamily::CSharp && has_top_level_statements(&code))
}

fn scan_sources<'languages, 'files>(
    languages: &'languages Languages,
    files: &'files [SourceFile],
) -> Vec<ScannedFile<'languages, 'files>> {
    let mut sources = Vec::new();
    for file in files {
        let Some(language) = languages.of_file(&file.path) else {
            continue;
        };
        if is_unit_test(file) {
            continue;
        }
        let text = file.text();
        sources.push(ScannedFile {
            language,
            file,
            imports: Imports::new(language.family, &file.path, &text),
            text,
        });
    }
    sources
}

fn native_executables<'languages, 'files>(
    languages: &'languages Languages,
    files: &'files [SourceFile],
) -> Vec<EntryPoint<'languages, 'files>> {
    let Ok(language) = languages.named("executable") else {
        return Vec::new();
    };
    files
        .iter()
        .filter(|file| file.is_native_executable())
        .map(|file| EntryPoint { language, file })
        .collect()
}

impl<'languages, 'files> ScannedFile<'languages, 'files> {
    fn entry_point(&self) -> EntryPoint<'languages, 'files> {
        EntryPoint {
            language: self.language,
            file: self.file,
        }
    }

    fn could_start_program(&self) -> bool {
        // Such as `vite.config.js`.
        let is_tool_settings = stem(&self.file.path).ends_with(".config");
        let is_project_file = is_tool_settings || PROJECT_FILES.contains(&self.file.name());
        if is_project_file || self.file.bytes.trim_ascii().is_empty() {
            return false;
        }
        // A file that cannot be decoded may be the program, and so must not be passed over for another.
        has_main_or_needs_none(self.language, &self.text) || is_utf16_without_mark(&self.file.bytes)
    }

    fn is_imported_by_any(&self, sources: &[Self]) -> bool {
        sources.iter().any(|other| {
            other.language.family == self.language.family && other.imports.contains(&self.file.path)
        })
    }

    fn only_defines_things(&self) -> bool {
        self.language.family == LanguageFamily::Python
            && self.text.lines().all(is_passive_python_line)
    }
}

/// Whether the line does nothing when its file is run. An indented line belongs to whatever stands above it.
fn is_passive_python_line(line: &str) -> bool {
    line.is_empty()
        || line.starts_with([' ', '\t'])
        || PASSIVE_PYTHON_LINES
            .iter()
            .any(|start| line.starts_with(start))
}
