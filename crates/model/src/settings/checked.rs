//! Checks a setting's value as it is read, so that an error can name its line. These are for `deserialize_with`.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, de};

const AMOUNTS: RangeInclusive<f64> = 0.0..=1e9;
const FACTORS: RangeInclusive<f64> = 0.01..=1000.0;

/// A time or a size that is not zero.
pub fn above_zero<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default + PartialEq,
{
    let limit = T::deserialize(deserializer)?;
    if limit == T::default() {
        return Err(de::Error::custom("expected a limit above zero"));
    }
    Ok(Some(limit))
}

/// The name of a file that is not hidden, without a folder.
pub fn file_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(deserializer)?;
    if name.is_empty() || name.starts_with('.') || name.contains(['/', '\0']) {
        let message = "expected a file's name without a folder, such as \"input.txt\"";
        return Err(de::Error::custom(message));
    }
    Ok(Some(name))
}

/// A number that is not negative, such as points or a tolerance.
pub fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    number_in(deserializer, AMOUNTS)
}

/// A number by which a limit is multiplied.
pub fn factor<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    number_in(deserializer, FACTORS)
}

fn number_in<'de, D: Deserializer<'de>>(
    deserializer: D,
    allowed: RangeInclusive<f64>,
) -> Result<Option<f64>, D::Error> {
    let number = f64::deserialize(deserializer)?;
    if !allowed.contains(&number) {
        let (low, high) = allowed.into_inner();
        let message = format!("expected a number from {low} to {high}, found {number}");
        return Err(de::Error::custom(message));
    }
    Ok(Some(number))
}
