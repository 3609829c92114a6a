//! Decides what a program finds in its working folder: a copy of its own files, or nothing.

use std::collections::HashSet;

use judge_model::repair::{LeftOutReason, Repair};
use judge_model::submission::{SourceFile, folder, folders_above};

use super::layout::BuildLayout;
use super::{BuildSources, Project, paths_of};
use crate::fallbacks::Change;
use crate::syntax::words;

/// These tell us how to build a program. They are no reason to copy it for each test.
const PROJECT_SETTINGS: [&str; 2] = ["Cargo.toml", "package.json"];
/// A script with one of these looks at the folder that it lies in, and may write there.
const OWN_FOLDER_SIGNS: [&str; 8] = [
    "__FILE__",
    "__DIR__",
    "__dir__",
    "__file__",
    "__dirname",
    "__filename",
    "import.meta",
    "sys.path",
];
/// A program with one of these words can come upon a file that it does not name.
const LISTING_WORDS: [&str; 14] = [
    "listdir",
    "scandir",
    "glob",
    "walk",
    "iterdir",
    "readdir",
    "readdirSync",
    "directory_iterator",
    "listFiles",
    "GetFiles",
    "EnumerateFiles",
    "read_dir",
    "ReadDir",
    "Glob",
];

const BUILD_FOLDER: &str = ".build/";
const MOST_BUILD_FOLDERS: usize = 6;

/// Lays out the data beside the sources, and says whether the program runs among them.
pub(super) fn add_data(
    project: &Project<'_, '_>,
    layout: &BuildLayout<'_, '_>,
    sources: &mut BuildSources,
) {
    let mut taken: HashSet<String> = HashSet::new();
    for file in &sources.files {
        let folders = folders_above(&file.path).map(|folder| folder.trim_end_matches('/'));
        taken.extend(folders.chain([file.path.as_str()]).map(String::from));
    }
    let data = &project.selection.data;
    for file in data {
        let path = layout.path_in_build(file);
        if !taken.contains(&path) {
            sources
                .files
                .push(SourceFile::new(path, file.bytes.clone()));
        }
    }
    sources.runs_among_its_files = may_need_its_files(project);
    if project.choices.has(&Change::StartInTopFolder) && hides_outer_file(sources) {
        sources.repairs.push(Repair::StartedInTopFolder);
    } else {
        sources.start_folder = usual_start(project, sources);
    }
    // The teacher's files are never taken away.
    let may_be_emptied = !data.iter().any(|file| project.is_teachers(file)) && !project.is_suite();
    let is_emptied = project.choices.has(&Change::EmptyWorkingFolder)
        && may_be_emptied
        && may_be_misled(project);
    if !(sources.runs_among_its_files && is_emptied) {
        sources.used.available = paths_of(data);
        return;
    }
    sources.runs_among_its_files = false;
    if !data.is_empty() {
        let (paths, reason) = (paths_of(data), LeftOutReason::BetterWithout);
        sources.repairs.push(Repair::LeftOut { paths, reason });
    }
}

/// The main file's folder, or one below it. An IDE runs a compiled program where it has built it, which is why such a
/// program opens `../words.txt` or `../../../words.txt` to get at the file beside its source.
fn usual_start(project: &Project<'_, '_>, sources: &BuildSources) -> String {
    let main_folder = folder(&sources.main);
    let outlines = project
        .selection
        .sources
        .iter()
        .filter_map(|file| project.uses.outline(file));
    let compiled = outlines.filter(|outline| !outline.is_script());
    for path in compiled.flat_map(|outline| &outline.upward_paths) {
        let rest = path.trim_start_matches("../");
        let levels = (path.len() - rest.len()) / "../".len();
        let leads_to_file = |outer: &str| {
            let target = format!("{outer}{rest}");
            let is_data = |file: &SourceFile| {
                file.path == target && !project.candidate.language.accepts(&file.path)
            };
            sources.files.iter().any(is_data)
        };
        if let Some(found_above) = folders_above(main_folder).position(leads_to_file)
            && (found_above + 1..=MOST_BUILD_FOLDERS).contains(&levels)
        {
            return main_folder.to_owned() + &BUILD_FOLDER.repeat(levels - found_above);
        }
    }
    main_folder.to_owned()
}

/// Whether something in the main file's folder has the name of something in the top one.
fn hides_outer_file(sources: &BuildSources) -> bool {
    let names_in = |place: &str| {
        let mut names = HashSet::new();
        for file in &sources.files {
            let inside = file.path.strip_prefix(place).unwrap_or_default();
            match inside.split_once('/') {
                Some((folder, _)) => names.extend([folder]),
                None if inside.is_empty() || sources.compiled.contains(&file.path) => {}
                None => names.extend([inside]),
            }
        }
        names
    };
    let main_folder = folder(&sources.main);
    !main_folder.is_empty() && !names_in(main_folder).is_disjoint(&names_in(""))
}

fn may_need_its_files(project: &Project<'_, '_>) -> bool {
    let selection = &project.selection;
    let is_real_data =
        |file: &&SourceFile| !PROJECT_SETTINGS.contains(&file.name()) || is_named(project, file);
    if selection.data.iter().any(is_real_data) {
        return true;
    }
    if !project.family().is_interpreted() {
        return false;
    }
    let main_code = project.code_of(&project.candidate.main);
    selection.sources.len() > 1 || OWN_FOLDER_SIGNS.iter().any(|sign| main_code.contains(sign))
}

/// Whether the files could turn a right program wrong, as an old `input.txt` does that it reads if it is there.
fn may_be_misled(project: &Project<'_, '_>) -> bool {
    let selection = &project.selection;
    let lists_files =
        |file: &&SourceFile| words(project.code_of(file)).any(|word| LISTING_WORDS.contains(&word));
    selection.data.iter().any(|file| is_named(project, file))
        || selection.sources.iter().any(lists_files)
}

fn is_named(project: &Project<'_, '_>, file: &SourceFile) -> bool {
    let mut sources = project.selection.sources.iter();
    sources.any(|source| project.uses.names(source, file))
}
