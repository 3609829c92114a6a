//! Deadlines, and what missing one costs.

use std::fmt::{self, Display};
use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::BrokenDownTime;
use schemars::JsonSchema;
use serde::Deserialize;

const MOST_PERCENT: f64 = 100.0;
const MOST_POINTS: f64 = 1e9;
const LAST_NANOSECOND: i32 = 999_999_999;
/// Each has only one reading, unlike "03/04/2026".
const OTHER_DATE_FORMATS: [&str; 6] = [
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
];
/// A number with fewer digits may as well be a day or a month.
const FIRST_YEAR: i16 = 1000;

/// The last moment that is on time, in local time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Deadline(pub DateTime);

/// A deadline that the course site gives for one student.
#[derive(Clone, Copy, Debug)]
pub enum OwnDeadline {
    DueDate(Deadline),
    Extension(Deadline),
    /// There is one, but its date cannot be read.
    Unreadable,
}

/// Taken from each of a late student's problems.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub enum Penalty {
    Percent(f64),
    Points(f64),
}

impl Deadline {
    pub fn through_minute_of(time: DateTime) -> Self {
        Self::through_second_of(time.date().at(time.hour(), time.minute(), 59, 0))
    }

    fn through_second_of(time: DateTime) -> Self {
        let date = time.date();
        Self(date.at(time.hour(), time.minute(), time.second(), LAST_NANOSECOND))
    }
}

impl FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        match last_second_of(&with_iso_date(text)) {
            Some(time) => Ok(Self::through_second_of(time)),
            None => Err(format!(
                "expected a local time such as \"2026-03-14 23:59\", found \"{text}\""
            )),
        }
    }
}

/// Respells a date at the start of the text as "2026-03-14".
fn with_iso_date(text: &str) -> String {
    for format in OTHER_DATE_FORMATS {
        if let Ok((parts, length)) = BrokenDownTime::parse_prefix(format, text)
            && let Ok(date) = parts.to_date()
            && date.year() >= FIRST_YEAR
        {
            return format!("{date}{}", &text[length..]);
        }
    }
    text.to_owned()
}

/// A deadline lasts to the end of the day, the minute or the second that it names.
fn last_second_of(text: &str) -> Option<DateTime> {
    if text.len() == "2026-03-14".len() {
        let date: Date = text.parse().ok()?;
        return Some(date.at(23, 59, 59, 0));
    }
    if text.len() == "2026-03-14 23:59".len() {
        return format!("{text}:59").parse().ok();
    }
    if text.len() == "2026-03-14 23:59:59".len() {
        return text.parse().ok();
    }
    None
}

impl TryFrom<toml::Value> for Deadline {
    type Error = String;

    /// TOML has dates of its own, so the quotes may be left out.
    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
    }
}

impl TryFrom<toml::Value> for Penalty {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value.as_str().and_then(parse_penalty) {
            Some(penalty) => Ok(penalty),
            None => Err(format!(
                "expected a penalty with its unit, such as \"20%\" or \"5 points\", found {value}"
            )),
        }
    }
}

fn parse_penalty(text: &str) -> Option<Penalty> {
    if let Some(number) = text.strip_suffix('%') {
        return number_up_to(number, MOST_PERCENT).map(Penalty::Percent);
    }
    let number = text.strip_suffix("points").or(text.strip_suffix("point"))?;
    number_up_to(number, MOST_POINTS).map(Penalty::Points)
}

/// Accepts a decimal comma, and no negative number.
fn number_up_to(text: &str, most: f64) -> Option<f64> {
    let number = text.trim().replace(',', ".").parse().ok()?;
    if !(0.0..=most).contains(&number) {
        return None;
    }
    Some(number)
}

impl Penalty {
    /// What is left of `score`.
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
