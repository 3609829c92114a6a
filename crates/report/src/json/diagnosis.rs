//! The JSON of what `doctor` found.

use judge_model::diagnosis::{
    Diagnosis, FrameworkHealth, LanguageHealth, Timing, UnavailableLevel,
};
use judge_model::isolation::IsolationLevel;
use serde::Serialize;

use crate::wording::InWords;

/// What `judge doctor` prints.
pub fn diagnosis(diagnosis: &Diagnosis) -> impl Serialize {
    DiagnosisJson {
        judge_version: diagnosis.judge_version,
        isolation: diagnosis.isolation,
        unavailable: &diagnosis.unavailable,
        weaknesses: &diagnosis.weaknesses,
        jobs: diagnosis.jobs,
        cache: &diagnosis.cache,
        languages: diagnosis.languages.iter().map(LanguageJson::new).collect(),
        frameworks: diagnosis
            .frameworks
            .iter()
            .map(FrameworkJson::new)
            .collect(),
        timing: diagnosis.timing.as_ref(),
    }
}

#[derive(Serialize)]
struct DiagnosisJson<'a> {
    judge_version: &'a str,
    isolation: IsolationLevel,
    unavailable: &'a [UnavailableLevel],
    weaknesses: &'a [String],
    jobs: usize,
    cache: &'a str,
    languages: Vec<LanguageJson<'a>>,
    frameworks: Vec<FrameworkJson<'a>>,
    timing: Option<&'a Timing>,
}

#[derive(Serialize)]
struct FrameworkJson<'a> {
    name: &'a str,
    path: Option<&'a str>,
    version: Option<&'a str>,
    problem: Option<String>,
}

impl<'a> FrameworkJson<'a> {
    fn new(health: &'a FrameworkHealth) -> Self {
        Self {
            name: &health.name,
            path: health.path.as_deref(),
            version: health.version.as_deref(),
            problem: health.problem.as_ref().map(InWords::in_words),
        }
    }
}

#[derive(Serialize)]
struct LanguageJson<'a> {
    name: &'a str,
    path: Option<&'a str>,
    version: Option<&'a str>,
    problem: Option<String>,
    compile_ms: Option<f64>,
    startup_ms: Option<f64>,
    startup_memory_bytes: Option<u64>,
    extra_time_ms: f64,
    extra_memory_bytes: u64,
}

impl<'a> LanguageJson<'a> {
    fn new(health: &'a LanguageHealth) -> Self {
        Self {
            name: &health.name,
            path: health.path.as_deref(),
            version: health.version.as_deref(),
            problem: health.problem.as_ref().map(InWords::in_words),
            compile_ms: health.compile_ms,
            startup_ms: health.startup_ms,
            startup_memory_bytes: health.startup_memory_bytes,
            extra_time_ms: health.extra_time_ms,
            extra_memory_bytes: health.extra_memory_bytes,
        }
    }
}
