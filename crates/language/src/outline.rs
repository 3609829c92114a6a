//! What is read once from a source file, since every file is then held against every other.

use std::collections::HashSet;

use judge_model::submission::{SourceFile, file_name, stem};

use crate::overlay::WEAK_MARK;
use crate::syntax::{Imports, ScannedSource, defined_names, has_top_level_statements, words};
use crate::{Language, LanguageFamily, Languages, is_unit_test};

/// A script that neither has one of these words nor imports one that does can show no result.
const INPUT_AND_OUTPUT_WORDS: [&str; 14] = [
    "print", "pprint", "input", "stdin", "stdout", "write", "open", "console", "process", "fs",
    "require", "exec", "eval", "os",
];
const COMMAND_STARTS: [&str; 3] = ["python", "py ", "node "];

pub(crate) struct FileOutline<'a> {
    pub file: &'a SourceFile,
    /// Nothing for a companion, such as a header.
    pub language: Option<&'a Language>,
    pub family: LanguageFamily,
    /// Some language takes files of its extension.
    pub is_source: bool,
    /// Without comments and literals.
    pub code: String,
    pub imports: Imports<'a>,
    /// What may be files' names in its literals, such as `words.txt`.
    pub named_files: HashSet<String>,
    /// Its literals that start with `../`, with forward slashes.
    pub upward_paths: Vec<String>,
    pub main: MainFunction,
    pub is_unit_test: bool,
    /// This means something only for a script.
    pub reads_or_prints: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MainFunction {
    /// It has none, or its language needs none.
    Absent,
    /// It stands inside an `#if`, so it may be switched off.
    Conditional,
    Present,
}

impl<'a> FileOutline<'a> {
    pub fn new(languages: &'a Languages, file: &'a SourceFile) -> Self {
        let language = languages.of_file(&file.path);
        let family = languages.family_of(&file.path);
        let text = language.map_or_else(|| file.text(), |own| own.text_of(file));
        let source = ScannedSource::new(family, &text);
        let code = source.code();
        let reads_or_prints = words(&code).any(|word| INPUT_AND_OUTPUT_WORDS.contains(&word));
        Self {
            file,
            language,
            family,
            is_source: language.is_some() || languages.is_source(&file.path),
            imports: Imports::new(family, &file.path, &source),
            named_files: named_files(family, &source),
            upward_paths: upward_paths(&source),
            main: language.map_or(MainFunction::Absent, |own| main_function(own, &code)),
            is_unit_test: is_unit_test(file),
            reads_or_prints,
            code,
        }
    }

    pub fn has_main(&self) -> bool {
        self.main != MainFunction::Absent
    }

    /// Whether it is in a language in which any file can be run.
    pub fn is_script(&self) -> bool {
        self.language.is_some_and(Language::runs_any_file)
    }

    /// Whether one of its strings is a name by which it could load or run this source.
    pub fn has_string_for(&self, source: &SourceFile) -> bool {
        let has_stem = self.named_files.contains(stem(&source.path));
        match self.family {
            LanguageFamily::Java => has_stem && self.code.contains("forName"),
            // Node adds a missing extension.
            LanguageFamily::JavaScript | LanguageFamily::TypeScript if has_stem => true,
            _ => self.is_script() && self.named_files.contains(source.name()),
        }
    }

    /// The names that other files could get from it. In C and Go, a file with a `main` can serve no other program.
    pub fn offered_names(&self) -> Vec<String> {
        let allows_second_main = matches!(
            self.family,
            LanguageFamily::Java | LanguageFamily::CSharp | LanguageFamily::Kotlin
        );
        let is_go_test = self.is_unit_test && self.family == LanguageFamily::Go;
        if is_go_test || (self.main == MainFunction::Present && !allows_second_main) {
            return Vec::new();
        }
        defined_names(self.family, &self.code)
    }
}

fn main_function(language: &Language, code: &str) -> MainFunction {
    if language.family == LanguageFamily::CSharp && has_top_level_statements(code) {
        return MainFunction::Present;
    }
    let Some(entry) = &language.entry else {
        return MainFunction::Absent;
    };
    let Some(found) = entry.regex().find(code) else {
        return MainFunction::Absent;
    };
    if code[..found.start()].ends_with(WEAK_MARK) {
        return MainFunction::Absent;
    }
    if is_inside_condition(&code[..found.start()]) {
        return MainFunction::Conditional;
    }
    MainFunction::Present
}

/// Whether an `#if` is still open at the end of this code.
fn is_inside_condition(code_before: &str) -> bool {
    let mut depth = 0;
    for line in code_before.lines() {
        let directive = line
            .trim_start()
            .strip_prefix('#')
            .unwrap_or("")
            .trim_start();
        depth += i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
    }
    depth > 0
}

fn named_files(family: LanguageFamily, source: &ScannedSource<'_>) -> HashSet<String> {
    let mut names = HashSet::new();
    for literal in source.literals() {
        let path = literal.replace('\\', "/");
        names.insert(file_name(&path).to_owned());
        // A class with its package.
        if family == LanguageFamily::Java {
            names.extend(path.rsplit('.').next().map(String::from));
        }
        // In a command such as `python3 worker.py`, but not in prose.
        if COMMAND_STARTS
            .iter()
            .any(|start| path.trim_start().starts_with(start))
        {
            let dotted = path.split_whitespace().filter(|word| word.contains('.'));
            names.extend(dotted.map(file_name).map(String::from));
        }
    }
    names
}

fn upward_paths(source: &ScannedSource<'_>) -> Vec<String> {
    // C# has `@"..\a"` as well as `"..\\a"`.
    let texts = source
        .literals()
        .map(|literal| literal.trim_start_matches(['@', '"']));
    let upward = texts.filter(|text| text.starts_with(".."));
    upward
        .map(|text| text.replace('\\', "/").replace("//", "/"))
        .collect()
}
