//! A recipe as it is installed on this machine: the real programs behind its names, and the folders that they need.

mod files;
mod framework_lookup;
mod probe;
mod program_path;
mod search;
mod shim;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::files::FileStamp;
use self::files::{link_chain, path_text};
pub(crate) use self::framework_lookup::FrameworkLookup;
pub(crate) use self::program_path::find_program;
pub use self::search::ToolchainSearch;
pub(crate) use self::shim::Shim;
use crate::Placeholders;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    /// Which of the language's recipes this is.
    pub recipe_index: usize,
    /// Its own version line. Empty if the recipe names no program.
    pub version: String,
    /// The compiler, or else the interpreter.
    pub path: String,
    /// Where its test framework was found, and that one's version if it tells.
    pub framework_path: Option<String>,
    pub framework_version: Option<String>,
    /// Real paths, by the word that names them in a command.
    pub programs: BTreeMap<String, String>,
    /// Canonical folders and files that must be readable.
    pub roots: Vec<String>,
    /// For the placeholders that were filled during the search.
    values: BTreeMap<String, Vec<String>>,
    /// The files that all this rests on, so that an upgrade is noticed.
    watched_files: Vec<(String, Option<FileStamp>)>,
}

impl Toolchain {
    /// Whether none of its files has changed since it was found.
    pub fn is_current(&self) -> bool {
        self.watched_files
            .iter()
            .all(|(path, stamp)| FileStamp::of(path.as_ref()) == *stamp)
    }

    pub fn placeholders(&self) -> Placeholders {
        let mut placeholders = Placeholders::default();
        // Only Python's shim finds a value for this. Without one, the variable that holds it would not be set.
        placeholders.set("site", "");
        for (name, values) in &self.values {
            placeholders.set_list(name, values.clone());
        }
        placeholders
    }

    fn watch(&mut self, path: &Path) {
        self.watched_files
            .push((path_text(path), FileStamp::of(path)));
    }

    /// A path that does not exist is passed over.
    fn add_root(&mut self, path: &Path) {
        let Ok(real) = path.canonicalize() else {
            return;
        };
        let root = path_text(&real);
        if !self.roots.contains(&root) {
            self.roots.push(root);
        }
    }

    /// Exposes the installation around a program, and around every link on the way to it.
    fn add_installation_of(&mut self, program: &Path) {
        self.watch(program);
        for hop in link_chain(program) {
            if let Some(root) = installation_root(&hop) {
                self.add_root(root);
            }
        }
    }
}

fn installation_root(program: &Path) -> Option<&Path> {
    // Conda and Homebrew packages load libraries from their neighbours.
    for folder in program.ancestors() {
        if folder.join("conda-meta").is_dir() || folder.join("Cellar").is_dir() {
            return Some(folder);
        }
    }
    // So do npm's.
    let packages = program
        .ancestors()
        .filter(|folder| folder.ends_with("node_modules"));
    if let Some(outermost) = packages.last() {
        return Some(outermost);
    }
    let folder = program.parent()?;
    if folder.ends_with("bin") {
        return folder.parent();
    }
    Some(folder)
}
