//! Gradescope: `submission_<id>` folders, whose owners are only in `submission_metadata.yml`.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use judge_model::encoding::decode_file;
use judge_model::error::{Error, Result};
use judge_model::text::list;
use yaml_rust2::Yaml;

use super::level::{FolderLevel, LevelEntry};
use super::{ClassLayout, FolderRole, LayoutKind, StudentEntry, ownerless_warning};
use crate::class::MOST_LISTED;
use crate::class::download::Download;
use crate::yaml_file;

const METADATA: &str = "submission_metadata.yml";
const EXPORT_AGAIN: &str = "export the submissions again";

/// Reads the level as a Gradescope export, if it has the metadata file beside the submissions. A group's entries are
/// repeated for each member. `work` has the level's names that could be work.
pub fn read(
    level: &FolderLevel<'_>,
    work: &BTreeSet<&str>,
    role: FolderRole,
    download: &mut Download,
) -> Result<Option<ClassLayout>> {
    let Some(metadata_entry) = level.entries.iter().find(|entry| entry.head == METADATA) else {
        return Ok(None);
    };
    let (submissions, ownerless): (Vec<&str>, Vec<&str>) =
        work.iter().partition(|name| is_submission(name));
    let most_ownerless = match role {
        FolderRole::HoldsClass => submissions.len(),
        FolderRole::MayBeStudent => 0,
    };
    if submissions.is_empty() || ownerless.len() > most_ownerless {
        return Ok(None);
    }
    let metadata = read_metadata(download, metadata_entry.index)?;
    let mut entries = Vec::new();
    let mut unowned = BTreeSet::new();
    for entry in &level.entries {
        if !is_submission(entry.head) {
            continue;
        }
        let submission = &metadata[entry.head];
        let time = time_of(submission);
        let submitters = match submission[":submitters"].as_vec() {
            Some(submitters) if !submitters.is_empty() => submitters.as_slice(),
            _ => {
                unowned.insert(entry.head);
                &[Yaml::Null]
            }
        };
        for submitter in submitters {
            entries.push(with_owner(entry, submitter, time));
        }
    }
    let mut warnings = Vec::from_iter(ownerless_warning(&ownerless));
    if !unowned.is_empty() {
        let folders = list(unowned, MOST_LISTED);
        warnings.push(format!("{METADATA} does not say who handed in {folders}"));
    }
    Ok(Some(ClassLayout {
        kind: LayoutKind::Gradescope,
        entries,
        ownerless: ownerless.into_iter().map(str::to_owned).collect(),
        warnings,
    }))
}

fn is_submission(name: &str) -> bool {
    name.starts_with("submission_") && name != METADATA
}

fn read_metadata(download: &mut Download, index: usize) -> Result<Yaml> {
    let path = download.path.join(&download.entries[index].path);
    let bytes = download.read_note(index).map_err(|error| {
        Error::in_file(&path, format!("this cannot be read: {error}")).help(EXPORT_AGAIN)
    })?;
    let text = decode_file(&path, &bytes)?.text;
    yaml_file::parse(&path, &text).map_err(|error| error.help(EXPORT_AGAIN))
}

fn time_of(submission: &Yaml) -> Option<&str> {
    let time = &submission[":created_at"];
    // Ruby writes a time that knows its zone as a map.
    time.as_str().or(time["utc"].as_str())
}

/// Gives the entry to this submitter. The id is their student id, or else their email, their name or the folder's name.
/// The time is like `2026-03-14 23:58:07.123 -07:00`, and its zone need not be the teacher's.
fn with_owner(entry: &LevelEntry<'_>, submitter: &Yaml, time: Option<&str>) -> StudentEntry {
    let in_iso_form = time
        .unwrap_or_default()
        .replacen(' ', "T", 1)
        .replace(' ', "");
    let submitted_exactly: Option<Timestamp> = in_iso_form.parse().ok();
    let submitted: Option<DateTime> = match submitted_exactly {
        Some(moment) => Some(TimeZone::system().to_datetime(moment)),
        None => in_iso_form.parse().ok(),
    };
    let unread_time = match submitted {
        Some(_) => None,
        None => time.map(str::to_owned),
    };
    let name = as_text(&submitter[":name"]);
    let id = as_text(&submitter[":sid"])
        .or(as_text(&submitter[":email"]))
        .or(name.clone())
        .unwrap_or(entry.head.to_owned());
    entry.complete(StudentEntry {
        name: name.unwrap_or(id.clone()),
        id,
        submitted,
        submitted_exactly,
        unread_time,
        ..StudentEntry::default()
    })
}

/// A value as text, unless it is empty or missing. It may be a number, since YAML takes an id of digits for one.
fn as_text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) if !text.is_empty() => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
