//! Tells the compiler and the framework which of a suite's files are what.

use judge_model::submission::{SourceFile, folder};

use super::layout::BuildLayout;
use super::{BuildSources, Project, c_repairs, node_package, paths_of, rust_library};
use crate::overlay::{MODULE_FILE, RUST_LIBRARY, module_name, rust_crate_name};
use crate::syntax::ClassOutline;
use crate::{LanguageFamily, Link};

pub(super) fn arrange_build(
    project: &Project<'_, '_>,
    layout: &BuildLayout<'_, '_>,
    sources: &mut BuildSources,
) {
    let teachers = &project.candidate.teachers;
    let mut tests = project.selection.sources.clone();
    tests.retain(|file| teachers.tests.contains(&file.path));
    sources.tests.clone_from(&teachers.tests);
    sources.start_folder.clear();
    // The names of hidden files are no part of a result.
    sources.used.entry = teachers
        .anchor
        .as_ref()
        .map(|anchor| anchor.handed_in_as.clone());
    sources
        .used
        .built
        .retain(|path| !teachers.paths.contains(path));
    sources
        .used
        .available
        .retain(|path| !teachers.paths.contains(path));
    match project.family() {
        LanguageFamily::C => c_repairs::arrange_build(project, sources),
        LanguageFamily::Java => {
            sources.tests = tests
                .iter()
                .flat_map(|file| classes_in(project, file))
                .collect()
        }
        LanguageFamily::Rust => arrange_rust(project, sources),
        LanguageFamily::Go => arrange_go(project, sources),
        LanguageFamily::JavaScript => {
            arrange_scripts(project, &tests, sources);
            // Node checks one file at a time.
            sources.compiled.truncate(1);
            node_package::add_settings(project, layout, sources);
        }
        _ => arrange_scripts(project, &tests, sources),
    }
}

fn classes_in(project: &Project<'_, '_>, file: &SourceFile) -> Vec<String> {
    ClassOutline::of(LanguageFamily::Java, project.code_of(file)).types
}

/// Only a file that every test file imports has its syntax checked, since an error in it would fail all the tests.
fn arrange_scripts(project: &Project<'_, '_>, tests: &[&SourceFile], sources: &mut BuildSources) {
    let mut checked = project.selection.sources.clone();
    checked.retain(|file| !project.is_teachers(file));
    for test in tests {
        let imported: Vec<&SourceFile> = project
            .uses
            .used_directly_by(test, &[Link::Import])
            .collect();
        checked.retain(|file| imported.contains(file));
    }
    sources.compiled = paths_of(&checked);
    sources.runs_among_its_files = true;
}

/// A test file is a crate that uses the student's, a crate with their file as a module, or a module of their crate.
fn arrange_rust(project: &Project<'_, '_>, sources: &mut BuildSources) {
    rust_library::take_edition_from_manifest(project, sources);
    let test = &project.candidate.main;
    let anchor = project.candidate.teachers.anchor.as_ref();
    if anchor.is_none_or(|anchor| anchor.path != RUST_LIBRARY) {
        return;
    }
    if let Some(name) = rust_crate_name(test) {
        sources.parts = vec![RUST_LIBRARY.to_owned()];
        sources.library = Some(name);
        return;
    }
    let path = format!("../{}", test.path);
    let module =
        format!("\n#[allow(unused_imports)]\nmod suite {{ use super::*; include!({path:?}); }}\n");
    for file in sources
        .files
        .iter_mut()
        .filter(|file| file.path == RUST_LIBRARY)
    {
        file.bytes = [&file.bytes, module.as_bytes()].concat().into();
    }
    sources.tests = vec![RUST_LIBRARY.to_owned()];
}

/// Without a `go.mod`, the first command makes one for the Go that is installed.
fn arrange_go(project: &Project<'_, '_>, sources: &mut BuildSources) {
    let test = &project.candidate.main;
    sources.tests = vec![format!("./{}", folder(&test.path))];
    folder(&test.path).clone_into(&mut sources.start_folder);
    if project.nearest_settings(MODULE_FILE).is_none() {
        sources.parts = vec![".".to_owned()];
        sources.library = Some(module_name(test));
    }
}
