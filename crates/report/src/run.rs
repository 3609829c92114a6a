//! The report on one submission.

use crate::evidence;
use crate::failure_kind::group_failures;
use crate::terminal::{BOLD, CAUTION, DIM, Page, mark, paint, style_of};
use crate::wording::{InWords, judgement_message};
use judge_model::judgement::{Judgement, RepeatReason, TestResult};
use judge_model::limits::Limits;
use judge_model::text::{count, escape_line, escape_text, list, shorten};
use judge_model::units::{Size, measured_time};
use judge_model::verdict::Verdict;

const FAILURES_IN_FULL: usize = 3;
const MOST_MARKS: usize = 40;

pub fn limits(limits: &Limits) -> String {
    format!("{}, {}", limits.time, limits.memory)
}

/// How much the report on a submission says.
#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    /// A row for each group of tests, and the first few kinds of failure.
    Brief,
    /// A row for each test, the compiler's warnings, and every kind of failure.
    Full,
}

pub fn judgement(page: &mut Page, judgement: &Judgement, verbosity: Verbosity) {
    let verbose = verbosity == Verbosity::Full;
    let language = judgement.language.as_deref().unwrap_or("unknown language");
    let facts = format!(
        "{language} · limits {} · isolation: {}",
        limits(&judgement.limits),
        judgement.isolation
    );
    page.wrap(
        "",
        &format!("{} · {facts}", paint(BOLD, escape_line(&judgement.problem))),
    );
    judgement
        .repairs
        .iter()
        .for_each(|repair| page.wrap("  repaired: ", &escape_line(repair.in_words())));
    page.gap();
    if judgement
        .tests
        .iter()
        .any(|test| test.verdict != Verdict::Skipped)
    {
        if verbose {
            every_test(page, judgement)
        } else {
            groups(page, judgement)
        }
    } else {
        page.wrap("", &escape_text(&judgement_message(judgement)));
    }
    if judgement.verdict == Verdict::CompileError || verbose {
        page.gap();
        judgement
            .compiler_messages()
            .lines()
            .for_each(|line| page.line(format!("  {line}")));
    }
    failures(
        page,
        judgement,
        if verbose {
            usize::MAX
        } else {
            FAILURES_IN_FULL
        },
    );
    page.gap();
    repeats(page, judgement);
    page.wrap("", &summary(judgement));
}

fn group_name(test: &TestResult) -> &str {
    if test.sample {
        "sample"
    } else {
        test.name
            .rsplit_once('/')
            .map_or("tests", |(group, _)| group)
    }
}

/// A run of passes is cut short before a failure is.
pub fn marks(tests: &[&TestResult]) -> String {
    if tests.len() <= MOST_MARKS {
        return tests.iter().map(|test| mark(test.verdict)).collect();
    }
    let mut verdicts: Vec<Verdict> = tests.iter().map(|test| test.verdict).collect();
    verdicts.sort();
    let runs = verdicts
        .chunk_by(|one, next| one == next)
        .map(|run| paint(style_of(run[0]), format!("{} {}", run.len(), run[0])));
    runs.collect::<Vec<_>>().join(", ")
}

fn groups(page: &mut Page, judgement: &Judgement) {
    let mut groups: Vec<(&str, Vec<&TestResult>)> = Vec::new();
    for test in &judgement.tests {
        let scored = judgement
            .groups
            .iter()
            .rev()
            .find(|group| test.name.starts_with(&format!("{}/", group.name)));
        let name = scored.map_or(group_name(test), |group| &group.name);
        match groups.iter_mut().find(|(known, _)| *known == name) {
            Some((_, tests)) => tests.push(test),
            None => groups.push((name, vec![test])),
        }
    }
    let row = |(name, tests): &(&str, Vec<&TestResult>)| {
        let scored = judgement.groups.iter().find(|group| group.name == *name);
        let score = scored
            .filter(|_| judgement.unselected_tests == 0)
            .map(|group| format!("{} / {}", group.score, group.max_score));
        let blocked = scored
            .and_then(|group| group.blocked_by.as_ref())
            .map(|needed| paint(DIM, format!("needs {}", escape_line(needed))));
        vec![
            shorten(&escape_line(name), 20),
            marks(tests),
            score.unwrap_or_default(),
            blocked.unwrap_or_default(),
        ]
    };
    page.table(
        "  ",
        &groups.iter().map(row).collect::<Vec<_>>(),
        |column| column == 2,
    );
}

fn every_test(page: &mut Page, judgement: &Judgement) {
    let row = |test: &TestResult| {
        let mut row = vec![
            escape_line(&test.name),
            paint(style_of(test.verdict), test.verdict),
        ];
        if test.verdict != Verdict::Skipped {
            row.extend([
                measured_time(test.cpu_ms),
                Size(test.memory_bytes).rounded(),
            ]);
        }
        row
    };
    page.table(
        "  ",
        &judgement.tests.iter().map(row).collect::<Vec<_>>(),
        |column| column >= 2,
    );
}

fn failures(page: &mut Page, judgement: &Judgement, in_full: usize) {
    for (index, alike) in group_failures(&judgement.tests).iter().enumerate() {
        let names =
            |tests: &[&TestResult]| list(tests.iter().map(|test| escape_line(&test.name)), 3);
        if index <= in_full {
            page.gap();
        }
        if index >= in_full {
            page.wrap(
                "",
                &format!(
                    "{} also on {}",
                    paint(style_of(alike[0].verdict).bold(), alike[0].verdict),
                    names(alike)
                ),
            );
            continue;
        }
        evidence::failure(page, alike[0]);
        if alike.len() > 1 {
            page.wrap(
                "  ",
                &format!("{} also on {}", alike[0].verdict, names(&alike[1..])),
            );
        }
    }
}

fn repeats(page: &mut Page, judgement: &Judgement) {
    for reason in [
        RepeatReason::Starved,
        RepeatReason::Borderline,
        RepeatReason::Disturbed,
    ] {
        let repeated = judgement
            .tests
            .iter()
            .filter(|test| test.repeated == Some(reason));
        let names: Vec<String> = repeated.map(|test| escape_line(&test.name)).collect();
        if !names.is_empty() {
            page.wrap(
                &format!("{} ", paint(CAUTION, "note:")),
                &format!(
                    "{}: repeated alone, because {}",
                    list(names, 3),
                    reason.in_words()
                ),
            );
        }
    }
}

pub fn summary(judgement: &Judgement) -> String {
    let verdict = judgement.verdict;
    let mut parts = vec![paint(
        style_of(verdict).bold(),
        format!("{verdict} {}", verdict.in_words()),
    )];
    parts.push(match judgement.score {
        Some(_) if judgement.unselected_tests > 0 => format!(
            "no score, with {} left out",
            count(judgement.unselected_tests, "test")
        ),
        Some(score) => paint(BOLD, format!("{score} / {}", judgement.max_score)),
        None => "not graded".to_owned(),
    });
    if let Some(memory) = judgement
        .tests
        .iter()
        .map(|test| test.memory_bytes)
        .max()
        .filter(|&bytes| bytes > 0)
    {
        parts.push(format!(
            "{} of {} passed",
            judgement.passed(),
            count(judgement.tests.len(), "test")
        ));
        parts.push(format!(
            "peak {}, {}",
            measured_time(judgement.slowest_ms()),
            Size(memory).rounded()
        ));
    }
    parts.join(" · ")
}
