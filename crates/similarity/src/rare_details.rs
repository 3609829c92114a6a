//! Finds what two programs have in common that hardly any other has, such as an odd constant or a misspelt comment.

use std::cmp::Reverse;

use foldhash::HashSet;
use judge_language::{Token, TokenKind};
use judge_model::similarity::{DetailKind, RareDetail};

use crate::features::Feature;
use crate::program::Program;

const MOST_OF_A_KIND: usize = 3;
/// In bytes. Shorter ones come up by chance.
const SHORTEST_NUMBER: usize = 3;
const SHORTEST_TEXT: usize = 6;
const LONGEST_SHOWN: usize = 160;

/// The longest of each kind come first.
pub fn rare_details(
    a: &Program<'_>,
    b: &Program<'_>,
    is_rare: impl Fn(&Feature) -> bool,
) -> Vec<RareDetail> {
    let mut in_b: HashSet<Feature> = tokens_of(b).map(|(feature, _)| feature).collect();
    let mut found = Vec::new();
    for (feature, token) in tokens_of(a) {
        if let Some(kind) = kind_of(token)
            && in_b.remove(&feature)
            && is_rare(&feature)
        {
            let text = token.text.trim();
            let text = text[..text.floor_char_boundary(LONGEST_SHOWN)].to_owned();
            found.push(RareDetail { kind, text });
        }
    }
    found.sort_by_key(|detail| (detail.kind, Reverse(detail.text.len())));
    let kinds = found.chunk_by(|one, next| one.kind == next.kind);
    kinds
        .flat_map(|kind| kind.iter().take(MOST_OF_A_KIND).cloned())
        .collect()
}

fn tokens_of<'p>(program: &'p Program<'p>) -> impl Iterator<Item = (Feature, &'p Token<'p>)> {
    let code = program
        .structure()
        .flat_map(|statement| statement.tokens.iter().map(|token| (statement.file, token)));
    let code = code.filter(|(file, token)| {
        token.kind != TokenKind::Word || program.is_own_name(*file, token.text)
    });
    let comments = program
        .comments
        .iter()
        .map(|(file, comment)| (*file, comment));
    code.chain(comments).map(|(file, token)| {
        let family = program.sources[file].compared_family();
        (Feature::of_token(family, token), token)
    })
}

fn kind_of(token: &Token<'_>) -> Option<DetailKind> {
    match token.kind {
        TokenKind::Number if token.text.len() >= SHORTEST_NUMBER => Some(DetailKind::Number),
        _ if token.text.len() < SHORTEST_TEXT => None,
        TokenKind::Comment => Some(DetailKind::Comment),
        TokenKind::Literal => Some(DetailKind::Text),
        TokenKind::Word => Some(DetailKind::Name),
        TokenKind::Number | TokenKind::Mark => None,
    }
}
