//! Pairs the entries of an output with those of its answer, in any order, where numbers need only be close.

use std::cmp::Ordering;
use std::io;

use judge_model::comparison::{Comparison, Tolerance};

use super::entry_reader::{EntryReader, SpacedWord};
use super::stream::Stream;

/// Up to so many entries, every pairing is tried when sorting does not pair them.
const MOST_TRIED_ENTRIES: usize = 1_000;

type EntryWords = Vec<SpacedWord>;

/// Whether each expected entry can be given an entry of the output that it accepts, with none used twice.
///
/// Both sides must have the same number of entries. Memory is then bounded by the size of the answer.
pub fn can_pair_entries(
    expected: Stream<'_>,
    actual: Stream<'_>,
    rules: &Comparison,
) -> io::Result<bool> {
    let expected = read_sorted(expected, rules, usize::MAX)?;
    // One word more than the longest expected entry is enough to show that an entry is too long.
    let longest = expected.iter().map(Vec::len).max().unwrap_or(0);
    let actual = read_sorted(actual, rules, longest + 1)?;
    let mut side_by_side = expected.iter().zip(&actual);
    if side_by_side.all(|(wanted, got)| entry_accepts(wanted, got, rules.tolerance)) {
        return Ok(true);
    }
    if expected.len() > MOST_TRIED_ENTRIES {
        return Ok(false);
    }
    let choices = acceptable_partners(&expected, &actual, rules.tolerance);
    Ok(has_perfect_matching(&choices))
}

fn read_sorted(
    stream: Stream<'_>,
    rules: &Comparison,
    most_kept_words: usize,
) -> io::Result<Vec<EntryWords>> {
    let mut entries = Vec::new();
    let mut reader = EntryReader::keeping_words(stream, rules, most_kept_words)?;
    while let Some(entry) = reader.next_entry()? {
        entries.push(entry.words);
    }
    entries.sort_by(by_text_then_numbers);
    Ok(entries)
}

/// In this order, entries that may be close end up at the same place on both sides.
fn by_text_then_numbers(left: &EntryWords, right: &EntryWords) -> Ordering {
    let by_text = hash_without_numbers(left).cmp(&hash_without_numbers(right));
    if by_text != Ordering::Equal {
        return by_text;
    }
    numbers(left)
        .partial_cmp(numbers(right))
        .unwrap_or(Ordering::Equal)
}

fn hash_without_numbers(words: &[SpacedWord]) -> [u8; blake3::OUT_LEN] {
    let mut hasher = blake3::Hasher::new();
    for word in words {
        if word.text.number().is_none() {
            word.text.hash_into(&mut hasher);
        }
    }
    hasher.finalize().into()
}

fn numbers(words: &[SpacedWord]) -> impl Iterator<Item = f64> {
    words.iter().filter_map(|word| word.text.number())
}

fn entry_accepts(
    expected: &[SpacedWord],
    actual: &[SpacedWord],
    tolerance: Option<Tolerance>,
) -> bool {
    if expected.len() != actual.len() {
        return false;
    }
    for (wanted, got) in expected.iter().zip(actual) {
        if wanted.blanks_before != got.blanks_before || !wanted.text.accepts(&got.text, tolerance) {
            return false;
        }
    }
    true
}

/// For each expected entry, the indexes of the actual entries that it accepts.
fn acceptable_partners(
    expected: &[EntryWords],
    actual: &[EntryWords],
    tolerance: Option<Tolerance>,
) -> Vec<Vec<usize>> {
    let mut choices = Vec::new();
    for wanted in expected {
        let mut accepted = Vec::new();
        for (index, got) in actual.iter().enumerate() {
            if entry_accepts(wanted, got, tolerance) {
                accepted.push(index);
            }
        }
        choices.push(accepted);
    }
    choices
}

/// Whether every entry can have one of its choices to itself. This is bipartite matching by augmenting paths.
fn has_perfect_matching(choices: &[Vec<usize>]) -> bool {
    let mut taken_by = vec![None; choices.len()];
    for entry in 0..choices.len() {
        let mut tried = vec![false; choices.len()];
        if !find_partner(entry, choices, &mut taken_by, &mut tried) {
            return false;
        }
    }
    true
}

/// Gives `entry` a partner that is free, or one whose holder can move on to another.
fn find_partner(
    entry: usize,
    choices: &[Vec<usize>],
    taken_by: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for &partner in &choices[entry] {
        if tried[partner] {
            continue;
        }
        tried[partner] = true;
        let is_available = match taken_by[partner] {
            Some(holder) => find_partner(holder, choices, taken_by, tried),
            None => true,
        };
        if is_available {
            taken_by[partner] = Some(entry);
            return true;
        }
    }
    false
}
