//! The comparison of lines or words in any order.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::io;

use super::cursor::Cursor;
use super::words::{Item, Run};
use super::{Position, Rereadable, window};
use judge_model::comparison::{CompareMode, Comparison};
use judge_model::evidence::Diff;
use judge_model::mismatch::Mismatch;

/// Past so many distinct entries, a wrong answer is reported without naming one.
const MOST_INDEXED: usize = 200_000;
/// Up to so many entries, every pairing is tried when sorting does not pair them off.
const MOST_MATCHED: usize = 1_000;

/// A line or a word, as the gaps and words that it is made of.
type Parts = Vec<(Run, Run)>;

struct Entry {
    hash: blake3::Hash,
    start: Position,
    parts: Parts,
}

/// Calls `visit` for each entry until it returns false. Keeps at most `most_parts` of each one's parts.
fn scan(
    source: &dyn Rereadable,
    start: Position,
    rules: &Comparison,
    most_parts: usize,
    mut visit: impl FnMut(Entry) -> bool,
) -> io::Result<()> {
    let (mut cursor, mut item) = (Cursor::new(source, start)?, Item::new(start));
    let (mut hasher, mut parts, mut entry_start) = (blake3::Hasher::new(), Parts::new(), None);
    loop {
        item.read(&mut cursor, rules, entry_start.is_none())?;
        let by_word = rules.layout == CompareMode::UnorderedTokens;
        if by_word || item.gap.newlines > 0 || item.word.is_empty() {
            let blank_lines = item
                .gap
                .newlines
                .saturating_sub(u64::from(entry_start.is_some()));
            let finished = entry_start.take().map(|start| (hasher.finalize(), start));
            let blank =
                (0..blank_lines).map(|_| (blake3::hash(b""), item.word_start.start_of_line()));
            for (hash, start) in finished.into_iter().chain(blank) {
                if !visit(Entry {
                    hash,
                    start,
                    parts: std::mem::take(&mut parts),
                }) {
                    return Ok(());
                }
            }
            hasher.reset();
        }
        if item.word.is_empty() {
            return Ok(());
        }
        entry_start.get_or_insert(if by_word {
            item.word_start
        } else {
            item.word_start.start_of_line()
        });
        item.gap.blanks.hash_into(&mut hasher);
        item.word.hash_into(&mut hasher);
        if parts.len() < most_parts {
            parts.push((item.gap.blanks.clone(), item.word.clone()));
        }
    }
}

/// The sum of the entries' hashes, which is the same in any order, and their number.
fn fingerprint(
    source: &dyn Rereadable,
    start: Position,
    rules: &Comparison,
) -> io::Result<([u128; 2], usize)> {
    let (mut sums, mut count) = ([0u128; 2], 0);
    scan(source, start, rules, 0, |entry| {
        for (sum, half) in sums
            .iter_mut()
            .zip(entry.hash.as_bytes().as_chunks::<16>().0)
        {
            *sum = sum.wrapping_add(u128::from_le_bytes(*half));
        }
        count += 1;
        true
    })?;
    Ok((sums, count))
}

pub fn matches(
    sources: [&dyn Rereadable; 2],
    starts: [Position; 2],
    rules: &Comparison,
) -> io::Result<bool> {
    let (expected, actual) = (
        fingerprint(sources[0], starts[0], rules)?,
        fingerprint(sources[1], starts[1], rules)?,
    );
    if expected == actual || expected.1 != actual.1 || rules.tolerance.is_none() {
        return Ok(expected == actual);
    }
    // Numbers that are only close cannot be hashed. Memory is bounded by the answer: the counts are equal, and no
    // entry of the output is kept longer than the answer's longest.
    let load = |side: usize, most_parts| {
        let mut entries = Vec::new();
        scan(sources[side], starts[side], rules, most_parts, |entry| {
            entries.push(entry.parts);
            true
        })?;
        entries.sort_by(by_value);
        io::Result::Ok(entries)
    };
    let expected = load(0, usize::MAX)?;
    let actual = load(1, expected.iter().map(Vec::len).max().unwrap_or(0) + 1)?;
    let close = |wanted: &Parts, got: &Parts| {
        wanted.len() == got.len()
            && wanted
                .iter()
                .zip(got)
                .all(|(one, other)| one.0 == other.0 && one.1.matches(&other.1, rules.tolerance))
    };
    Ok(expected
        .iter()
        .zip(&actual)
        .all(|(wanted, got)| close(wanted, got))
        || (expected.len() <= MOST_MATCHED
            && pair_off(expected.len(), |one, other| {
                close(&expected[one], &actual[other])
            })))
}

/// By their text first and then by their numbers, so that entries which may be close end up side by side.
fn by_value(left: &Parts, right: &Parts) -> Ordering {
    let text = |parts: &Parts| {
        let mut hasher = blake3::Hasher::new();
        parts
            .iter()
            .filter(|part| part.1.number().is_none())
            .for_each(|part| part.1.hash_into(&mut hasher));
        *hasher.finalize().as_bytes()
    };
    let numbers = |parts: &Parts| {
        parts
            .iter()
            .filter_map(|part| part.1.number())
            .collect::<Vec<_>>()
    };
    text(left).cmp(&text(right)).then_with(|| {
        numbers(left)
            .partial_cmp(&numbers(right))
            .unwrap_or(Ordering::Equal)
    })
}

/// Whether a perfect matching exists, by augmenting paths.
fn pair_off(count: usize, fits: impl Fn(usize, usize) -> bool) -> bool {
    fn place(
        one: usize,
        choices: &[Vec<usize>],
        partner: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        choices[one].iter().any(|&other| {
            let free = !std::mem::replace(&mut tried[other], true)
                && partner[other].is_none_or(|holder| place(holder, choices, partner, tried));
            if free {
                partner[other] = Some(one);
            }
            free
        })
    }
    let choices: Vec<Vec<usize>> = (0..count)
        .map(|one| (0..count).filter(|&other| fits(one, other)).collect())
        .collect();
    let mut partner = vec![None; count];
    (0..count).all(|one| place(one, &choices, &mut partner, &mut vec![false; count]))
}

/// Names an entry that should not be there, or else one that is missing.
pub fn difference(
    sources: [&dyn Rereadable; 2],
    starts: [Position; 2],
    rules: &Comparison,
) -> io::Result<Option<(Mismatch, Diff)>> {
    if matches(sources, starts, rules)? {
        return Ok(None);
    }
    let mut unmatched: HashMap<blake3::Hash, (u64, Position)> = HashMap::new();
    scan(sources[0], starts[0], rules, 0, |entry| {
        unmatched.entry(entry.hash).or_insert((0, entry.start)).0 += 1;
        unmatched.len() < MOST_INDEXED
    })?;
    let (mut extra, mut missing) = (None, None);
    if unmatched.len() < MOST_INDEXED && rules.tolerance.is_none() {
        scan(sources[1], starts[1], rules, 0, |entry| {
            match unmatched.get_mut(&entry.hash).filter(|(left, _)| *left > 0) {
                Some((left, _)) => *left -= 1,
                None => extra = extra.or(Some(entry.start)),
            }
            true
        })?;
        missing = unmatched
            .into_values()
            .filter(|(left, _)| *left > 0)
            .map(|found| found.1)
            .min_by_key(|at| at.offset);
    }
    window::describe_unordered(sources, [missing, extra], rules.layout).map(Some)
}
