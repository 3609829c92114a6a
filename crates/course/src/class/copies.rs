//! Undoes the marks that browsers and sites put on a second file of the same name, and settles clashing paths.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::packaging::PackagingRepair;
use judge_model::submission::{SourceFile, extension, folder, stem};

const UUID_LENGTH: usize = 36;
const UUID_GROUP_LENGTHS: [usize; 5] = [8, 4, 4, 4, 12];

/// A file's stem, split into the name that the student gave and the number that was added to it.
#[derive(Clone, Copy)]
pub struct NumberedName<'a> {
    pub name: &'a str,
    /// Zero where nothing was added.
    pub number: u32,
}

impl<'a> NumberedName<'a> {
    pub fn unmarked(name: &'a str) -> Self {
        Self { name, number: 0 }
    }

    /// `sum (2)` is copy 2 of `sum`.
    pub fn with_brackets(stem: &'a str) -> Option<Self> {
        let (name, number) = stem.trim_end().strip_suffix(')')?.rsplit_once('(')?;
        Self::marked(name.trim_end(), number.parse().ok()?)
    }

    /// `Main-2` may be copy 2 of `Main`.
    pub fn with_dash(stem: &'a str) -> Option<Self> {
        let (name, number) = stem.rsplit_once('-')?;
        if number.starts_with('0') {
            return None;
        }
        Self::marked(name, number.parse().ok()?)
    }

    /// `Main-<UUID>` is a copy of `Main`. Canvas adds a UUID after `-7`, so such a copy is later than any with a
    /// number.
    fn with_uuid(stem: &'a str) -> Option<Self> {
        let (name, uuid) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
        if !uuid.split('-').map(str::len).eq(UUID_GROUP_LENGTHS) {
            return None;
        }
        Self::marked(name.strip_suffix('-')?, u32::MAX)
    }

    fn marked(name: &'a str, number: u32) -> Option<Self> {
        if name.is_empty() {
            return None;
        }
        Some(Self { name, number })
    }
}

/// A file, seen as one of the copies of the file that the student meant.
struct FileCopy<'a> {
    file: &'a SourceFile,
    meant_path: String,
    number: u32,
}

/// Of a file and its marked copies, keeps the last copy under the plain name. No two of the paths returned clash.
pub fn settle_copies(files: &[SourceFile], repairs: &mut Vec<PackagingRepair>) -> Vec<SourceFile> {
    let mut by_meant_path: BTreeMap<String, Vec<FileCopy<'_>>> = BTreeMap::new();
    for file in files {
        let copy = as_copy(file, files);
        let key = copy.meant_path.to_lowercase();
        by_meant_path.entry(key).or_default().push(copy);
    }
    let mut kept = Vec::new();
    for mut copies in by_meant_path.into_values() {
        copies.sort_by_key(|copy| copy.number);
        let Some((last, earlier)) = copies.split_last() else {
            continue;
        };
        if replaces_all(last, earlier) {
            kept.push(keep_last(last, earlier, repairs));
        } else {
            kept.extend(copies.iter().map(|copy| copy.file.clone()));
        }
    }
    rename_clashing(&mut kept, repairs);
    kept
}

fn as_copy<'a>(file: &'a SourceFile, all: &[SourceFile]) -> FileCopy<'a> {
    let NumberedName { name, number } = split_mark(file, all);

    let extension = meant_extension(&file.path);
    FileCopy {
        file,
        meant_path: format!("{}{name}.{extension}", folder(&file.path)),
        number,
    }
}

/// In lower case, but `.C` may mean C++, and `.R` is how R's files are named in the code that loads them.
fn meant_extension(path: &str) -> String {
    match path.rsplit_once('.') {
        Some((_, capital @ ("C" | "R"))) => capital.to_owned(),
        _ => extension(path),
    }
}

/// Splits the file's stem into its plain name and its copy number: `sum (2).py` gives `sum` and 2.
fn split_mark<'a>(file: &'a SourceFile, all: &[SourceFile]) -> NumberedName<'a> {
    let stem = stem(&file.path);
    if let Some(marked) = NumberedName::with_brackets(stem) {
        return marked;
    }
    if let Some(marked) = NumberedName::with_uuid(stem) {
        return marked;
    }
    // `task-2.py` may be the second task, so a dash is a mark only where the code asks for the plain name.
    match NumberedName::with_dash(stem) {
        Some(marked) if code_asks_for(marked.name, file, all) => marked,
        _ => NumberedName::unmarked(stem),
    }
}

/// Whether the file declares a class of this name, or a file that is not one of its copies imports the name.
fn code_asks_for(name: &str, file: &SourceFile, all: &[SourceFile]) -> bool {
    if file.mentions(&format!("class {name}")) {
        return true;
    }
    let mut imports = vec![
        format!("import {name}"),
        format!("from {name}"),
        format!("mod {name}"),
        format!("./{name}"),
        format!("{name}.{}\"", meant_extension(&file.path)),
    ];
    match extension(&file.path).as_str() {
        "rb" => imports.extend([format!("'{name}'"), format!("\"{name}\"")]),
        "php" | "r" | "sh" | "sql" => {
            imports.push(format!("{name}.{}", meant_extension(&file.path)))
        }
        // A unit's file must have the unit's name.
        "pas" | "pp" => {
            return file
                .text()
                .to_lowercase()
                .contains(&format!("unit {};", name.to_lowercase()));
        }
        _ => {}
    }
    for other in all {
        if stem(&other.path).starts_with(name) || !other.mentions(name) {
            continue;
        }
        if imports.iter().any(|import| other.mentions(import)) {
            return true;
        }
    }
    false
}

/// Whether the earlier copies can be left out for the last one.
fn replaces_all(last: &FileCopy<'_>, earlier: &[FileCopy<'_>]) -> bool {
    let Some(first) = earlier.first() else {
        return true;
    };
    // Without a plain one, `task (1).py` and `task (2).py` may be two tasks. No Java class can have such a name.
    let is_one_file = first.number == 0 || extension(&last.meant_path) == "java";
    if is_one_file && earlier.iter().all(|copy| copy.number < last.number) {
        return true;
    }
    earlier
        .iter()
        .all(|copy| copy.file.bytes == last.file.bytes)
}

fn keep_last(
    last: &FileCopy<'_>,
    earlier: &[FileCopy<'_>],
    repairs: &mut Vec<PackagingRepair>,
) -> SourceFile {
    for copy in earlier {
        repairs.push(PackagingRepair::LeftOutForLaterCopy {
            path: copy.file.path.clone(),
            copy: last.file.path.clone(),
        });
    }
    if last.meant_path != last.file.path {
        repairs.push(PackagingRepair::Renamed {
            path: last.file.path.clone(),
            new_path: last.meant_path.clone(),
        });
    }
    SourceFile::new(&last.meant_path, last.file.bytes.clone())
}

/// Renames each file whose path a folder or an earlier file has. An archive can hold such a clash, but a disk cannot.
pub fn rename_clashing(files: &mut [SourceFile], repairs: &mut Vec<PackagingRepair>) {
    let mut taken = all_folders(files);
    for file in files {
        let new_path = free_path(&file.path, &taken);
        taken.insert(new_path.clone());
        if new_path != file.path {
            let path = std::mem::replace(&mut file.path, new_path.clone());
            repairs.push(PackagingRepair::RenamedSecond { path, new_path });
        }
    }
}

fn all_folders(files: &[SourceFile]) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    for file in files {
        for (slash, _) in file.path.match_indices('/') {
            folders.insert(file.path[..slash].to_owned());
        }
    }
    folders
}

/// The first of `sum.py`, `sum_2.py`, `sum_3.py` and so on that is not taken.
fn free_path(path: &str, taken: &BTreeSet<String>) -> String {
    let mut free = path.to_owned();
    let mut number = 2;
    while taken.contains(&free) {
        free = format!(
            "{}{}_{number}.{}",
            folder(path),
            stem(path),
            extension(path)
        );
        number += 1;
    }
    free
}
