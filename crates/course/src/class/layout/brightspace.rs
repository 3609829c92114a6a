//! Brightspace: `<number>-<number> - <name> - <time>`, as a folder or followed by ` - <file>`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Piece;
use crate::class::dates;
use crate::class::download::Download;

static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(\d+-\d+) ?- (.+?) ?- ([^-]*?\d{4}.*?)(?: - (.+))?$")
        .expect("a test uses the pattern")
});

/// The id is left as both numbers.
pub fn parse(head: &str) -> Option<Piece> {
    let found = ENTRY.captures(head)?;
    let (submitted, file) = (
        dates::parse(&found[3]),
        found.get(4).map_or("", |file| file.as_str()),
    );
    // Attempts that cannot be put in order are all kept, so that none is chosen by chance.
    let path = if submitted.is_some() {
        file.to_owned()
    } else {
        format!("{}/{file}", &found[3])
    };
    Some(Piece {
        id: found[1].to_owned(),
        name: found[2].to_owned(),
        submitted,
        path,
        ..Piece::default()
    })
}

/// One number is the user's, and the other is the assignment's, which everyone shares.
pub fn choose_ids(pieces: &mut [Piece], _: &mut Download) {
    let number = |piece: &Piece, index: usize| {
        piece
            .id
            .split('-')
            .nth(index)
            .unwrap_or_default()
            .to_owned()
    };
    let distinct = |index| {
        pieces
            .iter()
            .map(|piece| number(piece, index))
            .collect::<BTreeSet<_>>()
            .len()
    };
    let has_several_names = pieces.windows(2).any(|pair| pair[0].name != pair[1].name);
    let index = usize::from(has_several_names && distinct(0) == 1 && distinct(1) > 1);
    for piece in pieces {
        piece.id = number(piece, index);
    }
}
