//! The report of `import` and `export`.

use crate::terminal::{BOLD, Page, paint};
use judge_model::text::{printable, visible};
use judge_model::transfer::Transferred;

pub fn written(page: &mut Page, verb: &str, problems: &[Transferred], next: &str) {
    for problem in problems {
        let place = problem.zip.as_ref().unwrap_or(&problem.path);
        page.line(format!(
            "{verb} {} to {}",
            paint(BOLD, visible(&problem.id)),
            visible(place)
        ));
        problem
            .notes
            .iter()
            .for_each(|note| page.wrap("  - ", &printable(note)));
    }
    page.gap();
    page.line(format!("Next: {}", visible(next)));
}
