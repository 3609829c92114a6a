//! A length of time, to the microsecond.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Written;
use super::quantity::{self, Quantity};

pub const MAX_SECONDS: f64 = 24.0 * 3600.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

impl Time {
    pub const fn millis(count: u64) -> Self {
        Self(Duration::from_millis(count))
    }

    pub fn from_seconds(seconds: f64) -> Result<Self, String> {
        if !(0.0..=MAX_SECONDS).contains(&seconds) {
            return Err(format!("{seconds} s is not {}", Self::RANGE));
        }
        Ok(Self(Duration::from_micros((seconds * 1e6).round() as u64)))
    }

    pub fn as_millis(self) -> f64 {
        self.0.as_micros() as f64 / 1000.0
    }
}

impl Quantity for Time {
    const FORMS: &'static str = r#"a time such as "300ms", "2s" or a number of seconds"#;
    const RANGE: &'static str = "between 0 and 24 hours";

    fn to_default_unit(number: f64, unit: &str) -> Option<f64> {
        match unit {
            "ms" | "msec" | "msecs" | "millisecond" | "milliseconds" => Some(number / 1000.0),
            "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(number),
            "min" | "mins" | "minute" | "minutes" => Some(number * 60.0),
            "h" | "hr" | "hrs" | "hour" | "hours" => Some(number * 3600.0),
            "d" | "day" | "days" => Some(number * 24.0 * 3600.0),
            _ => None,
        }
    }

    fn from_default_unit(seconds: f64) -> Result<Self, String> {
        Self::from_seconds(seconds)
    }
}

impl Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 < Duration::from_secs(1) {
            return formatter.pad(&format!("{} ms", self.as_millis()));
        }
        let seconds = self.0.as_micros() as f64 / 1e6;
        formatter.pad(&format!("{seconds} s"))
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        quantity::parse(text)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Written::<Self>::deserialize(deserializer)?.value)
    }
}

impl JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        quantity::schema::<Self>()
    }
}

/// Writes a measured time to the precision that it deserves: "9.9 ms", "10 ms", "999 ms", "1.00 s".
pub fn measured_time(milliseconds: f64) -> String {
    match milliseconds {
        ..9.95 => format!("{milliseconds:.1} ms"),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.2} s", milliseconds / 1000.0),
    }
}
