//! Turns the pieces of a download into students, each with their latest attempt.

use std::collections::{BTreeMap, BTreeSet};

use super::Student;
use super::download::Download;
use super::layout::{Content, Piece};
use super::unpack::Unpacker;
use crate::language::Languages;
use crate::model::names::natural_order;
use crate::model::settings::ArchiveLimits;
use crate::model::text::{count, list};

pub fn latest_of_each(
    pieces: Vec<Piece>,
    download: &mut Download,
    languages: &Languages,
    limits: ArchiveLimits,
) -> Vec<Student> {
    let mut by_id: BTreeMap<String, Vec<Piece>> = BTreeMap::new();
    for piece in pieces {
        by_id.entry(piece.id.clone()).or_default().push(piece);
    }
    let read =
        |(id, pieces): (String, Vec<Piece>)| latest(&id, &pieces, download, Unpacker::new(languages, limits, &id));
    let mut students: Vec<Student> = by_id.into_iter().map(read).collect();
    students.sort_by(|left, right| {
        natural_order(&left.name.to_lowercase(), &right.name.to_lowercase()).then(natural_order(&left.id, &right.id))
    });
    students
}

fn latest(id: &str, pieces: &[Piece], download: &mut Download, mut unpacker: Unpacker<'_>) -> Student {
    let submitted = pieces.iter().filter_map(|piece| piece.submitted).max();
    let (taken, earlier): (Vec<&Piece>, Vec<&Piece>) =
        pieces.iter().partition(|piece| piece.submitted.is_none() || piece.submitted == submitted);
    let mut typed = Vec::new();
    for piece in &taken {
        let reason = match piece.content {
            Content::File => {
                unpacker.add_entry(download, piece.entry, &piece.path);
                continue;
            }
            Content::Nothing => continue,
            Content::Text => "is text typed into the site, not a file; ask for the source file, or grade it by hand",
            Content::Address => "is a web address, not a file; ask for the source file, or grade it by hand",
        };
        typed.push((piece.path.clone(), reason.to_owned()));
    }
    let mut student = unpacker.finish();
    student.unreadable.extend(typed);
    if let Some(time) = submitted.filter(|_| !earlier.is_empty()) {
        let attempts: BTreeSet<_> = pieces.iter().map(|piece| piece.submitted).collect();
        let mut note =
            format!("took the latest of {}, from {}", count(attempts.len(), "attempt"), time.strftime("%F %R"));
        let files = earlier.iter().filter(|piece| piece.content == Content::File).map(|piece| &piece.path);
        let lost: BTreeSet<_> =
            files.filter(|path| !path.is_empty() && taken.iter().all(|piece| piece.path != **path)).collect();
        if !lost.is_empty() {
            note += &format!(", which lacks the earlier {}", list(lost, 4));
        }
        student.repairs.insert(0, note);
    }
    let name = taken.first().map_or(id, |piece| &piece.name).to_owned();
    Student { id: id.to_owned(), name, late: taken.iter().any(|piece| piece.late), submitted, ..student }
}
