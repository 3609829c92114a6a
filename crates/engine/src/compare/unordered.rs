//! The comparison of lines or words in any order. Either kind is called an entry.

use std::collections::HashMap;
use std::io;

use judge_model::comparison::Comparison;

use super::entry_reader::EntryReader;
use super::stream::{Position, Stream};
use super::tolerant_pairing::can_pair_entries;

/// With so many distinct entries in the answer, a wrong output is reported without naming one.
const TOO_MANY_TO_COUNT: usize = 200_000;

/// Each stream here starts at its entry.
#[derive(Default)]
pub struct UnmatchedEntries<'a> {
    /// The first entry of the answer that the output lacks.
    pub missing: Option<Stream<'a>>,
    /// The first entry of the output that should not be there.
    pub extra: Option<Stream<'a>>,
}

/// A summary of a stream's entries that is the same in any order.
#[derive(Default, PartialEq)]
struct Fingerprint {
    entries: usize,
    /// The entries' hashes added up, half by half.
    hash_sums: [u128; 2],
}

/// One of the answer's distinct entries.
struct ExpectedEntry {
    first_start: Position,
    /// How many more times the output must have it.
    missing_count: u64,
}

pub fn matches(expected: Stream<'_>, actual: Stream<'_>, rules: &Comparison) -> io::Result<bool> {
    let wanted = fingerprint(expected, rules)?;
    let got = fingerprint(actual, rules)?;
    if wanted == got {
        return Ok(true);
    }
    if wanted.entries != got.entries || rules.tolerance.is_none() {
        return Ok(false);
    }
    // Numbers that are only close have different hashes.
    can_pair_entries(expected, actual, rules)
}

fn fingerprint(stream: Stream<'_>, rules: &Comparison) -> io::Result<Fingerprint> {
    let mut fingerprint = Fingerprint::default();
    let mut entries = EntryReader::new(stream, rules)?;
    while let Some(entry) = entries.next_entry()? {
        let (halves, _) = entry.hash.as_bytes().as_chunks();
        for (sum, half) in fingerprint.hash_sums.iter_mut().zip(halves) {
            *sum = sum.wrapping_add(u128::from_le_bytes(*half));
        }
        fingerprint.entries += 1;
    }
    Ok(fingerprint)
}

/// Finds the first missing entry and the first extra one. It finds neither in a very large answer, or under a
/// tolerance, where hashes cannot tell which entries match.
pub fn find_unmatched<'a>(
    expected: Stream<'a>,
    actual: Stream<'a>,
    rules: &Comparison,
) -> io::Result<UnmatchedEntries<'a>> {
    let mut unmatched = UnmatchedEntries::default();
    if rules.tolerance.is_some() {
        return Ok(unmatched);
    }
    let Some(mut wanted) = count_entries(expected, rules)? else {
        return Ok(unmatched);
    };
    let mut entries = EntryReader::new(actual, rules)?;
    while let Some(entry) = entries.next_entry()? {
        if let Some(counted) = wanted.get_mut(&entry.hash)
            && counted.missing_count > 0
        {
            counted.missing_count -= 1;
        } else if unmatched.extra.is_none() {
            unmatched.extra = Some(actual.at(entry.start));
        }
    }
    let missing = wanted.values().filter(|entry| entry.missing_count > 0);
    if let Some(first) = missing.min_by_key(|entry| entry.first_start.offset) {
        unmatched.missing = Some(expected.at(first.first_start));
    }
    Ok(unmatched)
}

/// Counts how often the answer has each distinct entry. Returns `None` if there are too many to count.
fn count_entries(
    expected: Stream<'_>,
    rules: &Comparison,
) -> io::Result<Option<HashMap<blake3::Hash, ExpectedEntry>>> {
    let mut counts = HashMap::new();
    let mut entries = EntryReader::new(expected, rules)?;
    while let Some(entry) = entries.next_entry()? {
        let counted = counts.entry(entry.hash).or_insert(ExpectedEntry {
            first_start: entry.start,
            missing_count: 0,
        });
        counted.missing_count += 1;
        if counts.len() >= TOO_MANY_TO_COUNT {
            return Ok(None);
        }
    }
    Ok(Some(counts))
}
