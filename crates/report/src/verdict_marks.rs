//! The verdicts of many tests on one short line.

use judge_model::verdict::Verdict;

use crate::style::{paint, verdict_style};

pub const MOST_MARKS: usize = 40;

/// A character for each test, such as `✓✓W-`. For very many tests it counts each verdict: `98 AC, 2 WA`.
pub fn paint_marks(verdicts: &[Verdict]) -> String {
    if verdicts.len() <= MOST_MARKS {
        return verdicts.iter().copied().map(paint_mark).collect();
    }
    let mut sorted = verdicts.to_vec();
    sorted.sort();
    let mut counts = Vec::new();
    for alike in sorted.chunk_by(Verdict::eq) {
        let verdict = alike[0];
        let count = format!("{} {verdict}", alike.len());
        counts.push(paint(verdict_style(verdict), count));
    }
    counts.join(", ")
}

fn paint_mark(verdict: Verdict) -> String {
    let mark = match verdict {
        Verdict::Accepted => "✓",
        Verdict::Skipped => "-",
        _ => &verdict.to_string()[..1],
    };
    paint(verdict_style(verdict), mark)
}
