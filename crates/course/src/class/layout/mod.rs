//! Recognises how a download is laid out, and says whose each entry is.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod level;
mod moodle;
mod plain;
mod sites;
#[cfg(test)]
mod tests;

use jiff::Timestamp;
use jiff::civil::DateTime;
use judge_language::Languages;
use judge_model::error::{Error, Result};
use judge_model::names::name_of;
use judge_model::packaging::FeedbackAddress;
use judge_model::text::list;

use self::level::FolderLevel;
use super::archive::without_extension;
use super::download::Download;
use super::server_download::MANIFEST_FILE;
use super::{MOST_LISTED, Roster};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LayoutKind {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    /// The download of `judge serve`.
    Server,
    /// A folder for each student.
    Folders,
    /// A file or an archive for each student.
    Files,
}

impl LayoutKind {
    /// As the reports and the JSON give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
            Self::Blackboard => "Blackboard",
            Self::Brightspace => "Brightspace",
            Self::Gradescope => "Gradescope",
            Self::Server => "server",
            Self::Folders => "folders",
            Self::Files => "files",
        }
    }

    /// Whether a submitter's id holds beyond one assignment. Moodle's never do, nor do Canvas's anonymous ones.
    pub fn is_lasting_id(self, id: &str, name: &str) -> bool {
        match self {
            Self::Moodle => false,
            Self::Canvas => id != name || id.parse::<u64>().is_ok(),
            _ => true,
        }
    }
}

pub struct ClassLayout {
    pub kind: LayoutKind,
    pub entries: Vec<StudentEntry>,
    /// Files in a site's download that do not bear a student's name in the way that the site writes it.
    pub ownerless: Vec<String>,
    pub warnings: Vec<String>,
}

/// One entry of a download, with its owner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StudentEntry {
    pub id: String,
    pub name: String,
    pub late: bool,
    pub submitted: Option<DateTime>,
    /// The same time, if the site gives its zone.
    pub submitted_exactly: Option<Timestamp>,
    pub feedback_address: Option<FeedbackAddress>,
    /// The time as the site wrote it, if it cannot be read.
    pub unread_time: Option<String>,
    pub content: EntryContent,
    /// As the student named it, without what the site added.
    pub path: String,
    /// Its place among the download's entries.
    pub index: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum EntryContent {
    /// Or a folder.
    #[default]
    File,
    /// It only shows that there was an attempt.
    Nothing,
    TypedText,
    WebAddress,
}

/// What is known of the folder in which a site's names are looked for.
#[derive(Clone, Copy, PartialEq)]
enum FolderRole {
    HoldsClass,
    /// It is a lone folder, which may be the class's only student. Then they chose the names in it.
    MayBeStudent,
}

/// Looks for a site's names at the top of the download, and then inside each lone folder. If there are none, the
/// folders or files are taken to be named after the students.
pub fn recognise(
    download: &mut Download,
    roster: Option<&Roster>,
    languages: &Languages,
) -> Result<ClassLayout> {
    // A copy, since reading a site's notes needs the download itself.
    let entries = download.entries.clone();
    let mut levels = Vec::new();
    let mut role = FolderRole::HoldsClass;
    let mut next_level = Some(FolderLevel::top(&entries));
    while let Some(level) = next_level {
        refuse_wrapped_server_download(&level, download)?;
        let students_level = level.without_teachers_files();
        let work = plain::possible_work(&students_level, languages);
        if let Some(layout) = gradescope::read(&level, &work, role, download)? {
            return Ok(layout);
        }
        if let Some(layout) = sites::read(&students_level, &work, role, roster, download) {
            return Ok(layout);
        }
        next_level = students_level.inside_lone_folder();
        if let Some(folder) = students_level.heads().first()
            && next_level.is_some()
        {
            role = role_of_lone_folder(folder, levels.len(), download);
            if roster.is_some_and(|roster| roster.lists(folder)) {
                next_level = None;
            }
        }
        levels.push(level);
    }
    Ok(read_plain(&levels, download, languages))
}

/// Read as plain folders, it would lose its times and marks. Its manifest cannot be trusted either, since a lone folder
/// may be a student's.
fn refuse_wrapped_server_download(level: &FolderLevel<'_>, download: &Download) -> Result<()> {
    let mut entries = level.entries.iter();
    if !entries.any(|entry| entry.head == MANIFEST_FILE && !entry.head_is_folder()) {
        return Ok(());
    }
    let first_step = if download.is_zip() {
        "unpack it, and "
    } else {
        ""
    };
    let error = Error::in_file(
        &download.path,
        "the server's download lies in a folder inside this",
    );
    Err(error.help(format!(
        "{first_step}name the folder that holds {MANIFEST_FILE}"
    )))
}

fn role_of_lone_folder(name: &str, depth: usize, download: &Download) -> FolderRole {
    if is_named_like_class(name, download) || (depth == 0 && download.is_zip()) {
        return FolderRole::HoldsClass;
    }
    FolderRole::MayBeStudent
}

fn is_named_like_class(folder: &str, download: &Download) -> bool {
    folder == without_extension(&name_of(&download.path))
        || folder.to_lowercase().ends_with("submissions")
}

/// Passes through the folders that only wrap the class, and takes each name below them for a student. Each of `levels`
/// is the inside of a lone folder in the one before.
fn read_plain(
    levels: &[FolderLevel<'_>],
    download: &Download,
    languages: &Languages,
) -> ClassLayout {
    let mut depth = 0;
    while depth + 1 < levels.len() && wraps_class(levels, depth, download) {
        depth += 1;
    }
    let mut layout = plain::read(&levels[depth].without_teachers_files(), languages);
    if let Some(inside) = levels.get(depth + 1)
        && looks_like_class(inside)
    {
        let only = list(layout.entries.first().map(|entry| &entry.id), 1);
        layout.warnings.push(format!(
            "{only} was taken for the only student; if it holds the class, grade that folder"
        ));
    }
    layout
}

fn looks_like_class(level: &FolderLevel<'_>) -> bool {
    let heads = level.heads();
    (heads.len() > 2 && level.has_only_folders()) || heads.into_iter().any(sites::names_an_owner)
}

/// Whether the lone folder at this depth wraps the class, rather than being its only student.
fn wraps_class(levels: &[FolderLevel<'_>], depth: usize, download: &Download) -> bool {
    for head in levels[depth].heads() {
        if is_named_like_class(head, download) {
            return true;
        }
    }
    // Zipping a class's folder puts that folder at the zip's top. On disk, people name the very folder they mean.
    let inside = &levels[depth + 1];
    depth == 0 && download.is_zip() && (inside.heads().len() > 1 || inside.has_folders())
}

fn ownerless_warning(names: &[&str]) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "left out {}, which no student's name is on; rename it like the others if it is work",
        list(names, MOST_LISTED)
    ))
}
