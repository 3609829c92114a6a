//! The reports of `doctor` and of an autograder's setup.

use std::collections::BTreeMap;

use judge_model::diagnosis::{Diagnosis, FrameworkHealth, LanguageHealth, Timing};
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
    page.gap();
    page.line(paint(BOLD, "Test frameworks"));
    for framework in &diagnosis.frameworks {
        show_labelled(page, &framework.name, &describe_framework(framework));
    }
}

/// Warns of each language that is unusable here, or whose toolchain is of another release than the teacher's.
pub fn show_toolchain_warnings(
    page: &mut Page,
    diagnosis: &Diagnosis,
    teachers_versions: &BTreeMap<String, String>,
) {
    for language in &diagnosis.languages {
        if let Some(warning) = toolchain_warning(language, teachers_versions.get(&language.name)) {
            page.gap();
            let label = format!("{} ", paint(CAUTION, "warning:"));
            page.paragraph_after(&label, &escape_line(&warning));
        }
    }
}

fn toolchain_warning(language: &LanguageHealth, teachers: Option<&String>) -> Option<String> {
    let name = &language.name;
    if language.problem.is_some() {
        return Some(format!(
            "{name} is unusable here, so work in it will be left ungraded"
        ));
    }
    let (own, teachers) = (language.version.as_ref()?, teachers?);
    if release(own) == release(teachers) {
        return None;
    }
    Some(format!(
        "{name} is `{own}` here, but was `{teachers}` where this autograder was exported. \
         Work that passes there may fail here. \
         If you take this language, choose another base image, or install that version in setup.sh"
    ))
}

/// The first two parts of a version line's first dotted number: 1 and 22 in `go version go1.22.3 linux/amd64`.
/// A line without a dot, such as `javac 21`, has 0 as its second part.
fn release(version_line: &str) -> Option<(&str, &str)> {
    let mut numbers: Vec<&str> = version_line
        .split(|character: char| !character.is_ascii_digit() && character != '.')
        .collect();
    numbers.retain(|number| number.starts_with(|first: char| first.is_ascii_digit()));
    let dotted = numbers.iter().find(|number| number.contains('.'));
    let mut parts = dotted.or(numbers.first())?.split('.');
    Some((parts.next()?, parts.next().unwrap_or("0")))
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

fn describe_framework(framework: &FrameworkHealth) -> String {
    if let Some(fault) = &framework.problem {
        let label = paint(CAUTION, "unusable:");
        return format!("{label} {}", escape_text(&fault.in_words()));
    }
    if framework.comes_with_problems {
        return "needs its language, and a copy in the problem's `libraries`".to_owned();
    }
    let Some(path) = &framework.path else {
        return "needs only its language".to_owned();
    };
    let version = framework.version.as_deref().unwrap_or("installed");
    format!("{} {}", escape_line(version), paint(DIM, escape_line(path)))
}

fn allowance_warning(language_name: &str) -> String {
    format!(
        "{} that is more than its allowance; \
         raise extra-time or extra-memory under [languages.{language_name}]",
        paint(CAUTION, "warning:")
    )
}

#[cfg(test)]
mod tests {
    use super::release;

    #[test]
    fn a_release_is_read_from_each_toolchains_own_line() {
        let lines = [
            ("g++ (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0", ("11", "4")),
            ("x86_64-conda-linux-gnu-cc (GCC) 14.2.0", ("14", "2")),
            ("go version go1.22.3 linux/amd64", ("1", "22")),
            ("v12.22.9", ("12", "22")),
            ("javac 21", ("21", "0")),
        ];
        for (line, expected) in lines {
            assert_eq!(release(line), Some(expected), "{line}");
        }
        assert_eq!(release(""), None);
    }
}
