//! Words for what was found, and what was done, while a student's files were unpacked and matched to problems.

use judge_model::packaging::{
    ExceededCap, NameOrigin, PackagingRepair, RosterDoubt, TakenAttempt, UnmatchedFile,
    UnmatchedReason, UnreadableFile, UnreadableReason,
};
use judge_model::text::{count, list};

use super::InWords;

const MOST_JUNK_LISTED: usize = 6;
const MOST_LISTED: usize = 4;
const ASK_FOR_SOURCE_FILE: &str = "ask for the source file, or grade it by hand";

impl InWords for PackagingRepair {
    fn in_words(&self) -> String {
        match self {
            Self::TookAttempt(attempt) => attempt.in_words(),
            Self::Unpacked { archive } => format!("unpacked {archive}"),
            Self::ReadLegacyNames { archive } => {
                format!("read the names in {archive} from a legacy encoding")
            }
            Self::KeptNamesInside { archive } => {
                format!("kept inside {archive} the names that led out of it")
            }
            Self::TookLastOfSameName { archive } => {
                format!("took the last of the entries with the same name in {archive}")
            }
            Self::Renamed { path, new_path } => format!("read {path} as {new_path}"),
            Self::RenamedSecond { path, new_path } => format!("read a second {path} as {new_path}"),
            Self::LeftOutJunk { names } => format!("left out {}", list(names, MOST_JUNK_LISTED)),
            Self::LeftOutNonSources { paths } => {
                format!("left out what is not source: {}", list(paths, MOST_LISTED))
            }
            Self::LeftOutForLaterCopy { path, copy } => {
                format!("left out {path} for its later copy {copy}")
            }
            Self::LeftOutForCopy { path, copy } => format!("left out {path} for its copy {copy}"),
            Self::LeftOutUnnamed { paths } => format!(
                "left out {}, not named after the problem",
                list(paths, MOST_LISTED)
            ),
            Self::IgnoredByTeacher { paths } => format!(
                "left out {}, as the teacher decided",
                list(paths, MOST_LISTED)
            ),
            Self::LeftOutOfEveryProgram { paths } => format!(
                "left out {}, not used by any program that is graded",
                list(paths, MOST_LISTED)
            ),
            Self::LeftOutUnreadable(file) => {
                format!("left out {}, which {}", file.path, file.reason.in_words())
            }
        }
    }
}

impl InWords for TakenAttempt {
    fn in_words(&self) -> String {
        let which = if self.is_latest {
            "latest"
        } else {
            "last with files"
        };
        let taken = format!(
            "took the {which} of {}, from {}",
            count(self.attempts, "attempt"),
            self.submitted.strftime("%F %R")
        );
        if self.lacks.is_empty() {
            return taken;
        }
        let lacks = list(&self.lacks, MOST_LISTED);
        format!("{taken}, which lacks the earlier {lacks}")
    }
}

impl InWords for UnreadableFile {
    fn in_words(&self) -> String {
        format!("{} {}", self.path, self.reason.in_words())
    }
}

/// The words go on from the file's name.
impl InWords for UnreadableReason {
    fn in_words(&self) -> String {
        match self {
            Self::DamagedZip { error } => {
                format!("is not a readable zip ({error}); ask for it again")
            }
            Self::ReadFailed { error } => format!("cannot be read ({error}); ask for it again"),
            Self::OverCap(cap) => cap.in_words(),
            Self::UnsupportedArchive { extension } => format!(
                "is a .{extension} archive, which the judge cannot open; unpack it, or ask for a zip"
            ),
            Self::LanguageNotSetUp => "is in a language that is not set up; \
                add it under [languages] in judge.toml, or grade it by hand"
                .to_owned(),
            Self::Link => "is a link, which is never followed; ask for the file itself".to_owned(),
            Self::CannotBeOpened => "cannot be opened; \
                check that it is a plain file or folder, and its permissions"
                .to_owned(),
            Self::NotASource => "is not a source file that can be graded; \
                ask for the source, or grade it by hand"
                .to_owned(),
            Self::InToolOutput { folder } => {
                format!("lies in {folder}, which is taken for a tool's output; move it out")
            }
            Self::OlderAttempts(read) => {
                format!("is not searched for work, since only {read} earlier attempts are")
            }
            Self::TypedText => {
                format!("is text typed into the site, not a file; {ASK_FOR_SOURCE_FILE}")
            }
            Self::WebAddress => format!("is a web address, not a file; {ASK_FOR_SOURCE_FILE}"),
            Self::GarbledName(origin) => format!(
                "may have a garbled name, because {}; \
                settle it with [[assign]] in overrides.toml, or ask for it again with ASCII names",
                origin.in_words()
            ),
            Self::Roster(doubt) => doubt.in_words(),
        }
    }
}

impl InWords for ExceededCap {
    fn in_words(&self) -> String {
        let excess = excess_over(self);
        let key = match self {
            Self::UnpackedSize(_) | Self::SourceSize(_) => "max-size",
            Self::Entries(_) | Self::SourceFiles(_) => "max-entries",
            Self::Nesting => "max-nesting",
            Self::ToolFolders(..) => {
                return format!("{excess}; ask for only the packages that the program needs");
            }
        };
        format!("{excess}; {key} under [archives] in judge.toml raises the cap")
    }
}

/// It follows a file's name, and has no remedy.
pub fn excess_over(cap: &ExceededCap) -> String {
    match cap {
        ExceededCap::UnpackedSize(size) => format!("unpacks to more than {size}"),
        ExceededCap::SourceSize(size) => format!("brings the sources to more than {size}"),
        ExceededCap::Entries(most) => format!("holds more than {most} files"),
        ExceededCap::SourceFiles(most) => format!("holds more than {most} source files"),
        ExceededCap::Nesting => "is nested too deeply".to_owned(),
        ExceededCap::ToolFolders(size, files) => format!("holds more than {size} or {files} files"),
    }
}

impl InWords for RosterDoubt {
    fn in_words(&self) -> String {
        match self {
            Self::NobodyListed => {
                "lists nobody who is in the download; check that the two belong together".to_owned()
            }
            Self::SimilarSubmitter { id } => {
                format!("may be this student's work; if it is, rename it to {id}")
            }
            Self::SimilarFile => {
                "may be this student's work; if it is, name it like the other files".to_owned()
            }
            Self::GarbledOwner { id, origin } => format!(
                "may be this student's work under a garbled name, because {}; \
                unpack the download and correct the name, or give {id} an override",
                origin.in_words()
            ),
            Self::GroupUnknown { groups } => format!(
                "does not say who is in {}; Canvas passes a group's grade on to its members, \
                and an override gives them the score here",
                list(groups, MOST_LISTED)
            ),
            Self::Anonymous => "cannot say whose anonymous work is whose; \
                post the assignment's grades in Canvas, and download both again"
                .to_owned(),
            Self::NoLogin => "has no GitHub account for this student, and some work is under \
                an account that it does not list; fill in `github_username`, or give an override"
                .to_owned(),
            Self::MissingFromDownload => {
                "says that work was submitted, but the download has none; download it again"
                    .to_owned()
            }
        }
    }
}

/// Why a name from there may be garbled.
impl InWords for NameOrigin {
    fn in_words(&self) -> String {
        let origin = match self {
            Self::Zip => "zip",
            Self::Tar => "tar",
            Self::Folder => "folder",
        };
        format!("the {origin} does not say how its names are encoded")
    }
}

impl InWords for UnmatchedFile {
    fn in_words(&self) -> String {
        format!("{} {}", self.file, self.reason.in_words())
    }
}

impl InWords for UnmatchedReason {
    fn in_words(&self) -> String {
        match self {
            Self::NoProblem => "matches no problem".to_owned(),
            Self::SeveralProblems { ids } => format!("matches both {}", list(ids, MOST_LISTED)),
            Self::GarbledName(origin) => format!(
                "matches no problem, and may have a garbled name, because {}",
                origin.in_words()
            ),
        }
    }
}
