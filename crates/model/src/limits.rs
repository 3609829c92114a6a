//! A problem's limits, and how a language's allowance changes them.

use std::time::Duration;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::units::{Size, Time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Time,
    pub memory: Size,
    pub output: Size,
    pub source: Size,
}

/// What a runtime gets on top, so that its start-up is not charged to the student.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    pub time_factor: f64,
    pub extra_time: Time,
    pub extra_memory: Size,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Time::millis(1000),
            memory: Size::mib(64),
            output: Size::mib(8),
            source: Size::kib(256),
        }
    }
}

impl Limits {
    pub fn with(self, allowance: Allowance) -> Self {
        let scaled = Duration::from_micros(
            (self.time.0.as_micros() as f64 * allowance.time_factor).round() as u64,
        );
        Self {
            time: Time(scaled + allowance.extra_time.0),
            memory: Size(self.memory.0 + allowance.extra_memory.0),
            ..self
        }
    }

    /// Catches programs that sleep or wait, and so use no CPU time.
    pub fn wall(&self) -> Time {
        Time(self.time.0 * 3 + Duration::from_secs(1))
    }
}

impl Serialize for Limits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("time_ms", &crate::score::Number(self.time.as_millis()))?;
        map.serialize_entry("wall_ms", &crate::score::Number(self.wall().as_millis()))?;
        map.serialize_entry("memory_bytes", &self.memory.0)?;
        map.serialize_entry("output_bytes", &self.output.0)?;
        map.serialize_entry("source_bytes", &self.source.0)?;
        map.end()
    }
}
