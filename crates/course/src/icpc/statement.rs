//! Finds a package's statement and its title, in English where there is a choice.

use std::path::{Path, PathBuf};

use super::icpc_package::IcpcPackage;
use super::list_folder;
use crate::files::FolderEntry;
use crate::package::check_inside;
use crate::statement::title_or_id;
use judge_model::error::Result;
use judge_model::submission::extension;

/// The empty name is the package's own folder.
const FOLDERS: [&str; 3] = ["statement", "problem_statement", ""];
/// Those that we show best come first.
const EXTENSIONS: [&str; 5] = ["md", "tex", "txt", "html", "pdf"];

pub(super) fn find(package: &IcpcPackage<'_>) -> Result<Option<PathBuf>> {
    let mut statements = Vec::new();
    for folder in FOLDERS {
        for entry in list_folder(&package.dir.join(folder))? {
            let is_statement = entry.name.starts_with("problem.") && format_rank(&entry).is_some();
            if is_statement && check_inside(package.dir, &entry.path).is_ok() {
                statements.push(entry);
            }
        }
    }
    let best = statements
        .into_iter()
        .min_by_key(|entry| (is_in_another_language(entry), format_rank(entry)));
    Ok(best.map(|entry| entry.path))
}

pub(super) fn title(
    package: &IcpcPackage<'_>,
    statement: Option<&Path>,
    id: &str,
) -> Result<String> {
    match stated_name(package) {
        Some(name) => Ok(name),
        None => title_or_id(statement, id),
    }
}

/// The key `name` holds either one name, or a name for each language.
fn stated_name(package: &IcpcPackage<'_>) -> Option<String> {
    let settings = &package.settings;
    settings
        .text("name")
        .or(settings.text("name.en"))
        .or(settings.first_text_in("name"))
        .or(package.domjudge_setting("name").map(str::to_owned))
}

fn format_rank(statement: &FolderEntry) -> Option<usize> {
    let own = extension(&statement.name);
    EXTENSIONS.iter().position(|known| *known == own)
}

/// Whether the name gives a language other than English, as `problem.sv.tex` does.
fn is_in_another_language(statement: &FolderEntry) -> bool {
    let names_a_language = statement.name.matches('.').count() > 1;
    names_a_language && !statement.name.contains(".en.")
}
