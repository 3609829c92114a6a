//! What lateness costs, and how much of it is free.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use jiff::{SignedDuration, Span, SpanRelativeTo};
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Delay;
use crate::score::Number;

const MOST_PERCENT: f64 = 100.0;
const MOST_POINTS: f64 = 1e9;

static PENALTY: LazyLock<Regex> = LazyLock::new(|| {
    let amount = r"(?<number>[\d.,]+) ?(?:(?<percent>%|per ?cent)|points?|pts?\.?)";
    let period =
        r"(?: ?(?:/|per |an? |each |every ) ?(?:(?<day>day)|(?<hour>hour|hr?))(?: late)?)?";
    Regex::new(&format!("^{amount}{period}$")).expect("a test uses the pattern")
});

/// Taken from each of a late student's problems.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Penalty {
    pub deduction: Deduction,
    /// It is taken once for each of these that has begun. Without one, it is taken once.
    pub per: Option<PenaltyPeriod>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deduction {
    /// Of the score.
    Percent(f64),
    Points(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PenaltyPeriod {
    Day,
    Hour,
}

/// The time after a deadline in which work is still on time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Grace(pub SignedDuration);

impl Penalty {
    /// How many times the deduction is taken. Nothing if that depends on a delay which is not known.
    pub fn times(self, delay: Option<Delay>) -> Option<u32> {
        match self.per {
            None => Some(1),
            Some(PenaltyPeriod::Day) => Some(delay?.days_begun),
            Some(PenaltyPeriod::Hour) => Some(delay?.hours_begun),
        }
    }

    /// The deduction, so many times over. Percentages add up, and do not compound.
    pub fn in_all(self, times: u32) -> Deduction {
        let times = f64::from(times);
        match self.deduction {
            Deduction::Percent(percent) => Deduction::Percent((percent * times).min(MOST_PERCENT)),
            Deduction::Points(points) => Deduction::Points(points * times),
        }
    }
}

impl Deduction {
    /// What is left of `score`.
    pub fn apply(self, score: f64) -> f64 {
        match self {
            Self::Percent(percent) => score * (100.0 - percent) / 100.0,
            Self::Points(points) => (score - points).max(0.0),
        }
    }
}

impl TryFrom<toml::Value> for Penalty {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value.as_str().and_then(parse_penalty) {
            Some(penalty) => Ok(penalty),
            None => Err(format!(
                "expected a penalty with its unit, such as \"20%\", \"5 points\" or \"10% per day\", found {value}"
            )),
        }
    }
}

fn parse_penalty(text: &str) -> Option<Penalty> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let text = words.join(" ").to_lowercase();
    let parts = PENALTY.captures(&text)?;
    let deduction = if parts.name("percent").is_some() {
        Deduction::Percent(number_up_to(&parts["number"], MOST_PERCENT)?)
    } else {
        Deduction::Points(number_up_to(&parts["number"], MOST_POINTS)?)
    };
    let mut per = None;
    if parts.name("day").is_some() {
        per = Some(PenaltyPeriod::Day);
    } else if parts.name("hour").is_some() {
        per = Some(PenaltyPeriod::Hour);
    }
    Some(Penalty { deduction, per })
}

/// Accepts a decimal comma.
fn number_up_to(text: &str, most: f64) -> Option<f64> {
    let number = text.replace(',', ".").parse().ok()?;
    (number <= most).then_some(number)
}

impl TryFrom<toml::Value> for Grace {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        if value.as_integer() == Some(0) || value.as_str() == Some("0") {
            return Ok(Self::default());
        }
        match value.as_str().and_then(parse_length) {
            Some(length) if !length.is_negative() => Ok(Self(length)),
            _ => Err(format!(
                "expected a length of time with its unit, such as \"15min\" or \"2 hours\", found {value}"
            )),
        }
    }
}

fn parse_length(text: &str) -> Option<SignedDuration> {
    let span: Span = text.trim().to_lowercase().parse().ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()
}

impl Display for Deduction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Percent(percent) => write!(formatter, "{}%", Number::points(percent)),
            Self::Points(1.0) => write!(formatter, "1 point"),
            Self::Points(points) => write!(formatter, "{} points", Number::points(points)),
        }
    }
}

impl PenaltyPeriod {
    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Hour => "hour",
        }
    }
}

impl Display for Penalty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.per {
            Some(period) => write!(formatter, "{} per {}", self.deduction, period.name()),
            None => self.deduction.fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn penalties_are_read_as_people_write_them() {
        let table = [
            ("20%", Some("20%")),
            (" 12,5 % ", Some("12.5%")),
            ("10% per day", Some("10% per day")),
            ("10\u{a0}%/Day", Some("10% per day")),
            ("10 percent a day", Some("10% per day")),
            ("2 points per hour", Some("2 points per hour")),
            ("1 pt an hour", Some("1 point per hour")),
            ("10", None),
            ("101%", None),
            ("-5%", None),
            ("10% per week", None),
        ];
        for (text, expected) in table {
            let penalty = parse_penalty(text).map(|penalty| penalty.to_string());
            assert_eq!(penalty.as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn grace_needs_its_unit() {
        let minutes = |value: toml::Value| Some(Grace::try_from(value).ok()?.0.as_mins());
        assert_eq!(minutes("15min".into()), Some(15));
        assert_eq!(minutes("1,5 Hours".into()), Some(90));
        assert_eq!(minutes("2 days".into()), Some(2880));
        assert_eq!(minutes(0.into()), Some(0));
        assert_eq!(minutes(15.into()), None);
        assert_eq!(minutes("-1h".into()), None);
    }
}
