//! What was found, and what was done, while a student's files were unpacked and matched to problems.

use std::slice;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::units::Size;

/// A change to the way in which work was packed or named. The code itself stays as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PackagingRepair {
    TookAttempt(TakenAttempt),
    Unpacked {
        archive: String,
    },
    /// Some names in the zip are not UTF-8.
    ReadLegacyNames {
        archive: String,
    },
    /// Some names in the zip start with `/` or go through `..`.
    KeptNamesInside {
        archive: String,
    },
    TookLastOfSameName {
        archive: String,
    },
    /// Such as `sum.py.txt` or `sum (1).PY`, which are both read as `sum.py`.
    Renamed {
        path: String,
        new_path: String,
    },
    /// Another file, or a folder, has the same path.
    RenamedSecond {
        path: String,
        new_path: String,
    },
    /// Files and folders that tools make, such as `obj/`.
    LeftOutJunk {
        names: Vec<String>,
    },
    LeftOutNonSources {
        paths: Vec<String>,
    },
    /// The copy bears a browser's or a site's mark, as `sum (1).py` does.
    LeftOutForLaterCopy {
        path: String,
        copy: String,
    },
    /// Both files are for the same problem, and the copy has a higher number or the same contents.
    LeftOutForCopy {
        path: String,
        copy: String,
    },
    /// Another program is named after the problem, and these are not.
    LeftOutUnnamed {
        paths: Vec<String>,
    },
    LeftOutUnreadable(UnreadableFile),
    /// `[[assign]]` in overrides.toml says so.
    IgnoredByTeacher {
        paths: Vec<String>,
    },
    /// These are in the work on no problem.
    LeftOutOfEveryProgram {
        paths: Vec<String>,
    },
}

impl PackagingRepair {
    /// The paths of the files that this says were left out. Junk is given by its name alone, which for a folder ends
    /// in `/`.
    pub fn left_out(&self) -> &[String] {
        match self {
            Self::LeftOutJunk { names: paths }
            | Self::LeftOutNonSources { paths }
            | Self::LeftOutUnnamed { paths }
            | Self::IgnoredByTeacher { paths }
            | Self::LeftOutOfEveryProgram { paths } => paths,
            Self::LeftOutForLaterCopy { path, .. }
            | Self::LeftOutForCopy { path, .. }
            | Self::LeftOutUnreadable(UnreadableFile { path, .. }) => slice::from_ref(path),
            _ => &[],
        }
    }
}

/// The one of a student's several attempts that is graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TakenAttempt {
    pub submitted: DateTime,
    /// How many attempts there were in all.
    pub attempts: usize,
    /// If it is not the latest, the later ones have no files.
    pub is_latest: bool,
    /// The sources that only earlier attempts have.
    pub lacks: Vec<String>,
}

/// Something that may hold work, but cannot be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnreadableFile {
    pub path: String,
    pub reason: UnreadableReason,
}

impl UnreadableFile {
    pub fn new(path: impl Into<String>, reason: UnreadableReason) -> Self {
        Self {
            path: path.into(),
            reason,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum UnreadableReason {
    /// With the zip library's or the system's own message.
    DamagedZip {
        error: String,
    },
    ReadFailed {
        error: String,
    },
    OverCap(ExceededCap),
    /// Such as a `.rar`.
    UnsupportedArchive {
        extension: String,
    },
    LanguageNotSetUp,
    Link,
    /// A pipe, a device, or a folder that cannot be listed.
    CannotBeOpened,
    /// Such as a document, where no source was handed in.
    NotASource,
    /// A source in a folder such as `bin/`, where no other was handed in.
    InToolOutput {
        folder: String,
    },
    /// There are more earlier attempts than this many, and only those were read.
    OlderAttempts(usize),
    TypedText,
    WebAddress,
    /// The grade depends on the file's name, and the name's encoding had to be guessed.
    GarbledName(NameOrigin),
    /// The roster and the download do not agree about this student.
    Roster(RosterDoubt),
}

/// Why a git clone cannot be dated.
#[derive(Clone, Debug, PartialEq)]
pub enum CloneFault {
    /// With the git library's own message.
    Damaged {
        error: String,
    },
    NoCommits,
    /// Its history lies in another folder, or is reached by a link. That could be anybody's.
    Borrowed,
    /// Its history ends before it gets back to the deadline.
    Shallow,
    Reftable,
    TooLarge,
}

/// What a course site needs to give a file of feedback to the right student.
#[derive(Clone, Debug, PartialEq)]
pub enum FeedbackAddress {
    /// The participant or the team.
    Moodle { name: String, id: String },
    Canvas {
        /// The submitter's name and id, as in `exampleada_4821`.
        owner: String,
        /// The files that were handed in. Feedback is a reply to one of them, and takes its name.
        files: Vec<CanvasFile>,
        /// The name of the group whose work this may be. All its members get the reply.
        group: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct CanvasFile {
    pub id: String,
    pub name: String,
}

/// A cap of `[archives]`, or one that follows from it, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExceededCap {
    UnpackedSize(Size),
    SourceSize(Size),
    Entries(usize),
    SourceFiles(usize),
    /// The size and the number of files that are held of folders such as `node_modules/`.
    ToolFolders(Size, usize),
    Nesting,
}

/// Why somebody on the roster may have handed in work, though the download has none under their name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RosterDoubt {
    /// Nobody in the download is on the roster.
    NobodyListed,
    /// A submitter who is not on the roster resembles the student with this id.
    SimilarSubmitter { id: String },
    /// A file that has no owner resembles the student.
    SimilarFile,
    /// A name whose encoding had to be guessed may be that of the student with this id.
    GarbledOwner { id: String, origin: NameOrigin },
    /// These groups handed in work, and Canvas names only one member of each.
    GroupUnknown { groups: Vec<String> },
    /// Canvas hides whose work is whose.
    Anonymous,
    /// The roster has no login for the student, and some work is under a login that it does not list.
    NoLogin,
    /// The roster says that the student handed in work.
    MissingFromDownload,
}

/// Where a name that is not UTF-8 was found. None of these records which encoding it is in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NameOrigin {
    Zip,
    Tar,
    Folder,
}

/// Work that fits no problem, or more than one.
#[derive(Clone, Debug)]
pub struct UnmatchedFile {
    pub file: String,
    pub reason: UnmatchedReason,
    /// The ids of the problems that it may be meant for.
    pub suggestions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum UnmatchedReason {
    NoProblem,
    SeveralProblems {
        ids: Vec<String>,
    },
    /// It fits no problem, and its name's encoding had to be guessed.
    GarbledName(NameOrigin),
}
