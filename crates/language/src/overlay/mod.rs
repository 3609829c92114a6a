//! Lays the teacher's code over a student's: a driver from `include/`, or a suite's tests. The teacher's files always
//! win, and the student's move to where those look for them.

mod go_package;
mod included_files;
mod java_package;
mod placement;
mod second_main;
mod text_edit;
mod wanted_files;

use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{SourceFile, Submission, extension};

pub(crate) use self::go_package::{MODULE_FILE, module_name, package_of_tests};
pub use self::included_files::IncludedFiles;
pub(crate) use self::placement::{Placement, placements};
pub(crate) use self::second_main::{WEAK_MARK, give_way_to_driver};
pub(crate) use self::text_edit::edit_text;
pub(crate) use self::wanted_files::{RUST_LIBRARY, folders_climbed, rust_crate_name};
use crate::{Language, LanguageFamily};

/// What a candidate has of the teacher's.
#[derive(Clone, Default)]
pub(crate) struct TeachersCode {
    pub paths: Vec<String>,
    /// Those of the files that hold a suite's tests.
    pub tests: Vec<String>,
    /// The file of the student's that the teacher's code uses first, if that is known.
    pub anchor: Option<Anchor>,
}

#[derive(Clone)]
pub(crate) struct Anchor {
    pub handed_in_as: String,
    pub path: String,
}

impl TeachersCode {
    pub fn has(&self, file: &SourceFile) -> bool {
        self.paths.contains(&file.path)
    }
}

/// Adds the teacher's files to the work, in place of any of the student's that could be taken for them.
pub(crate) fn add_teachers_files(
    work: &mut Submission,
    language: &Language,
    teachers: &[SourceFile],
) {
    let is_replaced = |own: &SourceFile| teachers.iter().any(|file| replaces(language, file, own));
    leave_out(work, LeftOutReason::Replaced, is_replaced);
    work.files.extend_from_slice(teachers);
}

pub(crate) fn leave_out(
    work: &mut Submission,
    reason: LeftOutReason,
    is_left_out: impl Fn(&SourceFile) -> bool,
) {
    let mut paths = Vec::new();
    for files in [&mut work.files, &mut work.beside] {
        let taken = files.extract_if(.., |file| is_left_out(file));
        paths.extend(taken.map(|file| file.path));
    }
    if !paths.is_empty() {
        work.repairs.push(Repair::LeftOut { paths, reason });
    }
}

fn replaces(language: &Language, teachers: &SourceFile, own: &SourceFile) -> bool {
    if own.path == teachers.path
        || lies_in(own, &teachers.path)
        || (lies_in(teachers, &own.path) && !own.is_folder())
    {
        return true;
    }
    match language.family {
        // These find a header or a class in whichever folder it lies.
        LanguageFamily::C | LanguageFamily::Java => {
            language.accepts(&own.path) && own.name() == teachers.name()
        }
        // A package is found before a module of its name.
        LanguageFamily::Python if extension(&teachers.path) == "py" => {
            own.path.strip_suffix("/__init__.py") == teachers.path.strip_suffix(".py")
                && own.name() == "__init__.py"
        }
        _ => false,
    }
}

fn lies_in(file: &SourceFile, folder: &str) -> bool {
    let inside = file.path.strip_prefix(folder);
    inside.is_some_and(|inside| inside.starts_with('/'))
}
