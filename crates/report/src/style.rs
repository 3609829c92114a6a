//! The styles of text on a terminal. Colour only ever repeats what the words and marks already say.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use judge_model::verdict::Verdict;
use unicode_width::UnicodeWidthStr;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

/// The text between the codes that turn a style on and off.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Partial => CAUTION,
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::Skipped => DIM,
        _ => BAD,
    }
}

pub fn paint_verdict(verdict: Verdict) -> String {
    paint(verdict_style(verdict), verdict)
}

pub fn paint_bold_verdict(verdict: Verdict) -> String {
    paint(verdict_style(verdict).bold(), verdict)
}

/// How many columns painted text takes.
pub fn visible_width(painted: &str) -> usize {
    anstream::adapter::strip_str(painted)
        .map(UnicodeWidthStr::width)
        .sum()
}
