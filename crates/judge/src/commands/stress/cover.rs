//! Picks the fewest sets whose union is that of all.

use std::collections::BTreeSet;

/// The search is exact within so many steps; past them the best found so far stands.
const STEPS: usize = 200_000;

pub fn fewest(sets: &[&BTreeSet<usize>]) -> Vec<usize> {
    let everyone = sets.iter().flat_map(|set| set.iter().copied()).collect();
    let (mut best, mut steps) = ((0..sets.len()).collect(), STEPS);
    search(sets, &everyone, &mut Vec::new(), &mut best, &mut steps);
    best
}

fn search(
    sets: &[&BTreeSet<usize>],
    left: &BTreeSet<usize>,
    chosen: &mut Vec<usize>,
    best: &mut Vec<usize>,
    steps: &mut usize,
) {
    let Some(member) = left.first() else {
        return best.clone_from(chosen);
    };
    let mut options: Vec<usize> = (0..sets.len())
        .filter(|&index| sets[index].contains(member))
        .collect();
    options.sort_by_key(|&index| std::cmp::Reverse(sets[index].intersection(left).count()));
    for index in options {
        if chosen.len() + 1 >= best.len() || *steps == 0 {
            return;
        }
        *steps -= 1;
        chosen.push(index);
        search(sets, &(left - sets[index]), chosen, best, steps);
        chosen.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_set_is_not_always_part_of_the_answer() {
        let sets =
            [vec![0, 1, 3, 4], vec![0, 1, 2], vec![3, 4, 5], vec![5]].map(BTreeSet::from_iter);
        assert_eq!(fewest(&sets.each_ref()), [1, 2]);
        assert_eq!(fewest(&[&sets[0]]), [0]);
    }
}
