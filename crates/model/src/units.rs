//! Times and sizes as people write them, parsed once, at the edge.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const MAX_SECONDS: f64 = 24.0 * 3600.0;
const MAX_BYTES: f64 = (1u64 << 40) as f64;
const TIME_RANGE: &str = "between 0 and 24 hours";
const SIZE_RANGE: &str = "between 0 and 1 TiB";
const TIME_FORMS: &str = r#"a time such as "300ms", "2s" or a number of seconds"#;
const SIZE_FORMS: &str = r#"a size such as "16MiB", "50000 bytes" or a number of MiB"#;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Duration);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

/// A setting that remembers being written without a unit. That plays no part in comparing it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Written<T> {
    pub value: T,
    pub bare_number: Option<f64>,
}

impl<T: PartialEq> PartialEq for Written<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: FromStr<Err = String>> FromStr for Written<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self {
            value: text.parse()?,
            bare_number: text.trim().parse().ok(),
        })
    }
}

impl Time {
    pub const fn millis(count: u64) -> Self {
        Self(Duration::from_millis(count))
    }

    pub fn from_seconds(seconds: f64) -> Result<Self, String> {
        if !(0.0..=MAX_SECONDS).contains(&seconds) {
            return Err(format!("{seconds} s is not {TIME_RANGE}"));
        }
        Ok(Self(Duration::from_micros((seconds * 1e6).round() as u64)))
    }

    pub fn as_millis(self) -> f64 {
        self.0.as_micros() as f64 / 1000.0
    }
}

impl Size {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub fn from_mib(count: f64) -> Result<Self, String> {
        let bytes = count * f64::from(1 << 20);
        if !(0.0..=MAX_BYTES).contains(&bytes) {
            return Err(format!(
                "{count} MiB is not {SIZE_RANGE} (a bare number counts MiB)"
            ));
        }
        Ok(Self(bytes.round() as u64))
    }

    /// For measurements, where the last bytes are noise.
    pub fn rounded(self) -> String {
        format!("{:.1} MiB", self.0 as f64 / f64::from(1 << 20))
    }
}

/// Splits "0,3 Sec" into 0.3 and "sec".
fn number_and_unit(text: &str, forms: &str) -> Result<(f64, String), String> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number = number.trim().replace('_', "");
    if let Some((whole, fraction)) = number.split_once(',')
        && fraction.len() == 3
        && whole != "0"
    {
        return Err(format!(
            "\"{text}\" is ambiguous: write {whole}{fraction} or {whole}.{fraction}"
        ));
    }
    match number.replace(',', ".").parse::<f64>() {
        Ok(value) => Ok((value, unit.trim_end_matches('.').to_lowercase())),
        Err(_) => Err(format!("expected {forms}, found \"{text}\"")),
    }
}

/// What has a unit is quoted as it was written; `bare` is the message for what has none.
fn out_of_range(text: &str, unit: &str, range: &str, bare: String) -> String {
    if unit.is_empty() {
        bare
    } else {
        format!("\"{text}\" is not {range}")
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = number_and_unit(text, TIME_FORMS)?;
        let seconds = match unit.as_str() {
            "ms" | "msec" | "msecs" | "millisecond" | "milliseconds" => number / 1000.0,
            "" | "s" | "sec" | "secs" | "second" | "seconds" => number,
            "min" | "mins" | "minute" | "minutes" => number * 60.0,
            "h" | "hr" | "hrs" | "hour" | "hours" => number * 3600.0,
            "d" | "day" | "days" => number * 24.0 * 3600.0,
            _ => return Err(format!("expected {TIME_FORMS}, found \"{text}\"")),
        };
        Self::from_seconds(seconds).map_err(|bare| out_of_range(text, &unit, TIME_RANGE, bare))
    }
}

impl FromStr for Size {
    type Err = String;

    /// Judges write MB and mean MiB, so both are powers of two.
    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = number_and_unit(text, SIZE_FORMS)?;
        let power = match unit.as_str() {
            "b" | "byte" | "bytes" => -2,
            "k" | "kb" | "kib" | "kilobyte" | "kilobytes" => -1,
            "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" => 0,
            "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => 1,
            "t" | "tb" | "tib" | "terabyte" | "terabytes" => 2,
            _ => return Err(format!("expected {SIZE_FORMS}, found \"{text}\"")),
        };
        Self::from_mib(number * 1024f64.powi(power))
            .map_err(|bare| out_of_range(text, &unit, SIZE_RANGE, bare))
    }
}

impl Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_micros() {
            micros @ ..1_000_000 => formatter.pad(&format!("{} ms", micros as f64 / 1e3)),
            micros => formatter.pad(&format!("{} s", micros as f64 / 1e6)),
        }
    }
}

impl Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
            .into_iter()
            .find(|(bits, _)| self.0.trailing_zeros() >= *bits);
        let (bits, unit) = exact.filter(|_| self.0 > 0).unwrap_or((0, "bytes"));
        formatter.pad(&format!("{} {unit}", self.0 >> bits))
    }
}

/// A measured time, to the precision that it deserves.
pub fn measured_time(milliseconds: f64) -> String {
    match milliseconds {
        ..9.95 => format!("{milliseconds:.1} ms"),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.2} s", milliseconds / 1000.0),
    }
}

struct NumberOrText<T> {
    forms: &'static str,
    from_number: fn(f64) -> Result<T, String>,
}

impl<T: FromStr<Err = String>> Visitor<'_> for NumberOrText<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.forms)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        (self.from_number)(number).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }
}

macro_rules! written_as_text {
    ($unit:ident, $forms:expr, $from_number:expr) => {
        impl Serialize for $unit {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $unit {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(NumberOrText { forms: $forms, from_number: $from_number })
            }
        }

        impl Serialize for Written<$unit> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.value.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for Written<$unit> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let from_number = |number| Ok(Self { value: $from_number(number)?, bare_number: Some(number) });
                deserializer.deserialize_any(NumberOrText { forms: $forms, from_number })
            }
        }

        impl JsonSchema for Written<$unit> {
            fn schema_name() -> Cow<'static, str> {
                $unit::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                $unit::json_schema(generator)
            }
        }

        impl JsonSchema for $unit {
            fn schema_name() -> Cow<'static, str> {
                stringify!($unit).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": ["string", "number"], "description": $forms })
            }
        }
    };
}

written_as_text!(Time, TIME_FORMS, Time::from_seconds);
written_as_text!(Size, SIZE_FORMS, Size::from_mib);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_spelling_of_a_time_is_read() {
        for text in [
            "300ms",
            "300 MS",
            "0.3",
            "0.3s",
            "0.3 sec",
            "0,3 s",
            "0,300 s",
            " .3 seconds ",
            "0.005 min",
        ] {
            assert_eq!(text.parse(), Ok(Time::millis(300)), "{text}");
        }
    }

    #[test]
    fn every_spelling_of_a_size_is_read() {
        for text in [
            "16MiB",
            "16 MB",
            "16m",
            "16",
            "16384 KB",
            "16777216 bytes",
            "16.00 MB",
            "16\u{a0}MB",
        ] {
            assert_eq!(text.parse(), Ok(Size::mib(16)), "{text}");
        }
    }

    #[test]
    fn nonsense_and_ambiguity_are_refused() {
        for text in [
            "",
            "fast",
            "-1s",
            "nan",
            "inf",
            "1e400",
            "2 parsecs",
            "1,000 ms",
            "1.2.3 s",
            "99999999 s",
        ] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
        assert!(
            "50,000 bytes"
                .parse::<Size>()
                .unwrap_err()
                .contains("write 50000 or 50.000")
        );
    }

    proptest! {
        #[test]
        fn times_survive_being_shown(micros in 0..86_400_000_000u64) {
            let time = Time(Duration::from_micros(micros));
            prop_assert_eq!(time.to_string().parse(), Ok(time));
        }

        #[test]
        fn sizes_survive_being_shown(count in 0..1u64 << 20, shift in 0..20u32) {
            let size = Size(count << shift);
            prop_assert_eq!(size.to_string().parse(), Ok(size));
        }

        #[test]
        fn any_text_is_refused_or_in_range(text in "[-+0-9.,e_ ]{0,12}(ms|s|min|MB|bytes|\\PC{0,3})") {
            prop_assert!(text.parse::<Time>().ok().is_none_or(|time| time.0.as_secs_f64() <= MAX_SECONDS));
            prop_assert!(text.parse::<Size>().ok().is_none_or(|size| size.0 as f64 <= MAX_BYTES));
        }
    }
}
