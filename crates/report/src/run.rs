//! The report on one submission.

use crate::evidence;
use crate::terminal::{BOLD, CAUTION, DIM, Page, mark, paint, style_of};
use judge_model::judgement::{Judgement, TestResult};
use judge_model::limits::Limits;
use judge_model::text::{count, escape_line, escape_text, list, shorten};
use judge_model::units::{Size, measured_time};
use judge_model::verdict::Verdict;

const FAILURES_IN_FULL: usize = 3;
const MOST_MARKS: usize = 40;

pub fn limits(limits: &Limits) -> String {
    format!("{}, {}", limits.time, limits.memory)
}

/// `verbose` lists every test and shows every kind of failure.
pub fn judgement(page: &mut Page, judgement: &Judgement, verbose: bool) {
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
        .for_each(|repair| page.wrap("  repaired: ", &escape_line(repair)));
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
        page.wrap("", &escape_text(&judgement.message));
    }
    if judgement.verdict == Verdict::CompileError || verbose {
        page.gap();
        judgement
            .compiler_messages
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
            .filter(|_| judgement.left_out == 0)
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
    for (index, alike) in judgement.failures_by_kind().iter().enumerate() {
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
    let repeated: Vec<_> = judgement
        .tests
        .iter()
        .filter_map(|test| Some((test.repeated?.reason(), escape_line(&test.name))))
        .collect();
    let mut reasons: Vec<&str> = repeated.iter().map(|(reason, _)| *reason).collect();
    reasons.sort_unstable();
    reasons.dedup();
    for reason in reasons {
        let names = list(
            repeated
                .iter()
                .filter(|(why, _)| *why == reason)
                .map(|(_, name)| name),
            3,
        );
        page.wrap(
            &format!("{} ", paint(CAUTION, "note:")),
            &format!("{names}: repeated alone, because {reason}"),
        );
    }
}

pub fn summary(judgement: &Judgement) -> String {
    let verdict = judgement.verdict;
    let mut parts = vec![paint(
        style_of(verdict).bold(),
        format!("{verdict} {}", verdict.in_words()),
    )];
    parts.push(match judgement.score {
        Some(_) if judgement.left_out > 0 => format!(
            "no score, with {} left out",
            count(judgement.left_out, "test")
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
