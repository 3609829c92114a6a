//! A download's entries, seen from one folder in which the students may lie.

use std::collections::BTreeSet;

use judge_model::submission::extension;

use super::{StudentEntry, sites};
use crate::class::entry::{EntryKind, ListedEntry};
use crate::class::file_kinds::{is_clutter, is_project_file};
use crate::class::safe_path::safe_path;

const SHEET_EXTENSIONS: [&str; 4] = ["csv", "tsv", "xlsx", "ods"];
/// How macOS and editors name a file that they keep beside another. It has that file's name in its own.
const SIDE_FILE_STARTS: [&str; 3] = ["._", ".#", "~$"];
const SIDE_FILE_ENDS: [&str; 3] = ["#", ".swp", ".swo"];

/// All the entries below one folder, however deep, without the clutter that lies directly in it.
#[derive(Default)]
pub struct FolderLevel<'a> {
    pub entries: Vec<LevelEntry<'a>>,
}

/// An entry whose path, from the level's folder, is `head/rest` or just `head`.
#[derive(Clone, Copy)]
pub struct LevelEntry<'a> {
    /// Its place among the download's entries.
    pub index: usize,
    pub kind: EntryKind,
    /// The name of the file or folder that lies directly in the level's folder. This is what names the student.
    pub head: &'a str,
    rest: &'a str,
}

impl<'a> FolderLevel<'a> {
    pub fn top(entries: &'a [ListedEntry]) -> Self {
        let mut top = Self::default();
        for (index, entry) in entries.iter().enumerate() {
            top.add(index, entry.kind, &entry.path);
        }
        top
    }

    /// One level down, if this level holds a single folder that is not empty.
    pub fn inside_lone_folder(&self) -> Option<Self> {
        if self.heads().len() != 1 {
            return None;
        }
        let mut inside = Self::default();
        for entry in &self.entries {
            inside.add(entry.index, entry.kind, entry.rest);
        }
        if inside.entries.is_empty() {
            return None;
        }
        Some(inside)
    }

    fn add(&mut self, index: usize, kind: EntryKind, path: &'a str) {
        let (head, rest) = path.split_once('/').unwrap_or((path, ""));
        if !head.is_empty() && !is_clutter_beside_students(head) {
            self.entries.push(LevelEntry {
                index,
                kind,
                head,
                rest,
            });
        }
    }

    pub fn without_teachers_files(&self) -> Self {
        let mut entries = self.entries.clone();
        entries.retain(|entry| !entry.is_teachers_file());
        Self { entries }
    }

    /// The names of the files and folders that lie directly in this level's folder.
    pub fn heads(&self) -> BTreeSet<&'a str> {
        self.entries.iter().map(|entry| entry.head).collect()
    }

    /// Whether any file, however deep, has a path that fits.
    pub fn has_file(&self, fits: impl Fn(&str) -> bool) -> bool {
        let mut entries = self.entries.iter();
        entries.any(|entry| {
            fits(if entry.head_is_folder() {
                entry.rest
            } else {
                entry.head
            })
        })
    }

    pub fn has_folders(&self) -> bool {
        self.entries.iter().any(LevelEntry::head_is_folder)
    }

    pub fn has_only_folders(&self) -> bool {
        self.entries.iter().all(LevelEntry::head_is_folder)
    }
}

/// A site's name for a student may look like clutter. Moodle writes `. Ravi` for one whose first name is a full stop.
fn is_clutter_beside_students(name: &str) -> bool {
    if !is_clutter(name) {
        return false;
    }
    let is_side_file = SIDE_FILE_STARTS.iter().any(|start| name.starts_with(start))
        || SIDE_FILE_ENDS.iter().any(|end| name.ends_with(end));
    is_side_file || !sites::names_an_owner(name)
}

impl LevelEntry<'_> {
    pub fn head_is_folder(&self) -> bool {
        self.kind == EntryKind::Folder || !self.rest.is_empty()
    }

    /// Whether it is a roster, a site's index or notes, lying beside the students.
    fn is_teachers_file(&self) -> bool {
        if self.head_is_folder() {
            return false;
        }
        let is_sheet = SHEET_EXTENSIONS.contains(&extension(self.head).as_str());
        let has_usual_name = is_sheet || self.head == "index.html" || is_project_file(self.head);
        // A site puts the owner in front of a student's own sheet or project file.
        has_usual_name && !sites::names_an_owner(self.head)
    }

    /// Adds the rest of the path to what was read from the head.
    pub fn complete(&self, from_head: StudentEntry) -> StudentEntry {
        StudentEntry {
            index: self.index,
            path: safe_path(&format!("{}/{}", from_head.path, self.rest)),
            ..from_head
        }
    }
}
