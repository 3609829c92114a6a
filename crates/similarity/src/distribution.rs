//! Says from which score a pair stands out in its class.

/// With fewer pairs than this, a class has no distribution to speak of.
const FEWEST_SCORES: usize = 10;
/// With fewer pairs than ten students make, one small ring can be most of them.
const FEW_SCORES: usize = 45;
/// It is high, since among so few the messages that the task dictates seem as rare as anything else.
pub const THRESHOLD_AMONG_FEW: f64 = 0.75;
/// A pair must be at least this share of the way from the typical score to 1.
const LEAST_RISE: f64 = 0.45;
/// It must also be this many times as far above the typical score as the lower quartile is below it.
const SPREADS: f64 = 6.0;
/// From here a pair stands out in any class, so that a ring cannot raise the bar above itself.
const HIGHEST_THRESHOLD: f64 = 0.8;

pub struct Distribution {
    /// The median.
    pub typical: Option<f64>,
    pub threshold: f64,
}

impl Distribution {
    /// Only the lower half of the scores is looked at, since copies are in the upper half.
    pub fn of(mut scores: Vec<f64>) -> Self {
        if scores.len() < FEWEST_SCORES {
            return Self {
                typical: None,
                threshold: THRESHOLD_AMONG_FEW,
            };
        }
        scores.sort_by(f64::total_cmp);
        let (quartile, median) = (scores[scores.len() / 4], scores[scores.len() / 2]);
        let rise = f64::max(LEAST_RISE * (1.0 - median), SPREADS * (median - quartile));
        let highest = if scores.len() < FEW_SCORES {
            THRESHOLD_AMONG_FEW
        } else {
            HIGHEST_THRESHOLD
        };
        Self {
            typical: Some(median),
            threshold: highest.min(median + rise),
        }
    }
}
