//! Which other files a source file imports or includes.

use std::collections::HashSet;

use judge_model::submission::{file_name, folder, folders_above, stem};

use super::words::words;
use super::{ScannedSource, python};
use crate::LanguageFamily;

/// What one file imports. It is read once, since every file is then held against every other.
pub struct Imports<'a> {
    family: LanguageFamily,
    /// The path of the importing file.
    importer: &'a str,
    names: HashSet<String>,
    /// A Python file changes `sys.path`, so its modules may lie in any folder.
    searches_any_folder: bool,
}

impl<'a> Imports<'a> {
    pub fn new(family: LanguageFamily, importer: &'a str, source: &ScannedSource<'_>) -> Self {
        let names = match family {
            LanguageFamily::C => c_includes(&source.without_comments()),
            LanguageFamily::Python => python::imported_modules(source),
            LanguageFamily::JavaScript | LanguageFamily::TypeScript => {
                javascript_modules(importer, source)
            }
            LanguageFamily::Haskell => haskell_imports(&source.code()),
            LanguageFamily::Pascal => pascal_units(source),
            LanguageFamily::Ruby => ruby_files(source),
            LanguageFamily::Php
            | LanguageFamily::R
            | LanguageFamily::Bash
            | LanguageFamily::Sql => file_names(&source.without_comments()).collect(),
            LanguageFamily::Rust => rust_modules(source),
            LanguageFamily::Go => source.literals().map(file_name).map(String::from).collect(),
            _ => HashSet::new(),
        };
        Self {
            family,
            importer,
            names,
            searches_any_folder: family == LanguageFamily::Python
                && python::changes_module_path(&source.code()),
        }
    }

    /// Whether the file at `path` is among the imports.
    pub fn contains(&self, path: &str) -> bool {
        if self.importer == path {
            return false;
        }
        match self.family {
            LanguageFamily::C => self.names.contains(&file_name(path).to_ascii_lowercase()),
            LanguageFamily::Python => self.contains_python_file(path),
            LanguageFamily::JavaScript => self.contains_javascript_file(path),
            // A module is imported by the name that it is compiled to.
            LanguageFamily::TypeScript => {
                self.contains_javascript_file(path)
                    || path
                        .strip_suffix("ts")
                        .is_some_and(|start| self.names.contains(&format!("{start}js")))
            }
            LanguageFamily::Haskell => self.contains_haskell_file(path),
            LanguageFamily::Pascal => self.names.contains(&stem(path).to_lowercase()),
            LanguageFamily::Ruby => self.names.contains(stem(path)),
            LanguageFamily::Php
            | LanguageFamily::R
            | LanguageFamily::Bash
            | LanguageFamily::Sql => self.names.contains(file_name(path)),
            LanguageFamily::Rust => self.contains_rust_file(path),
            LanguageFamily::Go => self.contains_go_file(path),
            _ => false,
        }
    }

    /// A module is found from the importing file's folder, or from one above it. For the importer `a/main.py`, the
    /// file `a/b/c.py` is tried as `a/b/c`, and then as `b/c`.
    fn contains_python_file(&self, path: &str) -> bool {
        let module = without_extension(path).trim_end_matches("/__init__");
        let mut base_length = 0;
        while self.searches_any_folder || self.importer.starts_with(&module[..base_length]) {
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

    /// `import A.B` reads `A/B.hs`, in any folder.
    fn contains_haskell_file(&self, path: &str) -> bool {
        let module = without_extension(path);
        folders_above(path).any(|outer| self.names.contains(&module[outer.len()..]))
    }

    /// `mod name;` reads `name.rs` or `name/mod.rs`.
    fn contains_rust_file(&self, path: &str) -> bool {
        let name = match stem(path) {
            "mod" => file_name(folder(path).trim_end_matches('/')),
            name => name,
        };
        let is_module = path.starts_with(folder(self.importer)) && self.names.contains(name);
        is_module || self.names.contains(file_name(path))
    }

    /// Go imports whole folders, by a path that ends in the folder's name. Every file needs the `go.mod` above it.
    fn contains_go_file(&self, path: &str) -> bool {
        if file_name(path) == "go.mod" {
            return self.importer.starts_with(folder(path));
        }
        let package = file_name(folder(path).trim_end_matches('/'));
        !package.is_empty() && folder(path) != folder(self.importer) && self.names.contains(package)
    }
}

fn without_extension(path: &str) -> &str {
    &path[..folder(path).len() + stem(path).len()]
}

/// What stands between the quotes, if this is an `#include "..."` line.
pub fn local_include(line: &str) -> Option<&str> {
    include_argument(line)?.strip_prefix('"')?.split('"').next()
}

/// What stands between the brackets, if this is an `#include <...>` line.
pub fn system_include(line: &str) -> Option<&str> {
    include_argument(line)?.strip_prefix('<')?.split('>').next()
}

fn include_argument(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?;
    Some(directive.trim_start().strip_prefix("include")?.trim_start())
}

/// Without its folders, however they are separated.
pub fn included_file_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

/// The included files' names, in lower case.
fn c_includes(text: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    for written in text
        .lines()
        .filter_map(|line| local_include(line).or(system_include(line)))
    {
        names.insert(included_file_name(written).to_ascii_lowercase());
    }
    names
}

/// Every string that is a relative path, as a path from the submission's top.
fn javascript_modules(importer: &str, source: &ScannedSource<'_>) -> HashSet<String> {
    let mut paths = HashSet::new();
    for piece in source.literals() {
        if piece.starts_with("./") || piece.starts_with("../") {
            paths.insert(resolve_path(folder(importer), piece));
        }
    }
    paths
}

pub fn resolve_path(base: &str, relative: &str) -> String {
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

/// The names in `mod name;`. `code` has no comments or literals.
pub fn declared_rust_modules(code: &str) -> impl Iterator<Item = &str> {
    code.split(';')
        .filter_map(|statement| match words(statement).collect::<Vec<_>>()[..] {
            [.., "mod", name] => Some(name),
            _ => None,
        })
}

/// The declared modules, and the files that `#[path]` and `include!` name.
fn rust_modules(source: &ScannedSource<'_>) -> HashSet<String> {
    let code = source.code();
    let mut names: HashSet<String> = declared_rust_modules(&code).map(String::from).collect();
    let paths = source.literals().filter(|text| text.ends_with(".rs"));
    names.extend(paths.map(file_name).map(String::from));
    names
}

/// The imported modules, as paths.
fn haskell_imports(code: &str) -> HashSet<String> {
    let imports = code.lines().filter_map(|line| line.strip_prefix("import "));
    let modules = imports.filter_map(first_haskell_module);
    modules.map(|module| module.replace('.', "/")).collect()
}

/// The name in its `module` line, if it has one. `code` has no comments or literals.
pub fn haskell_module(code: &str) -> Option<&str> {
    let header = code.trim_start().strip_prefix("module")?;
    first_haskell_module(header.strip_prefix(char::is_whitespace)?)
}

fn first_haskell_module(text: &str) -> Option<&str> {
    let mut names = text.split(|letter: char| letter.is_whitespace() || letter == '(');
    names.find(|name| name.starts_with(char::is_uppercase))
}

/// The units in `uses` and the files in `{$I name}`, in lower case and without extensions.
fn pascal_units(source: &ScannedSource<'_>) -> HashSet<String> {
    let mut names = HashSet::new();
    for statement in source.code().to_lowercase().split(';') {
        let units = words(statement).skip_while(|word| *word != "uses");
        names.extend(units.skip(1).map(String::from));
    }
    for directive in source.comments().map(str::to_lowercase) {
        if let Some(("{$i" | "{$include", path)) = directive.split_once(' ') {
            let path = path.trim_matches([' ', '\'', '}']);
            names.insert(stem(included_file_name(path)).to_owned());
        }
    }
    names
}

/// The names that it requires or loads, without extensions.
fn ruby_files(source: &ScannedSource<'_>) -> HashSet<String> {
    let loads = |word: &str| word.starts_with("require") || word.ends_with("load");
    let mut names = HashSet::new();
    for line in source.without_comments().lines() {
        if words(line).any(loads) {
            names.extend(file_names(line).map(|name| stem(&name).to_owned()));
        }
    }
    names
}

/// All that may be a file's name, with or without quotes.
fn file_names(text: &str) -> impl Iterator<Item = String> {
    let ends_name = |letter: char| !letter.is_alphanumeric() && !"._-".contains(letter);
    text.split(ends_name).map(String::from)
}
