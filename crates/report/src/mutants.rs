//! The part of `verify`'s report that lists the mutants which no test caught.

use anstream::adapter::strip_str;
use judge_model::evidence::Excerpt;
use judge_model::mutants::{MutantReport, Survivor, SurvivorSearch};
use judge_model::text::{count, escape_line};

use crate::authoring::show_added_tests;
use crate::evidence::{ExcerptOf, show_excerpt};
use crate::page::Page;
use crate::style::{BAD, CAUTION, DIM, GOOD, paint};

const INPUT_LINES: usize = 12;

pub fn show_mutants(page: &mut Page, report: &MutantReport) {
    page.paragraph_after("  ", &summary(report));
    for survivor in &report.survivors {
        show_survivor(page, survivor);
    }
    show_added_tests(page, &report.saved);

    let mut searches = report.survivors.iter().map(|survivor| &survivor.search);
    let advice = match searches.find(|search| !matches!(search, SurvivorSearch::NothingFound)) {
        Some(SurvivorSearch::Found { .. }) if !report.was_asked_to_save => {
            "Run again with --save to add these inputs to the tests."
        }
        Some(SurvivorSearch::NotMade) => {
            "Add a test for each survivor that is wrong. One that behaves as the reference does is equivalent, and needs none."
        }
        _ => return,
    };
    page.paragraph_after("  ", &paint(DIM, advice));
}

fn summary(report: &MutantReport) -> String {
    let tried = count(report.tried(), "mutant");
    let mut parts = vec![format!("the tests catch {} of {tried}", report.caught)];
    if report.not_built > 0 {
        parts.push(format!("{} more did not build", report.not_built));
    }
    if report.not_judged > 0 {
        parts.push(format!("{} more could not be judged", report.not_judged));
    }
    if report.left_out > 0 {
        parts.push(format!("{} more are over --max-mutants", report.left_out));
    }
    parts.join("; ")
}

/// The summary and the survivors, without colours.
pub(crate) fn plain_lines(report: &MutantReport) -> Vec<String> {
    let mut lines = vec![summary(report)];
    for survivor in &report.survivors {
        lines.push(strip_str(&survivor_line(survivor)).to_string());
    }
    lines
}

fn survivor_line(survivor: &Survivor) -> String {
    let place = format!("{}:{}", escape_line(&survivor.file), survivor.line);
    let label = paint(CAUTION, "survives:");
    format!("{label} {place}  {}", one_line_diff(survivor))
}

fn show_survivor(page: &mut Page, survivor: &Survivor) {
    page.line(format!("  {}", survivor_line(survivor)));
    match &survivor.search {
        SurvivorSearch::NotMade => {}
        SurvivorSearch::NothingFound => {
            let words =
                "no input that was tried tells it from the reference, so it may be equivalent";
            page.paragraph_after("    ", &paint(DIM, words));
        }
        SurvivorSearch::Found { input } => {
            let input = Excerpt::head(input, INPUT_LINES);
            show_excerpt(page, "fails on", &input, ExcerptOf::Start);
        }
    }
}

/// As `git diff --word-diff` writes it, with spaces that keep its marks apart from operators.
fn one_line_diff(survivor: &Survivor) -> String {
    let mut line = escape_line(survivor.before.trim_start());
    line += &paint(BAD, format!("[- {} -]", escape_line(&survivor.from)));
    if !survivor.to.is_empty() {
        line += &paint(GOOD, format!("{{+ {} +}}", escape_line(&survivor.to)));
    }
    line + &escape_line(&survivor.after)
}
