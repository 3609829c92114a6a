//! What `doctor` found out about this machine.

use serde::Serialize;

use crate::fault::Fault;
use crate::isolation::IsolationLevel;

#[derive(Debug)]
pub struct Diagnosis {
    pub judge_version: &'static str,
    pub isolation: IsolationLevel,
    /// Stronger levels that were tried first.
    pub unavailable: Vec<UnavailableLevel>,
    /// Promises that this level cannot keep, or not on this kernel.
    pub weaknesses: Vec<String>,
    pub jobs: usize,
    pub cache: String,
    pub languages: Vec<LanguageHealth>,
    pub frameworks: Vec<FrameworkHealth>,
    pub timing: Option<Timing>,
}

/// Field names are the JSON interface.
#[derive(Clone, Debug, Serialize)]
pub struct UnavailableLevel {
    pub level: IsolationLevel,
    pub reason: String,
    pub remedy: &'static str,
}

#[derive(Debug, Default)]
pub struct LanguageHealth {
    pub name: String,
    pub path: Option<String>,
    pub version: Option<String>,
    /// Why it cannot be used.
    pub problem: Option<Fault>,
    pub compile_ms: Option<f64>,
    /// What a program that does nothing costs.
    pub startup_ms: Option<f64>,
    pub startup_memory_bytes: Option<u64>,
    pub extra_time_ms: f64,
    pub extra_memory_bytes: u64,
}

#[derive(Debug, Default)]
pub struct FrameworkHealth {
    pub name: String,
    /// It is never installed. Each problem has a copy.
    pub comes_with_problems: bool,
    /// Where it was found, unless it is a part of its language's toolchain.
    pub path: Option<String>,
    pub version: Option<String>,
    /// Why it cannot be used.
    pub problem: Option<Fault>,
}

/// CPU times of the same fixed work, run several times. Field names are the JSON interface.
#[derive(Debug, Serialize)]
pub struct Timing {
    pub runs: usize,
    pub fastest_ms: f64,
    pub median_ms: f64,
    pub slowest_ms: f64,
}

impl Timing {
    /// Returns nothing if there were no runs.
    pub fn of(mut milliseconds: Vec<f64>) -> Option<Self> {
        if milliseconds.is_empty() {
            return None;
        }
        milliseconds.sort_by(f64::total_cmp);
        let runs = milliseconds.len();
        Some(Self {
            runs,
            fastest_ms: milliseconds[0],
            median_ms: milliseconds[runs / 2],
            slowest_ms: milliseconds[runs - 1],
        })
    }

    /// How far apart the fastest and the slowest run were, as a percentage of the median.
    pub fn spread_percent(&self) -> f64 {
        (self.slowest_ms - self.fastest_ms) / self.median_ms * 100.0
    }
}
