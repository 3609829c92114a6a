//! Moodle: `<name>_<participant id>_assignsubmission_<kind>`, as a folder or followed by `_<file>`.

use super::{Content, Piece};
use crate::class::download::Download;

pub fn parse(head: &str) -> Option<Piece> {
    let (owner, rest) = head.split_once("_assignsubmission_")?;
    let (name, id) = owner
        .rsplit_once('_')
        .filter(|(_, id)| id.parse::<u64>().is_ok())?;
    let (kind, file) = rest.split_once('_').unwrap_or((rest, ""));
    let content = if kind == "onlinetext" {
        Content::Text
    } else {
        Content::File
    };
    Some(Piece {
        id: id.to_owned(),
        name: name.to_owned(),
        content,
        path: file.to_owned(),
        ..Piece::default()
    })
}

/// Where online text is enabled, Moodle can write a page for a student who typed nothing.
pub fn drop_empty_texts(pieces: &mut [Piece], download: &mut Download) {
    for piece in pieces
        .iter_mut()
        .filter(|piece| piece.content == Content::Text)
    {
        if piece.path != "onlinetext.html" {
            piece.content = Content::File;
        } else if download.text(piece.entry).is_ok_and(|page| is_blank(&page)) {
            piece.content = Content::Nothing;
        }
    }
}

fn is_blank(page: &str) -> bool {
    let mut between_tags = page
        .split('<')
        .map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    between_tags.all(|text| text.replace("&nbsp;", "").trim().is_empty())
}
