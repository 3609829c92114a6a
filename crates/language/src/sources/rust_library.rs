//! Builds a Cargo package's `lib.rs` without Cargo.

use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, folder};

use crate::syntax::code_only;

/// A library is named near the top, and each path costs a search of the whole program.
const MOST_PATHS: usize = 200;
const BUILT_IN_ROOTS: [&str; 6] = ["std", "core", "alloc", "crate", "self", "super"];
const ITEM_KINDS: [&str; 6] = ["fn", "mod", "struct", "enum", "trait", "const"];

/// Cargo would build `lib.rs` as a crate named after the package. As a module of that name it serves the same paths.
pub fn add_as_module(
    text: String,
    main: &SourceFile,
    all_files: &[&SourceFile],
    repairs: &mut Vec<Repair>,
) -> String {
    let library_path = format!("{}lib.rs", folder(&main.path));
    let Some(library) = all_files.iter().find(|file| file.path == library_path) else {
        return text;
    };
    let main_code = code_only(&text);
    let Some(name) = library_name(&main_code, &code_only(&library.text())) else {
        return text;
    };
    repairs.push(Repair::BuiltRustLibraryAsModule {
        module: name.to_owned(),
    });
    format!("{text}\n#[path = \"lib.rs\"]\nmod {name};\n#[allow(unused_imports)]\nuse {name}::*;\n")
}

/// What the main file calls the library: the root of the first path that leads into it.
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
