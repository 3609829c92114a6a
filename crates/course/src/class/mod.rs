//! Reads a download of a class's work into students and their files.
//!
//! A download goes through these steps:
//!
//! 1. `download` lists the entries of the folder or zip.
//! 2. `layout` recognises the site from the entries' names, and says whose each entry is.
//! 3. `attempts` picks each student's latest attempt, and `unpacker` collects its sources.
//! 4. `roster` gives the students their real ids and names, if the teacher gave one.
//! 5. `clones` dates git clones, and reads their earlier commits.
//! 6. `matching` says which of a student's files are the work on which problem.
//!
//! The download of our own server needs no guessing, and `server_download` reads it.

mod archive;
mod attempts;
mod caps;
mod clones;
mod collector;
mod copies;
mod dates;
mod download;
mod entry;
mod file_kinds;
mod guessed_encodings;
mod layout;
mod matching;
mod names_in_sources;
mod problem_names;
mod roster;
mod safe_path;
pub mod server_download;
mod set_aside;
mod spool;
mod unpacker;
mod upload;
mod words;

use std::path::Path;

use judge_language::Languages;
use judge_model::error::{Error, Result};
use judge_model::job::HashedFile;
use judge_model::lateness::{DatingCommit, HandInTime, OwnDeadline};
use judge_model::packaging::{CloneFault, FeedbackAddress, PackagingRepair, UnreadableFile};
use judge_model::settings::ArchiveLimits;
use judge_model::submission::SourceFile;
use judge_model::text::list;

pub(crate) use self::archive::ZIP_SIGNATURE;
pub use self::clones::{ClonePlace, CloneReader};
use self::collector::UnpackedWork;
use self::download::Download;
pub use self::guessed_encodings::GuessedEncodings;
pub use self::layout::LayoutKind;
pub use self::matching::{
    Decided, FileOwner, GarbledFiles, MatchedWork, ProblemMatcher, is_at_or_under,
};
pub use self::roster::{ColumnChoice, FilledRoster, GradingRound, ListedAccount, Roster};
pub use self::safe_path::safe_path;
use self::server_download::ServerDownload;
pub use self::spool::Spool;
pub use self::upload::{Upload, UploadError, read_sent_files, read_upload};
pub use self::words::is_numbered_task;

/// How many names a warning lists.
const MOST_LISTED: usize = 5;

pub struct Class {
    pub layout: LayoutKind,
    pub students: Vec<Student>,
    pub warnings: Vec<String>,
    /// Files in a site's download that do not bear a student's name in the way that the site writes it.
    ownerless: Vec<String>,
    /// The guesses made in the names of the download's own entries, which is where students' names come from.
    guessed_encodings: GuessedEncodings,
}

#[derive(Clone, Debug, Default)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// Those that hold from one assignment to the next.
    pub lasting_ids: Vec<String>,
    /// The id that the download gives the work, whatever a roster calls its owner.
    pub submitter_id: Option<String>,
    pub feedback_address: Option<FeedbackAddress>,
    /// Where the work's history is, if it is a git clone.
    pub clone: Option<ClonePlace>,
    pub commit: Option<DatingCommit>,
    pub clone_fault: Option<CloneFault>,
    /// Whether the course site marked the work as late.
    pub late: bool,
    /// When the attempt that was taken was handed in.
    pub submitted: Option<HandInTime>,
    /// The time on some of the work, as the site wrote it, if it cannot be read.
    pub unread_time: Option<String>,
    pub own_deadline: Option<OwnDeadline>,
    /// The site's status for the work, if it may hold a late mark that we do not know.
    pub unread_status: Option<String>,
    /// Their contents are in the class's spool.
    pub files: HandedInFiles<HashedFile>,
    /// Which of the download's uploads this is. The members of a team have the same.
    pub upload: Option<usize>,
    pub unreadable: Vec<UnreadableFile>,
    /// Other files beside the sources, such as documents. One that is named after a problem may be the work on it.
    pub others: Vec<String>,
    pub repairs: Vec<PackagingRepair>,
    pub guessed_encodings: GuessedEncodings,
}

/// One student's files, by the paths that the student meant.
#[derive(Clone, Debug)]
pub struct HandedInFiles<File = SourceFile> {
    pub sources: Vec<File>,
    /// What their programs may need: data, a project's settings and others' code.
    pub beside: Vec<File>,
    /// Sources of earlier attempts that this one lacks.
    pub earlier: Vec<File>,
}

impl<File> Default for HandedInFiles<File> {
    fn default() -> Self {
        Self {
            sources: Vec::new(),
            beside: Vec::new(),
            earlier: Vec::new(),
        }
    }
}

impl HandedInFiles<HashedFile> {
    pub fn load(&self, spool: &Spool) -> Result<HandedInFiles> {
        let load = |files: &[HashedFile]| {
            files
                .iter()
                .map(|file| spool.load(file))
                .collect::<Result<_>>()
        };
        Ok(HandedInFiles {
            sources: load(&self.sources)?,
            beside: load(&self.beside)?,
            earlier: load(&self.earlier)?,
        })
    }
}

impl Student {
    pub fn with_id(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            ..Self::default()
        }
    }

    /// Somebody, as yet without a name, who handed in this work.
    fn with_work(work: UnpackedWork, spool: &Spool) -> Result<Self> {
        let store = |files: &[SourceFile]| {
            files
                .iter()
                .map(|file| spool.store(file))
                .collect::<Result<_>>()
        };
        Ok(Self {
            files: HandedInFiles {
                sources: store(&work.files)?,
                beside: store(&work.beside)?,
                earlier: Vec::new(),
            },
            unreadable: work.unreadable,
            others: work.others,
            repairs: work.repairs,
            guessed_encodings: work.guessed_encodings,
            ..Self::default()
        })
    }

    pub fn as_owner(&self) -> FileOwner<'_> {
        FileOwner {
            name: &self.name,
            guessed_encodings: &self.guessed_encodings,
        }
    }
}

/// Reads a course site's download, or a folder that holds a folder or a file for each student. The roster only
/// settles names that can be read in two ways. The files' contents go into `spool`.
pub fn read_class(
    path: &Path,
    roster: Option<&Roster>,
    languages: &Languages,
    limits: ArchiveLimits,
    spool: &Spool,
) -> Result<Class> {
    if let Some(mut download) = ServerDownload::open(path)? {
        return download.class_with_latest_files(languages, limits, spool);
    }
    let mut download = Download::open(path)?;
    let layout = layout::recognise(&mut download, roster, languages)?;
    let mut students =
        attempts::read_students(layout.entries, &mut download, languages, limits, spool)?;
    if students.is_empty() {
        return Err(Error::in_file(path, "there are no students here").help(
            "give a course site's download, or a folder that holds a folder or a file for each student",
        ));
    }
    give_lasting_ids(&mut students, layout.kind);
    let guessed_encodings = download.guessed_encodings();
    let mut warnings = layout.warnings;
    warnings.extend(garbled_students_warning(&students, &guessed_encodings));
    Ok(Class {
        layout: layout.kind,
        students,
        warnings,
        ownerless: layout.ownerless,
        guessed_encodings,
    })
}

fn give_lasting_ids(students: &mut [Student], layout: LayoutKind) {
    let assignment_prefix = clones::shared_prefix(students);
    for student in students {
        if let Some(prefix) = &assignment_prefix
            && let Some(login) = student.id.strip_prefix(prefix)
        {
            student.lasting_ids.push(login.to_owned());
        }
        if layout.is_lasting_id(&student.id, &student.name) {
            student.lasting_ids.push(student.id.clone());
        }
    }
}

fn garbled_students_warning(
    students: &[Student],
    guessed_encodings: &GuessedEncodings,
) -> Option<String> {
    let mut names = Vec::new();
    for student in students {
        if guessed_encodings.is_guessed(&student.name) {
            names.push(&student.name);
        }
    }
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "the download does not say how its names are encoded, so {} may be garbled; \
        if so, unpack it and correct the names",
        list(names, MOST_LISTED)
    ))
}
