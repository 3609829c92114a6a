//! Says how a program's own files are put in its working folder, where it can change them as it could at home.

use std::collections::BTreeSet;
use std::path::Path;

use judge_language::BuildSources;
use judge_model::submission::folders_above;
use judge_sandbox::OwnFiles;

/// Copies are made for each test, and count as the program's own files. What does not fit is a link, and read-only.
const MOST_COPIED_BYTES: usize = 4 << 20;
const MOST_COPIED_FILES: usize = 200;
const PACKAGES_FOLDER: &str = "node_modules/";

/// `build_folder` holds the files, and programs see it at `folder_inside`.
pub fn own_files(
    sources: &BuildSources,
    start: &str,
    build_folder: &Path,
    folder_inside: &Path,
) -> OwnFiles {
    let mut own = OwnFiles {
        start: start.to_owned(),
        ..OwnFiles::default()
    };
    let mut linked = BTreeSet::new();
    let mut bytes_left = MOST_COPIED_BYTES;
    for file in &sources.files {
        if file.is_folder() {
            own.folders.push(file.path.clone());
        } else if let Some(start) = file.path.find(PACKAGES_FOLDER) {
            linked.insert(&file.path[..start + PACKAGES_FOLDER.len() - 1]);
        } else if file.bytes.len() <= bytes_left && own.copies.len() < MOST_COPIED_FILES {
            bytes_left -= file.bytes.len();
            own.copies
                .push((file.path.clone(), build_folder.join(&file.path)));
        } else {
            linked.insert(&file.path);
        }
    }
    for path in linked {
        own.links.push((path.to_owned(), folder_inside.join(path)));
    }
    add_links_to_outer_folders(&mut own, sources);
    own
}

/// The program starts in its main file's folder, but its author may have started it in any folder above. So what lies
/// in those is found from the start as well, the nearest first.
fn add_links_to_outer_folders(own: &mut OwnFiles, sources: &BuildSources) {
    for (levels, outer) in folders_above(&own.start).enumerate().skip(1) {
        let inside = sources
            .files
            .iter()
            .filter_map(|file| file.path.strip_prefix(outer));
        let names: BTreeSet<&str> = inside.filter_map(|path| path.split('/').next()).collect();
        for name in names {
            let target = format!("{}{name}", "../".repeat(levels));
            own.links
                .push((format!("{}{name}", own.start), target.into()));
        }
    }
}
