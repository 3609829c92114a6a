//! How values that SQLite has no type for are stored.

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer};

pub struct Json<T>(pub T);

/// A value whose JSON is one string, such as an enum's name or a hash. It is stored without the quotes.
pub struct Word<T>(pub T);

pub struct Micros(pub Timestamp);

fn not_stored(error: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(error.into())
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        column.assign_transient_text(serde_json::to_string(&self.0).map_err(not_stored)?)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        let value = serde_json::to_value(&self.0).map_err(not_stored)?;
        let word: String = serde_json::from_value(value).map_err(not_stored)?;
        column.assign_transient_text(word)
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let read: Result<T, serde::de::value::Error> =
            T::deserialize(value.as_str()?.into_deserializer());
        read.map(Self).map_err(FromSqlError::other)
    }
}

impl ToSql for Micros {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        column.assign_int(self.0.as_microsecond())
    }
}

impl FromSql for Micros {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Timestamp::from_microsecond(value.as_i64()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}
