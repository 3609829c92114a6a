//! Picks the pairs to score, once the works have been read.

use std::ops::Range;

use judge_language::LanguageFamily;
use judge_model::similarity::{ComparedWork, SimilarPair, WorkOrigin};

use crate::clusters::clusters_of;
use crate::distribution::THRESHOLD_AMONG_FEW;
use crate::features::hash;
use crate::index::Index;
use crate::program::GivenCode;

/// Up to this many works, or works in a cluster, every pair is scored.
const MOST_FOR_EVERY_PAIR: usize = 150;
/// With fewer works than this in a language, the class's distribution says nothing of them.
const FEWEST_IN_LANGUAGE: usize = 5;
/// This many pairs are drawn to tell how a large class's scores are spread.
const SAMPLED_PAIRS: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
pub enum PairChoice {
    StandingOut,
    All,
}

pub struct IndexedClass {
    pub works: Vec<ComparedWork>,
    /// Each work's main language. Nothing if it has no code.
    pub families: Vec<Option<LanguageFamily>>,
    pub is_too_short: Vec<bool>,
    pub given: GivenCode,
    pub index: Index,
}

impl IndexedClass {
    pub fn members(&self) -> Range<usize> {
        0..self
            .works
            .partition_point(|work| work.origin == WorkOrigin::Class)
    }

    /// How many of the class wrote in this work's main language.
    pub fn works_in_language_of(&self, work: usize) -> usize {
        self.families[work].map_or(0, |family| self.index.class_size_in(family))
    }

    fn may_pair(&self, one: usize, other: usize) -> bool {
        let (one_work, other_work) = (&self.works[one], &self.works[other]);
        let has_member =
            one_work.origin == WorkOrigin::Class || other_work.origin == WorkOrigin::Class;
        one != other && has_member && !one_work.has_author_of(other_work)
    }

    fn every_pair_among(&self, works: &[usize]) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for (place, &one) in works.iter().enumerate() {
            pairs.extend(works[place + 1..].iter().map(|&other| (one, other)));
        }
        pairs.retain(|&(one, other)| self.may_pair(one, other));
        pairs
    }

    /// Of pairs in the class that could be similar at all. The same class gives the same sample.
    pub fn sample_of_scores(&self) -> Vec<f64> {
        let mut members: Vec<usize> = self.members().collect();
        members.retain(|&work| !self.is_too_short[work]);
        let mut pairs = if members.len() <= MOST_FOR_EVERY_PAIR {
            self.every_pair_among(&members)
        } else {
            let draw = |number: usize| members[hash(number) as usize % members.len()];
            (0..SAMPLED_PAIRS)
                .map(|number| (draw(2 * number), draw(2 * number + 1)))
                .collect()
        };
        pairs.retain(|&(one, other)| one != other && self.families[one] == self.families[other]);
        pairs
            .iter()
            .map(|&(one, other)| self.index.similarity(one, other))
            .collect()
    }

    /// The most similar come first.
    pub fn pairs(&self, choice: PairChoice, threshold: f64) -> Vec<SimilarPair> {
        let score = |(a, b): (usize, usize)| {
            let similarity = self.index.similarity(a, b);
            let is_too_short = self.is_too_short[a] || self.is_too_short[b];
            let mut threshold = threshold;
            if self.works_in_language_of(a) < FEWEST_IN_LANGUAGE {
                threshold = threshold.max(THRESHOLD_AMONG_FEW);
            }
            SimilarPair {
                a,
                b,
                similarity,
                is_too_short,
                stands_out: similarity >= threshold && !is_too_short,
                evidence: None,
            }
        };
        let all_works: Vec<usize> = (0..self.works.len()).collect();
        let chosen = if choice == PairChoice::All || all_works.len() <= MOST_FOR_EVERY_PAIR {
            self.every_pair_among(&all_works)
        } else {
            let is_worth_scoring =
                |one, other| self.may_pair(one, other) && !self.is_too_short[one];
            let likely: Vec<SimilarPair> = self
                .index
                .candidates(is_worth_scoring)
                .into_iter()
                .map(score)
                .collect();
            self.completed(&likely)
        };
        let mut pairs: Vec<SimilarPair> = chosen.into_iter().map(score).collect();
        pairs.retain(|pair| pair.stands_out || choice == PairChoice::All);
        pairs.sort_by(|one, other| other.similarity.total_cmp(&one.similarity));
        pairs
    }

    /// The index finds enough pairs to hold a ring together. This adds the ring's other pairs.
    fn completed(&self, likely: &[SimilarPair]) -> Vec<(usize, usize)> {
        let standing_out = likely.iter().filter(|pair| pair.stands_out);
        let mut pairs: Vec<(usize, usize)> = standing_out.map(|pair| (pair.a, pair.b)).collect();
        for cluster in clusters_of(likely, self.works.len()) {
            if cluster.len() <= MOST_FOR_EVERY_PAIR {
                pairs.extend(self.every_pair_among(&cluster));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    pub fn typical_common_share(&self) -> f64 {
        let mut shares: Vec<f64> = self
            .members()
            .map(|work| self.index.common_share_of(work))
            .collect();
        shares.sort_by(f64::total_cmp);
        shares.get(shares.len() / 2).copied().unwrap_or(0.0)
    }
}
