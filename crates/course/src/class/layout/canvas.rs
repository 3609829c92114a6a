//! Canvas: `<name>[_LATE]_<user id>_<file id>_<file>`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{EntryContent, StudentEntry};

static ENTRY_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let anonymous = r"(?<anonymous_late>LATE_)?anon_(?<anonymous_id>[0-9A-Za-z]+)";
    let named = r"(?<name>[^ A-Z]*?)(?<late>_(?:LATE|late))?_(?<id>[1-9]\d*)";
    let content = r"(?:[1-9]\d*_(?<file>.+)|(?<page>(?:text|link)\.html))";
    Regex::new(&format!("(?s)^(?:{anonymous}|{named})_{content}$"))
        .expect("a test uses the pattern")
});

pub fn parse(head: &str) -> Option<StudentEntry> {
    let parts = ENTRY_NAME.captures(head)?;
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
        ..StudentEntry::default()
    })
}
