//! Joins works into clusters, through the pairs that stand out.

use std::collections::BTreeMap;

use judge_model::similarity::SimilarPair;

pub struct Clusters {
    /// Following these from any work leads to the first of its cluster.
    leaders: Vec<usize>,
}

impl Clusters {
    pub fn of_single_works(count: usize) -> Self {
        Self {
            leaders: (0..count).collect(),
        }
    }

    /// Returns whether they were apart until now.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.leader_of(one), self.leader_of(other));
        self.leaders[one.max(other)] = one.min(other);
        one != other
    }

    /// Those of two or more, each in rising order.
    fn all(mut self) -> Vec<Vec<usize>> {
        let mut by_leader: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for work in 0..self.leaders.len() {
            by_leader
                .entry(self.leader_of(work))
                .or_default()
                .push(work);
        }
        by_leader
            .into_values()
            .filter(|works| works.len() > 1)
            .collect()
    }

    fn leader_of(&mut self, mut work: usize) -> usize {
        while self.leaders[work] != work {
            self.leaders[work] = self.leaders[self.leaders[work]];
            work = self.leaders[work];
        }
        work
    }
}

/// The cluster with the most similar pair comes first, if `pairs` are in that order.
pub fn clusters_of(pairs: &[SimilarPair], works: usize) -> Vec<Vec<usize>> {
    let mut clusters = Clusters::of_single_works(works);
    let mut first_ranks = vec![usize::MAX; works];
    for (rank, pair) in pairs.iter().enumerate().filter(|(_, pair)| pair.stands_out) {
        clusters.join(pair.a, pair.b);
        first_ranks[pair.a] = first_ranks[pair.a].min(rank);
    }
    let mut all = clusters.all();
    all.sort_by_cached_key(|cluster| cluster.iter().map(|&work| first_ranks[work]).min());
    all
}
