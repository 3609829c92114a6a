//! Repairs to C and C++ that was written on Windows, or built in another way than ours.

use std::collections::{HashMap, HashSet};

use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, extension};

use super::{BuildSources, Project};
use crate::LanguageFamily;
use crate::fallbacks::Change;
use crate::syntax::{code_only, included_file_name, local_include, system_include};

/// Visual Studio includes these in every new project. They declare nothing that portable code uses.
const VISUAL_STUDIO_HEADERS: [&str; 5] =
    ["stdafx.h", "pch.h", "targetver.h", "SDKDDKVer.h", "tchar.h"];
/// The cast lets it call `void_main` whatever parameters that declares. In C23 and C++, `()` would mean none. Going
/// through `(void)` keeps compilers from warning of the cast.
const MAIN_THAT_CALLS_VOID_MAIN: &str = "\nint main(int count, char **words) { void (*volatile start)(int, char **) = (void (*)(int, char **))(void (*)(void))void_main; start(count, words); return 0; }\n";

/// What `compile-parts` makes of the C files of a C++ program.
const PARTS_OBJECT: &str = "./.parts.o";

/// Applies the changes that concern the compiler's command, where they would make a difference.
pub(super) fn arrange_build(project: &Project<'_, '_>, sources: &mut BuildSources) {
    if project.choices.has(&Change::SearchOwnHeadersFirst) && has_own_header_in_brackets(project) {
        sources.own_headers_come_first = true;
        sources.repairs.push(Repair::SearchedOwnHeadersFirst);
    }
    if project.choices.has(&Change::CompileCAsC) {
        sources.parts = sources
            .compiled
            .extract_if(.., |path| extension(path) == "c")
            .collect();
        if !sources.parts.is_empty() {
            sources.compiled.push(PARTS_OBJECT.to_owned());
            let paths = sources.parts.clone();
            sources.repairs.push(Repair::CompiledAsC { paths });
        }
    }
}

fn has_own_header_in_brackets(project: &Project<'_, '_>) -> bool {
    let sources = &project.selection.sources;
    let names: HashSet<&str> = sources.iter().map(|file| file.name()).collect();
    let mut lines = sources
        .iter()
        .flat_map(|file| project.code_of(file).lines());
    lines.any(|line| {
        system_include(line).is_some_and(|written| names.contains(included_file_name(written)))
    })
}

/// Removes the `#include` lines for Visual Studio's own headers, except for a header that was handed in.
pub fn remove_visual_studio_includes(
    mut text: String,
    all_files: &[&SourceFile],
    repairs: &mut Vec<Repair>,
) -> String {
    for header in VISUAL_STUDIO_HEADERS {
        let was_handed_in = all_files
            .iter()
            .any(|file| file.name().eq_ignore_ascii_case(header));
        if was_handed_in {
            continue;
        }
        for line in [
            format!("#include \"{header}\""),
            format!("#include <{header}>"),
        ] {
            if text.contains(&line) {
                text = text.replace(&line, "");
                repairs.push(Repair::LeftOutVisualStudioInclude { line });
            }
        }
    }
    text
}

/// Rewrites each `#include` that only Windows would find: `"lib\Util.h"` becomes `"util.h"` for `lib/util.h`.
pub fn correct_windows_includes(
    text: String,
    all_files: &[&SourceFile],
    repairs: &mut Vec<Repair>,
) -> String {
    if !text.lines().any(|line| local_include(line).is_some()) {
        return text;
    }
    let headers = FilesByName::new(all_files);
    let mut reported = HashSet::new();
    let mut corrected = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if let Some(written) = local_include(line)
            && let Some(meant) = headers.found_only_on_windows(written)
        {
            let (old, new) = (format!("\"{written}\""), format!("\"{}\"", meant.name()));
            corrected.push_str(&line.replacen(&old, &new, 1));
            if reported.insert(&meant.path) {
                repairs.push(Repair::CorrectedInclude {
                    written: written.to_owned(),
                    path: meant.path.clone(),
                });
            }
        } else {
            corrected.push_str(line);
        }
    }
    corrected
}

/// Renames a `void main`, and calls it from an `int main` that returns 0. Otherwise the exit code would be whatever
/// a register held, and so a runtime error.
pub fn make_void_main_exit_with_zero(text: String, repairs: &mut Vec<Repair>) -> String {
    if !code_only(LanguageFamily::C, &text)
        .lines()
        .any(declares_void_main)
    {
        return text;
    }
    repairs.push(Repair::MadeVoidMainExitWithZero);
    let mut renamed = String::new();
    for line in text.split_inclusive('\n') {
        if declares_void_main(line) {
            renamed.push_str(&line.replacen("main", "void_main", 1));
        } else {
            renamed.push_str(line);
        }
    }
    renamed + MAIN_THAT_CALLS_VOID_MAIN
}

fn declares_void_main(line: &str) -> bool {
    let without_spaces: String = line.split_whitespace().collect();
    without_spaces.starts_with("voidmain(")
}

struct FilesByName<'a> {
    exact_names: HashSet<&'a str>,
    /// Of files with one name, the first.
    by_lower_case_name: HashMap<String, &'a SourceFile>,
}

impl<'a> FilesByName<'a> {
    fn new(files: &[&'a SourceFile]) -> Self {
        let mut by_lower_case_name = HashMap::new();
        for &file in files {
            by_lower_case_name
                .entry(file.name().to_ascii_lowercase())
                .or_insert(file);
        }
        Self {
            exact_names: files.iter().map(|file| file.name()).collect(),
            by_lower_case_name,
        }
    }

    /// The file that an `#include` means, if a backslash or the letter case keeps Linux from finding it.
    fn found_only_on_windows(&self, written: &str) -> Option<&'a SourceFile> {
        let name = included_file_name(written);
        if !written.contains('\\') && self.exact_names.contains(name) {
            return None;
        }
        self.by_lower_case_name
            .get(&name.to_ascii_lowercase())
            .copied()
    }
}
