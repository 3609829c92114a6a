//! The files that the teacher's code imports and does not bring, and so expects of the student.

use std::collections::BTreeSet;

use judge_model::submission::{SourceFile, extension, folder, stem};

use crate::syntax::{
    ScannedSource, code_only, declared_rust_modules, local_include, python, resolve_path, words,
};
use crate::{Language, LanguageFamily};

/// Python's own modules, and packages that teachers often use.
const PYTHON_MODULES: &str = include_str!("../../assets/python-modules.txt");
pub const RUST_LIBRARY: &str = "src/lib.rs";
const RUST_ROOTS: [&str; 24] = [
    "std", "core", "alloc", "crate", "self", "super", "test", "clippy", "rustfmt", "char", "str",
    "bool", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "isize", "usize",
];

/// Each is a path from the top folder, with its extension.
#[derive(Default)]
pub struct WantedFiles {
    pub paths: Vec<String>,
    /// These have the names of well-known modules, so they count only if the student has them and no others.
    pub unlikely_paths: Vec<String>,
    /// Each name that Python code takes from a module, after that module's path.
    names_used: Vec<(String, String)>,
}

impl WantedFiles {
    pub fn of(language: &Language, teachers: &[SourceFile]) -> Self {
        let mut paths = BTreeSet::new();
        for file in teachers.iter().filter(|file| language.accepts(&file.path)) {
            paths.extend(paths_used_by(language, file));
        }
        let mut wanted = Self::default();
        for path in paths {
            if teachers.iter().any(|file| provides(language, file, &path)) {
                continue;
            }
            if language.family == LanguageFamily::Python && is_well_known(&path) {
                wanted.unlikely_paths.push(path);
            } else {
                wanted.paths.push(path);
            }
        }
        if language.family == LanguageFamily::Python {
            wanted.find_names_used(teachers);
        }
        let is_rust_suite = language.family == LanguageFamily::Rust && language.framework.is_some();
        if is_rust_suite && wanted.paths.is_empty() {
            wanted.paths.push(RUST_LIBRARY.to_owned());
        }
        wanted
    }

    /// The one that a file of any name could be meant as, if there is just one.
    pub fn only_one_for(&self, file: &SourceFile) -> Option<&str> {
        let mut fitting: Vec<&String> = self.paths.iter().collect();
        fitting.retain(|path| {
            extension(path) == extension(&file.path) && !self.is_name_in_module(path)
        });
        if fitting.len() > 1 {
            fitting.retain(|path| {
                self.names_used
                    .iter()
                    .any(|(module, name)| module == *path && file.mentions(name))
            });
        }
        match fitting[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    fn find_names_used(&mut self, teachers: &[SourceFile]) {
        let codes: Vec<String> = teachers
            .iter()
            .map(|file| code_only(LanguageFamily::Python, &file.text()))
            .collect();
        for path in &self.paths {
            if self.is_name_in_module(path) {
                let module = format!("{}.py", folder(path).trim_end_matches('/'));
                self.names_used.push((module, stem(path).to_owned()));
            }
            let access = format!("{}.", stem(path));
            let after_dots = codes.iter().flat_map(|code| code.split(&access).skip(1));
            let names = after_dots.filter_map(|after| words(after).next());
            self.names_used
                .extend(names.map(|name| (path.clone(), name.to_owned())));
        }
    }

    /// `from calc import add` may mean `calc/add.py`, but seldom does.
    fn is_name_in_module(&self, path: &str) -> bool {
        let module = format!("{}.py", folder(path).trim_end_matches('/'));
        self.paths.contains(&module)
    }
}

fn paths_used_by(language: &Language, file: &SourceFile) -> Vec<String> {
    let text = file.text();
    let source = ScannedSource::new(language.family, &text);
    let beside = |path: &str| resolve_path(folder(&file.path), path);
    let mut named: Vec<&str> = source.literals().collect();
    named.retain(|literal| language.owns(literal) && is_plain_path(literal));
    match language.family {
        LanguageFamily::C => {
            let uncommented = source.without_comments();
            let included = uncommented.lines().filter_map(local_include);
            included.map(|written| resolve_path("", written)).collect()
        }
        LanguageFamily::Python => {
            let modules = python::named_modules(&source).into_iter();
            let mut paths: Vec<String> = modules.map(|module| format!("{module}.py")).collect();
            paths.extend(named.into_iter().map(|path| resolve_path("", path)));
            paths
        }
        LanguageFamily::JavaScript => {
            let relative = source.literals().filter(|literal| is_relative(literal));
            relative
                .filter_map(javascript_file)
                .map(|path| beside(&path))
                .collect()
        }
        LanguageFamily::Rust if named.is_empty() => {
            let code = source.code();
            declared_rust_modules(&code)
                .map(|name| beside(&format!("{name}.rs")))
                .collect()
        }
        _ => named.into_iter().map(beside).collect(),
    }
}

fn is_plain_path(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-./".contains(letter);
    text.chars().all(is_plain)
        && !text.starts_with('/')
        && text.rfind('.').is_some_and(|dot| dot > 0)
}

fn is_relative(path: &str) -> bool {
    path.starts_with("./") || path.starts_with("../")
}

fn javascript_file(written: &str) -> Option<String> {
    match extension(written).as_str() {
        "" if written.ends_with(['/', '.']) => None,
        "" => Some(format!("{written}.js")),
        "js" | "mjs" | "cjs" => Some(written.to_owned()),
        _ => None,
    }
}

/// Whether the file is the wanted one, or the module that holds the wanted name.
fn provides(language: &Language, file: &SourceFile, wanted: &str) -> bool {
    let own = format!("/{}", module_path(&file.path));
    if own.ends_with(&format!("/{wanted}")) {
        return true;
    }
    let module = format!("/{}.py", folder(wanted).trim_end_matches('/'));
    language.family == LanguageFamily::Python && format!("/{}", file.path).ends_with(&module)
}

/// `calc.py` for `calc/__init__.py`, and likewise in the other languages where a folder can be a module.
pub fn module_path(path: &str) -> String {
    for (inner_file, extension) in [
        ("/__init__.py", "py"),
        ("/index.js", "js"),
        ("/mod.rs", "rs"),
    ] {
        if let Some(module) = path.strip_suffix(inner_file) {
            return format!("{module}.{extension}");
        }
    }
    path.to_owned()
}

fn is_well_known(python_path: &str) -> bool {
    let top = python_path.split(['/', '.']).next().unwrap_or_default();
    PYTHON_MODULES.split_whitespace().any(|name| name == top)
}

/// How many folders above the top one the file's relative paths reach.
pub fn folders_climbed(language: &Language, file: &SourceFile) -> usize {
    let text = file.text();
    let source = ScannedSource::new(language.family, &text);
    let climbs = source
        .literals()
        .map(|path| path.split('/').take_while(|part| *part == "..").count());
    let mut levels = climbs.max().unwrap_or(0);
    let code = source.code();
    let names_outer_folder = [".parent.parent", ".parents[1]", "dirname(os.path.dirname("];
    let imports_own_folder = ["from tests.", "from tests import", "import tests."];
    if names_outer_folder
        .iter()
        .chain(&imports_own_folder)
        .any(|sign| code.contains(sign))
    {
        levels = levels.max(1);
    }
    levels.saturating_sub(file.path.matches('/').count())
}

/// What a Rust test calls the student's crate. Nothing if it is written as a module of that crate.
pub fn rust_crate_name(test: &SourceFile) -> Option<String> {
    let code = code_only(LanguageFamily::Rust, &test.text());
    let all: Vec<&str> = words(&code).collect();
    let is_foreign = |name: &str| {
        let is_declared = all.windows(2).any(|pair| pair == ["mod", name]);
        name.starts_with(char::is_lowercase) && !RUST_ROOTS.contains(&name) && !is_declared
    };
    for (index, word) in all.iter().enumerate() {
        let follows_keyword =
            all[..index].ends_with(&["use"]) || all[..index].ends_with(&["extern", "crate"]);
        if follows_keyword && is_foreign(word) {
            return Some((*word).to_owned());
        }
    }
    let is_imported = |name: &str| {
        code.split(';').any(|statement| {
            words(statement).any(|word| word == "use") && words(statement).any(|word| word == name)
        })
    };
    let paths = code.split(|letter: char| !letter.is_alphanumeric() && !"_:.<".contains(letter));
    let mut roots = paths
        .filter_map(|path| path.split_once("::"))
        .filter(|(_, rest)| !rest.starts_with('<'));
    let (root, _) = roots
        .find(|(root, _)| words(root).eq([*root]) && is_foreign(root) && !is_imported(root))?;
    Some(root.to_owned())
}
