//! Builds a Cargo package without Cargo: in its edition, and with its library.

use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, Submission, folder, shared_folder};

use super::layout::BuildLayout;
use super::selection::nearest_above;
use super::{BuildSources, Project};
use crate::fallbacks::Change;
use crate::syntax::words;
use crate::{Candidate, FileUses, Link};

/// A library is named near the top, and each path costs a search of the whole program.
const MOST_PATHS: usize = 200;
const BUILT_IN_ROOTS: [&str; 6] = ["std", "core", "alloc", "crate", "self", "super"];
const ITEM_KINDS: [&str; 6] = ["fn", "mod", "struct", "enum", "trait", "const"];
const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

/// A package's library, if the program uses it.
pub(super) struct RustLibrary<'a> {
    pub file: &'a SourceFile,
    name: String,
}

impl<'a> RustLibrary<'a> {
    pub fn used_by(candidate: &'a Candidate<'a>, uses: &FileUses<'a>) -> Option<Self> {
        let Candidate { main, work, .. } = candidate;
        let manifest = Manifest::above(main, work);
        let stated_path = manifest.as_ref().map(|manifest| {
            format!(
                "{}{}",
                manifest.folder,
                manifest.text("lib", "path").unwrap_or("src/lib.rs")
            )
        });
        let stated = work
            .all_files()
            .find(|file| Some(&file.path) == stated_path.as_ref());
        let file = stated.or(nearest_above(main, "lib.rs", work.all_files()))?;
        if file.path == main.path {
            return None;
        }
        let modules = uses.reach(main, &[Link::Import]);
        let mut codes = modules
            .iter()
            .filter_map(|module| uses.outline(module))
            .map(|outline| &outline.code);
        let library_code = &uses.outline(file)?.code;
        let stated_name = manifest.as_ref().and_then(Manifest::library_name);
        let name = codes.find_map(|code| match &stated_name {
            Some(name) if words(code).any(|word| word == name) => Some(name.as_str()),
            _ => library_name(code, library_code),
        })?;
        Some(Self {
            file,
            name: name.to_owned(),
        })
    }
}

/// `Cargo.toml`.
struct Manifest<'a> {
    folder: &'a str,
    table: toml::Table,
}

impl<'a> Manifest<'a> {
    fn above(main: &SourceFile, work: &'a Submission) -> Option<Self> {
        let file = nearest_above(main, "Cargo.toml", work.all_files())?;
        Some(Self {
            folder: folder(&file.path),
            table: file.text().parse().ok()?,
        })
    }

    fn text(&self, section: &str, key: &str) -> Option<&str> {
        self.table.get(section)?.get(key)?.as_str()
    }

    fn library_name(&self) -> Option<String> {
        let name = self.text("lib", "name").or(self.text("package", "name"))?;
        Some(name.replace('-', "_"))
    }
}

pub(super) fn arrange_build(
    project: &Project<'_, '_>,
    layout: &BuildLayout<'_, '_>,
    sources: &mut BuildSources,
) {
    take_edition_from_manifest(project, sources);
    if !project.choices.has(&Change::BuildLibraryAsModule)
        && let Some(library) = RustLibrary::used_by(project.candidate, project.uses)
    {
        sources.parts = vec![layout.path_in_build(library.file)];
        sources.library = Some(library.name);
    }
}

pub(super) fn take_edition_from_manifest(project: &Project<'_, '_>, sources: &mut BuildSources) {
    let Candidate { main, work, .. } = project.candidate;
    if let Some(manifest) = Manifest::above(main, work)
        && let Some(edition) = manifest.text("package", "edition")
        && EDITIONS.contains(&edition)
    {
        sources.own_standard = Some(format!("--edition={edition}"));
    }
}

/// As a module with the library's name, `lib.rs` serves the same paths, and needs no second command.
pub(super) fn add_as_module(
    text: String,
    project: &Project<'_, '_>,
    repairs: &mut Vec<Repair>,
) -> String {
    let Some(RustLibrary { file, name }) = RustLibrary::used_by(project.candidate, project.uses)
    else {
        return text;
    };
    let main_folder = folder(&project.candidate.main.path);
    let shared = shared_folder([main_folder, &file.path]);
    let up = "../".repeat(main_folder[shared.len()..].matches('/').count());
    let path = format!("{up}{}", &file.path[shared.len()..]);
    repairs.push(Repair::BuiltRustLibraryAsModule {
        module: name.clone(),
    });
    format!("{text}\n#[path = {path:?}]\nmod {name};\n#[allow(unused_imports)]\nuse {name}::*;\n")
}

/// What this code calls the library: the root of the first path that leads into it.
fn library_name<'a>(main_code: &'a str, library_code: &str) -> Option<&'a str> {
    let paths = main_code
        .split(ends_path)
        .filter_map(|word| word.split_once("::"));
    for (root, rest) in paths.take(MOST_PATHS) {
        if is_unknown_crate(root, main_code) && may_lead_into(library_code, rest) {
            return Some(root);
        }
    }
    None
}

fn ends_path(letter: char) -> bool {
    !letter.is_alphanumeric() && !"_:*{".contains(letter)
}

/// It is neither a type, nor built in, nor a module that the main file declares or imports.
fn is_unknown_crate(root: &str, main_code: &str) -> bool {
    root.starts_with(char::is_lowercase)
        && !BUILT_IN_ROOTS.contains(&root)
        && !main_code.contains(&format!("mod {root}"))
        && !main_code.contains(&format!("::{root}"))
}

/// `rest` is a path without its root.
fn may_lead_into(library_code: &str, rest: &str) -> bool {
    if rest.starts_with(['*', '{']) {
        return true;
    }
    let item = rest.split(':').next().unwrap_or(rest);
    ITEM_KINDS
        .iter()
        .any(|kind| library_code.contains(&format!("pub {kind} {item}")))
}
