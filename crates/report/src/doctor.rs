//! The report of `doctor`.

use crate::terminal::{BOLD, CAUTION, DIM, GOOD, Page, paint};
use crate::wording::InWords;
use judge_model::diagnosis::{Diagnosis, LanguageHealth};
use judge_model::text::{escape_line, escape_text};
use judge_model::units::{Size, measured_time};

const STEADY_PERCENT: f64 = 25.0;

pub fn diagnosis(page: &mut Page, found: &Diagnosis) {
    let label = |text: &str| format!("{} ", paint(BOLD, format!("{text:<11}")));
    page.wrap(
        &label("isolation"),
        &paint(
            if found.isolation == judge_model::isolation::IsolationLevel::None {
                CAUTION
            } else {
                GOOD
            },
            found.isolation,
        ),
    );
    for level in &found.unavailable {
        page.wrap(
            &label(""),
            &format!(
                "{} is unavailable: {}; {}",
                level.level,
                escape_text(&level.reason),
                level.remedy
            ),
        );
    }
    found.weaknesses.iter().for_each(|weakness| {
        page.wrap(
            &label(""),
            &format!("{} {weakness}", paint(CAUTION, "limit:")),
        )
    });
    page.wrap(&label("jobs"), &found.jobs.to_string());
    page.wrap(&label("cache"), &escape_line(&found.cache));
    if let Some(timing) = &found.timing {
        let spread = timing.spread_percent();
        let advice = if spread <= STEADY_PERCENT {
            "steady"
        } else {
            "unsteady; leave time limits plenty of room"
        };
        let range = format!(
            "{} to {}",
            measured_time(timing.fastest_ms),
            measured_time(timing.slowest_ms)
        );
        page.wrap(
            &label("timing"),
            &format!(
                "{} equal runs took {range} of CPU time, a spread of {spread:.0}%: {advice}",
                timing.runs
            ),
        );
    }
    for language in &found.languages {
        page.gap();
        let lines = describe(language);
        page.wrap(&label(&escape_line(&language.name)), &lines.join("\n"));
    }
}

fn describe(language: &LanguageHealth) -> Vec<String> {
    let mut lines: Vec<String> = language.version.iter().cloned().collect();
    lines.extend(
        language
            .path
            .iter()
            .map(|path| paint(DIM, escape_line(path))),
    );
    lines.extend(language.problem.iter().map(|problem| {
        format!(
            "{} {}",
            paint(CAUTION, "unusable:"),
            escape_text(&problem.in_words())
        )
    }));
    if let (Some(compile), Some(time), Some(memory)) = (
        language.compile_ms,
        language.startup_ms,
        language.startup_memory_bytes,
    ) {
        lines.push(format!(
            "builds in {}; starts in {} and {}",
            measured_time(compile),
            measured_time(time),
            Size(memory).rounded()
        ));
        let has_allowance = language.extra_time_ms > 0.0;
        if has_allowance && (time > language.extra_time_ms || memory > language.extra_memory_bytes)
        {
            let remedy = format!(
                "raise extra-time or extra-memory under [languages.{}]",
                language.name
            );
            lines.push(format!(
                "{} that is more than its allowance; {remedy}",
                paint(CAUTION, "warning:")
            ));
        }
    }
    lines
}
