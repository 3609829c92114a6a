//! Finds the file that a word of a recipe names, much as a shell would.

use std::env;
use std::path::{Path, PathBuf};

use super::files::is_executable;
use crate::ToolchainRecipe;

/// These stand in for compilers on `PATH`, and would write to a cache outside the sandbox.
const COMPILER_WRAPPERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

/// `word` is a path from the course's folder, or names separated by `|` in order of preference. Names are looked
/// for in `first_folder`, then on `PATH`, then where the recipe says.
pub fn find_program(
    word: &str,
    recipe: &ToolchainRecipe,
    first_folder: Option<&Path>,
    course_root: &Path,
) -> Option<PathBuf> {
    if word.contains('/') {
        let path = course_root.join(word);
        if !is_executable(&path) {
            return None;
        }
        return Some(path);
    }
    let folders = search_folders(recipe, first_folder)?;
    for name in word.split('|') {
        for folder in &folders {
            let path = folder.join(name);
            if is_executable(&path) && !is_compiler_wrapper(&path) {
                return Some(path);
            }
        }
    }
    None
}

/// The folders to look in, in order. Returns `None` if `PATH` is not set.
fn search_folders(recipe: &ToolchainRecipe, first_folder: Option<&Path>) -> Option<Vec<PathBuf>> {
    let on_path: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .collect();
    let mut folders = Vec::new();
    folders.extend(first_folder.map(Path::to_owned));
    folders.extend_from_slice(&on_path);
    for place in &recipe.also_in {
        match place.strip_prefix('$') {
            Some(place) => folders.extend(folder_under_variable(place)),
            None => folders.extend(on_path.iter().map(|folder| folder.join(place))),
        }
    }
    Some(folders)
}

/// `HOME/.dotnet` gives that folder under `$HOME`.
fn folder_under_variable(place: &str) -> Option<PathBuf> {
    let (variable, rest) = place.split_once('/').unwrap_or((place, ""));
    Some(Path::new(&env::var_os(variable)?).join(rest))
}

fn is_compiler_wrapper(path: &Path) -> bool {
    let Ok(real) = path.canonicalize() else {
        return false;
    };
    COMPILER_WRAPPERS.iter().any(|name| real.ends_with(name))
}
