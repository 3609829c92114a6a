//! Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, and a receipt for each attempt.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use judge_model::encoding::decode;
use regex_lite::Regex;

use super::{EntryContent, StudentEntry};
use crate::class::download::Download;

static ENTRY_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let owner = r"(?<owner>.+?_.+?)";
    // The word `attempt` may be translated.
    let attempt = r"[^_\d]+";
    let time = r"(?<time>\d{4}(?:-\d\d){5})";
    let file_or_receipt = r"(?:_(?<file>.+)|\.txt)";
    Regex::new(&format!("(?s)^{owner}_{attempt}_{time}{file_or_receipt}$"))
        .expect("a test uses the pattern")
});

/// The student that a receipt names.
struct ReceiptOwner {
    username: String,
    name: String,
}

/// Takes a Blackboard name apart. The id is `<assignment>_<username>` until `read_receipts` has split it, since both
/// parts may hold `_`.
pub fn parse(head: &str) -> Option<StudentEntry> {
    let parts = ENTRY_NAME.captures(head)?;
    let submitted = DateTime::strptime("%Y-%m-%d-%H-%M-%S", &parts["time"]).ok()?;
    let (content, path) = match parts.name("file") {
        Some(file) => (EntryContent::File, file.as_str()),
        None => (EntryContent::Nothing, ""),
    };
    Some(StudentEntry {
        id: parts["owner"].to_owned(),
        submitted: Some(submitted),
        content,
        path: path.to_owned(),
        ..StudentEntry::default()
    })
}

/// Gives each entry its owner's username and name, and marks the receipts that hold typed text.
pub fn read_receipts(entries: &mut [StudentEntry], download: &mut Download) {
    let mut owners = HashMap::new();
    for entry in entries.iter_mut() {
        let is_receipt = entry.content == EntryContent::Nothing;
        if !is_receipt {
            continue;
        }
        let bytes = download.read_note(entry.index).unwrap_or_default();
        let receipt = decode(&bytes).text;
        if let Some(owner) = owner_of(&receipt)
            && entry.id.ends_with(&format!("_{}", owner.username))
        {
            owners.insert(entry.id.clone(), owner);
        }
        if has_typed_text(&receipt) {
            entry.content = EntryContent::TypedText;
            entry.path = "the submission field".to_owned();
        }
    }
    name_owners(entries, &owners);
}

/// Gives each entry its owner's username and name. `owners` is keyed by `<assignment>_<username>`. A student who has no
/// receipt is known by their username alone.
fn name_owners(entries: &mut [StudentEntry], owners: &HashMap<String, ReceiptOwner>) {
    let assignment = match assignment_by_receipts(owners) {
        Some(assignment) => assignment.to_owned(),
        None => shared_start(entries).to_owned(),
    };
    for entry in entries {
        if let Some(owner) = owners.get(&entry.id) {
            entry.id = owner.username.clone();
            entry.name = owner.name.clone();
        } else {
            let username = entry.id.strip_prefix(&assignment).unwrap_or(&entry.id);
            entry.name = username.to_owned();
            entry.id = entry.name.clone();
        }
    }
}

/// The assignment's name, with the `_` after it.
fn assignment_by_receipts(owners: &HashMap<String, ReceiptOwner>) -> Option<&str> {
    owners
        .iter()
        .filter_map(|(id, owner)| id.strip_suffix(&owner.username))
        .min()
}

/// The longest start of all the ids that ends in `_`.
fn shared_start(entries: &[StudentEntry]) -> &str {
    let Some(first) = entries.first() else {
        return "";
    };
    for (underscore, _) in first.id.rmatch_indices('_') {
        let start = &first.id[..=underscore];
        if entries.iter().all(|entry| entry.id.starts_with(start)) {
            return start;
        }
    }
    ""
}

/// Reads the owner from a receipt's first line, which is like `Name: Ada Example (aexample)`.
fn owner_of(receipt: &str) -> Option<ReceiptOwner> {
    let (_label, owner) = receipt.lines().next()?.split_once(':')?;
    let (name, username) = owner.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some(ReceiptOwner {
        username: username.to_owned(),
        name: name.trim().to_owned(),
    })
}

fn has_typed_text(receipt: &str) -> bool {
    let Some((_, rest)) = receipt.split_once("Submission Field:") else {
        return false;
    };
    let text = rest.split("Comments:").next().unwrap_or(rest).trim();
    // Blackboard fills an empty field with a sentence of its own.
    !text.is_empty() && !text.starts_with("There is no")
}
