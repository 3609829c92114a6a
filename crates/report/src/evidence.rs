//! Shows why one test failed.

use unicode_width::UnicodeWidthStr;

use crate::terminal::{ACCENT, BAD, BOLD, DIM, GOOD, Page, paint, style_of};
use crate::wording::{InWords, test_message, words_or_empty};
use judge_model::evidence::{Diff, DiffPiece, DiffRow, DiffSide, Evidence, Excerpt};
use judge_model::judgement::TestResult;
use judge_model::student_view::{FailureDetails, StudentTest};
use judge_model::text::{escape_line, escape_text, shorten};
use judge_model::verdict::Verdict;

pub fn failure(page: &mut Page, test: &TestResult) {
    heading(page, &test.name, test.verdict, &test_message(test));
    if let Some(found) = &test.evidence {
        evidence(page, found);
    }
}

pub fn student_failure(page: &mut Page, test: &StudentTest, details: &FailureDetails) {
    heading(
        page,
        &test.name,
        test.verdict,
        &words_or_empty(details.reason.as_ref()),
    );
    if let Some(found) = &details.evidence {
        evidence(page, found);
    }
}

fn heading(page: &mut Page, name: &str, verdict: Verdict, message: &str) {
    let verdict = paint(style_of(verdict).bold(), verdict);
    page.line(format!("{verdict} on {}", paint(BOLD, escape_line(name))));
    page.wrap("  ", &escape_text(message));
}

pub fn evidence(page: &mut Page, evidence: &Evidence) {
    excerpt(page, "input", &evidence.input, false);
    excerpt(page, "output", &evidence.output, false);
    excerpt(
        page,
        "conversation (< to the program, > from it)",
        &evidence.transcript,
        true,
    );
    if let Some(found) = evidence
        .diff
        .as_ref()
        .filter(|found| !found.rows.is_empty())
    {
        diff(page, found);
    }
    excerpt(page, "standard error", &evidence.stderr, true);
    if let Some(hint) = &evidence.hint {
        page.wrap(
            &format!("  {} ", paint(ACCENT.bold(), "hint:")),
            &hint.in_words(),
        );
    }
}

pub fn excerpt(page: &mut Page, title: &str, excerpt: &Excerpt, is_end: bool) {
    if excerpt.is_empty() {
        return;
    }
    let room = if page.is_terminal() {
        page.columns().saturating_sub(4).max(20)
    } else {
        usize::MAX
    };
    let mut lines: Vec<String> = excerpt
        .lines
        .iter()
        .map(|line| shorten(line, room))
        .collect();
    if excerpt.cut {
        lines.insert(if is_end { 0 } else { lines.len() }, paint(DIM, "…"));
    }
    page.line(format!("  {}", paint(DIM, title)));
    lines
        .iter()
        .for_each(|line| page.line(format!("    {line}")));
}

fn diff(page: &mut Page, diff: &Diff) {
    page.line(format!(
        "  {}  {}",
        paint(GOOD, "- expected"),
        paint(BAD, "+ actual")
    ));
    let digits = diff
        .rows
        .iter()
        .map(|row| row.line.to_string().len())
        .max()
        .unwrap_or(1);
    let mut pointed = false;
    for (index, row) in diff.rows.iter().enumerate() {
        let (sign, style) = match row.side {
            DiffSide::Both => (' ', anstyle::Style::new()),
            DiffSide::Expected => ('-', GOOD),
            DiffSide::Actual => ('+', BAD),
        };
        let pieces = row.pieces().filter(|piece| !piece.text.is_empty());
        let text: String = pieces
            .map(|DiffPiece { text, differs }| {
                paint(
                    if differs {
                        style.bold().invert()
                    } else {
                        style
                    },
                    text,
                )
            })
            .collect();
        page.line(format!(
            "  {} {} {text}",
            paint(style, sign),
            paint(DIM, format!("{:>digits$} │", row.line))
        ));
        // Without colour, the carets are what marks the place.
        let partner = index
            .checked_sub(1)
            .map(|above| &diff.rows[above])
            .filter(|above| above.side == DiffSide::Expected);
        if let Some(partner) = partner.filter(|_| row.side == DiffSide::Actual && !pointed) {
            let carets = Some(carets(row))
                .filter(|line| !line.is_empty())
                .unwrap_or_else(|| carets(partner));
            pointed = !carets.is_empty();
            if pointed {
                page.line(format!(
                    "    {} {}",
                    paint(DIM, format!("{:>digits$} │", "")),
                    paint(BAD.bold(), carets)
                ));
            }
        }
    }
    if diff.cut {
        page.line(format!("    {}", paint(DIM, format!("{:>digits$}", "…"))));
    }
}

fn carets(row: &DiffRow) -> String {
    let line: String = row
        .pieces()
        .map(|DiffPiece { text, differs }| if differs { "^" } else { " " }.repeat(text.width()))
        .collect();
    line.trim_end().to_owned()
}
