//! Finds the tests that come after too many timeouts in a row.

use judge_model::score::{Group, Member, TestScore};
use judge_model::verdict::Verdict;

/// The indexes of the tests that follow `limit` timeouts in a row in their own group. Only the `selected` tests count.
///
/// "In a row" goes by the tests' order, and not by when their runs ended. A test that has no result yet breaks a row,
/// so a further result can only add to the answer.
pub fn tests_after_timeouts(
    root: &Group,
    scores: &[Option<TestScore>],
    selected: &[usize],
    limit: u32,
) -> Vec<usize> {
    if limit == 0 {
        return Vec::new();
    }
    let mut is_selected = vec![false; scores.len()];
    for &index in selected {
        is_selected[index] = true;
    }
    let mut found = Vec::new();
    for group in root.all() {
        let mut in_a_row = 0;
        for member in &group.members {
            let Member::Test { index, .. } = *member else {
                continue;
            };
            if !is_selected[index] {
                continue;
            }
            if in_a_row == limit {
                found.push(index);
            } else if scores[index].is_some_and(|score| score.verdict == Verdict::TimeLimit) {
                in_a_row += 1;
            } else {
                in_a_row = 0;
            }
        }
    }
    found
}
