//! What a file is, going by its name.

use judge_model::names::is_junk;
use judge_model::submission::{extension, stem};

fn is_among(word: &str, words: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// Never anybody's work, and not a student's name either.
pub fn is_clutter(name: &str) -> bool {
    // `#1 sum.py` is a student's; `#sum.py#` is an editor's.
    let is_numbered = name.starts_with('#') && !name.ends_with('#');
    (is_junk(name) && !is_numbered) || is_among(name, "node_modules venv site-packages cmakefiles")
}

/// The first part of a student's path that tools made, such as `obj/`, which may hold generated sources.
pub fn junk_in(path: &str) -> Option<&str> {
    let mut above = "";
    path.split_inclusive('/').find(|part| {
        let name = part.trim_end_matches('/');
        // Cargo keeps programs in `src/bin`.
        let is_python_environment =
            is_among(above, "env virtualenv") && is_among(name, "bin scripts lib include");
        let is_output = is_python_environment
            || (is_among(name, "bin obj target vendor") && above != "src")
            || name.starts_with("cmake-build-");
        above = name;
        is_clutter(name) || (is_output && part.ends_with('/'))
    })
}

/// Comes with a project or a repository, and is there even when no work is.
pub fn is_scaffolding(path: &str) -> bool {
    is_among(
        stem(path),
        "readme license licence makefile cmakelists requirements",
    ) || is_among(
        &extension(path),
        "sln slnx csproj vcxproj filters user iml toml lock json xml yml yaml config gradle",
    )
}

/// Why a file that may well be work cannot be graded, whatever lies beside it.
pub fn unsupported(path: &str) -> Option<String> {
    let extension = extension(path);
    if is_among(&extension, "rar 7z gz bz2 xz zst zipx") {
        Some(format!(
            "is a .{extension} archive, which the judge cannot open; unpack it, or ask for a zip"
        ))
    } else if is_among(
        &extension,
        "ipynb kt scala rb php swift ts pas hs ml lua pl dart vb fs jl",
    ) {
        Some("is in a language that is not set up; add it under [languages] in judge.toml, or grade it by hand".into())
    } else {
        None
    }
}
