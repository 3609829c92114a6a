//! What a file is, going by its name.

use judge_model::names::is_junk;
use judge_model::packaging::UnreadableReason;
use judge_model::submission::{extension, stem};

const DEPENDENCY_FOLDERS: &[&str] = &["node_modules", "venv", "site-packages", "cmakefiles"];
const OUTPUT_FOLDERS: &[&str] = &["bin", "obj", "target", "vendor"];
/// These may be a student's own folders too, so only the folders that Python makes in them are left out.
const PYTHON_ENVIRONMENTS: &[&str] = &["env", "virtualenv"];
const PYTHON_ENVIRONMENT_FOLDERS: &[&str] = &["bin", "scripts", "lib", "include"];

const PROJECT_FILE_STEMS: &[&str] = &[
    "readme",
    "license",
    "licence",
    "makefile",
    "cmakelists",
    "requirements",
];
const PROJECT_FILE_EXTENSIONS: &[&str] = &[
    "sln", "slnx", "csproj", "vcxproj", "filters", "user", "iml", "toml", "lock", "json", "xml",
    "yml", "yaml", "config", "gradle",
];

const UNSUPPORTED_ARCHIVES: &[&str] = &["rar", "7z", "gz", "bz2", "xz", "zst", "zipx"];
const OTHER_LANGUAGES: &[&str] = &[
    "ipynb", "kt", "scala", "rb", "php", "swift", "ts", "pas", "hs", "ml", "lua", "pl", "dart",
    "vb", "fs", "jl",
];

fn is_among(name: &str, known_names: &[&str]) -> bool {
    known_names
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a file or folder of this name is never anybody's work, and not a student's name either.
pub fn is_clutter(name: &str) -> bool {
    // `#1 sum.py` is a student's; `#sum.py#` is an editor's.
    let is_numbered = name.starts_with('#') && !name.ends_with('#');
    (is_junk(name) && !is_numbered) || is_among(name, DEPENDENCY_FOLDERS)
}

/// The first part of a student's path that a tool made, such as `obj/`, which may hold generated sources.
/// A folder's name ends in `/`, both in `path` and in the result.
pub fn junk_in(path: &str) -> Option<&str> {
    let mut parent = "";
    for part in path.split_inclusive('/') {
        let name = part.trim_end_matches('/');
        if is_clutter(name) || (part.ends_with('/') && is_output_folder(name, parent)) {
            return Some(part);
        }
        parent = name;
    }
    None
}

fn is_output_folder(name: &str, parent: &str) -> bool {
    if is_among(parent, PYTHON_ENVIRONMENTS) && is_among(name, PYTHON_ENVIRONMENT_FOLDERS) {
        return true;
    }
    // Cargo keeps programs in `src/bin`.
    if is_among(name, OUTPUT_FOLDERS) && parent != "src" {
        return true;
    }
    name.starts_with("cmake-build-")
}

/// Whether it comes with a project or a repository, and so is there even when no work is.
pub fn is_project_file(path: &str) -> bool {
    is_among(stem(path), PROJECT_FILE_STEMS) || is_among(&extension(path), PROJECT_FILE_EXTENSIONS)
}

/// Why a file that may well be work cannot be graded, whatever lies beside it.
pub fn why_unsupported(path: &str) -> Option<UnreadableReason> {
    let extension = extension(path);
    if is_among(&extension, UNSUPPORTED_ARCHIVES) {
        return Some(UnreadableReason::UnsupportedArchive { extension });
    }
    if is_among(&extension, OTHER_LANGUAGES) {
        return Some(UnreadableReason::LanguageNotSetUp);
    }
    None
}
