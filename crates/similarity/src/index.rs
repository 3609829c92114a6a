//! Knows which works have each feature. From that it weighs the features, and scores pairs.

use foldhash::HashMap;
use judge_language::LanguageFamily;

use crate::features::{Aspect, Feature};
use crate::weights::{Discount, Spread, Weights};

/// In a class of few, two who share something are most of it. So a class is counted as at least this large.
const SIZEABLE_CLASS: f64 = 10.0;
const MORE_THAN_A_PAIR: f64 = 3.0;
/// Each work is tried against this many of the works beside it in the list of a feature's owners.
const NEIGHBOURS: usize = 8;
/// Of those, this many that share the most with it are scored.
const CANDIDATES: usize = 24;
/// This many features of structure, about a dozen statements, are more than a disguise adds.
const OWN_WORK: u32 = 120;
/// Similarities are rounded to this many steps, so that equal works get exactly 1.
const STEPS: f64 = 10_000.0;

type FeatureNumber = u32;

#[derive(Default)]
pub struct IndexBuilder {
    numbers: HashMap<Feature, FeatureNumber>,
    entries: Vec<FeatureEntry>,
    works: Vec<Vec<FeatureNumber>>,
    /// How many of the class wrote in each language.
    class_sizes: HashMap<LanguageFamily, usize>,
}

struct FeatureEntry {
    family: LanguageFamily,
    aspect: Aspect,
    owners: u32,
    owners_in_class: u32,
}

/// Guests are compared with the class, and have no say in what is common in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Membership {
    Member,
    Guest,
}

pub struct Index {
    numbers: HashMap<Feature, FeatureNumber>,
    entries: Vec<FeatureEntry>,
    weights: Vec<Weights>,
    profiles: Vec<Profile>,
    class_sizes: HashMap<LanguageFamily, usize>,
}

struct Profile {
    /// Those that another work has too, in rising order.
    shared: Vec<FeatureNumber>,
    /// Of all of its features.
    total: Weights,
    /// The share of its structure that most of the class has.
    common_share: f64,
    /// Most of it is common, and the rest is a piece of work. So the common part was handed out.
    builds_on_common_code: bool,
}

impl IndexBuilder {
    /// Works are numbered in the order in which they are added.
    pub fn add(&mut self, features: &[Feature], membership: Membership) {
        let mut own = Vec::with_capacity(features.len());
        let mut families = Vec::new();
        for feature in features {
            let number = *self
                .numbers
                .entry(*feature)
                .or_insert(self.entries.len() as FeatureNumber);
            if number as usize == self.entries.len() {
                self.entries.push(FeatureEntry {
                    family: feature.family,
                    aspect: feature.aspect,
                    owners: 0,
                    owners_in_class: 0,
                });
            }
            let entry = &mut self.entries[number as usize];
            entry.owners += 1;
            entry.owners_in_class += u32::from(membership == Membership::Member);
            if membership == Membership::Member && !families.contains(&feature.family) {
                families.push(feature.family);
            }
            own.push(number);
        }
        for family in families {
            *self.class_sizes.entry(family).or_default() += 1;
        }
        self.works.push(own);
    }

    pub fn finish(self) -> Index {
        let mut weights = Vec::new();
        for entry in &self.entries {
            weights.push(Weights::of_feature(entry.aspect, &self.spread_of(entry)));
        }
        let profiles = self
            .works
            .iter()
            .map(|features| self.profile_of(features, &weights));
        Index {
            profiles: profiles.collect(),
            numbers: self.numbers,
            entries: self.entries,
            class_sizes: self.class_sizes,
            weights,
        }
    }

    fn spread_of(&self, entry: &FeatureEntry) -> Spread {
        let class_size = self.class_sizes.get(&entry.family).copied().unwrap_or(0);
        // Nothing can be rarer in a pair than what only those two have.
        let owners = f64::from(entry.owners_in_class.max(2));
        Spread {
            share_of_class: owners / SIZEABLE_CLASS.max(class_size as f64),
            is_shared: entry.owners > 1,
            is_in_all_of_few: entry.owners_in_class as usize == class_size
                && (MORE_THAN_A_PAIR..SIZEABLE_CLASS).contains(&(class_size as f64)),
        }
    }

    fn profile_of(&self, features: &[FeatureNumber], weights: &[Weights]) -> Profile {
        let mut shared = Vec::new();
        let mut total = Weights::default();
        let (mut structure, mut common) = (0_u32, 0_u32);
        for &number in features {
            let entry = &self.entries[number as usize];
            let spread = self.spread_of(entry);
            total += weights[number as usize];
            if spread.is_shared {
                shared.push(number);
            }
            if entry.aspect == Aspect::Structure {
                structure += 1;
                common += u32::from(spread.is_common());
            }
        }
        shared.sort_unstable();
        Profile {
            shared,
            total,
            common_share: f64::from(common) / f64::from(structure.max(1)),
            builds_on_common_code: (OWN_WORK..common).contains(&(structure - common)),
        }
    }
}

impl Index {
    /// From 0 to 1.
    pub fn similarity(&self, one: usize, other: usize) -> f64 {
        let (one, other) = (&self.profiles[one], &self.profiles[other]);
        let in_both = self.weights_in_both(&one.shared, &other.shared);
        let discount = if one.builds_on_common_code || other.builds_on_common_code {
            Discount::Always
        } else {
            Discount::UnlessAlike
        };
        (in_both.similarity(&one.total, &other.total, discount) * STEPS).round() / STEPS
    }

    /// How many works have the feature.
    pub fn owners_of(&self, feature: &Feature) -> usize {
        let number = self.numbers.get(feature);
        number.map_or(0, |&number| self.entries[number as usize].owners as usize)
    }

    pub fn class_size_in(&self, family: LanguageFamily) -> usize {
        self.class_sizes.get(&family).copied().unwrap_or(0)
    }

    pub fn common_share_of(&self, work: usize) -> f64 {
        self.profiles[work].common_share
    }

    /// For each work, the others that are likeliest to be similar. The time grows with the number of works, and not
    /// with the number of pairs.
    pub fn candidates(&self, may_pair: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
        let mut owners: Vec<Vec<u32>> = vec![Vec::new(); self.entries.len()];
        for (work, profile) in self.profiles.iter().enumerate() {
            for &number in &profile.shared {
                owners[number as usize].push(work as u32);
            }
        }
        let mut pairs = Vec::new();
        for work in 0..self.profiles.len() {
            let mut others = self.neighbours_of(work, &owners);
            others.retain(|&other| may_pair(work, other));
            others.truncate(CANDIDATES);
            pairs.extend(
                others
                    .iter()
                    .map(|&other| (work.min(other), work.max(other))),
            );
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Those that share the most with the work come first. `owners` lists each feature's, in rising order.
    fn neighbours_of(&self, work: usize, owners: &[Vec<u32>]) -> Vec<usize> {
        let mut votes: HashMap<u32, f64> = HashMap::default();
        for &number in &self.profiles[work].shared {
            let owners = &owners[number as usize];
            let place = owners.partition_point(|&owner| (owner as usize) < work);
            let near = place.saturating_sub(NEIGHBOURS)..owners.len().min(place + NEIGHBOURS + 1);
            // Being near in a long list is chance, so that counts for little.
            let vote = self.weights[number as usize].sum() / owners.len() as f64;
            for &other in &owners[near] {
                *votes.entry(other).or_default() += vote;
            }
        }
        let mut ranked: Vec<(u32, f64)> = votes.into_iter().collect();
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
        ranked.iter().map(|&(other, _)| other as usize).collect()
    }

    fn weights_in_both(&self, mut one: &[FeatureNumber], mut other: &[FeatureNumber]) -> Weights {
        let mut weights = Weights::default();
        while let (Some(&number), Some(&other_number)) = (one.first(), other.first()) {
            if number == other_number {
                weights += self.weights[number as usize];
            }
            one = &one[usize::from(number <= other_number)..];
            other = &other[usize::from(other_number <= number)..];
        }
        weights
    }
}
