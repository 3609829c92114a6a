//! Which other files a source file imports or includes.

use std::collections::HashSet;

use judge_model::submission::{file_name, folder, stem};

use super::code_only;
use crate::LanguageFamily;

/// No path is longer, so no longer name can be a file's.
const LONGEST_MODULE: usize = 1000;

/// What one file imports. It is read once, since every file is then held against every other.
pub struct Imports<'a> {
    family: LanguageFamily,
    /// The path of the importing file.
    importer: &'a str,
    names: HashSet<String>,
}

impl<'a> Imports<'a> {
    pub fn new(family: LanguageFamily, importer: &'a str, text: &str) -> Self {
        let names = match family {
            LanguageFamily::C => c_includes(text),
            LanguageFamily::Python => text.lines().flat_map(python_modules).collect(),
            LanguageFamily::JavaScript => javascript_modules(importer, text),
            LanguageFamily::Rust => rust_modules(text),
            _ => HashSet::new(),
        };
        Self {
            family,
            importer,
            names,
        }
    }

    /// Whether the file at `path` is among the imports.
    pub fn contains(&self, path: &str) -> bool {
        if self.names.is_empty() || self.importer == path {
            return false;
        }
        match self.family {
            LanguageFamily::C => self.names.contains(&file_name(path).to_ascii_lowercase()),
            LanguageFamily::Python => self.contains_python_file(path),
            LanguageFamily::JavaScript => self.contains_javascript_file(path),
            LanguageFamily::Rust => self.contains_rust_file(path),
            _ => false,
        }
    }

    /// A module is found from the importing file's folder, or from one above it. For the importer `a/main.py`, the
    /// file `a/b/c.py` is tried as `a/b/c`, and then as `b/c`.
    fn contains_python_file(&self, path: &str) -> bool {
        let module = without_extension(path);
        let mut base_length = 0;
        while self.importer.starts_with(&module[..base_length]) {
            let name = &module[base_length..];
            if self.names.contains(name) {
                return true;
            }
            match name.find('/') {
                Some(slash) => base_length += slash + 1,
                None => break,
            }
        }
        false
    }

    /// Node adds a missing extension, and reads a folder's `index.js`.
    fn contains_javascript_file(&self, path: &str) -> bool {
        let module = without_extension(path);
        if self.names.contains(path) || self.names.contains(module) {
            return true;
        }
        match module.strip_suffix("/index") {
            Some(folder) => self.names.contains(folder),
            None => false,
        }
    }

    /// `mod name;` reads `name.rs` or `name/mod.rs`.
    fn contains_rust_file(&self, path: &str) -> bool {
        let name = match stem(path) {
            "mod" => file_name(folder(path).trim_end_matches('/')),
            name => name,
        };
        path.starts_with(folder(self.importer)) && self.names.contains(name)
    }
}

fn without_extension(path: &str) -> &str {
    &path[..folder(path).len() + stem(path).len()]
}

/// What stands between the quotes, if this is an `#include "..."` line.
pub fn local_include(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?;
    let argument = directive.trim_start().strip_prefix("include")?;
    argument.trim_start().strip_prefix('"')?.split('"').next()
}

/// Without its folders, however they are separated.
pub fn included_file_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

/// The included files' names, in lower case.
fn c_includes(text: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    for written in text.lines().filter_map(local_include) {
        names.insert(included_file_name(written).to_ascii_lowercase());
    }
    names
}

/// The modules that a line may import, as paths: `from a import b` gives `a` and `a/b`.
fn python_modules(line: &str) -> Vec<String> {
    let code = line.split('#').next().unwrap_or_default().trim();
    if let Some(list) = code.strip_prefix("import ") {
        return python_names(list);
    }
    let Some(rest) = code.strip_prefix("from ") else {
        return Vec::new();
    };
    let Some((package, list)) = rest.split_once(" import ") else {
        return Vec::new();
    };
    if package.len() > LONGEST_MODULE {
        return Vec::new();
    }
    let package = python_path(package.trim());
    let mut modules = Vec::new();
    for name in python_names(list) {
        let module = format!("{package}/{name}");
        modules.push(module.trim_start_matches('/').to_owned());
    }
    modules.push(package);
    modules.retain(|module| !module.is_empty());
    modules
}

/// `a.b as c, d` gives `a/b` and `d`.
fn python_names(list: &str) -> Vec<String> {
    let mut names = Vec::new();
    for item in list.split([',', ';']) {
        let first_word = item.trim_matches([' ', '(', ')']).split(' ').next();
        names.extend(first_word.map(python_path));
    }
    names
}

fn python_path(module: &str) -> String {
    module.trim_start_matches('.').replace('.', "/")
}

/// Every string that is a relative path, as a path from the submission's top.
fn javascript_modules(importer: &str, text: &str) -> HashSet<String> {
    let mut paths = HashSet::new();
    for piece in text.split(['"', '\'']) {
        if piece.starts_with("./") || piece.starts_with("../") {
            paths.insert(resolve(folder(importer), piece));
        }
    }
    paths
}

fn resolve(base: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in base.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop();
            }
            name => parts.push(name),
        }
    }
    parts.join("/")
}

/// The names in `mod name;`.
fn rust_modules(text: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    for after_keyword in code_only(text).split("mod ").skip(1) {
        if let Some((name, _)) = after_keyword.split_once(';') {
            names.insert(name.to_owned());
        }
    }
    names
}
