//! What could keep `make` from building the student's sources by the right rules.

use judge_language::without_copy_number;
use judge_model::submission::{SourceFile, extension, file_name, folder};

/// `make` reads the first of these that it finds.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// How the programs of macOS start. Java's class files start like the second.
const MACH_O_MAGICS: [&[u8]; 2] = [b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
const OBJECT_EXTENSIONS: [&str; 2] = ["o", "a"];
const PROGRAM_EXTENSIONS: [&str; 2] = ["", "out"];

pub fn is_makefile(path: &str) -> bool {
    rank(path).is_some()
}

/// Whether `make` would read the file at `path` in place of the one at `other`.
pub fn hides_makefile(path: &str, other: &str) -> bool {
    let (Some(own_rank), Some(other_rank)) = (rank(path), rank(other)) else {
        return false;
    };
    own_rank < other_rank && folder(path) == folder(other)
}

fn rank(path: &str) -> Option<usize> {
    MAKEFILES.iter().position(|name| *name == file_name(path))
}

pub fn is_built(file: &SourceFile) -> bool {
    file.is_native_executable()
        || MACH_O_MAGICS
            .iter()
            .any(|magic| file.bytes.starts_with(magic))
        || OBJECT_EXTENSIONS.contains(&extension(&file.path).as_str())
}

/// Whether it is a built program that a makefile among `files` names.
pub fn is_made_program<'a>(
    file: &SourceFile,
    mut files: impl Iterator<Item = &'a SourceFile>,
) -> bool {
    if !is_built(file) || !PROGRAM_EXTENSIONS.contains(&extension(&file.path).as_str()) {
        return false;
    }
    files.any(|other| is_makefile(&without_copy_number(&other.path)) && other.mentions(file.name()))
}
