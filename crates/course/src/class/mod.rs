//! Downloads and rosters in, students' submissions out.

mod archive;
mod attempts;
mod copies;
mod dates;
mod download;
mod layout;
mod matching;
mod mentions;
mod naming;
mod roster;
mod sorts;
mod unpack;

use std::fs::File;
use std::path::Path;

use jiff::civil::DateTime;

use self::download::Download;
pub use self::matching::{Candidates, MatchedWork, ProblemMatcher};
pub use self::naming::is_numbered_task;
pub use self::roster::{FilledRoster, Roster};
use self::unpack::Unpacker;
use judge_language::Languages;
use judge_model::error::{Error, FileContext, Result};
use judge_model::repair::Repair;
use judge_model::settings::ArchiveLimits;
use judge_model::submission::{SourceFile, Submission};

pub struct Class {
    /// The site, or `folders` or `files`.
    pub layout: &'static str,
    pub students: Vec<Student>,
    /// Files in a site's download that bear no student's name in the site's way.
    pub ownerless: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// The site's own mark.
    pub late: bool,
    /// Local time of the attempt taken.
    pub submitted: Option<DateTime>,
    /// Sources, by the path that the student meant.
    pub files: Vec<SourceFile>,
    /// Sources of earlier attempts that this one lacks.
    pub earlier: Vec<SourceFile>,
    /// Which of the download's uploads this is. The members of a team have the same.
    pub upload: Option<usize>,
    /// What may hold work but cannot be read: its path, and the reason with a remedy.
    pub unreadable: Vec<(String, String)>,
    /// Other files beside the sources, such as documents. One that is named after a problem may be the work on it.
    pub others: Vec<String>,
    pub repairs: Vec<String>,
}

/// Reads a course site's download, or a folder or file for each student.
pub fn read_class(path: &Path, languages: &Languages, limits: ArchiveLimits) -> Result<Class> {
    let mut download = Download::open(path)?;
    let found = layout::recognise(&mut download, languages)?;
    let students = attempts::latest_of_each(found.pieces, &mut download, languages, limits);
    if students.is_empty() {
        return Err(Error::in_file(path, "there are no students here")
            .help("give a course site's download, or a folder that holds a folder or a file for each student"));
    }
    Ok(Class {
        layout: found.name,
        students,
        ownerless: found.ownerless,
        warnings: found.warnings,
    })
}

/// Reads a source file, a folder, an archive or an executable.
pub fn read_submission(
    path: &Path,
    languages: &Languages,
    limits: ArchiveLimits,
) -> Result<Submission> {
    let name = path.display().to_string();
    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut unpacker = Unpacker::new(languages, limits, archive::without_extension(&own_name));
    if std::fs::metadata(path).reading(path)?.is_dir() {
        let mut folder = Download::open(path)?;
        for index in 0..folder.entries.len() {
            let path = folder.entries[index].path.clone();
            unpacker.add_entry(&mut folder, index, &path);
        }
    } else if let Some(format) = archive::Format::of_file(path) {
        unpacker.add_archive(format, &own_name, &mut File::open(path).reading(path)?);
    } else {
        let bytes = unpacker
            .read_whole(File::open(path).reading(path)?)
            .map_err(|why| Error::in_file(path, why))?;
        return Ok(Submission {
            name,
            files: vec![SourceFile::new(own_name, bytes)],
            ..Submission::default()
        });
    }
    let Student {
        files,
        unreadable,
        repairs,
        ..
    } = unpacker.finish();
    match unreadable.first().filter(|_| files.is_empty()) {
        Some((file, reason)) if file.is_empty() || *file == own_name => {
            Err(Error::in_file(path, reason))
        }
        Some((file, reason)) => Err(Error::in_file(path, format!("{file} {reason}"))),
        None => {
            let left_out = unreadable
                .iter()
                .map(|(file, reason)| format!("left out {file}, which {reason}"));
            Ok(Submission {
                name,
                files,
                repairs: repairs
                    .into_iter()
                    .chain(left_out)
                    .map(Repair::Packaging)
                    .collect(),
                ..Submission::default()
            })
        }
    }
}
