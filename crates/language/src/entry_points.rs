//! Finds the files in which a program could start.

use std::collections::HashSet;

use judge_model::encoding::is_utf16_without_mark;
use judge_model::submission::{SourceFile, stem};

use crate::outline::FileOutline;
use crate::syntax::python;
use crate::{FileUses, LanguageFamily, Link, Precedence};

/// Files that a build tool or a test runner starts, whatever code they hold.
const TOOL_FILES: [&str; 2] = ["build.rs", "conftest.py"];
/// These usually serve a package, but a student may have written their program in one.
const PACKAGE_FILES: [&str; 2] = ["__init__.py", "setup.py"];
const SIDE_FOLDERS: [&str; 2] = ["examples", "benches"];

/// The files of one student in which a program could start.
#[derive(Default)]
pub struct EntryPoints<'a> {
    /// Each is the top of a program: no other start uses it, unless it uses that one too.
    pub leads: Vec<&'a SourceFile>,
    /// The rest, such as a helper with a demonstration, or a test.
    pub spares: Vec<&'a SourceFile>,
}

/// From the likeliest start to the least likely. Only the likeliest kind that there is gives leads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StartKind {
    Program,
    /// A script that seems to neither read nor print.
    Mute,
    /// A script that would do nothing.
    Idle,
    /// A test, an example or a package's own file.
    Side,
}

impl<'a> EntryPoints<'a> {
    /// Looks at `files`, which `uses` covers. Where none is a source, the ready executables are the leads.
    pub fn among(uses: &FileUses<'a>, files: &[&'a SourceFile]) -> Self {
        let mut sources = Vec::new();
        for outline in files.iter().filter_map(|file| uses.outline(file)) {
            sources.extend(outline.language.is_some().then_some(outline));
        }
        if sources.is_empty() {
            let mut leads = files.to_vec();
            leads.retain(|file| file.is_native_executable());
            let spares = Vec::new();
            return Self { leads, spares };
        }
        sources.retain(|outline| could_start_program(outline));
        let kinds: Vec<StartKind> = sources.iter().map(|start| kind_of(start, uses)).collect();
        let likeliest_kind = kinds.iter().min();

        let mut found = Self::default();
        let mut likely = Vec::new();
        for (start, kind) in sources.iter().zip(&kinds) {
            if Some(kind) == likeliest_kind {
                likely.push(start.file);
            } else if *kind != StartKind::Idle {
                found.spares.push(start.file);
            }
        }
        found.divide(&likely, uses);
        found
    }

    /// Adds each start to the spares if it is part of another's program, and otherwise to the leads.
    fn divide(&mut self, starts: &[&'a SourceFile], uses: &FileUses<'a>) {
        let mut parts: Vec<HashSet<&str>> = Vec::new();
        for start in starts {
            let files = parts_of_program(start, uses).into_iter();
            parts.push(files.map(|file| file.path.as_str()).collect());
        }
        for (start, own_parts) in starts.iter().zip(&parts) {
            let is_part_of_another = starts.iter().zip(&parts).any(|(other, other_parts)| {
                other_parts.contains(start.path.as_str())
                    && !own_parts.contains(other.path.as_str())
            });
            if is_part_of_another {
                self.spares.push(start);
            } else {
                self.leads.push(start);
            }
        }
    }

    pub fn is_lead(&self, file: &SourceFile) -> bool {
        self.leads.iter().any(|lead| lead.path == file.path)
    }

    pub fn contains(&self, file: &SourceFile) -> bool {
        let mut all = self.leads.iter().chain(&self.spares);
        all.any(|start| start.path == file.path)
    }
}

/// `start`, and the files that its program surely uses.
pub(crate) fn parts_of_program<'a>(
    start: &'a SourceFile,
    uses: &FileUses<'a>,
) -> Vec<&'a SourceFile> {
    uses.reach(start, &[Link::Import, Link::Definition])
}

/// Such as `vite.config.js` or `types.d.ts`.
pub(crate) fn is_tool_settings(path: &str) -> bool {
    stem(path).to_lowercase().ends_with(".config") || path.ends_with(".d.ts")
}

fn could_start_program(outline: &FileOutline<'_>) -> bool {
    let file = outline.file;
    if is_tool_settings(&file.path)
        || TOOL_FILES.contains(&file.name())
        || file.bytes.trim_ascii().is_empty()
    {
        return false;
    }
    // A file that cannot be decoded may be the program, and so must not be passed over for another.
    outline.is_script() || outline.has_main() || is_utf16_without_mark(&file.bytes)
}

fn kind_of<'a>(start: &FileOutline<'a>, uses: &FileUses<'a>) -> StartKind {
    let file = start.file;
    if is_utf16_without_mark(&file.bytes) {
        let mut users = uses.outlines().iter();
        let is_imported = users.any(|user| user.imports.contains(&file.path));
        return if is_imported {
            StartKind::Idle
        } else {
            StartKind::Program
        };
    }
    let is_in_side_folder = start.family == LanguageFamily::Rust
        && file
            .path
            .split('/')
            .any(|part| SIDE_FOLDERS.contains(&part));
    let precedence = start.language.and_then(|own| own.precedence_of(&file.path));
    let is_chore = precedence == Some(Precedence::Chore);
    if start.is_unit_test || is_in_side_folder || is_chore || PACKAGE_FILES.contains(&file.name()) {
        return StartKind::Side;
    }
    match start.family {
        LanguageFamily::Python if python::only_defines_things(&start.code) => StartKind::Idle,
        LanguageFamily::Python | LanguageFamily::JavaScript | LanguageFamily::TypeScript
            if is_mute(file, uses) =>
        {
            StartKind::Mute
        }
        _ => StartKind::Program,
    }
}

fn is_mute<'a>(script: &'a SourceFile, uses: &FileUses<'a>) -> bool {
    let speaks = |file: &SourceFile| uses.outline(file).is_some_and(|part| part.reads_or_prints);
    let loaded = || uses.reach(script, &[Link::Import, Link::Literal]);
    !speaks(script) && !loaded().into_iter().any(speaks)
}
