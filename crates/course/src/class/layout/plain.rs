//! A folder, a clone, an archive or a file for each student, named after them.

use super::{Item, Layout, Piece, heads, ownerless};
use crate::class::archive::{Format, without_extension};
use crate::class::download::Kind;
use crate::class::sorts::{is_scaffolding, unsupported};
use judge_language::Languages;
use judge_model::submission::extension;

/// A roster, a site's index or notes, lying beside the students.
pub fn is_teachers(item: &Item<'_>) -> bool {
    let is_sheet = ["csv", "tsv", "xlsx", "ods"].contains(&extension(item.head).as_str());
    // A site puts the owner in front of a student's own sheet or project file.
    let is_unowned = || {
        super::SITES
            .iter()
            .all(|(_, parse, _)| !item.is_in_folder() && parse(item.head).is_none())
    };
    (is_sheet || item.head == "index.html" || is_scaffolding(item.head)) && is_unowned()
}

pub fn read(level: &[Item<'_>], languages: &Languages) -> Layout {
    let level: Vec<Item<'_>> = level
        .iter()
        .copied()
        .filter(|item| !is_teachers(item))
        .collect();
    let has_folders = level.iter().any(Item::is_in_folder);
    let (owned, strays): (Vec<Item<'_>>, Vec<Item<'_>>) = level.iter().partition(|item| {
        let is_work = languages.is_source(item.head) || Format::of_name(item.head).is_some();
        !has_folders
            || item.is_in_folder()
            || item.kind != Kind::File
            || is_work
            || unsupported(item.head).is_some()
    });
    let piece = |item: &Item<'_>| {
        let (id, path) = match without_extension(item.head) {
            _ if item.is_in_folder() => (item.head, ""),
            _ if item.kind == Kind::Closed => (item.head, item.head),
            id if languages.is_source(id) && extension(item.head) == "txt" => {
                (without_extension(id), item.head)
            }
            id => (id, item.head),
        };
        item.piece(Piece {
            id: id.to_owned(),
            name: id.to_owned(),
            path: path.to_owned(),
            ..Piece::default()
        })
    };
    let name = if has_folders { "folders" } else { "files" };
    Layout {
        ownerless: Vec::new(),
        name,
        pieces: owned.iter().map(piece).collect(),
        warnings: ownerless(&Vec::from_iter(heads(&strays))),
    }
}
