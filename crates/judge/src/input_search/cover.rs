//! Picks the fewest sets that between them hold every member of all the sets.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// The search is exact within this many steps. After them, the best choice so far stands.
const MOST_STEPS: usize = 200_000;

/// Returns the indices of the chosen sets.
pub fn fewest_covering_sets(sets: &[&BTreeSet<usize>]) -> Vec<usize> {
    let mut all_members = BTreeSet::new();
    for set in sets {
        all_members.extend(set.iter());
    }
    let mut search = CoverSearch {
        sets,
        chosen: Vec::new(),
        best: (0..sets.len()).collect(),
        steps_left: MOST_STEPS,
    };
    search.cover(&all_members);
    search.best
}

struct CoverSearch<'a> {
    sets: &'a [&'a BTreeSet<usize>],
    /// The choice that is being built.
    chosen: Vec<usize>,
    /// The smallest complete choice so far.
    best: Vec<usize>,
    steps_left: usize,
}

impl CoverSearch<'_> {
    /// Some set must hold the first uncovered member, so this tries each that does, and goes on with the rest.
    fn cover(&mut self, uncovered: &BTreeSet<usize>) {
        let Some(&member) = uncovered.first() else {
            self.best.clone_from(&self.chosen);
            return;
        };
        for index in self.sets_holding(member, uncovered) {
            let can_beat_best = self.chosen.len() + 1 < self.best.len();
            if !can_beat_best || self.steps_left == 0 {
                return;
            }
            self.steps_left -= 1;
            self.chosen.push(index);
            self.cover(&(uncovered - self.sets[index]));
            self.chosen.pop();
        }
    }

    /// The indices of the sets that hold `member`. Those that hold the most of `uncovered` come first.
    fn sets_holding(&self, member: usize, uncovered: &BTreeSet<usize>) -> Vec<usize> {
        let mut indices = Vec::new();
        for (index, set) in self.sets.iter().enumerate() {
            if set.contains(&member) {
                indices.push(index);
            }
        }
        indices.sort_by_key(|&index| Reverse(self.sets[index].intersection(uncovered).count()));
        indices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_set_is_not_always_part_of_the_answer() {
        let sets =
            [vec![0, 1, 3, 4], vec![0, 1, 2], vec![3, 4, 5], vec![5]].map(BTreeSet::from_iter);
        assert_eq!(fewest_covering_sets(&sets.each_ref()), [1, 2]);
        assert_eq!(fewest_covering_sets(&[&sets[0]]), [0]);
    }
}
