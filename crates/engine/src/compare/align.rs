//! Decides which lines, or which words, of the two sides are shown against each other.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Sides;

/// Where both sides are equally long, a diff must find more than this many further matches to be preferred.
const MATCHES_BY_CHANCE: usize = 2;

/// Items that are shown against each other. One side is empty where the other has an item too many.
pub type Aligned<'a, T> = Sides<Option<&'a T>>;

/// Pairs by position, as suits a grid, unless a diff shows that items were only inserted or left out.
pub fn align<'a, T>(
    expected: &'a [T],
    actual: &'a [T],
    equal: impl Fn(&T, &T) -> bool,
) -> Vec<Aligned<'a, T>> {
    let expected_keys = keys(expected, expected, &equal);
    let actual_keys = keys(actual, expected, &equal);
    let mut by_diff = Vec::new();
    let mut matches_by_diff = 0;
    for change in capture_diff_slices(Algorithm::Myers, &expected_keys, &actual_keys) {
        if change.tag() == DiffTag::Equal {
            matches_by_diff += change.old_range().len();
        }
        by_diff.extend(pair_by_position(
            &expected[change.old_range()],
            &actual[change.new_range()],
        ));
    }

    let mut matches_to_beat = count_matches_in_place(expected, actual, &equal);
    if expected.len() == actual.len() {
        matches_to_beat += MATCHES_BY_CHANCE;
    }
    if matches_by_diff > matches_to_beat {
        return by_diff;
    }
    pair_by_position(expected, actual)
}

pub fn pair_by_position<'a, T>(expected: &'a [T], actual: &'a [T]) -> Vec<Aligned<'a, T>> {
    let mut pairs = Vec::new();
    for index in 0..expected.len().max(actual.len()) {
        pairs.push(Sides {
            expected: expected.get(index),
            actual: actual.get(index),
        });
    }
    pairs
}

/// A diff needs exact keys. An item's key is the index of the first expected item that counts as equal to it, or
/// else a number that no other item has.
fn keys<T>(items: &[T], expected: &[T], equal: impl Fn(&T, &T) -> bool) -> Vec<usize> {
    let mut keys = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let first_equal = expected.iter().position(|wanted| equal(wanted, item));
        keys.push(first_equal.unwrap_or(expected.len() + index));
    }
    keys
}

fn count_matches_in_place<T>(
    expected: &[T],
    actual: &[T],
    equal: impl Fn(&T, &T) -> bool,
) -> usize {
    let pairs = expected.iter().zip(actual);
    pairs.filter(|(wanted, got)| equal(wanted, got)).count()
}
