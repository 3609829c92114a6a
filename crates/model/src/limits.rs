//! A problem's limits, and how a language's allowance changes them.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::score::Number;
use crate::units::{Size, Time};

/// The limit on elapsed time is so many times the limit on CPU time, plus `WALL_EXTRA`.
const WALL_FACTOR: u32 = 3;
const WALL_EXTRA: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "LimitsJson", from = "LimitsJson")]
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
    /// The limits for a language that has this allowance.
    pub fn with(self, allowance: Allowance) -> Self {
        let scaled_micros = self.time.0.as_micros() as f64 * allowance.time_factor;
        let scaled = Duration::from_micros(scaled_micros.round() as u64);
        Self {
            time: Time(scaled + allowance.extra_time.0),
            memory: Size(self.memory.0 + allowance.extra_memory.0),
            ..self
        }
    }

    /// The limit on elapsed time. It catches programs that sleep or wait, and so use no CPU time.
    pub fn wall(&self) -> Time {
        Time(self.time.0 * WALL_FACTOR + WALL_EXTRA)
    }
}

/// Field names are the JSON interface.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
struct LimitsJson {
    time_ms: Number,
    wall_ms: Number,
    memory_bytes: u64,
    output_bytes: u64,
    source_bytes: u64,
}

impl From<Limits> for LimitsJson {
    fn from(limits: Limits) -> Self {
        Self {
            time_ms: Number(limits.time.as_millis()),
            wall_ms: Number(limits.wall().as_millis()),
            memory_bytes: limits.memory.0,
            output_bytes: limits.output.0,
            source_bytes: limits.source.0,
        }
    }
}

impl From<LimitsJson> for Limits {
    fn from(json: LimitsJson) -> Self {
        let micros = (json.time_ms.0 * 1000.0).round() as u64;
        Self {
            time: Time(Duration::from_micros(micros)),
            memory: Size(json.memory_bytes),
            output: Size(json.output_bytes),
            source: Size(json.source_bytes),
        }
    }
}
