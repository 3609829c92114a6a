//! Writes the `package.json` that tells Node which kind of modules a program has. It also keeps Node from obeying some
//! `package.json` above the program.

use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, extension};
use serde_json::{Map, Value};

use super::layout::BuildLayout;
use super::{BuildSources, Project};
use crate::Link;
use crate::fallbacks::Change;
use crate::syntax::{ModuleKind, evident_module_kind};

const SETTINGS_FILE: &str = "package.json";

pub(super) fn add_settings(
    project: &Project<'_, '_>,
    layout: &BuildLayout<'_, '_>,
    sources: &mut BuildSources,
) {
    let own = project.nearest_settings(SETTINGS_FILE);
    let mut settings: Map<String, Value> = own
        .and_then(|file| serde_json::from_str(&file.text()).ok())
        .unwrap_or_default();
    let stated = match settings.get("type").and_then(Value::as_str) {
        Some("module") => Some(ModuleKind::Module),
        Some(_) => Some(ModuleKind::Script),
        None => None,
    };
    let expected = stated
        .or(evident_kind(project))
        .unwrap_or(ModuleKind::Script);
    // Code of the other kind than the stated one would build, and then fail on every test.
    let mut kind = evident_kind(project).unwrap_or(expected);
    if project.choices.has(&Change::UseOtherModuleKind) {
        kind = other_than(kind);
    }
    let (name, repair) = match kind {
        ModuleKind::Module => ("module", Repair::RanAsEsModule),
        ModuleKind::Script => ("commonjs", Repair::RanAsCommonJs),
    };
    if kind != expected {
        sources.repairs.push(repair);
    }
    settings.insert("type".to_owned(), name.into());
    if project.is_suite() && mixes_kinds(project) {
        // A recent Node then looks at each file by itself.
        settings.remove("type");
    }
    let path = own.map_or(SETTINGS_FILE.to_owned(), |file| layout.path_in_build(file));
    let json = Value::Object(settings).to_string();
    sources.files.retain(|file| file.path != path);
    sources.files.push(SourceFile::new(path, json.as_bytes()));
}

/// That of the main file, or else of the first file that it imports which shows one. The extensions `.mjs` and `.cjs`
/// speak for themselves.
fn evident_kind(project: &Project<'_, '_>) -> Option<ModuleKind> {
    evident_kinds(project).first().copied()
}

fn mixes_kinds(project: &Project<'_, '_>) -> bool {
    let kinds = evident_kinds(project);
    kinds.contains(&ModuleKind::Module) && kinds.contains(&ModuleKind::Script)
}

fn evident_kinds(project: &Project<'_, '_>) -> Vec<ModuleKind> {
    let mut files = project.uses.reach(&project.candidate.main, &[Link::Import]);
    files.retain(|file| !["mjs", "cjs"].contains(&extension(&file.path).as_str()));
    let codes = files.into_iter().map(|file| project.code_of(file));
    codes.filter_map(evident_module_kind).collect()
}

fn other_than(kind: ModuleKind) -> ModuleKind {
    match kind {
        ModuleKind::Module => ModuleKind::Script,
        ModuleKind::Script => ModuleKind::Module,
    }
}
