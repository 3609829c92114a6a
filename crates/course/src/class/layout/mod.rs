//! Recognises how a download is laid out, and says whose each entry is.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
mod plain;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use jiff::civil::DateTime;

use super::archive::{safe_path, without_extension};
use super::download::{Download, Kind};
use super::sorts::is_clutter;
use judge_language::Languages;
use judge_model::error::Result;
use judge_model::text::list;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Content {
    #[default]
    File,
    /// Only shows that there was an attempt.
    Nothing,
    Text,
    Address,
}

/// One entry of a download, with its owner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Piece {
    pub id: String,
    pub name: String,
    pub late: bool,
    pub submitted: Option<DateTime>,
    pub content: Content,
    /// As the student named it.
    pub path: String,
    pub entry: usize,
}

pub struct Layout {
    pub ownerless: Vec<String>,
    pub name: &'static str,
    pub pieces: Vec<Piece>,
    pub warnings: Vec<String>,
}

/// An entry, seen from the folder in which the students lie.
#[derive(Clone, Copy)]
struct Item<'a> {
    entry: usize,
    kind: Kind,
    head: &'a str,
    /// What follows the first `/`.
    rest: &'a str,
}

impl Item<'_> {
    fn is_in_folder(&self) -> bool {
        self.kind == Kind::Folder || !self.rest.is_empty()
    }

    /// Completes what was read from the first part of the path.
    fn piece(&self, head: Piece) -> Piece {
        let path = safe_path(&format!("{}/{}", head.path, self.rest));
        Piece {
            entry: self.entry,
            path,
            ..head
        }
    }
}

fn items<'a>(entries: impl Iterator<Item = (usize, Kind, &'a str)>) -> Vec<Item<'a>> {
    let item = |(entry, kind, path): (usize, Kind, &'a str)| {
        let (head, rest) = path.split_once('/').unwrap_or((path, ""));
        Item {
            entry,
            kind,
            head,
            rest,
        }
    };
    entries
        .map(item)
        .filter(|item| !item.head.is_empty() && !is_clutter(item.head))
        .collect()
}

fn heads<'a>(items: &[Item<'a>]) -> BTreeSet<&'a str> {
    items.iter().map(|item| item.head).collect()
}

type Parser = fn(&str) -> Option<Piece>;
type Refiner = fn(&mut [Piece], &mut Download);

/// Canvas comes last, since its names are the least distinctive.
const SITES: [(&str, Parser, Refiner); 4] = [
    ("Moodle", moodle::parse, moodle::drop_empty_texts),
    ("Blackboard", blackboard::parse, blackboard::read_receipts),
    ("Brightspace", brightspace::parse, brightspace::choose_ids),
    ("Canvas", canvas::parse, |_, _| {}),
];

pub fn recognise(download: &mut Download, languages: &Languages) -> Result<Layout> {
    let paths: Vec<(Kind, String)> = download
        .entries
        .iter()
        .map(|entry| (entry.kind, entry.path.clone()))
        .collect();
    let mut levels = vec![items(
        paths
            .iter()
            .enumerate()
            .map(|(index, (kind, path))| (index, *kind, path.as_str())),
    )];
    loop {
        let level = &levels[levels.len() - 1];
        if let Some(layout) = gradescope::read(level, download)?.or_else(|| site(level, download)) {
            return Ok(layout);
        }
        // A roster may lie beside the wrapping folder.
        let content: Vec<Item<'_>> = level
            .iter()
            .copied()
            .filter(|item| !plain::is_teachers(item))
            .collect();
        let inside = items(
            content
                .iter()
                .map(|item| (item.entry, item.kind, item.rest)),
        );
        if heads(&content).len() != 1 || inside.is_empty() {
            break;
        }
        levels.push(inside);
    }
    let own_name = download
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    // A lone folder is the class's wrapping or its only student. People zip a folder, but name the one they mean.
    let is_wrapping = |depth: usize| {
        let is_named_so = |head: &&str| {
            *head == without_extension(&own_name) || head.to_lowercase().ends_with("submissions")
        };
        let inside = &levels[depth + 1];
        heads(&levels[depth]).iter().any(is_named_so)
            || (depth == 0
                && download.is_zip()
                && (heads(inside).len() > 1 || inside.iter().any(Item::is_in_folder)))
    };
    let depth = (0..levels.len() - 1)
        .take_while(|&depth| is_wrapping(depth))
        .count();
    let mut layout = plain::read(&levels[depth], languages);
    if levels
        .get(depth + 1)
        .is_some_and(|inside| heads(inside).len() > 2 && inside.iter().all(Item::is_in_folder))
    {
        let only = list(layout.pieces.first().map(|piece| &piece.id), 1);
        layout.warnings.push(format!(
            "{only} was taken for the only student; if it holds the class, grade that folder"
        ));
    }
    Ok(layout)
}

fn site(level: &[Item<'_>], download: &mut Download) -> Option<Layout> {
    let level: Vec<Item<'_>> = level
        .iter()
        .copied()
        .filter(|item| !plain::is_teachers(item))
        .collect();
    let heads = heads(&level);
    SITES.into_iter().find_map(|(name, parse, refine)| {
        let strays: Vec<&str> = heads
            .iter()
            .copied()
            .filter(|head| parse(head).is_none())
            .collect();
        (!heads.is_empty() && strays.len() * 2 <= heads.len()).then(|| {
            let mut pieces: Vec<Piece> = level
                .iter()
                .filter_map(|item| Some(item.piece(parse(item.head)?)))
                .collect();
            refine(&mut pieces, download);
            Layout {
                name,
                pieces,
                warnings: ownerless(&strays),
                ownerless: strays.iter().map(|&name| name.to_owned()).collect(),
            }
        })
    })
}

fn ownerless(names: &[&str]) -> Vec<String> {
    let warning = format!(
        "left out {}, which no student's name is on; rename it like the others if it is work",
        list(names, 5)
    );
    Vec::from_iter(Some(warning).filter(|_| !names.is_empty()))
}
