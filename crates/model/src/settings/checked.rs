//! Checks a setting's value as it is read, so that an error can name its line. These are for `deserialize_with`.

use std::fmt;
use std::ops::RangeInclusive;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::units::parse_number;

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

/// A whole number that is not negative.
pub fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let number = deserializer.deserialize_any(NumberInQuotesOrNot)?;
    if number < 0.0 || number.fract() != 0.0 {
        let message = format!("expected a whole number, 0 or more, found {number}");
        return Err(de::Error::custom(message));
    }
    Ok(number as usize)
}

pub fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    match count(deserializer)? {
        0 => Err(de::Error::custom(
            "expected a whole number, 1 or more, found 0",
        )),
        number => Ok(number),
    }
}

pub fn optional_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    Ok(Some(
        u32::try_from(count(deserializer)?).unwrap_or(u32::MAX),
    ))
}

fn number_in<'de, D: Deserializer<'de>>(
    deserializer: D,
    allowed: RangeInclusive<f64>,
) -> Result<Option<f64>, D::Error> {
    let number = deserializer.deserialize_any(NumberInQuotesOrNot)?;
    if !allowed.contains(&number) {
        let (low, high) = allowed.into_inner();
        let message = format!("expected a number from {low} to {high}, found {number}");
        return Err(de::Error::custom(message));
    }
    Ok(Some(number))
}

struct NumberInQuotesOrNot;

impl Visitor<'_> for NumberInQuotesOrNot {
    type Value = f64;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        match parse_number(text, text).map_err(E::custom)? {
            Some(number) => Ok(number),
            None => Err(E::invalid_type(Unexpected::Str(text), &self)),
        }
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }
}
