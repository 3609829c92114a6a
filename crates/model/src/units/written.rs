//! A time or a size as a setting gives it: as text, or as a bare number.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::quantity::{self, Quantity};

/// Remembers a missing unit, so that a warning can ask whether `time-limit = 1000` really means seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Written<T> {
    pub value: T,
    /// The number, if it had no unit. This plays no part in comparing settings.
    pub bare_number: Option<f64>,
}

impl<T: PartialEq> PartialEq for Written<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Quantity> FromStr for Written<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self {
            value: quantity::parse(text)?,
            bare_number: text.trim().parse().ok(),
        })
    }
}

impl<T: Serialize> Serialize for Written<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<T: JsonSchema> JsonSchema for Written<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

impl<'de, T: Quantity> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberOrText(PhantomData))
    }
}

struct NumberOrText<T>(PhantomData<T>);

impl<T: Quantity> Visitor<'_> for NumberOrText<T> {
    type Value = Written<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(T::FORMS)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Written<T>, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Written<T>, E> {
        Ok(Written {
            value: T::from_default_unit(number).map_err(E::custom)?,
            bare_number: Some(number),
        })
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Written<T>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Written<T>, E> {
        self.visit_f64(number as f64)
    }
}
