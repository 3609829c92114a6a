//! A number of bytes.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Written;
use super::quantity::{self, Quantity};

const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;
const GIB: u64 = 1024 * MIB;
const TIB: u64 = 1024 * GIB;

pub const MAX_BYTES: f64 = TIB as f64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub fn from_mib(count: f64) -> Result<Self, String> {
        let bytes = count * MIB as f64;
        if !(0.0..=MAX_BYTES).contains(&bytes) {
            let range = Self::RANGE;
            return Err(format!(
                "{count} MiB is not {range} (a bare number counts MiB)"
            ));
        }
        Ok(Self(bytes.round() as u64))
    }

    /// For measurements, where the last bytes are noise.
    pub fn rounded(self) -> String {
        format!("{:.1} MiB", self.0 as f64 / MIB as f64)
    }
}

impl Quantity for Size {
    const FORMS: &'static str = r#"a size such as "16MiB", "50000 bytes" or a number of MiB"#;
    const RANGE: &'static str = "between 0 and 1 TiB";

    /// Judges write MB and mean MiB, so both are powers of two.
    fn to_default_unit(number: f64, unit: &str) -> Option<f64> {
        let unit_bytes = match unit {
            "b" | "byte" | "bytes" => 1,
            "k" | "kb" | "kib" | "kilobyte" | "kilobytes" => KIB,
            "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" => MIB,
            "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => GIB,
            "t" | "tb" | "tib" | "terabyte" | "terabytes" => TIB,
            _ => return None,
        };
        let unit_mib = unit_bytes as f64 / MIB as f64;
        Some(number * unit_mib)
    }

    fn from_default_unit(count: f64) -> Result<Self, String> {
        Self::from_mib(count)
    }
}

impl Display for Size {
    /// Uses the largest unit that needs no fraction.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.0;
        for (unit, unit_bytes) in [("GiB", GIB), ("MiB", MIB), ("KiB", KIB)] {
            if bytes > 0 && bytes.is_multiple_of(unit_bytes) {
                return formatter.pad(&format!("{} {unit}", bytes / unit_bytes));
            }
        }
        formatter.pad(&format!("{bytes} bytes"))
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        quantity::parse(text)
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Written::<Self>::deserialize(deserializer)?.value)
    }
}

impl JsonSchema for Size {
    fn schema_name() -> Cow<'static, str> {
        "Size".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        quantity::schema::<Self>()
    }
}
