//! Canvas: `<name>[_LATE]_<user id>_<file id>_<file>`.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use judge_model::packaging::{CanvasFile, FeedbackAddress};
use judge_model::text::list;
use regex_lite::{Captures, Regex};

use super::sites::ParsedNames;
use super::{EntryContent, StudentEntry};
use crate::class::{MOST_LISTED, Roster};

/// A longer number after a name is a user's id, unless the roster says otherwise.
const MOST_DIGITS_OF_GROUP: usize = 3;

static ENTRY_NAME: LazyLock<Regex> = LazyLock::new(|| entry_name_pattern("[^ A-Z]*?"));
/// The other way to read `team_1_4821_990017_x.py`: the group is `team_1`.
static NUMBERED_ENTRY_NAME: LazyLock<Regex> =
    LazyLock::new(|| entry_name_pattern(r"[^ A-Z]*?_\d+"));

fn entry_name_pattern(name: &str) -> Regex {
    let anonymous = r"(?<anonymous_late>LATE_)?anon_(?<anonymous_id>[0-9A-Za-z]+)";
    let named = format!(r"(?<name>{name})(?<late>_(?:LATE|late))?_(?<id>[1-9]\d*)");
    let content = r"(?:(?<file_id>[1-9]\d*)_(?<file>.+)|(?<page>(?:text|link)\.html))";
    Regex::new(&format!("(?s)^(?:{anonymous}|{named})_{content}$"))
        .expect("a test uses the pattern")
}

/// Takes the first number that can be the user's id for it. `settle_numbered_names` corrects that.
pub fn parse(head: &str) -> Option<StudentEntry> {
    parse_with(&ENTRY_NAME, head)
}

fn parse_with(pattern: &Regex, head: &str) -> Option<StudentEntry> {
    let parts = pattern.captures(head)?;
    let id = parts.name("id").or(parts.name("anonymous_id"))?.as_str();
    let name = match parts.name("name") {
        Some(name) if !name.is_empty() => name.as_str(),
        _ => id,
    };
    // Canvas writes a page for what was typed into the site.
    let (content, path) = match parts.name("page") {
        Some(page) if page.as_str() == "text.html" => (EntryContent::TypedText, page),
        Some(page) => (EntryContent::WebAddress, page),
        None => (EntryContent::File, parts.name("file")?),
    };
    Some(StudentEntry {
        id: id.to_owned(),
        name: name.to_owned(),
        late: parts.name("late").is_some() || parts.name("anonymous_late").is_some(),
        content,
        path: path.as_str().to_owned(),
        feedback_address: feedback_address(&parts),
        ..StudentEntry::default()
    })
}

/// Canvas takes the first two numbers between underscores for the ids, so the name must hold none.
fn feedback_address(parts: &Captures<'_>) -> Option<FeedbackAddress> {
    let file = CanvasFile {
        id: parts.name("file_id")?.as_str().to_owned(),
        name: parts["file"].to_owned(),
    };
    let owner = match parts.name("anonymous_id") {
        Some(id) => format!("anon_{}", id.as_str()),
        None => {
            let mut name = parts["name"].replace('_', "");
            if !name.contains(char::is_alphabetic) || name == "anon" {
                name.insert_str(0, "student");
            }
            format!("{name}_{}", &parts["id"])
        }
    };
    let files = vec![file];
    Some(FeedbackAddress::Canvas {
        owner,
        files,
        group: None,
    })
}

/// Rereads the entries in which the number that `parse` took for the id is the end of a group's name. Returns a warning
/// about those for which there is no telling.
pub fn settle_numbered_names(
    parsed: &mut ParsedNames<'_>,
    roster: Option<&Roster>,
) -> Option<String> {
    let shared_ids = ids_with_several_names(parsed);
    let is_listed = |entry: &StudentEntry| roster.is_some_and(|roster| roster.has_id(&entry.id));
    let mut unsettled = Vec::new();
    for (head, entry) in parsed {
        let Some(numbered) = parse_with(&NUMBERED_ENTRY_NAME, head) else {
            continue;
        };
        let is_own_name = roster.is_some_and(|roster| roster.pairs(&entry.id, &entry.name));
        if is_own_name || numbered.name != format!("{}_{}", entry.name, entry.id) {
            continue;
        }
        if is_listed(&numbered) || (!is_listed(entry) && shared_ids.contains(&entry.id)) {
            *entry = numbered;
        } else if !is_listed(entry) && entry.id.len() <= MOST_DIGITS_OF_GROUP {
            unsettled.push(*head);
        }
    }
    if unsettled.is_empty() {
        return None;
    }
    Some(format!(
        "the first number in {} was taken for a student's id, but may end a group's name; \
        Canvas's gradebook, given with --roster, settles that",
        list(unsettled, MOST_LISTED)
    ))
}

fn ids_with_several_names(parsed: &ParsedNames<'_>) -> BTreeSet<String> {
    let mut name_by_id = HashMap::new();
    let mut ids = BTreeSet::new();
    for entry in parsed.values() {
        if *name_by_id.entry(&entry.id).or_insert(&entry.name) != &entry.name {
            ids.insert(entry.id.clone());
        }
    }
    ids
}
