//! A folder, a clone, an archive or a file for each student, named after them.

use std::collections::BTreeSet;

use judge_language::{Languages, Precedence};
use judge_model::submission::extension;

use super::level::{FolderLevel, LevelEntry};
use super::{ClassLayout, LayoutKind, StudentEntry, ownerless_warning};
use crate::class::archive::{ArchiveFormat, without_extension};
use crate::class::entry::EntryKind;
use crate::class::file_kinds::why_unsupported;

pub fn read(level: &FolderLevel<'_>, languages: &Languages) -> ClassLayout {
    let kind = if level.has_folders() {
        LayoutKind::Folders
    } else {
        LayoutKind::Files
    };
    let mut entries = Vec::new();
    let mut left_out = BTreeSet::new();
    let work = possible_work(level, languages);
    for entry in &level.entries {
        // Beside students' folders, a loose document is not a student.
        if kind == LayoutKind::Folders && !work.contains(entry.head) {
            left_out.insert(entry.head);
        } else {
            entries.push(with_owner(entry, languages));
        }
    }
    ClassLayout {
        kind,
        entries,
        ownerless: Vec::new(),
        warnings: Vec::from_iter(ownerless_warning(&Vec::from_iter(left_out))),
    }
}

/// The names in the level that could each be one student's work.
pub fn possible_work<'a>(level: &FolderLevel<'a>, languages: &Languages) -> BTreeSet<&'a str> {
    // In a class that writes other languages, a loose script is the teacher's.
    let takes_scripts = !level.has_file(|path| languages.is_source(path));
    let mut heads = BTreeSet::new();
    for entry in &level.entries {
        let precedence = languages.precedence_of(entry.head);
        let is_script = takes_scripts && precedence.is_some_and(|own| own < Precedence::Chore);
        if is_script || !is_loose_document(entry, languages) {
            heads.insert(entry.head);
        }
    }
    heads
}

fn is_loose_document(entry: &LevelEntry<'_>, languages: &Languages) -> bool {
    if entry.head_is_folder() || entry.kind != EntryKind::File {
        return false;
    }
    let may_be_work = languages.is_source(entry.head)
        || ArchiveFormat::of_name(entry.head).is_some()
        || why_unsupported(entry.head).is_some();
    !may_be_work
}

fn with_owner(entry: &LevelEntry<'_>, languages: &Languages) -> StudentEntry {
    let id = student_id(entry, languages);
    // A student's folder is no part of their files' paths.
    let path = if entry.head_is_folder() {
        ""
    } else {
        entry.head
    };
    entry.complete(StudentEntry {
        id: id.to_owned(),
        name: id.to_owned(),
        path: path.to_owned(),
        ..StudentEntry::default()
    })
}

fn student_id<'a>(entry: &LevelEntry<'a>, languages: &Languages) -> &'a str {
    // What cannot be opened may be a folder.
    if entry.head_is_folder() || entry.kind == EntryKind::Unopenable {
        return entry.head;
    }
    let id = without_extension(entry.head);
    // `ada.py.txt` has two extensions.
    if extension(entry.head) == "txt" && (languages.is_source(id) || languages.is_secondary(id)) {
        return without_extension(id);
    }
    id
}
