//! Deadlines, and what missing one costs.

use std::fmt::{self, Display};
use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use schemars::JsonSchema;
use serde::Deserialize;

/// A local date and time.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Deadline(pub DateTime);

/// Taken from each of a late student's problems.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub enum Penalty {
    Percent(f64),
    Points(f64),
}

impl FromStr for Deadline {
    type Err = String;

    /// A deadline lasts to the end of the minute or the day that it names.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let wrong =
            |_| format!("expected a local time such as \"2026-03-14 23:59\", found \"{text}\"");
        match text.len() {
            10 => text.parse::<Date>().map(|date| date.at(23, 59, 59, 0)),
            16 => format!("{text}:59").parse(),
            19 => text.parse(),
            _ => "".parse(),
        }
        .map(Self)
        .map_err(wrong)
    }
}

impl TryFrom<toml::Value> for Deadline {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
            .parse()
    }
}

impl TryFrom<toml::Value> for Penalty {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = value.as_str().unwrap_or_default();
        let number = |text: &str, most: f64| {
            text.trim()
                .replace(',', ".")
                .parse()
                .ok()
                .filter(|found| (0.0..=most).contains(found))
        };
        let percent = text
            .strip_suffix('%')
            .and_then(|text| number(text, 100.0))
            .map(Self::Percent);
        let points = || {
            text.strip_suffix("points")
                .or(text.strip_suffix("point"))
                .and_then(|text| number(text, 1e9))
                .map(Self::Points)
        };
        percent.or_else(points).ok_or_else(|| {
            format!(
                "expected a penalty with its unit, such as \"20%\" or \"5 points\", found {value}"
            )
        })
    }
}

impl Penalty {
    pub fn apply(self, score: f64) -> f64 {
        match self {
            Self::Percent(percent) => score * (100.0 - percent) / 100.0,
            Self::Points(points) => (score - points).max(0.0),
        }
    }
}

impl Display for Penalty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percent(percent) => write!(formatter, "{percent}%"),
            Self::Points(points) => write!(formatter, "{points} points"),
        }
    }
}
