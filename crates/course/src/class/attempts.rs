//! Turns the pieces of a download into students, each with their latest attempt.

use std::collections::{BTreeMap, BTreeSet};

use super::Student;
use super::download::Download;
use super::layout::{Content, Piece};
use super::unpack::Unpacker;
use judge_language::Languages;
use judge_model::names::natural_order;
use judge_model::settings::ArchiveLimits;
use judge_model::text::{count, list};

/// Each is unpacked, to see whether it holds work that the latest lacks.
const EARLIER_ATTEMPTS_READ: usize = 12;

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
    let read = |(id, pieces): (String, Vec<Piece>)| {
        latest(&id, &pieces, download, || {
            Unpacker::new(languages, limits, &id)
        })
    };
    let mut students: Vec<Student> = by_id.into_iter().map(read).collect();
    students.sort_by(|left, right| {
        natural_order(&left.name.to_lowercase(), &right.name.to_lowercase())
            .then(natural_order(&left.id, &right.id))
    });
    students
}

fn latest<'a>(
    id: &str,
    pieces: &[Piece],
    download: &mut Download,
    unpacker: impl Fn() -> Unpacker<'a>,
) -> Student {
    let all: BTreeSet<_> = pieces.iter().filter_map(|piece| piece.submitted).collect();
    // An attempt with no files, such as a question typed into the site, replaces none that has them.
    let with_files: BTreeSet<_> = pieces
        .iter()
        .filter(|piece| piece.content == Content::File)
        .filter_map(|piece| piece.submitted)
        .collect();
    let submitted = with_files.last().or(all.last()).copied();
    let taken: Vec<&Piece> = pieces
        .iter()
        .filter(|piece| piece.submitted.is_none() || piece.submitted >= submitted)
        .collect();
    let mut student = read(&taken, download, unpacker());
    for time in with_files.iter().rev().skip(1).take(EARLIER_ATTEMPTS_READ) {
        let attempt: Vec<&Piece> = pieces
            .iter()
            .filter(|piece| piece.submitted == Some(*time))
            .collect();
        let mut files = read(&attempt, download, unpacker()).files;
        files.retain(|file| {
            student
                .files
                .iter()
                .chain(&student.earlier)
                .all(|later| later.path != file.path)
        });
        student.earlier.extend(files);
    }
    if let Some(time) = submitted.filter(|_| all.len() > 1) {
        let which = if all.last() == Some(&time) {
            "latest"
        } else {
            "last with files"
        };
        let mut note = format!(
            "took the {which} of {}, from {}",
            count(all.len(), "attempt"),
            time.strftime("%F %R")
        );
        if !student.earlier.is_empty() {
            note += &format!(
                ", which lacks the earlier {}",
                list(student.earlier.iter().map(|file| &file.path), 4)
            );
        }
        student.repairs.insert(0, note);
    }
    Student {
        id: id.to_owned(),
        name: taken.first().map_or(id, |piece| &piece.name).to_owned(),
        late: taken.iter().any(|piece| piece.late),
        submitted,
        upload: taken.first().map(|piece| piece.entry),
        ..student
    }
}

fn read(pieces: &[&Piece], download: &mut Download, mut unpacker: Unpacker<'_>) -> Student {
    let mut typed = Vec::new();
    for piece in pieces {
        let reason = match piece.content {
            Content::File => {
                unpacker.add_entry(download, piece.entry, &piece.path);
                continue;
            }
            Content::Nothing => continue,
            Content::Text => {
                "is text typed into the site, not a file; ask for the source file, or grade it by hand"
            }
            Content::Address => {
                "is a web address, not a file; ask for the source file, or grade it by hand"
            }
        };
        typed.push((piece.path.clone(), reason.to_owned()));
    }
    let mut student = unpacker.finish();
    student.unreadable.extend(typed);
    student
}
