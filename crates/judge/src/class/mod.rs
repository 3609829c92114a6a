//! Downloads and rosters in, students' submissions out.

mod archive;
mod matching;
mod naming;
mod unpack;

use std::path::Path;

pub use self::matching::Matcher;
use self::unpack::Unpacker;
use crate::language::Languages;
use crate::model::error::{Error, FileContext, Result};
use crate::model::settings::ArchiveLimits;
use crate::model::submission::{SourceFile, Submission};

pub struct Class {
    pub layout: &'static str,
    pub students: Vec<Student>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub late: bool,
    pub submitted: Option<jiff::civil::DateTime>,
    pub files: Vec<SourceFile>,
    pub unreadable: Vec<(String, String)>,
    pub repairs: Vec<String>,
}

pub struct Roster;

pub struct Filled {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

impl Roster {
    pub fn read(path: &Path, _column: Option<&str>) -> Result<Self> {
        Err(Error::in_file(path, "rosters cannot be read yet"))
    }

    pub fn enrol(&self, _class: &mut Class) {}

    pub fn fill(&self, _grades: &crate::model::grades::Grades) -> Result<Option<Filled>> {
        Ok(None)
    }
}

/// Reads a folder that holds a folder for each student.
pub fn read_class(path: &Path, languages: &Languages, limits: ArchiveLimits) -> Result<Class> {
    let mut students = Vec::new();
    for entry in std::fs::read_dir(path).reading(path)? {
        let entry = entry.reading(path)?;
        let id = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() && !crate::model::names::is_litter(&id) {
            let mut unpacker = Unpacker::new(languages, limits);
            let failure = unpacker.add_folder(&entry.path(), "").err();
            let (files, repairs) = unpacker.finish();
            students.push(Student {
                name: id.clone(),
                id,
                files,
                repairs,
                unreadable: failure.map(|why| (String::new(), why)).into_iter().collect(),
                ..Student::default()
            });
        }
    }
    students.sort_by(|left, right| crate::model::names::natural_order(&left.id, &right.id));
    Ok(Class { layout: "folders", students, warnings: Vec::new() })
}

/// Reads a source file, a folder, a zip or an executable.
pub fn read_submission(path: &Path, languages: &Languages, limits: ArchiveLimits) -> Result<Submission> {
    let name = path.display().to_string();
    let mut unpacker = Unpacker::new(languages, limits);
    let refused = |reason| Error::in_file(path, reason);
    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
    if std::fs::metadata(path).reading(path)?.is_dir() {
        unpacker.add_folder(path, "").map_err(refused)?;
    } else if archive::is_zip(path) {
        unpacker.add_zip(std::fs::File::open(path).reading(path)?, &own_name, "", 1).map_err(refused)?;
    } else {
        let file = std::fs::File::open(path).reading(path)?;
        let bytes = unpacker.read_within_budget(file).map_err(refused)?;
        return Ok(Submission { name, files: vec![SourceFile::new(own_name, bytes)], ..Submission::default() });
    }
    let (files, repairs) = unpacker.finish();
    Ok(Submission { name, files, repairs, ..Submission::default() })
}

/// Reads one of a problem's own programs.
pub fn read_program(path: &Path, languages: &Languages) -> Result<Submission> {
    read_submission(path, languages, ArchiveLimits::default())
}
