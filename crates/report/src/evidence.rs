//! Shows why one test failed.

use anstyle::Style;
use judge_model::evidence::{Diff, DiffRow, DiffSide, Evidence, Excerpt};
use judge_model::judgement::{TestReason, TestResult};
use judge_model::student_view::StudentTest;
use judge_model::text::{escape_line, escape_text, shorten};
use judge_model::verdict::Verdict;
use unicode_width::UnicodeWidthStr;

use crate::page::Page;
use crate::style::{ACCENT, BAD, BOLD, DIM, GOOD, paint, paint_bold_verdict};
use crate::wording::InWords;

const EXCERPT_INDENT: &str = "    ";
const NARROWEST_EXCERPT: usize = 20;
const TRANSCRIPT_TITLE: &str = "conversation (< to the program, > from it)";

/// Which part of a longer text an excerpt is.
#[derive(Clone, Copy, PartialEq)]
pub enum ExcerptOf {
    Start,
    End,
}

pub type TitledExcerpt<'a> = (&'static str, &'a Excerpt, ExcerptOf);

pub fn show_failure(page: &mut Page, test: &TestResult) {
    show_heading(page, &test.name, test.verdict, test.reason.as_ref());
    if let Some(evidence) = &test.evidence {
        show_evidence(page, evidence);
    }
    show_teachers_hint(page, test.hint.as_deref());
}

pub fn show_failure_to_student(page: &mut Page, test: &StudentTest) {
    let details = test.details.as_ref();
    show_heading(
        page,
        &test.name,
        test.verdict,
        details.and_then(|details| details.reason.as_ref()),
    );
    if let Some(evidence) = details.and_then(|details| details.evidence.as_ref()) {
        show_evidence(page, evidence);
    }
    show_teachers_hint(page, test.hint.as_deref());
}

pub fn show_teachers_hint(page: &mut Page, hint: Option<&str>) {
    if let Some(hint) = hint {
        show_hint(page, &escape_text(hint.trim_end()));
    }
}

fn show_hint(page: &mut Page, text: &str) {
    let label = format!("  {} ", paint(ACCENT.bold(), "hint:"));
    page.paragraph_after(&label, text);
}

fn show_heading(page: &mut Page, test_name: &str, verdict: Verdict, reason: Option<&TestReason>) {
    let test_name = paint(BOLD, escape_line(test_name));
    page.line(format!("{} on {test_name}", paint_bold_verdict(verdict)));
    if let Some(reason) = reason {
        page.paragraph_after("  ", &escape_text(&reason.in_words()));
    }
}

/// In the order in which a terminal and the server's pages show them.
pub fn excerpts_before_diff(evidence: &Evidence) -> [TitledExcerpt<'_>; 6] {
    [
        ("command", &evidence.command, ExcerptOf::End),
        ("arguments", &evidence.arguments, ExcerptOf::End),
        ("input", &evidence.input, ExcerptOf::Start),
        ("answer", &evidence.answer, ExcerptOf::Start),
        ("output", &evidence.output, ExcerptOf::Start),
        (TRANSCRIPT_TITLE, &evidence.transcript, ExcerptOf::End),
    ]
}

pub fn excerpts_after_diff(evidence: &Evidence) -> [TitledExcerpt<'_>; 1] {
    [("standard error", &evidence.stderr, ExcerptOf::End)]
}

pub fn show_evidence(page: &mut Page, evidence: &Evidence) {
    for (title, excerpt, part) in excerpts_before_diff(evidence) {
        show_excerpt(page, title, excerpt, part);
    }
    if let Some(diff) = &evidence.diff {
        show_diff(page, diff);
    }
    for (title, excerpt, part) in excerpts_after_diff(evidence) {
        show_excerpt(page, title, excerpt, part);
    }
    if let Some(hint) = &evidence.hint {
        show_hint(page, &hint.in_words());
    }
}

pub fn show_excerpt(page: &mut Page, title: &str, excerpt: &Excerpt, part: ExcerptOf) {
    if excerpt.is_empty() {
        return;
    }
    let room = page.room_left(EXCERPT_INDENT.len(), NARROWEST_EXCERPT);
    let ellipsis = format!("{EXCERPT_INDENT}{}", paint(DIM, "…"));
    page.line(format!("  {}", paint(DIM, title)));
    if excerpt.cut && part == ExcerptOf::End {
        page.line(&ellipsis);
    }
    for line in &excerpt.lines {
        page.line(format!("{EXCERPT_INDENT}{}", shorten(line, room)));
    }
    if excerpt.cut && part == ExcerptOf::Start {
        page.line(&ellipsis);
    }
}

fn show_diff(page: &mut Page, diff: &Diff) {
    let Some(last_line) = diff.rows.iter().map(|row| row.line).max() else {
        return;
    };
    let digits = last_line.to_string().len();
    let expected = paint(GOOD, "- expected");
    let actual = paint(BAD, "+ actual");
    page.line(format!("  {expected}  {actual}"));

    let carets = first_carets(&diff.rows);
    for (index, row) in diff.rows.iter().enumerate() {
        page.line(paint_row(row, digits));
        if let Some(carets) = &carets
            && carets.under_row == index
        {
            let gutter = paint_gutter("", digits);
            page.line(format!("    {gutter} {}", paint(BAD.bold(), &carets.text)));
        }
    }
    if diff.cut {
        page.line(format!("    {}", paint(DIM, format!("{:>digits$}", "…"))));
    }
}

fn paint_gutter(line_number: &str, digits: usize) -> String {
    paint(DIM, format!("{line_number:>digits$} │"))
}

fn paint_row(row: &DiffRow, digits: usize) -> String {
    let (sign, style) = match row.side {
        DiffSide::Both => (' ', Style::new()),
        DiffSide::Expected => ('-', GOOD),
        DiffSide::Actual => ('+', BAD),
    };
    let gutter = paint_gutter(&row.line.to_string(), digits);
    let mut line = format!("  {} {gutter} ", paint(style, sign));
    for piece in row.pieces() {
        if piece.text.is_empty() {
            continue;
        }
        if piece.differs {
            line += &paint(style.bold().invert(), piece.text);
        } else {
            line += &paint(style, piece.text);
        }
    }
    line
}

/// A line of `^` that marks the differences for a reader without colour.
struct Carets {
    under_row: usize,
    text: String,
}

/// Only the first pair of an expected and an actual row that differ in some piece gets carets.
fn first_carets(rows: &[DiffRow]) -> Option<Carets> {
    for under_row in 1..rows.len() {
        let above = &rows[under_row - 1];
        let row = &rows[under_row];
        if above.side != DiffSide::Expected || row.side != DiffSide::Actual {
            continue;
        }
        // Where the output only lacks something, the expected row alone has a differing piece.
        for text in [carets_for(row), carets_for(above)] {
            if !text.is_empty() {
                return Some(Carets { under_row, text });
            }
        }
    }
    None
}

fn carets_for(row: &DiffRow) -> String {
    let mut line = String::new();
    for piece in row.pieces() {
        let filler = if piece.differs { "^" } else { " " };
        line += &filler.repeat(piece.text.width());
    }
    line.trim_end().to_owned()
}
