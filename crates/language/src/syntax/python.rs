//! What a Python file imports, and whether it does anything when it is run.

use std::collections::HashSet;

use super::ScannedSource;
use super::words::words;

/// No path is longer, so no longer name can be a file's.
const LONGEST_MODULE: usize = 1000;
/// With these, a string names a module.
const IMPORT_FUNCTIONS: [&str; 3] = ["import_module", "__import__", "run_module"];
/// How the statements begin that, at the top level, do nothing by themselves.
const PASSIVE_STARTS: [&str; 7] = [
    "def ",
    "async def ",
    "class ",
    "import ",
    "from ",
    "@",
    "if TYPE_CHECKING",
];

/// The modules that it may import, as paths: `from a.b import c` gives `a`, `a/b` and `a/b/c`.
pub fn imported_modules(source: &ScannedSource<'_>) -> HashSet<String> {
    let mut paths = modules_in_statements(&source.code());
    if loads_modules_by_name(source) {
        paths.extend(source.literals().filter_map(module_as_path));
    }
    let mut modules = HashSet::new();
    for path in paths {
        let packages = path.match_indices('/').map(|(end, _)| &path[..end]);
        modules.extend(packages.map(String::from));
        modules.insert(path);
    }
    modules
}

/// Only those that it names outright: `from a.b import c` gives `a/b` and `a/b/c`.
pub fn named_modules(source: &ScannedSource<'_>) -> Vec<String> {
    let mut paths = modules_in_statements(&source.code());
    let text = source.without_comments();
    for function in IMPORT_FUNCTIONS {
        let arguments = text
            .split(function)
            .skip(1)
            .filter_map(|after| after.strip_prefix('('));
        let names = arguments
            .filter_map(|after| after.strip_prefix(['"', '\''])?.split(['"', '\'']).next());
        paths.extend(names.filter_map(module_as_path));
    }
    paths.retain(|path| !path.is_empty() && !path.ends_with(['*', '/']));
    paths
}

fn loads_modules_by_name(source: &ScannedSource<'_>) -> bool {
    words(&source.code()).any(|word| IMPORT_FUNCTIONS.contains(&word))
}

fn module_as_path(dotted: &str) -> Option<String> {
    (dotted.len() <= LONGEST_MODULE).then(|| dotted.trim_start_matches('.').replace('.', "/"))
}

fn modules_in_statements(code: &str) -> Vec<String> {
    let mut dotted = Vec::new();
    for statement in simple_statements(&logical_lines(code)) {
        if let Some(list) = statement.strip_prefix("import ") {
            dotted.extend(listed_names(list).map(String::from));
        } else if let Some((package, list)) = from_import(statement) {
            dotted.push(package.to_owned());
            dotted.extend(listed_names(list).map(|name| format!("{package}.{name}")));
        }
    }
    dotted
        .iter()
        .filter_map(|module| module_as_path(module))
        .collect()
}

/// The most dots that any of its relative imports starts with. `code` has no comments or literals.
pub fn deepest_relative_import(code: &str) -> usize {
    simple_statements(&logical_lines(code))
        .filter_map(from_import)
        .map(|(package, _)| package.len() - package.trim_start_matches('.').len())
        .max()
        .unwrap_or(0)
}

pub fn changes_module_path(code: &str) -> bool {
    ["sys.path", "path.insert", "path.append", "addsitedir"]
        .iter()
        .any(|sign| code.contains(sign))
}

/// Whether running the file would call nothing. An indented line belongs to whatever stands above it.
pub fn only_defines_things(code: &str) -> bool {
    logical_lines(code).lines().all(|line| {
        let is_constant = line.contains('=') && !line.contains(['(', ':']);
        line.is_empty()
            || line.starts_with([' ', '\t'])
            || is_constant
            || PASSIVE_STARTS.iter().any(|start| line.starts_with(start))
    })
}

/// The code with each statement on one line.
fn logical_lines(code: &str) -> String {
    let mut depth = 0_usize;
    let mut joined = String::with_capacity(code.len());
    for letter in code.replace("\r\n", "\n").replace("\\\n", " ").chars() {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        joined.push(if letter == '\n' && depth > 0 {
            ' '
        } else {
            letter
        });
    }
    joined
}

fn simple_statements(lines: &str) -> impl Iterator<Item = &str> {
    lines.split(['\n', ';', ':']).map(str::trim)
}

/// The package and the list of a `from ... import ...`.
fn from_import(statement: &str) -> Option<(&str, &str)> {
    let (package, list) = statement.strip_prefix("from ")?.split_once(" import")?;
    (package.len() <= LONGEST_MODULE).then_some((package.trim(), list))
}

/// `a.b as c, d` gives `a.b` and `d`.
fn listed_names(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '(', ')'])
        .filter_map(|item| item.split_whitespace().next())
}
