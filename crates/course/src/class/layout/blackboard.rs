//! Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, and a receipt for each attempt.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex_lite::Regex;

use super::{Content, Piece};
use crate::class::download::Download;

/// The word `attempt` may be translated.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(.+?_.+?)_[^_\d]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$")
        .expect("a test uses the pattern")
});

/// The id is left as `<assignment>_<username>`, both of which may hold `_`.
pub fn parse(head: &str) -> Option<Piece> {
    let found = ENTRY.captures(head)?;
    let submitted = Some(DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found[2]).ok()?);
    let (content, path) = found.get(3).map_or((Content::Nothing, ""), |file| {
        (Content::File, file.as_str())
    });
    Some(Piece {
        id: found[1].to_owned(),
        submitted,
        content,
        path: path.to_owned(),
        ..Piece::default()
    })
}

pub fn read_receipts(pieces: &mut [Piece], download: &mut Download) {
    let mut people = HashMap::new();
    for piece in pieces
        .iter_mut()
        .filter(|piece| piece.content == Content::Nothing)
    {
        let receipt = download.text(piece.entry).unwrap_or_default();
        if let Some((name, user)) =
            person(&receipt).filter(|(_, user)| piece.id.ends_with(&format!("_{user}")))
        {
            people.insert(piece.id.clone(), (user.to_owned(), name.to_owned()));
        }
        if has_typed_text(&receipt) {
            (piece.content, piece.path) = (Content::Text, "the submission field".to_owned());
        }
    }
    let told = people
        .iter()
        .map(|(both, (user, _))| both[..both.len() - user.len()].to_owned())
        .min();
    let assignment = told.unwrap_or_else(|| shared_start(pieces).to_owned());
    for piece in pieces {
        let user = piece.id.strip_prefix(&assignment).unwrap_or(&piece.id);
        (piece.id, piece.name) = people
            .get(&piece.id)
            .cloned()
            .unwrap_or_else(|| (user.to_owned(), user.to_owned()));
    }
}

/// From the first line, `Name: Ada Example (aexample)`.
fn person(receipt: &str) -> Option<(&str, &str)> {
    let (name, user) = receipt
        .lines()
        .next()?
        .split_once(':')?
        .1
        .trim()
        .strip_suffix(')')?
        .rsplit_once('(')?;
    Some((name.trim(), user))
}

fn has_typed_text(receipt: &str) -> bool {
    let field = receipt
        .split_once("Submission Field:")
        .and_then(|(_, rest)| rest.split("Comments:").next());
    field
        .map(str::trim)
        .is_some_and(|text| !text.is_empty() && !text.starts_with("There is no"))
}

fn shared_start(pieces: &[Piece]) -> &str {
    let first = pieces.first().map_or("", |piece| &piece.id);
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts
        .find(|start| pieces.iter().all(|piece| piece.id.starts_with(start)))
        .unwrap_or_default()
}
