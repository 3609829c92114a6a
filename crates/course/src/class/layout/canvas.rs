//! Canvas: `<name>[_LATE]_<user id>_<file id>_<file>`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Content, Piece};

static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let anonymous = r"(?<early_mark>LATE_)?anon_(?<anonymous>[0-9A-Za-z]+)";
    let named = r"(?<name>[^ A-Z]*?)(?<mark>_(?:LATE|late))?_(?<id>[1-9]\d*)";
    let content = r"(?:[1-9]\d*_(?<file>.+)|(?<typed>text|link)\.html)";
    Regex::new(&format!("(?s)^(?:{anonymous}|{named})_{content}$"))
        .expect("a test uses the pattern")
});

pub fn parse(head: &str) -> Option<Piece> {
    let found = ENTRY.captures(head)?;
    let part = |name| found.name(name).map(|part| part.as_str());
    let id = part("id").or(part("anonymous"))?;
    let (content, path) = match part("typed") {
        Some("text") => (Content::Text, "text.html"),
        Some(_) => (Content::Address, "link.html"),
        None => (Content::File, part("file")?),
    };
    Some(Piece {
        id: id.to_owned(),
        name: part("name")
            .filter(|name| !name.is_empty())
            .unwrap_or(id)
            .to_owned(),
        late: part("mark").or(part("early_mark")).is_some(),
        content,
        path: path.to_owned(),
        ..Piece::default()
    })
}
