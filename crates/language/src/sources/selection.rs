//! Chooses which of a submission's files go into the build.

use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, Submission, extension, stem};

use crate::entry_points::has_main_or_needs_none;
use crate::syntax::{Imports, code_only};
use crate::{EntryPoint, Language, LanguageFamily, is_unit_test};

/// The main file, read once to see what it uses.
struct MainProgram<'a> {
    language: &'a Language,
    code: String,
    imports: Imports<'a>,
}

/// Leaves out other languages' files, unit tests, and other programs that would clash with the main one.
pub fn files_to_build<'a>(
    main: EntryPoint<'_, '_>,
    submission: &'a Submission,
    repairs: &mut Vec<Repair>,
) -> Vec<&'a SourceFile> {
    let text = main.file.text();
    let program = MainProgram {
        language: main.language,
        code: code_only(&text),
        imports: Imports::new(main.language.family, &main.file.path, &text),
    };
    let mut used = Vec::new();
    for file in &submission.files {
        if file.path == main.file.path {
            used.push(file);
        } else if !main.language.accepts(&file.path) {
            continue;
        } else if program.clashes_with(file) {
            repairs.push(Repair::LeftOutSecondProgram {
                path: file.path.clone(),
                main: main.file.name().to_owned(),
            });
        } else if !is_unit_test(file) {
            used.push(file);
        }
    }
    used
}

impl MainProgram<'_> {
    /// Whether the file has a second `main`, in a language whose build takes every file at once.
    fn clashes_with(&self, file: &SourceFile) -> bool {
        let builds_every_file = matches!(
            self.language.family,
            LanguageFamily::C | LanguageFamily::CSharp | LanguageFamily::Go | LanguageFamily::Java
        );
        let is_header = extension(&file.path).starts_with('h');
        builds_every_file
            && !is_header
            && has_main_or_needs_none(self.language, &file.text())
            && !self.uses(file)
    }

    fn uses(&self, file: &SourceFile) -> bool {
        // A Java class is used by its name, without an import.
        if self.language.family == LanguageFamily::Java {
            return self.code.contains(stem(&file.path));
        }
        self.imports.contains(&file.path)
    }
}
