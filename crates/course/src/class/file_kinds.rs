//! What a file is, going by its name.

use judge_model::names::is_junk;
use judge_model::packaging::UnreadableReason;
use judge_model::submission::{extension, file_name, stem};

use super::archive::ArchiveFormat;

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

/// What tools keep in a folder that is otherwise the student's own, in lower case.
const GENERATED_FOLDERS: &[&str] = &[
    "debug",
    "release",
    "x64",
    "x86",
    "classes",
    "test-classes",
    "generated-sources",
    "maven-status",
    "doc",
];
/// How the names begin, in lower case, of what no program ever needs.
const TOOLS_OWN_STARTS: &[&str] = &[
    ".git",
    ".hg",
    ".svn",
    ".idea",
    ".vs",
    ".venv",
    "venv",
    ".gradle",
    ".history",
    ".ipynb_",
    ".ds_store",
    "._",
    "__macosx",
    "__pycache__",
    "site-packages",
    "cmakefiles",
    "cmake-build-",
];
/// Files with these names are a build tool's.
const BUILD_TOOL_FILES: &[&str] = &[
    "package-lock.json",
    "tsconfig.json",
    "jsconfig.json",
    "pom.xml",
    "build.xml",
    "pyproject.toml",
    "go.sum",
    "gradlew",
    "mvnw",
    "dockerfile",
    "a.out",
];
const PLAIN_DATA_EXTENSIONS: &[&str] = &["txt", "csv", "tsv", "dat", "in", "json", "xml"];
/// Documents, pictures, and what compilers and editors make.
const SELDOM_DATA_EXTENSIONS: &[&str] = &[
    "pdf", "doc", "docx", "odt", "rtf", "pages", "ppt", "pptx", "xls", "xlsx", "md", "html", "png",
    "jpg", "jpeg", "gif", "heic", "svg", "mp4", "mov", "exe", "dll", "pdb", "o", "obj", "so", "a",
    "class", "pyc", "gch", "ilk", "sln", "slnx", "csproj", "vcxproj", "filters", "user", "iml",
    "lock", "config", "gradle", "cbp", "layout", "depend", "bat",
];

const BUILT_EXTENSIONS: &[&str] = &[
    "exe", "dll", "pdb", "o", "obj", "class", "pyc", "gch", "ilk",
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

/// What a folder or a file holds that `junk_in` has found.
#[derive(Clone, Copy, PartialEq)]
pub enum JunkKind {
    /// No program needs it.
    ToolsOwn,
    /// Such as `bin/`: a tool may fill it, but a student may keep their own sources there too.
    OutputFolder,
    /// Such as `bin/Debug/`: only a source or data that a program plainly asks for can be the student's.
    Generated,
    /// Others' code, which a program may import.
    Packages,
    Hidden,
}

/// `junk` is the part of `path` that `junk_in` returned.
pub fn junk_kind(path: &str, junk: &str) -> JunkKind {
    let path = path.to_lowercase();
    let junk = junk.to_lowercase();
    let (before, inside) = path.split_once(&junk).unwrap_or_default();
    let is_tools_own = |part: &str| TOOLS_OWN_STARTS.iter().any(|start| part.starts_with(start));
    let is_in_environment = is_among(file_name(before.trim_end_matches('/')), PYTHON_ENVIRONMENTS);
    if is_tools_own(&junk) || inside.split('/').any(is_tools_own) {
        return JunkKind::ToolsOwn;
    }
    if is_in_environment {
        return JunkKind::Generated;
    }
    match junk.as_str() {
        "node_modules/" | "vendor/" => JunkKind::Packages,
        "bin/" | "obj/" | "target/" => {
            let is_generated = |part: &str| is_among(part, GENERATED_FOLDERS) || is_clutter(part);
            if inside.split('/').any(is_generated) {
                return JunkKind::Generated;
            }
            JunkKind::OutputFolder
        }
        hidden if hidden.starts_with('.') => JunkKind::Hidden,
        _ => JunkKind::ToolsOwn,
    }
}

/// Whether it is data of a kind that tools do not make by the hundred.
pub fn is_plain_data(path: &str) -> bool {
    is_among(&extension(path), PLAIN_DATA_EXTENSIONS)
}

/// Whether a program might read it without spelling out its name.
pub fn may_be_data(path: &str) -> bool {
    let is_built = is_among(&extension(path), SELDOM_DATA_EXTENSIONS);
    let is_tools =
        is_among(stem(path), PROJECT_FILE_STEMS) || is_among(file_name(path), BUILD_TOOL_FILES);
    !is_built
        && !is_tools
        && ArchiveFormat::of_name(path).is_none()
        && why_unsupported(path).is_none()
}

/// Whether a shell line might use it. What a compiler has made is left out, so that it is made again.
pub fn may_serve_a_build(path: &str) -> bool {
    !is_among(&extension(path), BUILT_EXTENSIONS)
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
