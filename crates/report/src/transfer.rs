//! The report of `import` and `export`.

use crate::terminal::{BOLD, Page, paint};
use judge_model::text::{escape_line, escape_text};
use judge_model::transfer::TransferredProblem;

pub fn written(page: &mut Page, verb: &str, problems: &[TransferredProblem], next: &str) {
    for problem in problems {
        let place = problem.zip.as_ref().unwrap_or(&problem.path);
        page.line(format!(
            "{verb} {} to {}",
            paint(BOLD, escape_line(&problem.id)),
            escape_line(place)
        ));
        problem
            .notes
            .iter()
            .for_each(|note| page.wrap("  - ", &escape_text(note)));
    }
    page.gap();
    page.line(format!("Next: {}", escape_line(next)));
}
