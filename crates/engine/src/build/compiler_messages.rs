//! What a compiler printed: cut to a length that can be read, and searched for signs that the compiler itself failed.

use std::path::Path;

use judge_model::submission::SourceFile;
use judge_model::text::{escape_text, shorten};
use judge_sandbox::CapturedStream;

const FIRST_LINES: usize = 30;
/// Errors that come after the first lines are shown too, since those may all be warnings.
const LATER_ERRORS: usize = 5;
const COLUMNS: usize = 200;
const CRASH_REPORT: &str = "internal compiler error";
/// A compiler's driver prints this after its own name when the compiler proper has been killed.
const KILL_REPORT: &str = "fatal error: Killed signal";
/// In lower case.
const ERROR_MARKS: [&str; 5] = [
    "error:",
    "error[",
    "error cs",
    "undefined reference",
    "multiple definition",
];

pub struct CompilerMessages {
    /// Without our folder in its paths.
    text: String,
}

impl CompilerMessages {
    pub fn new(captured: &CapturedStream, folder_inside: &Path) -> Self {
        let our_folder = format!("{}/", folder_inside.display());
        let text = captured.text().replace(&our_folder, "");
        Self { text }
    }

    /// The first lines, escaped.
    pub fn shortened(&self) -> String {
        let lines: Vec<&str> = self.text.trim_end().lines().collect();
        let (first, later) = lines.split_at(lines.len().min(FIRST_LINES));
        let mut shown = first.to_vec();
        if !first.iter().any(|line| is_error(line)) {
            shown.extend(
                later
                    .iter()
                    .filter(|line| is_error(line))
                    .take(LATER_ERRORS),
            );
        }
        if !later.is_empty() {
            shown.push("… (more messages follow)");
        }
        let escaped = shown
            .into_iter()
            .map(|line| shorten(&escape_text(line), COLUMNS));
        escaped.collect::<Vec<_>>().join("\n")
    }

    pub fn warning_lines(&self) -> Vec<String> {
        let warnings = self
            .text
            .lines()
            .filter(|line| line.contains("warning") || line.contains("Warning"));
        warnings
            .map(|line| shorten(&escape_text(line), COLUMNS))
            .collect()
    }

    /// A source can make a compiler print any words, but only by way of an ordinary error. So the report must stand
    /// where a compiler puts it, no source may hold it, and nothing else may be wrong.
    pub fn report_a_crash(&self, sources: &[SourceFile]) -> bool {
        let mut has_crashed = false;
        for line in self.text.lines() {
            match crash_report_in(line) {
                Some(report) if sources.iter().any(|file| file.mentions(report)) => return false,
                Some(_) => has_crashed = true,
                None if is_error(line) => return false,
                None => {}
            }
        }
        has_crashed
    }
}

/// The report, if it follows a program's name or a place in a source, and the line reports no other error.
fn crash_report_in(line: &str) -> Option<&'static str> {
    let (place, message) = line.split_once(": ")?;
    let is_in_source = place.contains(':');
    let report = if message.starts_with(KILL_REPORT) && !is_in_source {
        KILL_REPORT
    } else if message.starts_with(CRASH_REPORT) {
        CRASH_REPORT
    } else {
        return None;
    };
    (!is_error(&line.replacen(report, "", 1))).then_some(report)
}

fn is_error(line: &str) -> bool {
    let line = line.to_lowercase();
    ERROR_MARKS.iter().any(|mark| line.contains(mark))
}
