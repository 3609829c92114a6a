//! Finds the code inside strings such as `f"{x}"`. Languages that have a `Lexicon` get theirs from it.

use std::ops::Range;

use crate::LanguageFamily::{self, CSharp, JavaScript, Python, TypeScript};

#[derive(Clone, Copy, PartialEq)]
enum HoleStyle {
    /// `{code:format}`, where a doubled brace stands for itself.
    Braces,
    /// `${code}`
    Dollar,
}

/// Where the literal has code, in bytes from its start. `before` is the source up to it.
pub fn holes_in(family: LanguageFamily, before: &str, literal: &str) -> Vec<Range<usize>> {
    let Some(style) = hole_style(family, before, literal) else {
        return Vec::new();
    };
    let mut holes = Vec::new();
    let mut offset = 0;
    while let Some(distance) = literal[offset..].find('{') {
        let start = offset + distance + 1;
        offset = start;
        if style == HoleStyle::Braces && literal[start..].starts_with('{') {
            offset += 1;
            continue;
        }
        if style == HoleStyle::Dollar && !literal[..start].ends_with("${") {
            continue;
        }
        let Some(length) = code_length(style, &literal[start..]) else {
            break;
        };
        offset += length;
        holes.push(start..offset);
    }
    holes
}

fn hole_style(family: LanguageFamily, before: &str, literal: &str) -> Option<HoleStyle> {
    let prefix = &before[before.trim_end_matches(char::is_alphabetic).len()..];
    match family {
        Python if ["f", "fr", "rf"].contains(&prefix.to_lowercase().as_str()) => {
            Some(HoleStyle::Braces)
        }
        CSharp if before.ends_with('$') || literal.starts_with("@$") => Some(HoleStyle::Braces),
        JavaScript | TypeScript if literal.starts_with('`') => Some(HoleStyle::Dollar),
        _ => None,
    }
}

/// A hole that holds the literal's own quote seems to end with the literal.
fn code_length(style: HoleStyle, rest: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (index, byte) in rest.bytes().enumerate() {
        match byte {
            b'}' if depth == 0 => return Some(index),
            b':' if depth == 0 && style == HoleStyle::Braces => return Some(index),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Some(rest.char_indices().last()?.0)
}
