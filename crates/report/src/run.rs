//! The report on one submission.

use judge_model::judgement::{Judgement, RepeatReason, TestResult};
use judge_model::problem::TestKind;
use judge_model::text::{count, escape_line, escape_text, list, shorten};
use judge_model::units::{Size, measured_time};
use judge_model::verdict::Verdict;

use crate::evidence::show_failure;
use crate::failure_kind::group_failures;
use crate::page::Page;
use crate::style::{BOLD, CAUTION, DIM, paint, paint_bold_verdict, paint_verdict, verdict_style};
use crate::table::{Align, Table};
use crate::verdict_marks::paint_marks;
use crate::wording::{InWords, judgement_message, test_message};

/// A brief report shows this many kinds of failure with their evidence.
const FAILURES_IN_FULL: usize = 3;
const MOST_TEST_NAMES: usize = 3;
const GROUP_NAME_COLUMNS: usize = 20;

/// How much the report on a submission says.
#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    /// A row for each group of tests, and the first few kinds of failure.
    Brief,
    /// A row for each test, the compiler's warnings, and every kind of failure.
    Full,
}

/// The tests that share a row of the brief report.
struct GroupRow<'a> {
    name: &'a str,
    verdicts: Vec<Verdict>,
}

pub fn show_judgement(page: &mut Page, judgement: &Judgement, verbosity: Verbosity) {
    show_heading(page, judgement);
    page.gap();
    let mut tests = judgement.tests.iter();
    let has_run = tests.any(|test| test.verdict != Verdict::Skipped);
    if has_run {
        let table = match verbosity {
            Verbosity::Brief => table_of_groups(judgement),
            Verbosity::Full => table_of_tests(&judgement.tests),
        };
        page.table("  ", &table);
    }
    if !has_run || judgement.build_error.is_some() || judgement.doubt.is_some() {
        page.gap();
        page.paragraph(&escape_text(&judgement_message(judgement)));
    }
    if judgement.verdict == Verdict::CompileError || verbosity == Verbosity::Full {
        page.gap();
        for line in judgement.compiler_messages().lines() {
            page.line(format!("  {line}"));
        }
    }
    show_failures(page, &judgement.tests, verbosity);
    show_checks(page, &judgement.tests);
    page.gap();
    show_repeats(page, &judgement.tests);
    show_skipped_after_timeouts(page, &judgement.tests);
    page.paragraph(&summary(judgement));
}

fn show_heading(page: &mut Page, judgement: &Judgement) {
    page.paragraph(&format!(
        "{} · {} · limits {} · isolation: {}",
        paint(BOLD, escape_line(&judgement.problem)),
        judgement.language.as_deref().unwrap_or("unknown language"),
        judgement.limits.in_words(),
        judgement.isolation
    ));
    for repair in &judgement.repairs {
        page.paragraph_after("  repaired: ", &escape_line(repair.in_words()));
    }
}

fn table_of_tests(tests: &[TestResult]) -> Table {
    let mut table = Table::new(&[Align::Left, Align::Left, Align::Right, Align::Right]);
    for test in tests {
        let mut row = vec![escape_line(&test.name), paint_verdict(test.verdict)];
        if test.verdict != Verdict::Skipped {
            row.push(measured_time(test.cpu_ms));
            row.push(Size(test.memory_bytes).rounded());
        }
        table.add_row(row);
    }
    table
}

fn table_of_groups(judgement: &Judgement) -> Table {
    let mut table = Table::new(&[Align::Left, Align::Left, Align::Right, Align::Left]);
    for row in group_rows(judgement) {
        let mut score = String::new();
        let mut needs = String::new();
        if let Some(group) = judgement.groups.iter().find(|group| group.name == row.name) {
            if judgement.unselected_tests == 0 {
                score = format!("{} / {}", group.score, group.max_score);
            }
            if let Some(required) = &group.blocked_by {
                needs = paint(DIM, format!("needs {}", escape_line(required)));
            }
        }
        let name = shorten(&escape_line(row.name), GROUP_NAME_COLUMNS);
        table.add_row(vec![name, paint_marks(&row.verdicts), score, needs]);
    }
    table
}

/// A row for each group of tests, in order of first appearance.
fn group_rows(judgement: &Judgement) -> Vec<GroupRow<'_>> {
    let mut rows: Vec<GroupRow<'_>> = Vec::new();
    for test in &judgement.tests {
        let name = group_name(judgement, test);
        if let Some(row) = rows.iter_mut().find(|row| row.name == name) {
            row.verdicts.push(test.verdict);
        } else {
            let verdicts = vec![test.verdict];
            rows.push(GroupRow { name, verdicts });
        }
    }
    rows
}

/// The innermost scored group that a test is in, or else its folder.
fn group_name<'a>(judgement: &'a Judgement, test: &'a TestResult) -> &'a str {
    for group in judgement.groups.iter().rev() {
        if test.name.starts_with(&format!("{}/", group.name)) {
            return &group.name;
        }
    }
    if test.sample {
        return "sample";
    }
    // A framework's id may have slashes of its own.
    let split = match test.kind {
        TestKind::Suite => test.name.split_once('/'),
        TestKind::Case | TestKind::Check => test.name.rsplit_once('/'),
    };
    match split {
        Some((folder, _)) => folder,
        None => "tests",
    }
}

/// Of the tests that failed alike, only the first has its evidence shown.
fn show_failures(page: &mut Page, tests: &[TestResult], verbosity: Verbosity) {
    let kinds = group_failures(tests);
    let shown_in_full = match verbosity {
        Verbosity::Brief => kinds.len().min(FAILURES_IN_FULL),
        Verbosity::Full => kinds.len(),
    };
    let (in_full, only_named) = kinds.split_at(shown_in_full);
    for alike in in_full {
        page.gap();
        show_failure(page, alike[0]);
        if alike.len() > 1 {
            let others = test_names(&alike[1..]);
            page.paragraph_after("  ", &format!("{} also on {others}", alike[0].verdict));
        }
    }
    page.gap();
    for alike in only_named {
        let verdict = paint_bold_verdict(alike[0].verdict);
        page.paragraph(&format!("{verdict} also on {}", test_names(alike)));
    }
}

/// Each says something of its own, so none is left out.
fn show_checks(page: &mut Page, tests: &[TestResult]) {
    for test in tests {
        if test.kind == TestKind::Check && test.reason.is_some() {
            page.gap();
            show_failure(page, test);
        }
    }
}

fn test_names(tests: &[&TestResult]) -> String {
    let names = tests.iter().map(|test| escape_line(&test.name));
    list(names, MOST_TEST_NAMES)
}

fn show_repeats(page: &mut Page, tests: &[TestResult]) {
    let label = format!("{} ", paint(CAUTION, "note:"));
    for reason in [
        RepeatReason::Starved,
        RepeatReason::Borderline,
        RepeatReason::Disturbed,
    ] {
        let repeated: Vec<&TestResult> = tests
            .iter()
            .filter(|test| test.repeated == Some(reason))
            .collect();
        if !repeated.is_empty() {
            let names = test_names(&repeated);
            let note = format!("{names}: repeated alone, because {}", reason.in_words());
            page.paragraph_after(&label, &note);
        }
    }
}

fn show_skipped_after_timeouts(page: &mut Page, tests: &[TestResult]) {
    let skipped: Vec<&TestResult> = tests
        .iter()
        .filter(|test| test.skipped_after_timeouts().is_some())
        .collect();
    let Some(first) = skipped.first() else {
        return;
    };
    let (names, reason) = (test_names(&skipped), test_message(first));
    let label = format!("{} ", paint(CAUTION, "note:"));
    page.paragraph_after(
        &label,
        &format!("{names}: {reason} (`stop-after-timeouts`)"),
    );
}

fn summary(judgement: &Judgement) -> String {
    let verdict = judgement.verdict;
    let verdict_in_full = format!("{verdict} {}", verdict.in_words());
    let mut parts = vec![
        paint(verdict_style(verdict).bold(), verdict_in_full),
        describe_score(judgement),
    ];
    let memory_used = judgement.tests.iter().map(|test| test.memory_bytes);
    let peak_memory = Size(memory_used.max().unwrap_or(0));
    let any_test_ran = peak_memory.0 > 0;
    if any_test_ran {
        let tests = count(judgement.tests.len(), "test");
        parts.push(format!("{} of {tests} passed", judgement.passed()));
        let peak_time = measured_time(judgement.slowest_ms());
        parts.push(format!("peak {peak_time}, {}", peak_memory.rounded()));
    }
    parts.join(" · ")
}

fn describe_score(judgement: &Judgement) -> String {
    let Some(score) = judgement.score else {
        return "not graded".to_owned();
    };
    if judgement.unselected_tests > 0 {
        let tests = count(judgement.unselected_tests, "test");
        return format!("no score, with {tests} left out");
    }
    paint(BOLD, format!("{score} / {}", judgement.max_score))
}
