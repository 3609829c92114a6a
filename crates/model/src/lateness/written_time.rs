//! A date and a time as a teacher writes them.

use std::str::FromStr;
use std::sync::LazyLock;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::{Offset, TimeZone};
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Deadline, HandInTime};

/// Text that fits two of these, as "03/04/2026" does, is ambiguous.
const DATE_FORMATS: [&str; 13] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y",
    "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d %Y", "%b %d %Y",
];
const DAY: SignedDuration = SignedDuration::from_hours(24);
const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const SECOND: SignedDuration = SignedDuration::from_secs(1);
/// Each with how long the time lasts that it names. "5 pm" is a deadline at 17:00, not at 17:59.
const CLOCK_FORMATS: [(&str, SignedDuration); 7] = [
    ("%H:%M", MINUTE),
    ("%H.%M", MINUTE),
    ("%H:%M:%S%.f", SECOND),
    ("%I %p", MINUTE),
    ("%I:%M %p", MINUTE),
    ("%I.%M %p", MINUTE),
    ("%I:%M:%S %p", SECOND),
];
const OFFSET_FORMATS: [&str; 3] = ["", " %:z", " %z"];
/// Outside these, the numbers have been misread or mistyped.
const YEARS: std::ops::Range<i16> = 1000..9000;

/// What carries no meaning, and what takes its place. They apply in this order, to text in lower case.
static TIDYINGS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let rules = [
        (r"(\d)(st|nd|rd|th)\b", "$1"),
        (r"(\d)t(\d)", "$1 $2"),
        (r",|\b(at|of)\b", " "),
        (r"([ap])\.m\.?", "${1}m"),
        (r"([a-z])\.|(\d)\. ([a-z])", "$1$2 $3"),
        (r"\bsept\b", "sep"),
        (r"\bnoon\b", "12:00"),
        (r"^(\d+:[\d:]+(?: ?[ap]m)?) (?:on )?(.*)", "$2 $1"),
        (r"(\d|m) ?(z|utc|gmt)$", "$1 +00:00"),
        (r" ?(?:utc|gmt)([+-])(\d)$", " ${1}0$2:00"),
        (r" ?(?:utc|gmt)([+-])", " $1"),
        (r"(:.*[+-]\d\d)$", "$1:00"),
    ];
    let compiled = |(pattern, new)| (Regex::new(pattern).expect("a test uses the pattern"), new);
    rules.map(compiled).into()
});

/// It names a whole day, minute or second.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct WrittenTime {
    start: DateTime,
    length: SignedDuration,
    /// Without one, it is on the course's clock.
    offset: Option<Offset>,
}

impl WrittenTime {
    /// A deadline lasts to the end of the day, the minute or the second that it names.
    pub fn as_deadline(self, zone: &TimeZone) -> Deadline {
        let start = match self.start() {
            HandInTime::OnClock(time) => time,
            HandInTime::Exact(moment) => zone.to_datetime(moment),
        };
        Deadline(start.saturating_add(self.length - SignedDuration::from_nanos(1)))
    }

    pub fn start(self) -> HandInTime {
        match self.offset.map(|offset| offset.to_timestamp(self.start)) {
            Some(Ok(moment)) => HandInTime::Exact(moment),
            _ => HandInTime::OnClock(self.start),
        }
    }
}

impl FromStr for WrittenTime {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let written = written.trim();
        let text = tidied(written);
        let (weekday, text) = split_off_weekday(&text);
        match readings_of(text)[..] {
            [] => Err(format!(
                "expected a local time such as \"2026-03-14 23:59\", found \"{written}\"{}",
                likely_cause(text)
            )),
            [time] if weekday.is_some_and(|named| !falls_on(time.start.date(), named)) => {
                Err(format!(
                    "\"{written}\" names the wrong weekday: {} is a {}",
                    time.start.date(),
                    time.start.strftime("%A")
                ))
            }
            [time] => Ok(time),
            [one, other, ..] => Err(format!(
                "\"{written}\" is ambiguous, since it may be {} or {}; \
                 put the year first, in a time such as \"2026-03-14 23:59\"",
                one.start.date(),
                other.start.date()
            )),
        }
    }
}

impl TryFrom<toml::Value> for WrittenTime {
    type Error = String;

    /// TOML has dates of its own, so the quotes may be left out.
    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
    }
}

/// Why a tidied text cannot be read, to follow the error. It is empty if we do not know.
fn likely_cause(text: &str) -> &'static str {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit());
    if !numbers.any(|digits| digits.len() == "2026".len()) {
        return ", which lacks a year of four digits";
    }
    if text.contains("midnight") {
        return ", whose midnight may start the day or end it";
    }
    match text.rsplit_once(' ') {
        Some((time, last_word))
            if last_word.starts_with(char::is_alphabetic) && !readings_of(time).is_empty() =>
        {
            ", whose zone must be left to `timezone`, or given like +02:00"
        }
        _ => "",
    }
}

fn tidied(written: &str) -> String {
    let with_single_spaces = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut text = with_single_spaces(&written.to_lowercase());
    for (pattern, replacement) in TIDYINGS.iter() {
        text = with_single_spaces(&pattern.replace_all(&text, *replacement));
    }
    text
}

/// The first three letters of the weekday that the text starts with, if it does, and the rest of the text.
fn split_off_weekday(text: &str) -> (Option<&str>, &str) {
    let Some((word, rest)) = text.split_once(' ') else {
        return (None, text);
    };
    for start in ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] {
        if word.starts_with(start) {
            return (Some(start), rest);
        }
    }
    (None, text)
}

fn falls_on(date: Date, weekday: &str) -> bool {
    date.strftime("%a")
        .to_string()
        .eq_ignore_ascii_case(weekday)
}

/// Each different time that the text can mean.
fn readings_of(text: &str) -> Vec<WrittenTime> {
    let mut readings = Vec::new();
    for format in DATE_FORMATS {
        if let Ok((parts, length)) = BrokenDownTime::parse_prefix(format, text)
            && let Ok(date) = parts.to_date()
            && YEARS.contains(&date.year())
            && let Some(time) = on_date(date, &text[length..])
            && !readings.contains(&time)
        {
            readings.push(time);
        }
    }
    readings
}

/// `rest` is all that follows the date.
fn on_date(date: Date, rest: &str) -> Option<WrittenTime> {
    if rest.is_empty() || rest == " 24:00" {
        return Some(WrittenTime {
            start: date.to_datetime(Time::midnight()),
            length: DAY,
            offset: None,
        });
    }
    let clock = rest.strip_prefix(' ')?;
    for (clock_format, length) in CLOCK_FORMATS {
        for offset_format in OFFSET_FORMATS {
            if let Ok(parts) =
                BrokenDownTime::parse(format!("{clock_format}{offset_format}"), clock)
                && let Ok(time) = parts.to_time()
            {
                return Some(WrittenTime {
                    start: date.at(time.hour(), time.minute(), time.second(), 0),
                    length,
                    offset: parts.offset(),
                });
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deadline_in_sofia(text: &str) -> Result<String, String> {
        let zone = TimeZone::get("Europe/Sofia").unwrap();
        let Deadline(time) = text.parse::<WrittenTime>()?.as_deadline(&zone);
        Ok(time.strftime("%F %T%.3f").to_string())
    }

    #[test]
    fn usual_spellings_read_the_same() {
        for text in [
            "2026-03-14 23:59",
            "2026-03-14",
            "2026-3-14T23:59:59",
            "2026-03-14 23:59:59.999",
            "2026-03-14 24:00",
            "2026/03/14 23:59",
            "14.03.2026 23.59",
            "14.3.2026, 23:59",
            "14/03/2026 23:59",
            "3/14/2026 11:59 PM",
            "14-03-2026 23:59",
            "14-Mar-2026 23:59",
            "14. March 2026 23:59",
            "Saturday, 14 March 2026, 11:59\u{202f}pm",
            "Sat. Mar. 14th, 2026 at 11:59p.m.",
            "MARCH 14, 2026",
            "2026-03-14T21:59:59Z",
            "2026-03-14 21:59 UTC",
            "2026-03-14T16:59:59-05:00",
            "2026-03-14 23:59 +0200",
            "2026-03-14 23:59+02",
            "2026-03-14 23:59 UTC+2",
            "11:59 pm on 14 March 2026",
        ] {
            let read = deadline_in_sofia(text);
            assert_eq!(read.as_deref(), Ok("2026-03-14 23:59:59.999"), "{text}");
        }
    }

    #[test]
    fn a_time_lasts_through_its_minute() {
        let table = [
            ("2026-03-07 9:00", "2026-03-07 09:00:59.999"),
            ("7 March 2026 5pm", "2026-03-07 17:00:59.999"),
            ("04/04/2026 12:30 am", "2026-04-04 00:30:59.999"),
            ("1 Sept 2026 12:00:00", "2026-09-01 12:00:00.999"),
        ];
        for (text, expected) in table {
            assert_eq!(deadline_in_sofia(text).as_deref(), Ok(expected), "{text}");
        }
    }

    #[test]
    fn what_is_unclear_is_refused_with_its_cause() {
        let table = [
            ("03/04/2026 23:59", "may be 2026-04-03 or 2026-03-04"),
            ("03-04-2026", "is ambiguous"),
            ("Friday 14 March 2026", "2026-03-14 is a Saturday"),
            ("14/03/26", "lacks a year of four digits"),
            ("14 March 2026, midnight", "may start the day or end it"),
            ("2026-02-30", "expected a local time"),
            ("2026-03-14 23:59 EST", "left to `timezone`"),
            ("2026-03-14 13:00 pm", "expected a local time"),
        ];
        for (text, cause) in table {
            let error = deadline_in_sofia(text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
