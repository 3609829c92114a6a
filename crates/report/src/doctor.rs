//! The report of `doctor`.

use judge_model::diagnosis::{Diagnosis, LanguageHealth, Timing};
use judge_model::isolation::IsolationLevel;
use judge_model::text::{escape_line, escape_text};
use judge_model::units::{Size, measured_time};

use crate::page::Page;
use crate::style::{BOLD, CAUTION, DIM, GOOD, paint};
use crate::wording::InWords;

const LABEL_COLUMNS: usize = 11;
/// The times of equal runs may spread this much on a machine that counts as steady.
const STEADY_PERCENT: f64 = 25.0;

pub fn show_diagnosis(page: &mut Page, diagnosis: &Diagnosis) {
    show_isolation(page, diagnosis);
    show_labelled(page, "jobs", &diagnosis.jobs.to_string());
    show_labelled(page, "cache", &escape_line(&diagnosis.cache));
    if let Some(timing) = &diagnosis.timing {
        show_labelled(page, "timing", &describe_timing(timing));
    }
    for language in &diagnosis.languages {
        page.gap();
        let lines = describe_language(language);
        show_labelled(page, &escape_line(&language.name), &lines.join("\n"));
    }
}

fn show_labelled(page: &mut Page, label: &str, text: &str) {
    let label = paint(BOLD, format!("{label:<LABEL_COLUMNS$}"));
    page.paragraph_after(&format!("{label} "), text);
}

fn show_isolation(page: &mut Page, diagnosis: &Diagnosis) {
    let style = match diagnosis.isolation {
        IsolationLevel::None => CAUTION,
        _ => GOOD,
    };
    show_labelled(page, "isolation", &paint(style, diagnosis.isolation));
    for unavailable in &diagnosis.unavailable {
        let text = format!(
            "{} is unavailable: {}; {}",
            unavailable.level,
            escape_text(&unavailable.reason),
            unavailable.remedy
        );
        show_labelled(page, "", &text);
    }
    for weakness in &diagnosis.weaknesses {
        let text = format!("{} {weakness}", paint(CAUTION, "limit:"));
        show_labelled(page, "", &text);
    }
}

fn describe_timing(timing: &Timing) -> String {
    let spread = timing.spread_percent();
    let advice = if spread <= STEADY_PERCENT {
        "steady"
    } else {
        "unsteady; leave time limits plenty of room"
    };
    format!(
        "{} equal runs took {} to {} of CPU time, a spread of {spread:.0}%: {advice}",
        timing.runs,
        measured_time(timing.fastest_ms),
        measured_time(timing.slowest_ms)
    )
}

fn describe_language(language: &LanguageHealth) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(version) = &language.version {
        lines.push(version.clone());
    }
    if let Some(path) = &language.path {
        lines.push(paint(DIM, escape_line(path)));
    }
    if let Some(fault) = &language.problem {
        let label = paint(CAUTION, "unusable:");
        lines.push(format!("{label} {}", escape_text(&fault.in_words())));
    }
    if let Some(compile_ms) = language.compile_ms
        && let Some(startup_ms) = language.startup_ms
        && let Some(startup_bytes) = language.startup_memory_bytes
    {
        lines.push(format!(
            "builds in {}; starts in {} and {}",
            measured_time(compile_ms),
            measured_time(startup_ms),
            Size(startup_bytes).rounded()
        ));
        let has_allowance = language.extra_time_ms > 0.0;
        let needs_more =
            startup_ms > language.extra_time_ms || startup_bytes > language.extra_memory_bytes;
        if has_allowance && needs_more {
            lines.push(allowance_warning(&language.name));
        }
    }
    lines
}

fn allowance_warning(language_name: &str) -> String {
    format!(
        "{} that is more than its allowance; \
         raise extra-time or extra-memory under [languages.{language_name}]",
        paint(CAUTION, "warning:")
    )
}
