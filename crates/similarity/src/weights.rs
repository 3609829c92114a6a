//! What a feature weighs, and how the weights that two works share make their similarity.

use std::ops::AddAssign;

use crate::features::Aspect;

/// A feature loses weight once more than the first share of the class has it, and has the least from the second.
const COMMON_FROM: f64 = 0.5;
const COMMON_TO: f64 = 0.8;
/// What even more have was surely handed out. What fewer have may be a large ring's.
const UNIVERSAL: f64 = 0.9;
/// It is above 0, so that a class in which all is the same is still seen to be.
const LEAST_WEIGHT: f64 = 0.03;
/// Two works that are this alike without the discount do not get it.
const ALIKE_WITHOUT_DISCOUNT: f64 = 0.85;
/// How much rarity adds.
const RARITY_FACTOR: f64 = 0.5;
/// A program has far fewer values than features of structure.
const VALUE_FACTOR: f64 = 6.0;
/// What nobody else has counts for less, since that is what a disguise adds.
const UNSHARED_FACTOR: f64 = 0.5;
/// Equal details raise a similarity by at most this share of the way to 1.
const DETAILS_SHARE: f64 = 0.3;

/// How widespread a feature is.
pub struct Spread {
    pub share_of_class: f64,
    pub is_shared: bool,
    /// The class is too small for a discount, and all of it has the feature. The task may dictate such a value.
    pub is_in_all_of_few: bool,
}

/// Of one feature, or of several together.
#[derive(Clone, Copy, Default)]
pub struct Weights {
    /// Of structure and values.
    code: f64,
    /// The same, with only what is universal discounted.
    undiscounted_code: f64,
    details: f64,
}

/// Whether what most of the class has is discounted for a pair.
#[derive(Clone, Copy, PartialEq)]
pub enum Discount {
    Always,
    /// The two may be of a ring that is most of the class.
    UnlessAlike,
}

impl Spread {
    pub fn is_common(&self) -> bool {
        self.share_of_class >= COMMON_TO
    }
}

impl Weights {
    pub fn of_feature(aspect: Aspect, spread: &Spread) -> Self {
        let share = spread.share_of_class;
        let mut weight = 1.0 - RARITY_FACTOR * share.ln();
        if !spread.is_shared {
            weight *= UNSHARED_FACTOR;
        }
        if aspect == Aspect::Values && !spread.is_in_all_of_few {
            weight *= VALUE_FACTOR;
        }
        let discount = ((COMMON_TO - share) / (COMMON_TO - COMMON_FROM)).clamp(LEAST_WEIGHT, 1.0);
        if aspect == Aspect::Details {
            return Self {
                details: weight * discount,
                ..Self::default()
            };
        }
        Self {
            code: weight * discount,
            undiscounted_code: weight * if share < UNIVERSAL { 1.0 } else { LEAST_WEIGHT },
            details: 0.0,
        }
    }

    pub fn sum(&self) -> f64 {
        self.code + self.details
    }

    /// From 0 to 1, for two works with these totals. `self` is what is in both.
    pub fn similarity(&self, one: &Self, other: &Self, discount: Discount) -> f64 {
        let mut code = cosine(self.code, one.code, other.code);
        let undiscounted = cosine(
            self.undiscounted_code,
            one.undiscounted_code,
            other.undiscounted_code,
        );
        if discount == Discount::UnlessAlike && undiscounted >= ALIKE_WITHOUT_DISCOUNT {
            code = code.max(undiscounted);
        }
        let details = cosine(self.details, one.details, other.details);
        code + (1.0 - code) * DETAILS_SHARE * details
    }
}

impl AddAssign for Weights {
    fn add_assign(&mut self, other: Self) {
        self.code += other.code;
        self.undiscounted_code += other.undiscounted_code;
        self.details += other.details;
    }
}

/// Between the share of the one and the share of the other that is in both. Padding lowers it only slowly.
fn cosine(shared: f64, one: f64, other: f64) -> f64 {
    if shared == 0.0 {
        return 0.0;
    }
    shared / (one * other).sqrt()
}
