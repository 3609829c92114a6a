//! Moodle: `<name>_<participant id>_assignsubmission_<kind>`, as a folder or followed by `_<file>`.
//!
//! A team has its own name and number there. The default group has only a name, which is translated.

use judge_model::encoding::decode;
use judge_model::packaging::FeedbackAddress;

use super::{EntryContent, StudentEntry};
use crate::class::download::Download;

/// The page that holds what a student typed into the site.
const ONLINE_TEXT_PAGE: &str = "onlinetext.html";

pub fn parse(head: &str) -> Option<StudentEntry> {
    let (owner, rest) = head.split_once("_assignsubmission_")?;
    let (name, id) = match owner.rsplit_once('_') {
        Some((name, id)) if id.parse::<u64>().is_ok() => (name, id),
        _ if owner.is_empty() => return None,
        _ => (owner, owner),
    };
    let (kind, file) = rest.split_once('_').unwrap_or((rest, ""));
    let content = match kind {
        "onlinetext" => EntryContent::TypedText,
        _ => EntryContent::File,
    };
    let mut feedback_address = None;
    if id.parse::<u64>().is_ok() {
        let (name, id) = (name.to_owned(), id.to_owned());
        feedback_address = Some(FeedbackAddress::Moodle { name, id });
    }
    Some(StudentEntry {
        feedback_address,
        id: id.to_owned(),
        name: name.to_owned(),
        content,
        path: file.to_owned(),
        ..StudentEntry::default()
    })
}

/// Corrects the entries that `parse` took for typed text. Only the page is typed text, and the others are attached
/// files. An empty page counts as nothing, since Moodle can write one for a student who typed nothing.
pub fn check_online_texts(entries: &mut [StudentEntry], download: &mut Download) {
    for entry in entries {
        if entry.content != EntryContent::TypedText {
            continue;
        }
        if entry.path != ONLINE_TEXT_PAGE {
            entry.content = EntryContent::File;
        } else if let Ok(page) = download.read_note(entry.index)
            && has_only_tags(&decode(&page).text)
        {
            entry.content = EntryContent::Nothing;
        }
    }
}

fn has_only_tags(page: &str) -> bool {
    for piece in page.split('<') {
        let text = match piece.split_once('>') {
            Some((_tag, text)) => text,
            None => piece,
        };
        if !text.replace("&nbsp;", "").trim().is_empty() {
            return false;
        }
    }
    true
}
