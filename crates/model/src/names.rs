//! Ordering and matching names as people expect.

use std::cmp::Ordering;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::text::list;

/// How alike two names must be, from 0 to 1, for one to be suggested for the other.
const LEAST_SIMILARITY: f64 = 0.75;
const LEAST_LIKENESS_OF_SLIP: f64 = 0.85;
const MOST_LISTED_CHOICES: usize = 24;
const MOST_WORDS_IN_NAME: usize = 8;

const JUNK_STARTS: [char; 3] = ['.', '#', '~'];
const JUNK_ENDS: [&str; 7] = [
    "~",
    ".bak",
    ".swp",
    ".swo",
    ".orig",
    ".tmp",
    ":zone.identifier",
];
const JUNK_NAMES: [&str; 4] = ["thumbs.db", "desktop.ini", "__macosx", "__pycache__"];

/// The last part of a path.
pub fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// A run of digits, or any other single byte. The derived order puts numbers where ASCII has its digits.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKeyPart<'a> {
    BelowDigits(u8),
    /// Without leading zeros, so that the longer number is the larger.
    Number {
        length: usize,
        digits: &'a [u8],
    },
    AboveDigits(u8),
}

impl<'a> SortKeyPart<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        match bytes[0] {
            byte if byte < b'0' => Self::BelowDigits(byte),
            byte if byte > b'9' => Self::AboveDigits(byte),
            _ => {
                let mut digits = bytes;
                while let [b'0', rest @ ..] = digits {
                    digits = rest;
                }
                Self::Number {
                    length: digits.len(),
                    digits,
                }
            }
        }
    }
}

/// Runs of digits compare by value, so 2 comes before 10.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    match sort_key(left).cmp(sort_key(right)) {
        // They differ in leading zeros, if at all.
        Ordering::Equal => left.cmp(right),
        order => order,
    }
}

fn sort_key(name: &str) -> impl Iterator<Item = SortKeyPart<'_>> {
    name.as_bytes()
        .chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit())
        .map(SortKeyPart::new)
}

/// Only the letters and digits, in lower case and without accents.
pub fn simplify_name(name: &str) -> String {
    name.nfkd()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The simplified words of a person's name.
pub fn words_of_name(name: &str, separators: &[char]) -> Vec<String> {
    let mut words: Vec<String> = name.split(separators).map(simplify_name).collect();
    words.retain(|word| !word.is_empty());
    words
}

/// Each rotation of a person's names, run together: `Ada Example` gives `adaexample` and `exampleada`.
pub fn spellings_of(name: &str) -> Vec<String> {
    let mut words = words_of_name(name, &[' ', ',', '_']);
    words.truncate(MOST_WORDS_IN_NAME);
    let mut spellings = Vec::new();
    for _ in 0..words.len() {
        spellings.push(words.concat());
        words.rotate_left(1);
    }
    spellings
}

/// Whether two names differ by no more than a slip of the finger. Other digits mean somebody else.
pub fn are_nearly_same(one: &str, other: &str) -> bool {
    let has_same_digits = one
        .matches(char::is_numeric)
        .eq(other.matches(char::is_numeric));
    has_same_digits && strsim::normalized_damerau_levenshtein(one, other) >= LEAST_LIKENESS_OF_SLIP
}

/// A spreadsheet saves the id `00123` as `123`. An id that is not a number stays as it is.
pub fn without_leading_zeros(id: &str) -> &str {
    let digits = id.trim_start_matches('0');
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return id;
    }
    digits
}

/// The candidate that was probably meant. Of several that are equally near, the last.
pub fn nearest<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = simplify_name(given);
    let mut best = None;
    let mut best_similarity = LEAST_SIMILARITY;
    for candidate in candidates {
        let similarity = strsim::jaro_winkler(&given, &simplify_name(candidate));
        if similarity >= best_similarity {
            best = Some(candidate);
            best_similarity = similarity;
        }
    }
    best
}

/// "did you mean `x`?", or else the choices.
pub fn suggest<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if candidates.is_empty() {
        return "there are none".to_owned();
    }
    match nearest(given, candidates.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the choices are {}", list(candidates, MOST_LISTED_CHOICES)),
    }
}

/// Whether a file's name is one that editors, archivers and file browsers leave behind.
pub fn is_junk(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(JUNK_STARTS)
        || JUNK_ENDS.iter().any(|end| name.ends_with(end))
        || JUNK_NAMES.contains(&name.as_str())
}

/// Whether this is a problem's id, or a path under `problems/` that ends in one.
pub fn is_problem_path(path: &str) -> bool {
    path.split('/').all(is_problem_id)
}

fn is_problem_id(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed_in_id) && !is_junk(name)
}

fn is_allowed_in_id(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_' | '.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let mut names = [
            "b/1",
            "a/10",
            "a/2-x",
            "a/2",
            "a/02",
            "a/x",
            "a/99999999999999999999999",
        ];
        names.sort_by(|left, right| natural_order(left, right));
        assert_eq!(
            names,
            [
                "a/02",
                "a/2",
                "a/2-x",
                "a/10",
                "a/99999999999999999999999",
                "a/x",
                "b/1"
            ]
        );
    }
}
