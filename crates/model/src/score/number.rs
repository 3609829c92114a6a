//! A score or another figure, written without a needless `.0`.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// Below this, an `f64` holds every whole number exactly.
const LARGEST_WRITTEN_AS_INTEGER: f64 = 1e15;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Number(pub f64);

impl Number {
    /// Rounds to hundredths, as gradebooks do.
    pub fn points(value: f64) -> Self {
        let rounded = (value * 100.0).round() / 100.0;
        // Adding zero turns -0 into 0.
        Self(rounded + 0.0)
    }

    /// There is no sum while any score is absent.
    pub fn sum(scores: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let mut sum = 0.0;
        for score in scores {
            sum += score?.0;
        }
        Some(Self::points(sum))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() < LARGEST_WRITTEN_AS_INTEGER {
            return serializer.serialize_i64(self.0 as i64);
        }
        serializer.serialize_f64(self.0)
    }
}

impl Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.to_string())
    }
}
