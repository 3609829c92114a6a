//! The report of `import` and `export`.

use judge_model::text::{escape_line, escape_text};
use judge_model::transfer::TransferredProblem;

use crate::page::Page;
use crate::style::{BOLD, paint};

/// `verb` is "Imported" or "Exported", and `next_step` is what the teacher would do next.
pub fn show_transferred(
    page: &mut Page,
    verb: &str,
    problems: &[TransferredProblem],
    next_step: &str,
) {
    for problem in problems {
        let id = paint(BOLD, escape_line(&problem.id));
        let destination = problem.zip.as_ref().unwrap_or(&problem.path);
        page.line(format!("{verb} {id} to {}", escape_line(destination)));
        for note in &problem.notes {
            page.paragraph_after("  - ", &escape_text(note));
        }
    }
    page.gap();
    page.line(format!("Next: {}", escape_line(next_step)));
}
